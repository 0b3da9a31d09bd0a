"""Runs a job of many small statements in one task of a cluster, in a DuckDB of its own.

The cluster pays a fraction of a second for each statement, and the rows must not leave it.
"""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial

import pyarrow as pa
lazy import pyarrow.compute as pc

from sqlmine.engines.base import Function
from sqlmine.engines.duckdb import DuckDB
from sqlmine.engines.workspace import Table, Workspace

type Job = Callable[[Workspace, Mapping[str, str]], pa.Table]

_BYTES_PER_ROW = 500  # as Arrow, and in the tables of the job
_BYTES_FOR_DUCKDB = 250 * 10**6  # however few the rows are


def fits_one_task(work: Workspace, rows: int, uncounted: str) -> bool:
    """Whether this is a cluster, and a task holds so many rows and those of a relation."""
    if not work.engine.runs_python:
        return False
    room = (work.resources.memory - _BYTES_FOR_DUCKDB) // _BYTES_PER_ROW - rows
    return room > 0 and work.engine.count(uncounted) <= room


def in_one_task(
    work: Workspace, label: str, inputs: Mapping[str, str], job: Job, makes: pa.Schema
) -> Table:
    """The job gets a copy of each input relation under the same key, and must be picklable."""
    select = work.engine.render("engines/one_task", inputs=inputs)
    call = partial(_run, job, list(inputs), work.resources.memory)
    return work.transform(label, select, Function(call, makes, by=("task",)))


def _run(job: Job, names: list[str], memory: int, rows: pa.Table) -> pa.Table:
    with closing(DuckDB.private(memory)) as engine, Workspace(engine) as work:
        engine.rows("set threads = 1")  # the other cores have tasks of their own
        inputs = {
            name: work.expose(name, pa.Table.from_struct_array(pc.list_flatten(rows[name])))
            for name in names
        }
        return job(work, inputs)
