"""The columns that say which basket a row belongs to."""

from typing import NamedTuple

from sqlmine.arguments.features import numbered
from sqlmine.engines.base import Column


class Keys(NamedTuple):
    """With no basket column, the row's position is the key."""

    by: list[Column]
    basket: list[Column]
    customer: Column | None = None  # no part of the key, but every layout carries it along

    @property
    def columns(self) -> list[Column]:
        return [*self.by, *self.basket, *filter(None, [self.customer])]

    @property
    def names(self) -> list[str]:
        """What the keys are called among the lines."""
        return numbered("by", len(self.by)) + numbered("key", len(self.basket) or 1)

    @property
    def names_with_customer(self) -> list[str]:
        return [*self.names, "customer"] if self.customer else self.names
