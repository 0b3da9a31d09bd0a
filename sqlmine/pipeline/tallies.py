"""What is added up for each itemset over the baskets that hold it: values and customers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from sqlmine.arguments.features import Features
from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.features.customers import count_customers
from sqlmine.features.values import sum_values
from sqlmine.rules.selection import Selection


class Tallies(NamedTuple):
    """Where a selection gets them from."""

    sums: Callable[[Selection], Table]
    customers: Callable[[Selection], Table]

    @classmethod
    def from_baskets(cls, work: Steps, baskets: Baskets | None, kind: str) -> Self:
        def inputs(chosen: Selection) -> tuple[str, Table, Baskets]:
            assert baskets, "lines with values or customers never take the direct route"
            # Deriving can keep other closed or maximal itemsets, but no other frequent ones.
            wanted = "size > 1 and kept" if kind == "frequent" else "size > 1"
            itemsets = f"(select * from {chosen.itemsets} as itemsets where {wanted})"
            return itemsets, chosen.found.dictionary, baskets

        def sums(chosen: Selection) -> Table:
            assert chosen.index
            return sum_values(work, *inputs(chosen), chosen.index.largest)

        return cls(sums, lambda chosen: count_customers(work, *inputs(chosen)))

    @classmethod
    def as_stored(cls, work: Workspace, features: Features) -> Self:
        """For itemsets that were copied from a result, with these columns."""

        def tally(columns: list[str], chosen: Selection) -> Table:
            return work.store("pipeline/stored_tallies", chosen=chosen, columns=columns)

        return cls(
            partial(tally, features.itemset_sum_columns), partial(tally, features.customer_columns)
        )

    def with_customers(self, chosen: Selection) -> Selection:
        if chosen.customers or not chosen.found.features.customer:
            return chosen
        customers = self.customers(chosen)
        return replace(chosen, customers=customers, tables=[*chosen.tables, customers])

    def with_all(self, chosen: Selection) -> Selection:
        if chosen.found.features.sums:
            sums = self.sums(chosen)
            chosen = replace(chosen, sums=sums, tables=[*chosen.tables, sums])
        return self.with_customers(chosen)
