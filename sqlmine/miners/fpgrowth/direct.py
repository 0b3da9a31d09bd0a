"""The direct route: the lines come as they are, once, and are counted and numbered in memory.

That is several times quicker than SQL's dictionary, and on a small table the statements saved are
most of the run.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.baskets.census import Census, Extent
from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.contract import CodedItemsets, Goal, Route
from sqlmine.miners.fpgrowth import miner
from sqlmine.miners.fpgrowth.loading import build_tree
from sqlmine.miners.fpgrowth.ranking import rank_items, renumber
from sqlmine.miners.fpgrowth.scanning import (
    CHANGED,
    Baskets,
    Batches,
    distinct_lines,
    joined,
    plain,
    scan,
)
from sqlmine.miners.fpgrowth.shards import Shard, line_capacity
from sqlmine.runtime.arrays import as_arrow, as_numpy
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.threads import map_in_threads
from sqlmine.sources.lines import Lines

_OWN_CODES = 4096  # items up to this serve as their own codes
_NUMPY_TYPES = {"TINYINT": "int8", "SMALLINT": "int16", "INTEGER": "int32", "BIGINT": "int64"}
_BATCHES_PER_THREAD = 4  # numbered at a time
_TEXT_SHARE = 1 / 3  # of the memory, for the lines with their keys and items, which are copied once


class _NoRoom(Exception):
    pass


def applies(work: Workspace, lines: Lines, extent: Extent) -> bool:
    is_integer = lines.item.type.upper() in _NUMPY_TYPES
    if extent.keys and extent.items and is_integer:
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
    item_type = _NUMPY_TYPES.get(lines.item.type.upper())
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
    numbers, item_lines = rank_items(baskets.items, known, threads)
    if extent.items:
        items = as_arrow(numbers + extent.items.start)
    else:
        items = numbering.items.take(as_arrow(numbers))
    items = items.cast(item_type) if item_type else items
    census = Census(
        extent.rows,
        _sizes(baskets),
        int(np.count_nonzero(item_lines)),
        () if item_type else _case_variants(work, items, item_lines),
    )
    return _DirectRoute(work, baskets, census, items, item_lines)


def _sizes(baskets: Baskets) -> dict[int, int]:
    counts = np.bincount(np.diff(baskets.starts))
    sizes = np.flatnonzero(counts)
    return dict(zip(sizes.tolist(), counts[sizes].tolist(), strict=True))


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
    _items: pa.Array  # by rank, as in the baskets
    _item_lines: Array

    def lines_at_rank(self, rank: int) -> int:
        return int(self._item_lines[rank - 1]) if rank <= len(self._item_lines) else 0

    def distinct_lines(self, lines: Lines) -> Lines:
        work, numbers = self._work, np.flatnonzero(self._item_lines).astype(np.int32)
        items = {"number": as_arrow(numbers), "item": self._items.take(as_arrow(numbers))}
        with work.step() as keep:
            table = work.store(
                "miners/fpgrowth/distinct_lines",
                lines=work.expose("lines", distinct_lines(self._baskets, len(self._items) + 1)),
                items=work.expose("items", pa.table(items)),
                kind=lines.item.kind,
            )
            keep.append(table)
        return replace(lines, relation=table.name, details=(), are_distinct=True)

    def mine(self, goal: Goal) -> CodedItemsets:
        items = self._items[: np.count_nonzero(self._item_lines >= goal.min_count)]
        ranks = pc.sort_indices(items)  # Arrow sorts text by its bytes, and so by code point
        items, codes = items.take(ranks), np.arange(1, len(items) + 1)
        is_text = not pa.types.is_integer(items.type)
        if len(items) and not is_text and items[0].as_py() >= 1 and items[-1].as_py() <= _OWN_CODES:
            # Such items are their own codes, so that itemsets need no decoding.
            codes = as_numpy(items.cast("int64"), np.int64)
            items = as_arrow(np.arange(1, codes[-1] + 1)).cast(items.type)
        code_by_rank = np.empty_like(codes)
        code_by_rank[as_numpy(ranks, np.int64)] = codes
        trees = self._trees(code_by_rank, hashed=goal.kind == "closed")
        dictionary = self._dictionary(items, is_text)
        return CodedItemsets(*miner.mine(self._work, trees, goal), dictionary, goal.kind)

    def _dictionary(self, items: pa.Array, is_text: bool) -> Table:
        work, codes = self._work, as_arrow(np.arange(1, len(items) + 1, dtype=np.int32))
        exposed = work.expose_arrow("dictionary", pa.table({"code": codes, "item": items}))
        if not is_text:
            return exposed
        exact = work.store("miners/fpgrowth/text_dictionary", dictionary=exposed)
        work.drop(exposed)
        return replace(exact, arrow=exposed.arrow)

    def _trees(self, codes: Array, hashed: bool) -> Iterator[Shard]:
        if len(codes):
            self._work.progress.show("Building the FP-tree", f"{len(codes):,} items")
            threads = self._work.resources.threads
            yield Shard(build_tree(self._baskets, codes, hashed, threads), range(len(codes)))
