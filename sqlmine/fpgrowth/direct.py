"""The short way to a tree, for keys and items that are small integers already.

Such lines need no dictionary from SQL. The kernels count them several times faster than GROUP BY,
and on a small table the statements saved are most of the run.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow as pa

from sqlmine.arrays import as_arrow
from sqlmine.census import Census, Extent
from sqlmine.fpgrowth.compiling import Array
from sqlmine.fpgrowth.loading import Batches, build_tree, first_scan, second_scan
from sqlmine.fpgrowth.shards import Shard, line_capacity
from sqlmine.limits import Goal
from sqlmine.sources.lines import Lines
from sqlmine.workspace import Table, Workspace

T = TypeVar("T")

_HELD_ROWS = 1 << 22  # up to this many are kept for the second scan; more are read again
_OWN_CODES = 4096
_NUMPY_TYPES = {"TINYINT": "int8", "SMALLINT": "int16", "INTEGER": "int32", "BIGINT": "int64"}


def applies(work: Workspace, lines: Lines, extent: Extent) -> bool:
    if not (extent.keys and extent.items and lines.item.type.upper() in _NUMPY_TYPES):
        return False
    if lines.reading.values:  # summing them takes the baskets in SQL
        return False
    return extent.rows + len(extent.items) <= line_capacity(work, len(extent.keys))


class IntegerLines:
    def __init__(self, work: Workspace, lines: Lines, extent: Extent) -> None:
        assert extent.keys and extent.items
        self._work, self._extent, self._item_type = (
            work,
            extent,
            _NUMPY_TYPES[lines.item.type.upper()],
        )
        self._span, self._items = len(extent.keys), extent.items
        numbered = work.engine.subquery("baskets/numbered", lines=lines, keys=None, extent=extent)
        self._select = work.engine.render("fpgrowth/integers", baskets=numbered, extent=extent)
        # Another database takes longer to send the lines again than memory is worth.
        self._holds = extent.rows <= _HELD_ROWS or not work.engine.in_process
        self._held: list[pa.RecordBatch] = []
        work.progress.show("Counting baskets and items", f"{extent.rows:,} rows")
        sizes, item_lines = self._scan(
            partial(first_scan, baskets=self._span, items=len(self._items) + 1)
        )
        self._item_lines = item_lines[:-1]
        baskets = np.bincount(sizes)
        filled = np.flatnonzero(baskets[1:]) + 1
        by_size = dict(zip(filled.tolist(), baskets[filled].tolist(), strict=True))
        self.census = Census(extent.rows, by_size, int(np.count_nonzero(self._item_lines)))

    def lines_at_rank(self, rank: int) -> int:
        lines = self._item_lines
        return int(np.partition(lines, -rank)[-rank]) if rank <= len(lines) else 0

    def encode(self, goal: Goal) -> tuple[Table, Iterator[Shard]]:
        """The dictionary (code, item) of the items that may be frequent, and their tree."""
        numbers = np.flatnonzero(self._item_lines >= goal.min_count)
        items = numbers + self._items.start
        codes = np.arange(1, len(numbers) + 1)
        if len(items) and items[0] >= 1 and items[-1] <= _OWN_CODES:
            # Such items are their own codes, so that itemsets need no decoding.
            codes, items = items, np.arange(1, items[-1] + 1)
        columns = np.arange(1, len(items) + 1, dtype=np.int32), items.astype(self._item_type)
        dictionary = pa.table(list(map(as_arrow, columns)), ["code", "item"])
        trees = self._trees(numbers, codes, hashed=goal.kind == "closed")
        return self._work.lend("dictionary", dictionary), trees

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
        yield Shard(build_tree(self._scan(group), codes[by_rank], hashed), range(len(chosen)))

    def _scan(self, consume: Callable[[Batches], T]) -> T:
        if self._held:
            return consume(self._held)
        return self._work.engine.stream_pairs(self._select, lambda b: consume(self._holding(b)))

    def _holding(self, batches: Batches) -> Batches:
        for batch in batches:
            if self._holds:
                # A copy in Arrow's pool lets the database reuse its buffers while they are cached.
                self._held.append(batch.copy_to(pa.default_cpu_memory_manager()))
            yield batch
