"""The integer route: a short way to a tree, for keys and items that are small integers already.

Such lines need no dictionary from SQL. The kernels count them several times faster than GROUP BY,
and on a small table the statements saved are most of the run.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow as pa

from sqlmine.baskets.census import Census, Extent
from sqlmine.engines.workspace import Workspace
from sqlmine.miners.contract import CodedItemsets, Goal, Route
from sqlmine.miners.fpgrowth import miner
from sqlmine.miners.fpgrowth.compiling import Array
from sqlmine.miners.fpgrowth.loading import Batches, build_tree, first_scan, second_scan
from sqlmine.miners.fpgrowth.shards import Shard, line_capacity
from sqlmine.runtime.arrays import as_arrow
from sqlmine.sources.lines import Lines

T = TypeVar("T")

_HELD_ROWS = 1 << 22  # up to this many are kept for the second scan; more are read again
_OWN_CODES = 4096  # items up to this serve as their own codes
_NUMPY_TYPES = {"TINYINT": "int8", "SMALLINT": "int16", "INTEGER": "int32", "BIGINT": "int64"}


def applies(work: Workspace, lines: Lines, extent: Extent) -> bool:
    if not (extent.keys and extent.items and lines.item.type.upper() in _NUMPY_TYPES):
        return False
    return extent.rows + len(extent.items) <= line_capacity(work, len(extent.keys))


def count_integers(work: Workspace, lines: Lines, extent: Extent) -> Route:
    miner.load_kernels(work)
    work.progress.show("Counting baskets and items", f"{extent.rows:,} rows")
    assert extent.keys and extent.items
    scans = _Scans(work, lines, extent)
    basket_lines, item_lines = scans.scan(
        partial(first_scan, baskets=len(extent.keys), items=len(extent.items) + 1)
    )
    item_lines = item_lines[:-1]  # the last number stands for a missing item
    baskets = np.bincount(basket_lines)
    sizes = np.flatnonzero(baskets[1:]) + 1
    by_size = dict(zip(sizes.tolist(), baskets[sizes].tolist(), strict=True))
    census = Census(extent.rows, by_size, int(np.count_nonzero(item_lines)))
    item_type = _NUMPY_TYPES[lines.item.type.upper()]
    return _IntegerRoute(work, scans, census, len(extent.keys), extent.items, item_type, item_lines)


class _Scans:
    """The lines as pairs of numbers from 0, which FP-Growth reads at least twice."""

    def __init__(self, work: Workspace, lines: Lines, extent: Extent) -> None:
        self._engine = engine = work.engine
        numbered = engine.subquery("baskets/numbered", lines=lines, keys=None, extent=extent)
        self._select = engine.render("miners/fpgrowth/integers", baskets=numbered, extent=extent)
        # Another database is slow to send the lines twice, so they are kept.
        self._holds = extent.rows <= _HELD_ROWS or not engine.shares_memory
        self._held: list[pa.RecordBatch] = []

    def scan(self, consume: Callable[[Batches], T]) -> T:
        if self._held:
            return consume(self._held)
        return self._engine.stream_pairs(self._select, lambda b: consume(self._holding(b)))

    def _holding(self, batches: Batches) -> Batches:
        for batch in batches:
            if self._holds:
                # A copy in Arrow's pool lets the database reuse its buffers while they are cached.
                self._held.append(batch.copy_to(pa.default_cpu_memory_manager()))
            yield batch


@dataclass
class _IntegerRoute(Route):
    _work: Workspace
    _scans: _Scans
    census: Census
    _span: int
    _items: range
    _item_type: str
    _item_lines: Array

    def lines_at_rank(self, rank: int) -> int:
        lines = self._item_lines
        return int(np.partition(lines, -rank)[-rank]) if rank <= len(lines) else 0

    def mine(self, goal: Goal) -> CodedItemsets:
        numbers = np.flatnonzero(self._item_lines >= goal.min_count)
        items = numbers + self._items.start
        codes = np.arange(1, len(numbers) + 1)
        if len(items) and items[0] >= 1 and items[-1] <= _OWN_CODES:
            # Such items are their own codes, so that itemsets need no decoding.
            codes, items = items, np.arange(1, items[-1] + 1)
        columns = np.arange(1, len(items) + 1, dtype=np.int32), items.astype(self._item_type)
        dictionary = pa.table(list(map(as_arrow, columns)), ["code", "item"])
        trees = self._trees(numbers, codes, hashed=goal.kind == "closed")
        exposed = self._work.expose_arrow("dictionary", dictionary)
        return CodedItemsets(*miner.mine(self._work, trees, goal), exposed, goal.kind)

    def _trees(self, numbers: Array, codes: Array, hashed: bool) -> Iterator[Shard]:
        if not len(numbers):
            return
        self._work.progress.show("Building the FP-tree", f"{len(numbers):,} items")
        by_rank = np.argsort(-self._item_lines[numbers], kind="stable")
        chosen = numbers[by_rank]
        group = partial(
            second_scan,
            baskets=self._span,
            chosen=chosen,
            lines=self._item_lines[chosen],
            items=len(self._items) + 1,
        )
        yield Shard(build_tree(self._scans.scan(group), codes[by_rank], hashed), range(len(chosen)))
