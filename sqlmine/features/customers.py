"""`customer`: how the baskets that hold an itemset are spread over those who bought them."""

from sqlmine.baskets.groups import Groups
from sqlmine.baskets.holders import Holders, members_of
from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.workspace import Table, Workspace


def by_customer(work: Workspace, baskets: Baskets) -> Groups:
    return Groups.of(
        work, work.engine.subquery("features/customers/owners", lines=baskets.relation)
    )


def count_customers(work: Workspace, itemsets: str, dictionary: Table, baskets: Baskets) -> Table:
    """A row for each of these itemsets (id, codes), with `Features.customer_columns`."""
    work.progress.show("Counting customers")
    with work.step() as keep:
        groups = by_customer(work, baskets)
        lines = groups.lines(work, baskets.pairs(work, dictionary, "code"))
        holders = Holders(work, members_of(work, itemsets), lines)
        keep.append(holders.apply("features/customers/spread", lines, groups=groups))
    return keep[0]
