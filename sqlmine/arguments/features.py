"""The optional columns of a result: segments, labels, sums of values and customers."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class Features(NamedTuple):
    """The user's names. Tables hold numbered columns, which no name of theirs can clash with."""

    by: tuple[str, ...] = ()
    label: str | None = None
    sums: tuple[str, ...] = ()
    across: str | None = None
    customer: str | None = None
    same: str | None = None

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        by, values = (tuple(summary[name] or ()) for name in ("by", "values"))
        return cls(by, summary["label"], values, summary["across"], summary["customer"])

    @property
    def by_columns(self) -> list[str]:
        return numbered("by", len(self.by))

    @property
    def value_columns(self) -> list[str]:
        return numbered("value", len(self.sums))

    @property
    def sum_names(self) -> list[str]:
        """What the views call the sums over a whole rule."""
        return [f"{column}_sum" for column in self.sums]

    @property
    def measure_names(self) -> list[str]:
        """The columns that `values` and `customer` add to the rules view."""
        parts = [f"{column}_{part}" for column in self.sums for part in ("consequent", "excess")]
        customers = ["customers", "top_customer_share"] if self.customer else []
        return [*self.sum_names, *parts, *customers]

    @property
    def itemset_sum_columns(self) -> list[str]:
        """Each sum over a whole itemset, and an array of its parts, in the order of the codes."""
        return [*self.value_columns, *(f"{column}_by_item" for column in self.value_columns)]

    @property
    def customer_columns(self) -> list[str]:
        """Of the baskets that hold an itemset. The last sums each customer's number, squared."""
        return ["customers", "top_customer_count", "customer_squares"] if self.customer else []

    @property
    def rule_columns(self) -> list[str]:
        """What the features add to a stored rule, besides its segment's number."""
        of_consequent = [f"{column}_consequent" for column in self.value_columns]
        return [*self.by_columns, *self.value_columns, *of_consequent, *self.customer_columns]

    @property
    def item_columns(self) -> list[str]:
        """The columns that describe an item in the dictionary."""
        return [name for name in ("label", "across", "same") if getattr(self, name)]

    @property
    def segment_columns(self) -> list[str]:
        """With segments, each itemset and rule has its segment's number and N."""
        return ["segment", "baskets"] if self.by else []


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{number + 1}" for number in range(count)]
