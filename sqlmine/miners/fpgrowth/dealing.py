"""Deals baskets that do not fit in memory into a file for each part, so that they are read once."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.workspace import Workspace
from sqlmine.miners.fpgrowth.scanning import Baskets, Batches, gather_runs, scan
from sqlmine.runtime.arrays import as_arrow, as_numpy

_SCHEMA = pa.schema({"basket": pa.int32(), "rank": pa.int32()})
_FREE_BYTES_PER_LINE = 16  # twice what it takes
_MOST_FILES = 200  # that are open at once


class Dealt:
    """The parts of miners/partitions/part.sql. Where the disk has no room, there are none."""

    def __init__(self, work: Workspace, data: Encoded, lines: int, parts: int) -> None:
        self._files: list[Path] = []
        self._lines = np.zeros(parts, np.int64)
        if 1 < parts <= _MOST_FILES and _has_room(work, lines):
            work.progress.show("Dealing the baskets into parts")
            self._files = [work.folder / f"part_{part}.arrow" for part in range(parts)]
            select = work.engine.render("miners/fpgrowth/pairs", pairs=data.pairs, whole=True)
            work.engine.stream_pairs(select, self._write)

    def take(self, part: int, most_lines: int) -> Baskets | None:
        """None unless that part is here, and fits."""
        if not self._files:
            return None
        lines = int(self._lines[part])
        with pa.OSFile(str(self._files[part])) as file:
            baskets = scan(pa.ipc.open_stream(file), lines) if lines <= most_lines else None
        self._files[part].unlink()
        return baskets

    def _write(self, batches: Batches) -> None:
        with ExitStack() as opened:
            files = (opened.enter_context(pa.OSFile(str(path), "w")) for path in self._files)
            writers = [opened.enter_context(pa.ipc.new_stream(file, _SCHEMA)) for file in files]
            for batch in batches:
                for part, lines in enumerate(_by_part(batch, len(writers))):
                    writers[part].write_batch(lines)
                    self._lines[part] += len(lines)


def _has_room(work: Workspace, lines: int) -> bool:
    try:
        return shutil.disk_usage(work.folder).free > _FREE_BYTES_PER_LINE * lines
    except OSError:  # there is no folder to write to
        return False


def _by_part(batch: pa.RecordBatch, parts: int) -> Iterator[pa.RecordBatch]:
    runs = pc.run_end_encode(batch[0])
    run_starts = np.append(np.uint32(0), as_numpy(runs.run_ends, np.uint32))
    # Given the same kinds of array as in `scan`, the kernel is not compiled again: this one is
    # read-only, and the ranks below are a writable copy.
    part_of_run = as_numpy(as_arrow(as_numpy(runs.values, np.uint32) % np.uint32(parts)), np.uint32)
    baskets, ranks = (as_numpy(column, np.uint32) for column in batch.columns)
    gathered = np.empty((2, len(batch)), np.uint32)
    for given, target in zip((baskets // np.uint32(parts), ranks.copy()), gathered, strict=True):
        starts = np.zeros(parts + 2, np.uint32)
        gather_runs(given, run_starts, part_of_run, target, starts)
    lines = pa.record_batch([as_arrow(column.view(np.int32)) for column in gathered], _SCHEMA)
    return (lines[int(starts[part]) : int(starts[part + 1])] for part in range(parts))
