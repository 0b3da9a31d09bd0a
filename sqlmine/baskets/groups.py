"""Baskets in groups, such as those of one customer, numbered so that holders can count by group."""

from typing import NamedTuple, Self

from sqlmine.engines.workspace import Table, Workspace


class Groups(NamedTuple):
    """Each word of 64 baskets holds those of one group only, so its bits can be counted at once."""

    baskets: Table  # the given columns, and the new `number`
    words: str  # word, group_id

    @classmethod
    def of(cls, work: Workspace, baskets: str | Table) -> Self:
        """`baskets` has a row for each, with its number as `basket`, and its `group_id`."""
        table = work.store("baskets/groups/renumbered", baskets=baskets)
        return cls(table, work.engine.subquery("baskets/groups/words", baskets=table))

    def lines(self, work: Workspace, coded: str) -> str:
        """The same (basket, code), with the new numbers."""
        return work.store("baskets/groups/lines", lines=coded, baskets=self.baskets).name
