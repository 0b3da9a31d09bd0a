"""The optional columns of a result: segments, labels and sums of values."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from sqlmine.errors import UsageError

_OUTPUT_COLUMNS = """
    items labels size count support antecedent consequent antecedent_count consequent_count
    confidence lift leverage conviction rule jaccard cosine kulczynski imbalance certainty zhang
    odds_ratio phi kappa chi_squared improvement p_value adjusted_p_value significant rank
    mined_support mined_confidence mined_lift"""


class Features(NamedTuple):
    """The user's names. Tables hold numbered columns, which no name of theirs can clash with."""

    by: tuple[str, ...] = ()
    label: str | None = None
    sums: tuple[str, ...] = ()
    across: str | None = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """From a Reading's fields, or a summary's."""
        by, values = (tuple(arguments[name] or ()) for name in ("by", "values"))
        return cls(by, arguments["label"], values, arguments["across"])

    @property
    def by_columns(self) -> list[str]:
        return numbered("by", len(self.by))

    @property
    def value_columns(self) -> list[str]:
        return numbered("value", len(self.sums))

    @property
    def facts(self) -> list[str]:
        """What the dictionary says of an item."""
        return [name for name in ("label", "across") if getattr(self, name)]

    @property
    def carried(self) -> list[str]:
        """What each itemset and rule carries along."""
        return ["segment", "baskets"] if self.by else []

    def check_names(self, summary_columns: list[str]) -> None:
        taken = {*_OUTPUT_COLUMNS.split(), *summary_columns}
        for name in (*(f"{column}_sum" for column in self.sums), *self.by):
            if name.lower() in taken:
                raise UsageError(
                    f'The result has a column "{name}" already. Give the source\'s column another '
                    "name, with a SELECT."
                )
            taken.add(name.lower())


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{number + 1}" for number in range(count)]
