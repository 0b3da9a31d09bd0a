"""The direct route: the lines come as they are, once, and are counted and numbered in memory.

That is several times quicker than SQL's dictionary, and on a small table the statements saved are
most of the run.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.baskets.census import Census, Extent
from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.contract import CodedItemsets, Goal, Route
from sqlmine.miners.fpgrowth import miner
from sqlmine.miners.fpgrowth.ranking import Ranked, count_items, renumber
from sqlmine.miners.fpgrowth.scanning import (
    CHANGED,
    Baskets,
    Batches,
    distinct_lines,
    joined,
    plain,
    scan,
)
from sqlmine.miners.fpgrowth.shards import line_capacity
from sqlmine.runtime.arrays import as_arrow, as_numpy
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.threads import map_in_threads
from sqlmine.sources.lines import Lines

_BATCHES_PER_THREAD = 4  # numbered at a time
_SIZES_AT_A_TIME = 1 << 20
_TEXT_SHARE = 1 / 3  # of the memory, for the lines with their keys and items, which are copied once


class _NoRoom(Exception):
    pass


def applies(work: Workspace, lines: Lines, extent: Extent) -> bool:
    is_integer = work.engine.integer_type(lines.item)
    if is_integer and extent.keys and extent.items:
        return extent.rows + len(extent.items) <= line_capacity(work, len(extent.keys))
    # Another database sends only small integers quickly.
    if not (work.engine.shares_memory and len(lines.keys) == 1 and extent.rows):
        return False
    if not (is_integer or lines.item.kind == "text"):
        return False
    return extent.rows <= line_capacity(work, extent.rows) and (
        lines.integer_key or _keys_are_exact_text(work, lines)
    )


def _keys_are_exact_text(work: Workspace, lines: Lines) -> bool:
    [key] = work.engine.columns(f"select key_1 from {lines.relation} as lines")
    return (
        key.kind == "text" and work.row("miners/fpgrowth/keys_are_exact", lines=lines)["are_exact"]
    )


def read_directly(work: Workspace, lines: Lines, extent: Extent) -> Route | None:
    """None if keys and items turn out too long for the memory."""
    miner.load_kernels(work)
    work.progress.show("Counting baskets and items", f"{extent.rows:,} rows")
    engine, threads = work.engine, work.resources.threads
    item_type = engine.integer_type(lines.item)
    extent = extent if item_type else extent._replace(items=None)
    select = engine.render("miners/fpgrowth/lines", lines=lines, extent=extent)
    numbering = _Numbering(threads)

    most_bytes = pa.total_allocated_bytes() + work.resources.memory * _TEXT_SHARE

    def within_room(batches: Batches) -> Batches:
        for batch in batches:
            if not (extent.keys and extent.items) and pa.total_allocated_bytes() > most_bytes:
                raise _NoRoom
            yield batch

    def read(batches: Batches) -> Baskets | None:
        if extent.items:
            return scan(batches, extent.rows)
        return scan(numbering.of_each_batch(batches), extent.rows, numbering.unify)

    try:
        baskets = engine.stream_pairs(select, lambda batches: read(within_room(batches)))
    except _NoRoom:
        return None
    known = len(extent.items or numbering.items)  # the next number stands for a missing item
    if baskets is None or baskets.items.max(initial=0) > known:
        raise SqlmineError(CHANGED)
    baskets, items = baskets._replace(keys=None), numbering.items
    if item_type:
        items = integer_items(extent.items, item_type) if extent.items else items.cast(item_type)
    ranked = Ranked.of(items, count_items(baskets.items, known, threads))
    ranked.replace_numbers(baskets.items, threads)
    variants = () if item_type else _case_variants(work, ranked.items, ranked.lines)
    return _DirectRoute(
        work, baskets, census_of(extent, np.diff(baskets.starts), ranked, variants), ranked
    )


def integer_items(span: range, item_type: str) -> pa.Array:
    wide = np.int64 if span.start < 0 else np.uint64
    return as_arrow(np.arange(len(span), dtype=wide) + wide(span.start)).cast(item_type)


def census_of(extent: Extent, sizes: Array, ranked: Ranked, variants: Sequence[Row] = ()) -> Census:
    """`sizes` has the lines of each basket, or 0 for a key that no basket has."""
    baskets = Counter[int]()
    for first in range(0, len(sizes), _SIZES_AT_A_TIME):  # NumPy counts a copy of twice the size
        counts = np.bincount(sizes[first : first + _SIZES_AT_A_TIME])
        found = np.flatnonzero(counts[1:]) + 1
        baskets.update(dict(zip(found.tolist(), counts[found].tolist(), strict=True)))
    return Census(extent.rows, dict(baskets), int(np.count_nonzero(ranked.lines)), variants)


def _case_variants(work: Workspace, items: pa.Array, lines: Array) -> list[Row]:
    with work.step():
        item_rows = work.expose("items", pa.table({"item": items, "lines": as_arrow(lines)}))
        return work.rows("baskets/case_variants", item_rows=item_rows)


class _Numbering:
    """Numbers items of any type: a batch in each thread, and then so that all batches agree."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._dictionaries: list[pa.Array] = []
        self._ends = [0]
        self.items: pa.Array = pa.nulls(0, pa.string())

    def of_each_batch(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        def encode(batch: pa.RecordBatch) -> pa.DictionaryArray:
            return pc.dictionary_encode(plain(batch[1]), null_encoding="encode")

        batches = iter(batches)
        while some := list(islice(batches, _BATCHES_PER_THREAD * self._threads)):
            for batch, encoded in zip(
                some, map_in_threads(encode, some, self._threads), strict=True
            ):
                self._dictionaries.append(encoded.dictionary)
                self._ends.append(self._ends[-1] + len(batch))
                yield pa.record_batch([batch[0], encoded.indices], batch.column_names)

    def unify(self, numbers: Array) -> None:
        encoded = pc.dictionary_encode(joined(self._dictionaries))
        self.items = encoded.dictionary.cast(self._dictionaries[0].type)
        missing = as_arrow(np.array([len(self.items)], np.int32))[0]
        common = as_numpy(encoded.indices.fill_null(missing), np.uint32).copy()
        by_batch = np.split(common, np.cumsum(list(map(len, self._dictionaries))))

        def unify_batch(batch: int) -> None:
            renumber(by_batch[batch], numbers[self._ends[batch] : self._ends[batch + 1]])

        map_in_threads(unify_batch, range(len(self._dictionaries)), self._threads)


@dataclass
class _DirectRoute(Route):
    _work: Workspace
    _baskets: Baskets
    census: Census
    _ranked: Ranked  # the baskets hold these ranks

    def lines_at_rank(self, rank: int) -> int:
        return self._ranked.lines_at_rank(rank)

    def distinct_lines(self, lines: Lines) -> Lines:
        work, sold = self._work, self._ranked.items[: self.census.items]
        items = {"number": as_arrow(np.arange(len(sold), dtype=np.int32)), "item": sold}
        all_numbers = len(self._ranked.rank_by_number)
        with work.step() as keep:
            table = work.store(
                "miners/fpgrowth/distinct_lines",
                lines=work.expose("lines", distinct_lines(self._baskets, all_numbers)),
                items=work.expose("items", pa.table(items)),
                kind=lines.item.kind,
            )
            keep.append(table)
        return replace(lines, relation=table.name, details=(), are_distinct=True)

    def mine(self, goal: Goal) -> CodedItemsets:
        codes, dictionary = self._ranked.encode(self._work, goal.min_count)
        mined = miner.mine_baskets(self._work, self._baskets, codes, goal)
        return CodedItemsets(*mined, dictionary, goal.kind)
