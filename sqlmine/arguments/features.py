"""The optional columns of a result: segments, labels and sums of values."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class Features(NamedTuple):
    """The user's names. Tables hold numbered columns, which no name of theirs can clash with."""

    by: tuple[str, ...] = ()
    label: str | None = None
    sums: tuple[str, ...] = ()
    across: str | None = None

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        by, values = (tuple(summary[name] or ()) for name in ("by", "values"))
        return cls(by, summary["label"], values, summary["across"])

    @property
    def by_columns(self) -> list[str]:
        return numbered("by", len(self.by))

    @property
    def value_columns(self) -> list[str]:
        return numbered("value", len(self.sums))

    @property
    def sum_names(self) -> list[str]:
        """What the views call the sums."""
        return [f"{column}_sum" for column in self.sums]

    @property
    def item_columns(self) -> list[str]:
        """The columns that describe an item in the dictionary."""
        return [name for name in ("label", "across") if getattr(self, name)]

    @property
    def segment_columns(self) -> list[str]:
        """With segments, each itemset and rule has its segment's number and N."""
        return ["segment", "baskets"] if self.by else []


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{number + 1}" for number in range(count)]
