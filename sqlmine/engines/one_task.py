"""Runs jobs of many small statements in one task of a cluster, in a DuckDB of its own.

The cluster pays a fraction of a second for each statement, and the rows must not leave it.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property, partial
from typing import NamedTuple

import pyarrow as pa
lazy import pyarrow.compute as pc

from sqlmine.engines.base import Function
from sqlmine.engines.duckdb import DuckDB
from sqlmine.engines.workspace import Table, Workspace

_BYTES_PER_ROW = 500  # as Arrow, and in the tables of the job
_BYTES_FOR_DUCKDB = 250 * 10**6  # however few the rows are


class Job(NamedTuple):
    inputs: Mapping[str, str]  # relations, under keys that no other job of the task uses
    # It gets a copy of each input under the same key, and must be picklable.
    call: Callable[[Workspace, Mapping[str, str]], pa.Table]
    makes: pa.Schema


class Task:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._jobs: list[Job] = []
        self._rows = 0

    def reserve(self, rows: int, uncounted: str | None = None) -> bool:
        """Take room for so many rows and those of a relation, if this is a cluster and has it."""
        work = self._work
        if not work.engine.runs_python:
            return False
        most = (work.resources.memory - _BYTES_FOR_DUCKDB) // _BYTES_PER_ROW
        rows += self._rows
        if uncounted and rows <= most:
            rows += work.engine.count(uncounted)
        if rows <= most:
            self._rows = rows
        return rows <= most

    def add(self, job: Job) -> str:
        """The rows that the job will make, as a relation."""
        self._jobs.append(job)
        columns = ", ".join(job.makes.names)
        return f"(select {columns} from {self.table} where job = {len(self._jobs)})"

    @cached_property
    def table(self) -> Table:
        """What those relations read."""
        return Table(self._work.claim("task"))

    def run(self) -> None:
        if not self._jobs:
            return
        engine = self._work.engine
        inputs = {key: relation for job in self._jobs for key, relation in job.inputs.items()}
        makes = pa.unify_schemas([pa.schema({"job": pa.int64()}), *(j.makes for j in self._jobs)])
        call = partial(_run, self._jobs, makes, self._work.resources.memory)
        select = engine.render("engines/one_task", inputs=inputs)
        engine.transform(self.table.name, select, Function(call, makes, by=("task",)))


@contextmanager
def one_task(work: Workspace) -> Iterator[Task]:
    """The jobs that the block adds run at its end. Only then can their rows be read."""
    task = Task(work)
    yield task
    task.run()


def _run(jobs: list[Job], makes: pa.Schema, memory: int, rows: pa.Table) -> pa.Table:
    made = []
    with closing(DuckDB.private(memory)) as engine:
        engine.rows("set threads = 1")  # the other cores have tasks of their own
        for number, job in enumerate(jobs, 1):
            with Workspace(engine) as work:
                inputs = {
                    key: work.expose(key, pa.Table.from_struct_array(pc.list_flatten(rows[key])))
                    for key in job.inputs
                }
                table = job.call(work, inputs).select(job.makes.names)
            made.append(table.append_column("job", pa.repeat(number, table.num_rows)))
    return pa.concat_tables([makes.empty_table(), *made], promote_options="default")
