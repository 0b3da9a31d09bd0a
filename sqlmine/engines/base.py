"""What sqlmine asks of a database. An engine runs SQL and moves Arrow; it knows no algorithm."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from sqlmine.engines.dialect import Dialect
from sqlmine.engines.sharing import Shared, shared_by
from sqlmine.errors import DatabaseError, SqlmineError, listing
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import message

Row = dict[str, Any]
Kind = Literal["integer", "number", "boolean", "text", "enum", "list", "nested", "other", ""]
type Consumer[T] = Callable[[Iterator[pa.RecordBatch]], T]
Objects = dict[str, tuple[str, str | None]]  # name -> (table or view, comment)

BATCH_ROWS = 1 << 17
# The comment on an object is the record that it is ours. One that a user creates under the same
# name, even in place of ours, does not have it.
OWNED = "Made by sqlmine"
_INTEGERS = {"TINYINT": "int8", "SMALLINT": "int16", "INTEGER": "int32", "BIGINT": "int64"}

log = logging.getLogger("sqlmine.sql")


def log_statement(sql: str) -> None:
    log.debug("%s;\n", masked(sql) if log.isEnabledFor(logging.DEBUG) else sql)


class Column(NamedTuple):
    name: str
    type: str
    kind: Kind  # empty in a script, which does not look at the table


class Schema(NamedTuple):
    catalog: str
    name: str
    writable: bool


class PartsView(NamedTuple):
    """One view with the rows of all the tables, so that one statement can switch them all."""

    name: str
    tables: Mapping[str, str]  # by the column of the view that holds the table's rows
    rows: int | None  # about how many, if that is known


class Publication(NamedTuple):
    """The objects of a stored result, by name."""

    tables: Mapping[str, str]  # the SELECT of each
    views: Mapping[str, str]
    indexed: Mapping[str, str]  # for some tables, the column by which rows will be looked up
    uncompressed: Mapping[str, str]  # for some tables, a column of text that is slow to compress
    parts_view: PartsView | None = None

    def renamed(self, new_name: Callable[[str], str]) -> Publication:
        def rekeyed(by_name: Mapping[str, str]) -> dict[str, str]:
            return {new_name(name): value for name, value in by_name.items()}

        if view := self.parts_view:
            tables = {part: new_name(name) for part, name in view.tables.items()}
            view = PartsView(new_name(view.name), tables, view.rows)
        by_name = (self.tables, self.views, self.indexed, self.uncompressed)
        return Publication._make([*map(rekeyed, by_name), view])


class Resources(NamedTuple):
    threads: int
    memory: int


class Function(NamedTuple):
    """Python code over a SELECT's rows, which it gets in any portions."""

    call: Callable[[pa.Table], pa.Table]
    makes: pa.Schema
    # Where the engine runs Python, a portion is one group of these columns.
    by: tuple[str, ...] = ()


class Reader(ABC):
    """A connection that rows can be read from."""

    shared: Shared

    @contextmanager
    def own_turn(self) -> Iterator[None]:
        """A block in which no other thread's call uses this connection."""
        with self.shared.turn():
            yield

    @abstractmethod
    def identifier(self, *parts: str) -> str:
        """A name, quoted."""

    @abstractmethod
    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
        """The table or view of that name as SQL, and whether it may be a view.

        Some warehouses show a partitioned table only to a query that has the user's condition.
        """

    @abstractmethod
    def table_hint(self) -> str:
        """What to tell someone whose table was not found."""

    @abstractmethod
    def arrow(self, select: str) -> pa.Table:
        """Fetch a whole SELECT."""

    @abstractmethod
    def stream[T](self, select: str, consume: Consumer[T]) -> T:
        """Hand a SELECT to `consume` in batches."""

    def require_idle(self) -> None:  # noqa: B027
        """Refuse a connection on which a failure of ours would lose the caller's work."""

    @abstractmethod
    def close(self) -> None:
        """Close the connection, if sqlmine opened it."""


class Engine(Dialect, Reader):
    """A connection in which the work is done and results are kept."""

    con: Any
    origin: Reader | None = None  # where tables are read from, if not here
    shares_memory = False  # with Python, so that reading twice is cheap and its tables need room
    reads_files = False  # and frames; others get their lines from a private DuckDB
    runs_python = False  # where its rows are, as a cluster does
    takes_spark_frames = False
    slowness = 1.0  # of Apriori, beside DuckDB's

    def __init__(self, dialect: str, con: Any) -> None:
        super().__init__(dialect)
        self.con, self.shared = con, shared_by(con)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Every public call runs in this block, so that calls on one connection take turns."""
        with ExitStack() as turns:
            # In one order, or two threads could each hold the connection that the other awaits.
            for reader in sorted(filter(None, [self, self.origin]), key=lambda r: id(r.shared)):
                turns.enter_context(reader.own_turn())
            yield

    def drop_abandoned(self) -> None:
        while self.shared.abandoned:
            with suppress(DatabaseError):  # a view of the caller's depends on it
                self.drop(self.shared.abandoned[0])
            self.shared.abandoned.popleft()

    def count(self, relation: str) -> int:
        return int(self.rows(self.render("engines/count", relation=relation))[0]["count"])

    def table_hint(self) -> str:
        names = sorted(self.objects(self.schema([])))
        if names or not self.reads_files:
            return f"Tables here: {listing(names)}." if names else "No table is here."
        return message("For a table, pass its database as `con`.")

    def stream_pairs[T](self, select: str, consume: Consumer[T]) -> T:
        """Stream a SELECT of a basket and an item.

        Unless the engine shares memory, both are 32-bit integers from 0.
        """
        return self.stream(select, consume)

    def transform(self, name: str, select: str, function: Function) -> int:
        """Keep what a function makes of the rows under a temporary name, and count that."""
        assert not function.by
        table = function.call(self.arrow(select))
        self.expose(name, table)
        return int(table.num_rows)

    def store_and_aggregate(
        self, name: str, select: str, aggregates: str, function: Function | None = None
    ) -> Row:
        """Store or transform, and give the table's `rows` with a list of aggregates over it."""
        rows = self.transform(name, select, function) if function else self.store(name, select)
        return self.aggregate(name, aggregates) | {"rows": rows}

    def aggregate(self, relation: str, aggregates: str) -> Row:
        select = self.render("engines/aggregate", relation=relation, aggregates=aggregates)
        return self.rows(select)[0]

    def integer_type(self, column: Column) -> str | None:
        """Arrow's name for the column's type, if that is an integer of up to 64 bits."""
        return _INTEGERS.get(column.type.upper())

    def known_as(self, name: str) -> str:
        """What the catalog makes of a name: two are the same if these are."""
        return name.lower()

    def require_scratch(self) -> None:
        """Refuse a connection on which no temporary table can be made."""

    @contextmanager
    def one_session(self, leaves_objects: bool) -> Iterator[None]:
        """A block whose statements see each other's temporary objects.

        With `leaves_objects`, later calls must see them too.
        """
        yield

    def allow_writing(self) -> None:
        """Prepare a database that sqlmine opened only to read for a change to a stored result."""

    def definitions(self) -> dict[str, str]:
        """The SQL of those views and macros that could read local files, by name."""
        return {}

    def files(self) -> list[str]:
        """The local files that hold the database."""
        return []

    def qualified(self, schema: Schema, name: str) -> str:
        return self.identifier(schema.catalog, schema.name, name)

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        """A block whose statements all see the same data. It gives False if that cannot be done.

        If the block fails, the tables that it made may go with it.
        """
        yield False

    @abstractmethod
    def rows(self, sql: str) -> list[Row]:
        """Run a statement whose answer is small."""

    @abstractmethod
    def columns(self, select: str) -> list[Column]:
        """Describe a SELECT without running it."""

    @abstractmethod
    def store(self, name: str, select: str) -> int:
        """Create a temporary table, and return its number of rows."""

    @abstractmethod
    def append(self, name: str, select: str) -> int:
        """Add rows to a temporary table, and return their number."""

    @abstractmethod
    def expose(self, name: str, data: Any) -> None:
        """Make data in Python's memory readable under a temporary name."""

    @abstractmethod
    def view(self, name: str, select: str) -> None:
        """Create a temporary view, unless it exists."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Remove whatever temporary object has this name, if any has."""

    @abstractmethod
    def schema(self, qualifiers: list[str]) -> Schema:
        """The schema that these leading parts of a name point to."""

    @abstractmethod
    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        """The tables and views of a schema, by `known_as`: at least those with this prefix."""

    def changing(self, schema: Schema, prefix: str) -> AbstractContextManager[None]:
        """A block whose changes to a stored result happen all or none, and one run at a time.

        An engine with no transactions has no such block, and its `publish` undoes what fails.
        """
        return nullcontext()

    @abstractmethod
    def publish(self, schema: Schema, result: Publication) -> None:
        """Create or replace these tables and views, and mark them as ours."""

    def unpublish(self, schema: Schema, kinds: Mapping[str, str]) -> None:
        for name, kind in kinds.items():
            self.rows(f"drop {kind} {self.qualified(schema, name)}")

    @abstractmethod
    def resources(self) -> Resources:
        """The threads and bytes that FP-Growth may use."""


def kind_of(patterns: Mapping[Kind, str], type_: str) -> Kind:
    return next((kind for kind, names in patterns.items() if re.fullmatch(names, type_)), "other")


def cannot_work_here() -> SqlmineError:
    return SqlmineError(
        message(
            "This connection may only read, so it has no room to work. "
            'Pass `into="results.duckdb"` or `into=":memory:"` to do the work in DuckDB instead.'
        )
    )


def no_schema(qualifiers: list[str]) -> str:
    return f'There is no schema "{".".join(qualifiers)}". Create it, or name another.'
