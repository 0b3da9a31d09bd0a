"""What can be asked of the baskets that hold given itemsets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from sqlmine.engines.workspace import Table


class Holders(ABC):
    """`lines` has rows of (basket, code), which may repeat. An itemset that no basket holds has no
    row in any answer."""

    @abstractmethod
    def counts(self, lines: Table) -> Table:
        """A row (id, count) for each itemset."""

    @abstractmethod
    def counts_by_group(self, lines: Table, groups: Table | None, then: str | None = None) -> Table:
        """A row (id, group_id, count) for each itemset and group of baskets.

        `groups` has a row (basket, group_id) for each basket. Without it, each is its own group.
        `then` is a template, which gets those rows as `counts`, for some itemsets at a time.
        """

    @abstractmethod
    def sums(self, lines: Table, columns: Sequence[str]) -> Table:
        """A row for each itemset, with what these columns add up to on its items' lines.

        Each column has its total under its own name, and `<name>_by_item` in the order of codes.
        """
