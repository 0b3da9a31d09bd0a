"""DuckDB as an engine."""

import re
import secrets
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from sqlmine.engines.base import (
    BATCH_ROWS,
    Column,
    Consumer,
    Engine,
    Kind,
    Objects,
    Resources,
    Row,
    Schema,
    T,
    kind_of,
    log,
    no_schema,
)
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.interrupts import run_all
from sqlmine.quoting import spellings

_KINDS: dict[Kind, str] = {
    "integer": "u?(tiny|small|big)int|u?integer",
    "number": "u?hugeint|bignum|float|double|decimal",
    "boolean": "boolean",
    "text": "varchar",
    "enum": "enum",
    "list": "list|array",
    "nested": "struct|map|union|variant|json",
}
_STATE = """select
    txid_current() as transaction,
    current_setting('threads') as threads,
    current_setting('memory_limit') as memory"""
# Handing these to another thread would take longer than they do.
_INSTANT = ("begin", _STATE)
_BYTES = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}


class DuckDB(Engine):
    con: duckdb.DuckDBPyConnection
    in_process = True

    def __init__(self, con: duckdb.DuckDBPyConnection, owned: bool) -> None:
        super().__init__("duckdb")
        self.con = con
        self._owned = owned
        self._in_transaction = False
        self._views: set[str] = set()
        self._state: Row = {}
        self._lent: dict[str, object] = {}
        if owned:
            con.execute("set enable_progress_bar = false").fetchall()  # it prints on stdout

    @classmethod
    def private(cls, memory: int | None = None) -> Self:
        # By default DuckDB would spill into the working directory.
        spill = Path(tempfile.gettempdir(), f"sqlmine-{secrets.token_hex(8)}")
        config: dict[str, Any] = {"memory_limit": f"{memory}B"} if memory else {}
        return cls(duckdb.connect(config=config | {"temp_directory": str(spill)}), owned=True)

    def _run(self, sql: str, action: Callable[[str], T]) -> T:
        """The one path of all SQL."""
        log.debug("%s;\n", sql)
        with _translated():
            self._register_for(sql)
            if sql in _INSTANT:
                return action(sql)
            return run_all([lambda: action(sql)], stop=self.con.interrupt)[0]

    def _register_for(self, sql: str) -> None:
        """Register lent data whenever SQL names it.

        Much of it is only read from Python, and a caller's rollback would undo a registration.
        """
        for name, data in self._lent.items():
            if name in sql:
                self._views.add(name)
                self.con.register(name, data)

    def rows(self, sql: str) -> list[Row]:
        def fetch(sql: str) -> list[Row]:
            names = [column[0] for column in self.con.execute(sql).description or ()]
            return [dict(zip(names, row, strict=True)) for row in self.con.fetchall()]

        return self._run(sql, fetch)

    def arrow(self, select: str) -> pa.Table:
        return self._run(select, lambda sql: self.con.sql(sql).to_arrow_table())

    def stream(self, select: str, consume: Consumer[T]) -> T:
        def read(sql: str) -> T:
            with self.con.sql(sql).to_arrow_reader(BATCH_ROWS) as reader:
                return consume(reader)

        return self._run(select, read)

    def columns(self, select: str) -> list[Column]:
        with _translated():
            self._register_for(select)
            # Unlike execute(), this would run all but the last of several statements at once.
            if len(self.con.extract_statements(select)) != 1:
                raise DatabaseError("Only a single SELECT is allowed; remove the semicolon.")
            relation = self.con.sql(select)
            described = zip(relation.columns, relation.types, strict=True)
            return [
                Column(
                    name, str(type_), kind_of(_KINDS, "json" if str(type_) == "JSON" else type_.id)
                )
                for name, type_ in described
            ]

    def find_table(self, name: str) -> tuple[str, bool] | None:
        for parts in spellings(name)[:2]:
            table = self.identifier(*parts)
            # A plain SELECT would also try to read a file or a Python variable of that name.
            if self._names(f"* from pragma_table_info({self.literal(table)})"):
                # Only a table has row ids that are not among its columns.
                names = self._names(f"rowid, * from {table}")
                return table, sum(name.lower().startswith("rowid") for name in names) != 1
        return None

    def _names(self, selected: str) -> list[str]:
        try:
            return self.con.sql(f"select {selected}").columns
        except duckdb.Error:
            return []

    def store(self, name: str, select: str) -> int:
        return int(self.rows(f"{self.macro('create_scratch', name)}\n{select}")[0]["Count"])

    def append(self, name: str, select: str) -> int:
        return int(self.rows(f"insert into {name}\n{select}")[0]["Count"])

    def expose(self, name: str, data: object) -> None:
        self._lent[name] = data

    def view(self, name: str, select: str) -> None:
        self._views.add(name)
        self.rows(f"create temp view if not exists {name} as\n{select}")

    def drop(self, name: str) -> None:
        if self._lent.pop(name, None) is not None and name not in self._views:
            return
        self.rows(f"drop {'view' if name in self._views else 'table'} if exists temp.{name}")

    def require_idle(self) -> None:
        # Outside a transaction each statement gets a new id. A probe with BEGIN would abort one.
        [earlier], [self._state] = self.rows(_STATE), self.rows(_STATE)
        if earlier["transaction"] == self._state["transaction"]:
            raise SqlmineError(
                "The DuckDB connection is inside a transaction, which a failed statement would "
                "abort. Call commit() or rollback() first, or pass con.cursor()."
            )

    def hold_snapshot(self) -> bool:
        if not self._in_transaction:
            self._in_transaction = True
            self.rows("begin")
        return True

    def release_snapshot(self, keep: bool = True) -> None:
        if self._in_transaction and keep:
            self.rows("commit")
        elif self._in_transaction:
            with suppress(DatabaseError):  # an interrupt may have come before BEGIN ran
                self.rows("rollback")
        self._in_transaction = False

    def schema(self, qualifiers: list[str]) -> Schema:
        found = self.rows(self.render("dialects/duckdb/schema", qualifiers=qualifiers))
        if not found:
            raise SqlmineError(no_schema(qualifiers))
        return Schema(**found[0])

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        sql = self.render("dialects/duckdb/objects", qualifiers=schema[:2])
        return {row["name"].lower(): (row["kind"], row["comment"]) for row in self.rows(sql)}

    def name_in_view(self, schema: Schema, name: str) -> str:
        return self.identifier(name)  # so that the view survives a rename of the file

    def publish(self, schema: Schema, tables: Mapping[str, str], views: Mapping[str, str]) -> None:
        self.rows(self._publishing(schema, tables, views))

    @contextmanager
    def changing(self, schema: Schema, prefix: str) -> Iterator[None]:
        try:
            self.hold_snapshot()
            yield
            self.release_snapshot()
        finally:
            self.release_snapshot(keep=False)

    def resources(self) -> Resources:
        setting = self._state or self.rows(_STATE)[0]
        amount, unit = setting["memory"].split()
        return Resources(setting["threads"], int(float(amount) * _BYTES[unit]))

    def close(self) -> None:
        if self.origin:
            self.origin.close()
        if self._owned:
            self.con.close()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # as DuckDB reports it on this thread
            raise error.__cause__ from None
        raise
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        # What follows the message quotes our SQL, which the user did not write.
        raise DatabaseError(re.split(r"\n+LINE \d+:", str(error))[0].strip()) from error
