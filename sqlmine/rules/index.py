"""Ids by which subsets are looked up.

Each item has a random 64-bit key, and an itemset's id is the XOR of its items' keys. A subset's
id is then one XOR away, and rules need only integer joins. Every subset of a frequent itemset is
frequent, so each id that is looked up exists, and the look-up is exact if the ids are unique.
"""

from typing import TYPE_CHECKING, NamedTuple

from sqlmine.arguments.features import Features
from sqlmine.baskets.random_keys import seeds
from sqlmine.engines.workspace import Steps, Table

if TYPE_CHECKING:
    from sqlmine.miners.fpgrowth.subsets import Subsets


class Index(NamedTuple):
    ids: Table  # id, size, codes, count, kept
    seed: int
    largest: int
    features: Features
    subsets: Subsets | None = None  # if they are in memory, where they are quicker to look up

    def splits(self, work: Steps, condition: str = "", codes: list[int] | None = None) -> str:
        """Each itemset, with the id of each subset that lacks one item."""
        return work.engine.subquery(
            "rules/split",
            ids=self.ids,
            largest=self.largest,
            seed=self.seed,
            condition=condition,
            codes=codes,
        )


def index_itemsets(work: Steps, itemsets: str, features: Features, max_size: int | None) -> Index:
    """Where two itemsets draw the same id, a run tries another seed, and a script stops."""
    work.progress.show("Indexing itemsets")
    for seed in seeds():
        select = work.engine.render("rules/ids", itemsets=itemsets, seed=seed, features=features)
        if not work.live:
            assert max_size
            ids = work.store("baskets/checked_ids", ids=work.store_select("ids", select), id="id")
            return Index(ids, seed, max_size, features)
        checks = work.engine.render("rules/check_ids")
        ids, check = work.live.store_and_aggregate("ids", select, checks)
        if check["distinct_ids"] == ids.rows:
            break
        work.drop(ids)
    return Index(ids, seed, check["largest"], features)
