"""Prefix growth, as in PrefixSpan, over lines that are fetched as Arrow.

Sequences grow in blocks of one size. Counting a block's extensions, and finding where those end,
are tasks for the threads. The newest tasks run first, so only a few blocks are held at a time.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.engines.workspace import Table, Workspace
from sqlmine.miners.sequences import kernels
from sqlmine.miners.sequences.contract import SCHEMA, Goal, Tally
from sqlmine.miners.sequences.kernels import (
    COUNT,
    ENDS,
    EXTENSION,
    PARENT,
    Events,
    Matches,
    Scratch,
)
from sqlmine.runtime.arrays import as_arrow, numbers, pooled
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.threads import map_in_threads, run_all

EFFORT = 1 << 22  # lines that a task reads: a few milliseconds
BLOCK_ROWS = 1 << 14  # that a task finds, besides the extensions of one sequence
LEAST_BLOCK_ENDS = 1 << 16
_TASKS_PER_THREAD = 4  # at a time
_OUTPUT_SHARE = 1 / 16  # of the memory, for sequences on their way to the database


class _Sequences(NamedTuple):
    """Of one size, a row for each. These are the columns of the miners' table."""

    codes: Array
    steps: Array
    counts: Array
    counts_before: Array

    @property
    def size(self) -> int:
        return int(self.codes.shape[1])

    def extended(self, found: Array) -> _Sequences:
        parents, (codes, joins_step) = found[:, PARENT], np.divmod(found[:, EXTENSION], 2)
        steps = self.steps[parents]
        last_steps = steps[:, -1] if self.size else 0
        return _Sequences(
            np.column_stack([self.codes[parents], codes.astype(np.int32)]),
            np.column_stack([steps, (last_steps + 1 - joins_step).astype(np.int32)]),
            found[:, COUNT].copy(),
            np.where(joins_step, self.counts_before[parents], self.counts[parents]),
        )

    def to_arrow(self, true_codes: Array) -> pa.Table:
        """With the dictionary's codes, in their order within each step."""
        placed = np.sort(self.steps.astype(np.int64) << 32 | true_codes[self.codes], axis=1)
        offsets = as_arrow(np.arange(len(self.counts) + 1, dtype=np.int32) * self.size)
        lists = (
            pa.ListArray.from_arrays(offsets, as_arrow(some.ravel()))
            for some in (placed.astype(np.int32), self.steps)
        )
        return pa.table([*lists, *map(as_arrow, self[2:])], schema=SCHEMA)


class _Block(NamedTuple):
    sequences: _Sequences
    matches: Matches


class _Outcome(NamedTuple):
    found: _Sequences
    tasks: list[Callable[[], _Outcome]]  # the most urgent last


def mine(work: Workspace, lines: str, dictionary: Table, goal: Goal) -> Table:
    work.progress.show("Fetching the events")
    sql = work.engine
    true_codes = numbers(sql.arrow(f"select code from {dictionary} order by rank desc"), "code")
    table = sql.arrow(sql.render("miners/sequences/in_order", lines=lines, items=dictionary.rows))
    columns = [numbers(table, name) for name in ("customer", "tick", "code")]
    del table
    work.progress.show("Loading prefix growth (the first run compiles it)")
    run_all([_load_kernels], stop=None)
    search = _Search(goal, columns, work.resources.threads)
    del columns

    def parts() -> Iterator[pa.Table]:
        yield SCHEMA.empty_table()
        for found in search.run():
            work.progress.show("Sequences", f"{search.tally.found:,} so far")
            yield found.to_arrow(true_codes)

    return work.load("sequences", parts(), int(work.resources.memory * _OUTPUT_SHARE))


def _load_kernels() -> None:
    """Makes Numba load or compile them, in a thread that Ctrl-C need not wait for."""
    one_line: list[Array] = [np.ones(1, np.int32), np.ones(1, np.int64), np.ones(1, np.int32)]
    list(_Search(Goal(1, 1, None, None, 1), one_line, threads=1).run())


class _Search:
    def __init__(self, goal: Goal, columns: list[Array], threads: int) -> None:
        """`columns` are the sorted lines' customers, ticks and codes."""
        self.tally, self._goal, self._threads = Tally(goal), goal, threads
        self._extensions = 2 * int(columns[2].max(initial=0)) + 2
        self._events = self._laid_out(*columns)

    def run(self) -> Iterator[_Sequences]:
        """From the empty sequence, which ends at the line before all events."""
        nothing, zero = np.empty((1, 0), np.int32), np.zeros(1, np.int64)
        start = Matches(np.arange(2), np.array([len(self._events.codes)], np.uint32))
        empty = _Block(_Sequences(nothing, nothing, zero, zero), start)
        waiting: list[Callable[[], _Outcome]] = [partial(self._count, empty, 0)]
        while waiting:
            tasks = waiting[: -self._threads * _TASKS_PER_THREAD - 1 : -1]
            del waiting[-len(tasks) :]
            for found, further in map_in_threads(lambda task: task(), tasks, self._threads)[::-1]:
                self.tally.add(len(found.counts), found.size)
                self.tally.rank(found.counts, found.size)
                waiting += further
                yield found

    def _laid_out(self, customers: Array, ticks: Array, codes: Array) -> Events:
        """Only the lines of frequent items, which the dictionary could not tell from the others."""
        columns = customers.astype(np.uint32), ticks.astype(np.int64), codes.astype(np.uint32)
        scratch, singles = self._scratch(), Tally(self._goal)
        distinct = kernels.without_repeats(*columns, scratch)
        counts = scratch.counts.astype(np.int64)
        singles.rank(counts, 1)
        is_frequent = counts >= singles.least_count(1)
        is_kept = is_frequent[columns[2][:distinct]]
        customers, ticks, codes = (column[:distinct][is_kept] for column in columns)
        common = np.flatnonzero(is_frequent)[-kernels.COMMON_ITEMS :]
        bits = np.full(len(counts), kernels.RARE)
        bits[common] = np.uint64(1) << np.arange(len(common), dtype=np.uint64)
        next_event, reach, lasts, lasts_before = pooled((4, len(codes) + 1), np.uint32)
        events = Events(
            codes=codes,
            customers=customers,
            next_event=next_event,
            reach=reach,
            lasts=lasts,
            lasts_before=lasts_before,
            words=pooled((len(codes), 2), np.uint64),
            bits=bits,
            common=common,
            has_gap=self._goal.max_gap is not None,
        )
        kernels.lay_out(ticks, self._goal.max_gap or 0, events, self._scratch())
        return events

    def _scratch(self) -> Scratch:
        last_customer, counts, ends = np.zeros((3, self._extensions), np.uint32)
        seen = pooled(self._extensions + 1, np.uint32)
        return Scratch(last_customer, counts, ends, seen, np.zeros((2, kernels.LANES), np.uint64))

    def _count(self, block: _Block, first: int) -> _Outcome:
        """Count the extensions of some of a block's sequences, from this one on."""
        size, least_count = block.sequences.size + 1, self.tally.least_count
        grows = size != self._goal.max_size
        rows = pooled((BLOCK_ROWS + self._extensions + 1, 4), np.int64)
        limits = least_count(size), grows or size == 1 or self._events.has_gap, EFFORT
        stop, used = kernels.count_extensions(
            self._events, block.matches, first, *limits, self._scratch(), rows
        )
        found, tasks = rows[:used], list[Callable[[], _Outcome]]()
        if grows:
            tasks += [partial(self._grow, block, some) for some in self._in_blocks(found, size)][
                ::-1
            ]
        if stop < len(block.sequences.counts):
            tasks.append(partial(self._count, block, stop))
        return _Outcome(block.sequences.extended(found), tasks)

    def _in_blocks(self, found: Array, size: int) -> list[Array]:
        """The commonest first, so that a rising threshold rises early.

        Each block reads its parents' lines again, so only single items make many blocks.
        """
        found = found[np.lexsort([-found[:, COUNT], found[:, PARENT]])]
        blocks_of_all_lines = self._threads * _TASKS_PER_THREAD if size == 1 else 1
        most = max(len(self._events.codes) // blocks_of_all_lines, LEAST_BLOCK_ENDS)
        cuts = np.flatnonzero(np.diff(np.cumsum(found[:, ENDS]) // most, prepend=-1))
        return [found[start:stop] for start, stop in pairwise([*cuts, len(found)])]

    def _grow(self, parents: _Block, found: Array) -> _Outcome:
        found = found[found[:, COUNT] >= self.tally.least_count(parents.sequences.size + 2)]
        starts = np.cumsum(np.append(1, found[:, ENDS]))
        matches = Matches(starts, pooled(starts[-1], np.uint32))
        kernels.find_ends(self._events, parents.matches, found, matches, self._scratch())
        return self._count(_Block(parents.sequences.extended(found), matches), 0)
