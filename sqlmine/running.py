"""Where a run works and keeps its result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmine.engines.connections import Connection, comes_from, connect, is_spark_frame
from sqlmine.errors import UsageError
from sqlmine.folders import remove_abandoned
from sqlmine.messages import message
from sqlmine.results.stored import RESULT, Place, Shape
from sqlmine.settings import Arguments, parse_memory
from sqlmine.workspace import Workspace


@dataclass(frozen=True)
class Venue(Arguments):
    source: object
    con: Connection = None
    into: Connection = None
    name: str | None = None
    replace: bool = False
    memory_limit: str | int | None = None
    progress: bool | None = None

    @contextmanager
    def opened(self, shape: Shape | None = RESULT) -> Iterator[tuple[Workspace, Place | None]]:
        """A workspace, and the place for a named result, both checked before any work.

        A run with no `shape` keeps nothing in the database.
        """
        remove_abandoned()
        con, memory = self.con, parse_memory(self.memory_limit)
        if is_spark_frame(self.source):
            if not (con is None or comes_from(con, "pyspark")):
                raise UsageError("A Spark DataFrame brings its own session. Leave con out.")
            con = self.source.sparkSession  # type: ignore[attr-defined]
        with connect(con, "read" if self.name is None else "create", memory, self.into) as engine:
            if engine.origin and self.into is None and self.name is not None:
                raise UsageError(
                    message(
                        "This connection is only read, so a named result needs a place. "
                        'Pass `into="results.duckdb"`.'
                    )
                )
            engine.require_scratch()
            place = None
            if shape and self.name is not None:
                place = Place.claim(engine, self.name, self.replace, shape)
            with (
                engine.one_session(leaves_objects=bool(shape and not place)),
                Workspace(engine, self.progress, memory) as work,
            ):
                yield work, place
