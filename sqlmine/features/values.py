"""`values`: what the items of each itemset are worth, in the baskets that hold it."""

from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.workspace import Steps, Table


def sum_values(
    work: Steps, itemsets: str, dictionary: Table, baskets: Baskets, largest: int
) -> Table:
    """A row for each of these itemsets (id, codes), with `Features.itemset_sum_columns`."""
    columns = baskets.lines.reading.features.value_columns
    work.progress.show("Summing values")
    with work.step() as keep:
        members = work.store_copy("members", members_of(work, itemsets))
        amounts = work.store(
            "features/values/amounts",
            baskets=baskets.relation,
            dictionary=dictionary,
            segmented=bool(baskets.lines.segments),
            columns=columns,
        )
        holders = holders_of(work, members, amounts, len(columns), largest)
        keep.append(holders.sums(amounts, columns))
    return keep[0]
