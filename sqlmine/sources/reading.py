"""The arguments that say how to read a source."""

from dataclasses import dataclass

from sqlmine.errors import UsageError
from sqlmine.settings import Arguments, check_choice

LAYOUTS = ("long", "lines")


@dataclass(frozen=True)
class Reading(Arguments):
    basket: str | list[str] | None = None
    item: str | None = None
    layout: str | None = None
    where: str | None = None

    def __post_init__(self) -> None:
        if self.layout is not None:
            check_choice("layout", self.layout, LAYOUTS)
        for name in ("item", "where"):
            if not isinstance(getattr(self, name), str | None):
                raise UsageError(f"{name} is text; got {getattr(self, name)!r}.")
        if not all(isinstance(name, str) for name in self.basket_columns):
            raise UsageError(f"basket is a column's name or a list of names; got {self.basket!r}.")

    @property
    def basket_columns(self) -> list[str]:
        if isinstance(self.basket, list | tuple):
            return list(self.basket)
        return [] if self.basket is None else [self.basket]
