"""`customer`: how the baskets that hold an itemset are spread over those who bought them."""

from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.baskets.numbering import Baskets, CountedBaskets
from sqlmine.engines.workspace import Steps, Table, Workspace

# A customer with more baskets than both of these is likelier a placeholder than a person.
_LARGE_SHARE, _LARGE_COUNT = 0.2, 100


def note_largest_customer(work: Workspace, baskets: CountedBaskets) -> list[str]:
    least = max(_LARGE_SHARE * baskets.census.baskets, _LARGE_COUNT)
    return [
        f"The customer {row['customer']!r} has {row['baskets']:,} of the baskets, which count as "
        "one shopper's. If it stands for guests, make it NULL."
        for row in work.rows("features/customers/largest", owners=baskets.owners, least=least)
    ]


def count_customers(work: Steps, itemsets: str, dictionary: Table, baskets: Baskets) -> Table:
    """A row for each of these itemsets (id, codes), with `Features.customer_columns`."""
    work.progress.show("Counting customers")
    with work.step() as keep:
        lines = baskets.coded(work, dictionary)
        holders = holders_of(work, members_of(work, itemsets), lines)
        keep.append(holders.counts_by_group(lines, baskets.owners, "features/customers/spread"))
    return keep[0]
