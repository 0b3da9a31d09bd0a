"""Looks up the subsets of itemsets that are in memory, which in SQL takes a join for each step.

It gives the itemsets' ids, the rows of the first rules/level.sql, and their `simpler_confidence`.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.runtime.arrays import as_arrow, as_numpy, pooled
from sqlmine.runtime.kernels.compiling import Array, kernel, signed, step
from sqlmine.runtime.threads import map_in_threads

_ROWS_AT_A_TIME = 1 << 15
_MISSING = -1
Floats = np.typing.NDArray[np.float64]


class Itemsets(NamedTuple):
    codes: Array  # the members of one itemset after another, ascending
    starts: Array  # per itemset, and one more
    counts: Array
    ids: Array


class Bounds(NamedTuple):
    """What makes a rule confident."""

    min_count: int
    min_confidence: float
    max_size: int


class Splits(NamedTuple):
    """Rules with one consequent."""

    itemset: Array
    size: Array
    counts: Array
    code: Array  # of the consequent
    antecedent: Array
    simpler_confidence: Floats


class Subsets:
    def __init__(self, table: pa.Table, keys: Array, threads: int) -> None:
        """`table` has codes and count, with the subsets of each. `keys` are those of the codes."""
        self._lists, self._keys, self._threads = table["codes"].combine_chunks(), keys, threads
        starts = as_numpy(self._lists.offsets, np.int32)
        codes = as_numpy(self._lists.values, np.int32)
        counts = as_numpy(table["count"].combine_chunks(), np.int64)
        self._all = Itemsets(codes, starts, counts, pooled(len(counts), np.uint64))
        self._slots = np.full(2 << len(counts).bit_length(), _MISSING, np.int32)
        self.ids_are_distinct = number_itemsets(self._all, keys, self._slots)
        self.largest = int(np.diff(starts).max())

    def with_ids(self) -> pa.Table:
        itemsets = self._all
        return pa.table(
            {"codes": self._lists, "count": as_arrow(itemsets.counts), "id": as_arrow(itemsets.ids)}
        )

    def confident(self, bounds: Bounds, baskets: int | None) -> pa.Table:
        """With the number of `baskets`, each rule gets the best confidence of its simpler ones."""
        itemsets, rows = self._all, len(self._all.counts)
        # For each member, the row of its itemset without it.
        without = pooled(len(itemsets.codes), np.int32)
        blocks = [(at, min(at + _ROWS_AT_A_TIME, rows)) for at in range(0, rows, _ROWS_AT_A_TIME)]

        def look_up(block: tuple[int, int]) -> int:
            return find_subsets(itemsets, self._keys, self._slots, *block, bounds, without)

        sizes = map_in_threads(look_up, blocks, self._threads)
        simpler = self._simpler_confidences(without, baskets) if baskets else np.empty(0)

        def split(number: int) -> pa.RecordBatch:
            types = np.uint64, np.int32, np.int64, np.int32, np.uint64, np.float64
            splits = Splits(*(pooled(sizes[number] + 1, type_) for type_ in types))
            write_splits(itemsets, without, simpler, *blocks[number], bounds, splits)
            columns = {name: as_arrow(values[:-1]) for name, values in splits._asdict().items()}
            columns["count"] = columns.pop("counts")
            if not baskets:
                del columns["simpler_confidence"]
            return pa.record_batch(columns | {"parent": columns["itemset"]})

        return pa.Table.from_batches(map_in_threads(split, range(len(blocks)), self._threads))

    def _simpler_confidences(self, without: Array, baskets: int) -> Floats:
        """For each member as the consequent, the best confidence of the simpler rules."""
        best, sizes = pooled((2, len(without)), np.float64), np.diff(self._all.starts)
        for size in range(1, self.largest + 1):
            rows = np.flatnonzero(sizes == size)
            shares = np.array_split(rows, len(rows) // _ROWS_AT_A_TIME + 1)
            map_in_threads(
                partial(take_best, self._all, without, baskets, best), shares, self._threads
            )
        return best[0]  # type: ignore[no-any-return]


@kernel
def number_itemsets(itemsets: Itemsets, keys: Array, slots: Array) -> bool:
    """Give each its id, and a slot in the hash table. False if two draw the same id."""
    mask = np.uint64(len(slots) - 1)
    for row in range(len(itemsets.counts)):
        id_ = np.uint64(0)
        for code in itemsets.codes[itemsets.starts[row] : itemsets.starts[row + 1]]:
            id_ ^= keys[np.uint32(code)]
        itemsets.ids[row] = id_
    for row in range(len(itemsets.counts)):
        slot = itemsets.ids[row] & mask
        while slots[slot] != _MISSING:
            if itemsets.ids[slots[slot]] == itemsets.ids[row]:
                return False
            slot = (slot + np.uint64(1)) & mask
        slots[slot] = row
    return True


@step
def _is_confident(itemsets: Itemsets, row: int, subset: int, bounds: Bounds) -> bool:
    count, size = itemsets.counts[row], itemsets.starts[row + 1] - itemsets.starts[row]
    is_wanted = (subset >= 0) & (count >= bounds.min_count) & (size <= bounds.max_size)
    return bool(is_wanted & (count / itemsets.counts[subset] >= bounds.min_confidence))


@kernel
def find_subsets(
    itemsets: Itemsets,
    keys: Array,
    slots: Array,
    first: int,
    end: int,
    bounds: Bounds,
    without: Array,
) -> int:
    """Fill in `without` for these rows, and count their confident rules."""
    mask, rules = np.uint64(len(slots) - 1), 0
    for row in range(first, end):
        for member in range(itemsets.starts[row], itemsets.starts[row + 1]):
            wanted = itemsets.ids[row] ^ keys[np.uint32(itemsets.codes[member])]
            slot = wanted & mask
            while slots[slot] != _MISSING and itemsets.ids[np.uint32(slots[slot])] != wanted:
                slot = (slot + np.uint64(1)) & mask
            without[member] = slots[slot]
            rules += int(_is_confident(itemsets, row, signed(slots[slot]), bounds))
    return rules


@kernel
def take_best(itemsets: Itemsets, without: Array, baskets: int, best: Floats, rows: Array) -> None:
    """Fill in, for rows whose subsets are done, the best of the simpler rules, and of those and
    the rule itself. A single item's rule has no antecedent."""
    simpler, with_own, one = best[0], best[1], np.uint64(1)
    for row in rows:
        start, end = np.uint64(itemsets.starts[row]), np.uint64(itemsets.starts[row + 1])
        for member in range(start, end):
            simpler[member] = 0
        for dropped in range(start, end):
            if without[dropped] >= 0:
                below = np.uint64(itemsets.starts[without[dropped]])
                for place in range(end - start - one):
                    kept = start + place + np.uint64(start + place >= dropped)
                    other = with_own[below + place]
                    simpler[kept] = other if other > simpler[kept] else simpler[kept]
        for member in range(start, end):
            subset = without[member]
            own = itemsets.counts[row] / (itemsets.counts[subset] if subset >= 0 else baskets)
            with_own[member] = own if own > simpler[member] else simpler[member]


@kernel
def write_splits(
    itemsets: Itemsets,
    without: Array,
    best: Floats,
    first: int,
    end: int,
    bounds: Bounds,
    splits: Splits,
) -> None:
    """Each is written, and only the confident ones are not written over: a branch costs more."""
    at = np.uint64(0)
    for row in range(first, end):
        start, stop = itemsets.starts[row], itemsets.starts[row + 1]
        for member in range(start, stop):
            subset = signed(without[member])
            splits.itemset[at], splits.size[at] = itemsets.ids[row], stop - start
            splits.counts[at], splits.code[at] = itemsets.counts[row], itemsets.codes[member]
            splits.antecedent[at] = itemsets.ids[subset]
            if len(best):
                splits.simpler_confidence[at] = best[member]
            at += np.uint64(_is_confident(itemsets, row, subset, bounds))
