"""FP-Growth's one scan of the source: from Arrow batches of (key, item) to baskets in memory.

A basket's lines usually come together, so only each run of equal keys is looked at.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.runtime.arrays import as_arrow, as_numpy, pooled
from sqlmine.runtime.kernels.compiling import Array, kernel
from sqlmine.runtime.kernels.vectors import NUMBERS

Batches = Iterable[pa.RecordBatch]

CHANGED = "The source changed while it was read. Run again, or mine a copy."


class Baskets(NamedTuple):
    items: Array  # numbers from 0, basket after basket, in any order and with repeats
    starts: Array  # per basket, and one more: where its items start
    keys: pa.Array | None = None  # needed only where several shards hold the same baskets

    @property
    def size(self) -> int:
        return len(self.starts) - 1


def room_for(lines: int) -> Array:
    """An array for `Baskets.items`. The search reads whole vectors, also past its end."""
    return pooled(lines + NUMBERS, np.uint32)[:lines]


class Runs(NamedTuple):
    """Some lines, in runs that each have one key. A basket may have several."""

    keys: pa.Array
    ends: Array
    items: Array

    @classmethod
    def of(cls, lines: pa.RecordBatch) -> Runs:
        runs = pc.run_end_encode(plain(lines[0]))
        return cls(runs.values, as_numpy(runs.run_ends, np.uint32), as_numpy(lines[1], np.uint32))


def scan(
    batches: Batches, most_lines: int, renumber: Callable[[Array], None] | None = None
) -> Baskets | None:
    """The items are 32-bit numbers, and nothing is NULL. None if the lines are too many.

    `renumber` may change the items while they are still in the order in which they came.
    """
    return as_baskets(map(Runs.of, filter(len, batches)), most_lines, renumber)


def as_baskets(
    portions: Iterable[Runs], most_lines: int, renumber: Callable[[Array], None] | None = None
) -> Baskets | None:
    items, size = room_for(most_lines), 0
    keys: list[pa.Array] = []
    ends: list[Array] = [np.zeros(1, np.uint32)]
    for runs in portions:
        if size + len(runs.items) > most_lines:
            return None
        items[size : size + len(runs.items)] = runs.items
        if keys and keys[-1][-1] == runs.keys[0]:  # that run goes on in this portion
            keys[-1], ends[-1] = keys[-1][:-1], ends[-1][:-1]
        keys.append(runs.keys)
        ends.append(runs.ends + np.uint32(size))
        size += len(runs.items)
    if not size:
        return Baskets(items[:0], ends[0], as_arrow(ends[0][:0]))
    items = items[:size]
    if renumber:
        renumber(items)
    # In unsorted rows each line is a run, so every list is let go as soon as it is copied.
    starts = np.concatenate(ends)
    del ends
    run_keys = joined(keys)
    del keys
    if not pc.any(pc.greater_equal(run_keys[:-1], run_keys[1:])).as_py():
        return Baskets(items, starts, run_keys)
    basket_of_run, distinct_keys = _numbered(run_keys)
    if len(distinct_keys) == len(run_keys):
        return Baskets(items, starts, run_keys)
    del run_keys
    gathered, new_starts = room_for(size), np.zeros(len(distinct_keys) + 2, np.uint32)
    gather_runs(items, starts, basket_of_run, gathered, new_starts)
    return Baskets(gathered, new_starts[:-1], distinct_keys)


def plain(values: pa.Array) -> pa.Array:
    """A connection can be set to send text as views, which few of Arrow's functions take."""
    return values.cast(pa.large_string()) if pa.types.is_string_view(values.type) else values


def joined(arrays: list[pa.Array]) -> pa.Array:
    if pa.types.is_string(arrays[0].type):  # together they may pass 2 GB
        arrays = [some.cast(pa.large_string()) for some in arrays]
    return pa.concat_arrays(arrays)


def _numbered(keys: pa.Array) -> tuple[Array, pa.Array]:
    """For each key its place among the distinct ones, and those."""
    if keys.type == pa.int32() and len(keys):
        values = as_numpy(keys, np.int32)
        if values.min() >= 0 and values.max() < len(values):  # far quicker than hashing
            occurs = np.zeros(values.max() + 1, bool)
            occurs[values] = True
            places = np.cumsum(occurs, dtype=np.uint32) - np.uint32(1)
            numbers = as_arrow(places).take(keys)
            return as_numpy(numbers, np.uint32), as_arrow(np.flatnonzero(occurs).astype(np.int32))
    encoded = pc.dictionary_encode(keys)
    return as_numpy(encoded.indices, np.uint32), encoded.dictionary


@kernel
def gather_runs(
    items: Array, run_starts: Array, basket_of_run: Array, gathered: Array, starts: Array
) -> None:
    """A counting sort. `starts` has two places more than there are baskets, and ends up one on."""
    for run in range(len(basket_of_run)):
        starts[basket_of_run[run] + 2] += run_starts[run + 1] - run_starts[run]
    for basket in range(2, len(starts)):
        starts[basket] += starts[basket - 1]
    for run in range(len(basket_of_run)):
        at = starts[basket_of_run[run] + 1]
        for line in range(run_starts[run], run_starts[run + 1]):
            gathered[np.uint64(at)] = items[np.uint64(line)]
            at += 1
        starts[basket_of_run[run] + 1] = at


def distinct_lines(baskets: Baskets, all_numbers: int) -> pa.Table:
    """A row (basket, number) for each basket and item of it."""
    columns = pooled((2, len(baskets.items)), np.int32)
    last_baskets = np.full(all_numbers, -1, np.int32)
    size = list_once(baskets.items, baskets.starts, last_baskets, columns)
    return pa.table([as_arrow(column[:size]) for column in columns], ["basket", "number"])


@kernel
def list_once(items: Array, starts: Array, last_baskets: Array, columns: Array) -> int:
    size = 0
    for basket in range(len(starts) - 1):
        for item in items[starts[basket] : starts[basket + 1]]:
            columns[0, np.uint64(size)], columns[1, np.uint64(size)] = basket, item
            size += int(last_baskets[item] != basket)
            last_baskets[item] = basket
    return size
