"""FP-Growth from trees to a table of itemsets."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pyarrow as pa

from sqlmine.arrays import as_arrow
from sqlmine.baskets import Encoded
from sqlmine.fpgrowth import families
from sqlmine.fpgrowth.families import ITEMSETS, Families
from sqlmine.fpgrowth.growth import Limits
from sqlmine.fpgrowth.loading import build_tree, first_scan, second_scan
from sqlmine.fpgrowth.search import Search
from sqlmine.fpgrowth.shards import Shard, cut, line_capacity, read_items
from sqlmine.interrupts import map_in_threads, run_all
from sqlmine.limits import MAX_OPTIONAL, Goal
from sqlmine.partitions import count_parts, mine_in_parts
from sqlmine.workspace import Table, Workspace

_BATCHES_PER_THREAD = 16  # expanded at a time
_ANY_SIZE = 2**31


def mine(work: Workspace, shards: Iterator[Shard], goal: Goal) -> Table:
    """All frequent itemsets, as (codes, count)."""
    miner = _Miner(work, goal)
    return work.load("itemsets", miner.itemsets(shards), miner.budget)


def mine_encoded(work: Workspace, data: Encoded, goal: Goal) -> Table:
    """The same from pairs in the database, which may be more than memory holds."""
    items = read_items(work, data)
    parts = count_parts(int(items.lines.sum()), line_capacity(work, 0), goal.min_count)
    return mine_in_parts(
        work, data, goal, parts, lambda part, goal: mine(work, cut(work, part, items), goal)
    )


def load_kernels(work: Workspace) -> None:
    if not kernels_loaded():
        work.progress.show("Loading FP-Growth (the first run compiles it)")
        run_all([_mine_one_line], stop=None)


def kernels_loaded() -> bool:
    return _mine_one_line.cache_info().currsize > 0


@cache
def _mine_one_line() -> None:
    """Makes Numba load or compile every kernel, in a thread that Ctrl-C need not wait for."""
    zero = np.zeros(1, np.int32)
    batches = [pa.record_batch([as_arrow(zero)] * 2, ["basket", "item"])]
    _, lines = first_scan(batches, 1, 1)
    tree = build_tree(second_scan(batches, 1, zero, lines, 1), zero)
    [found] = Search(tree, range(1), Limits(1, 1, 1, 1), threads=1).run(lambda _: False)
    families.to_arrow(found, 1)


class _Miner:
    def __init__(self, work: Workspace, goal: Goal) -> None:
        self.work, self.goal = work, goal
        self.threads = work.resources.threads
        self.budget = work.resources.memory // 16  # for itemsets on their way to the database
        self.limits = Limits(
            min_count=min(goal.min_count, goal.baskets + 1),
            max_size=int(min(goal.max_size or _ANY_SIZE, _ANY_SIZE)),
            max_optional=MAX_OPTIONAL,
            longest=goal.longest,
        )
        self.found = self.held_bytes = 0

    def itemsets(self, shards: Iterator[Shard]) -> Iterator[pa.Table]:
        yield pa.Table.from_batches([], families.SCHEMA)
        for shard in shards:
            yield from self._search(Search(*shard, self.limits, self.threads))
            del shard  # before the next one is read

    def _search(self, search: Search) -> Iterator[pa.Table]:
        expand = partial(families.to_arrow, max_size=self.limits.max_size)
        while not search.finished:
            self.held_bytes = 0
            found = search.run(self._enough)
            if search.too_long or self.found > self.goal.max_results:
                raise self.goal.refusal()
            while found:
                group = [found.pop() for _ in found[: self.threads * _BATCHES_PER_THREAD]]
                yield pa.Table.from_batches(map_in_threads(expand, group, self.threads))

    def _enough(self, batch: Families) -> bool:
        self.found += int(batch.totals[ITEMSETS])
        self.held_bytes += sum(array.nbytes for array in batch)
        self.work.progress.show("FP-Growth", f"{self.found:,} itemsets so far")
        return self.found > self.goal.max_results or self.held_bytes > self.budget
