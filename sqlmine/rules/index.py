"""Ids by which subsets are looked up.

Each item has a random 64-bit key, and an itemset's id is the XOR of its items' keys. A subset's
id is then one XOR away, and rules need only integer joins. Every subset of a frequent itemset is
frequent, so each id that is looked up exists, and the look-up is exact if the ids are unique.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from sqlmine.features import Features
from sqlmine.workspace import Steps, Table, Workspace

FIRST_SEED = 0x5EED_0000_0000_0001


class Index(NamedTuple):
    ids: Table  # id, size, codes, count, kept
    seed: int
    largest: int
    features: Features

    def splits(self, work: Steps, condition: str = "", codes: list[int] | None = None) -> str:
        """Each itemset, with the id of each subset that lacks one item."""
        return work.engine.subquery(
            "rules/split", source=self.ids, condition=condition, codes=codes, **self._asdict()
        )


def seeds() -> Iterator[int]:
    return itertools.count(FIRST_SEED, 1 << 32)


def index_itemsets(work: Workspace, itemsets: str, features: Features) -> Index:
    work.progress.show("Indexing itemsets")
    for seed in seeds():
        ids = work.store("rules/ids", itemsets=itemsets, seed=seed, features=features)
        check = work.row("rules/check_ids", ids=ids)
        if check["distinct_ids"] == ids.rows:
            break
        work.drop(ids)
    return Index(ids, seed, check["largest"], features)
