"""FP-Growth from encoded baskets to a table of itemsets."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import pyarrow as pa

from sqlmine.baskets import Encoded
from sqlmine.fpgrowth import families
from sqlmine.fpgrowth.families import ITEMSETS, Families
from sqlmine.fpgrowth.growth import Limits
from sqlmine.fpgrowth.loading import as_numpy, build_tree, read_paths
from sqlmine.fpgrowth.search import Search
from sqlmine.interrupts import map_in_threads, run_all
from sqlmine.limits import MAX_OPTIONAL, longest_itemset, too_many_itemsets
from sqlmine.settings import Settings
from sqlmine.workspace import Table, Workspace

_BATCHES_PER_THREAD = 8  # expanded at a time


def mine(work: Workspace, data: Encoded, settings: Settings) -> Table:
    """All frequent itemsets, as (codes, count)."""
    if not kernels_loaded():
        work.progress.show("Loading FP-Growth (the first run compiles it)")
        run_all([_load_kernels], stop=None)
    miner = _Miner(work, data, settings)
    return work.load("itemsets", miner.itemsets(), miner.budget)


def kernels_loaded() -> bool:
    return _load_kernels.cache_info().currsize > 0


@cache
def _load_kernels() -> None:
    """Mine one line, which makes Numba load or compile every kernel."""
    zero = pa.Array.from_buffers(pa.int32(), 1, [None, pa.py_buffer(bytes(4))])
    one = np.ones(1, np.int64)
    tree = build_tree(read_paths(iter([pa.record_batch([zero, zero], ["", ""])]), one, 1), one)
    [found] = Search(tree, range(1), Limits(1, 1, 1, 1), threads=1).run(lambda _: False)
    families.to_arrow(found, 1)


class _Miner:
    def __init__(self, work: Workspace, data: Encoded, settings: Settings) -> None:
        self.work, self.data, self.settings = work, data, settings
        self.threads, memory = work.resources
        self.budget = memory // 8  # for itemsets on their way to the database
        self.limits = Limits(
            min_count=min(data.min_count, data.baskets.count + 1),
            max_size=int(min(settings.max_size or data.dictionary.rows, data.dictionary.rows)),
            max_optional=MAX_OPTIONAL,
            longest=longest_itemset(settings),
        )
        self.found = self.held_bytes = 0

    def itemsets(self) -> Iterator[pa.Table]:
        yield pa.Table.from_batches([], families.SCHEMA)
        for search in self._searches():
            while not search.finished:
                self.held_bytes = 0
                found = search.run(self._enough)
                if search.too_long or self.found > self.settings.max_results:
                    raise too_many_itemsets(
                        self.settings, self.data.min_count, self.data.baskets.count
                    )
                yield from self._expand(found)

    def _searches(self) -> Iterator[Search]:
        if not self.data.dictionary.rows:
            return
        engine, data = self.work.engine, self.data
        self.work.progress.show("Building the FP-tree", f"{data.dictionary.rows:,} items")
        items = engine.arrow(engine.render("fpgrowth/items", dictionary=data.dictionary))
        codes, lines = (as_numpy(column.combine_chunks(), np.int64) for column in items.columns)
        paths = engine.stream(
            engine.render("fpgrowth/pairs", pairs=data.pairs),
            partial(read_paths, lines=lines, baskets=data.baskets.span),
        )
        tree = build_tree(paths, codes)
        del paths
        yield Search(tree, range(len(codes)), self.limits, self.threads)

    def _enough(self, batch: Families) -> bool:
        self.found += int(batch.totals[ITEMSETS])
        self.held_bytes += sum(array.nbytes for array in batch)
        self.work.progress.show("FP-Growth", f"{self.found:,} itemsets so far")
        return self.found > self.settings.max_results or self.held_bytes > self.budget

    def _expand(self, found: list[Families]) -> Iterator[pa.Table]:
        expand = partial(families.to_arrow, max_size=self.limits.max_size)
        while found:
            group = [found.pop() for _ in found[: self.threads * _BATCHES_PER_THREAD]]
            yield pa.Table.from_batches(map_in_threads(expand, group, self.threads))
