"""Deals baskets that do not fit in memory into a file for each part, so that they are read once."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack

import numpy as np
import pyarrow as pa

from sqlmine.engines.workspace import Workspace
from sqlmine.miners.fpgrowth.scanning import Baskets, Batches, Runs, as_baskets, gather_runs
from sqlmine.runtime.arrays import as_arrow, as_numpy

_SCHEMA = pa.schema({"basket": pa.int32(), "items": pa.list_(pa.int32())})  # a row for each run
_FREE_BYTES_PER_LINE = 16  # a line takes 4, and a run 8
_MOST_FILES = 200  # that are open at once


def can_deal(work: Workspace, lines: int, parts: int) -> bool:
    try:
        is_few = 1 < parts <= _MOST_FILES
        return is_few and shutil.disk_usage(work.folder).free > _FREE_BYTES_PER_LINE * lines
    except OSError:  # there is no folder to write to
        return False


class Dealt:
    """The parts of miners/partitions/part.sql, of a SELECT of two 32-bit numbers."""

    def __init__(
        self,
        work: Workspace,
        label: str,
        select: str,
        parts: int,
        watch: Callable[[Runs], None] | None = None,
    ) -> None:
        """It replaces the files of an earlier one with that label. `watch` sees every line."""
        self._files = [str(work.folder / f"{label}_{part}.arrow") for part in range(parts)]
        self._watch = watch
        self.lines = np.zeros(parts, np.int64)
        work.progress.show("Dealing the baskets into parts")
        work.engine.stream_pairs(select, self._write)

    def take(self, part: int) -> Baskets:
        with pa.OSFile(self._files[part]) as file:
            baskets = as_baskets(map(_as_runs, pa.ipc.open_stream(file)), int(self.lines[part]))
        assert baskets
        return baskets

    def _write(self, batches: Batches) -> None:
        with ExitStack() as opened:
            files = (opened.enter_context(pa.OSFile(path, "w")) for path in self._files)
            writers = [opened.enter_context(pa.ipc.new_stream(file, _SCHEMA)) for file in files]
            for runs in map(Runs.of, filter(len, batches)):
                if self._watch:
                    self._watch(runs)
                for part, rows, lines in _by_part(runs, len(writers)):
                    writers[part].write_batch(rows)
                    self.lines[part] += lines


def _by_part(runs: Runs, parts: int) -> Iterator[tuple[int, pa.RecordBatch, int]]:
    """Each part that has any of the runs, with those and the number of their lines."""
    keys, run_starts = as_numpy(runs.keys, np.uint32), np.append(np.uint32(0), runs.ends)
    numbers = keys // np.uint32(parts)
    part_of_run = keys - numbers * np.uint32(parts)
    # With the kinds of array that `scan` gives it, the kernel is not compiled a second time.
    part_of_run.flags.writeable, given = False, runs.items.copy()
    items, starts = np.empty_like(given), np.zeros(parts + 2, np.uint32)
    gather_runs(given, run_starts, part_of_run, items, starts)
    order = np.argsort(part_of_run.astype(np.uint8), kind="stable")
    offsets = np.append(np.int32(0), np.cumsum(np.diff(run_starts)[order], dtype=np.int32))
    lists = pa.ListArray.from_arrays(as_arrow(offsets), as_arrow(items.view(np.int32)))
    rows = pa.record_batch([as_arrow(numbers[order].view(np.int32)), lists], _SCHEMA)
    firsts, lines = offsets.searchsorted(starts[:-1].view(np.int32)), np.diff(starts[:-1])
    for part in np.flatnonzero(lines).tolist():
        yield part, rows[firsts[part] : firsts[part + 1]], int(lines[part])


def _as_runs(rows: pa.RecordBatch) -> Runs:
    offsets = as_numpy(rows["items"].offsets, np.uint32)
    items = as_numpy(rows["items"].flatten(), np.uint32)
    return Runs(rows["basket"], offsets[1:] - offsets[0], items)
