"""`values`: what the items of each itemset are worth, in the baskets that hold it."""

from dataclasses import replace

from sqlmine.baskets.holders import Holders, members_of
from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.workspace import Workspace
from sqlmine.rules.selection import Selection


def with_sums(work: Workspace, chosen: Selection, baskets: Baskets, kind: str) -> Selection:
    found, columns = chosen.found, chosen.found.features.value_columns
    work.progress.show("Summing values")
    # Deriving can keep other closed or maximal itemsets, but no other frequent ones.
    wanted = "size > 1 and kept" if kind == "frequent" else "size > 1"
    with work.step() as keep:
        members = members_of(work, f"(select * from {chosen.itemsets} as itemsets where {wanted})")
        members = work.store_copy("members", members).name
        amounts = work.store(
            "features/values/amounts",
            baskets=baskets.relation,
            dictionary=found.dictionary,
            segmented=bool(found.segments),
            columns=columns,
        ).name
        holders = Holders(work, members, amounts)
        keep.append(
            holders.apply(
                "features/values/sums", amounts, members=members, amounts=amounts, columns=columns
            )
        )
    return replace(chosen, sums=keep[0], tables=[*chosen.tables, keep[0]])
