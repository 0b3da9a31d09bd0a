"""What comes before a run's first step: connect, claim the name, and open a workspace."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmine.arguments.checks import parse_memory
from sqlmine.engines.connections import Connection, comes_from, connect, is_spark_frame
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import UsageError
from sqlmine.results.layouts import Layout
from sqlmine.results.storage import StoredResult
from sqlmine.runtime.folders import remove_abandoned
from sqlmine.runtime.messages import message


@contextmanager
def start_run(
    source: object,
    con: Connection,
    *,
    into: Connection,
    memory_limit: str | int | None,
    progress: bool | None,
    keeps: Layout | None = None,
    name: str | None = None,
    replace: bool = False,
) -> Iterator[tuple[Workspace, StoredResult | None]]:
    """`keeps` is what the run leaves in the database, under `name` or as temporary tables."""
    remove_abandoned()
    memory = parse_memory(memory_limit)
    if is_spark_frame(source):
        if not (con is None or comes_from(con, "pyspark")):
            raise UsageError("A Spark DataFrame brings its own session. Leave con out.")
        con = source.sparkSession  # type: ignore[attr-defined]
    with connect(con, "read" if name is None else "create", memory, into) as engine:
        if engine.origin and into is None and name is not None:
            raise UsageError(
                message(
                    "This connection is only read, so a named result needs a place. "
                    'Pass `into="results.duckdb"`.'
                )
            )
        engine.require_scratch()
        stored = None
        if keeps and name is not None:
            stored = StoredResult.claim(engine, name, replace, keeps)
        with (
            engine.one_session(leaves_objects=bool(keeps and not stored)),
            Workspace(engine, progress, memory) as work,
        ):
            yield work, stored
