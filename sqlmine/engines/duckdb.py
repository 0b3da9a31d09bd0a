"""DuckDB as an engine."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, Self

import duckdb
import pyarrow as pa
lazy import pyarrow.compute as pc

from sqlmine.engines.base import (
    BATCH_ROWS,
    OWNED,
    Column,
    Consumer,
    Engine,
    Kind,
    Objects,
    Publication,
    Resources,
    Row,
    Schema,
    kind_of,
    log_statement,
    no_schema,
)
from sqlmine.engines.quoting import spellings
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.folders import Folder
from sqlmine.runtime.masking import as_cause
from sqlmine.runtime.threads import run_all

_KINDS: dict[Kind, str] = {
    "integer": "u?(tiny|small|big)int|u?integer",
    "number": "u?hugeint|bignum|float|double|decimal",
    "boolean": "boolean",
    "text": "varchar",
    "enum": "enum",
    "list": "list|array",
    "nested": "struct|map|union|variant|json",
}
_NOT_IN_ARROW = re.compile(r"(UHUGEINT|BIGNUM|BIT|TIME WITH TIME ZONE)\b")
_STATE = """select
    txid_current() as transaction,
    current_setting('threads') as threads,
    current_setting('memory_limit') as memory"""
# Handing these to another thread would take longer than they do.
_INSTANT = ("begin", _STATE)
_BYTES = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}


class DuckDB(Engine):
    con: duckdb.DuckDBPyConnection
    shares_memory = reads_files = True

    def __init__(self, con: duckdb.DuckDBPyConnection, owned: bool) -> None:
        super().__init__("duckdb", con)
        self._owned = owned
        self._spill: Folder | None = None
        self._in_transaction = False
        self._state: Row = {}
        self._exposed: dict[str, object] = {}
        if owned:
            con.execute("set enable_progress_bar = false").fetchall()  # it prints on stdout

    @classmethod
    def private(cls, memory: int | None = None) -> Self:
        # By default DuckDB would spill into the working directory.
        config: dict[str, Any] = {"temp_directory": ""}
        spill = None
        with suppress(OSError):  # with no folder to write to, it must fit in memory
            spill = Folder()
            config["temp_directory"] = str(spill.path)
        engine = cls(duckdb.connect(config=config | memory_setting(memory)), owned=True)
        engine._spill = spill
        return engine

    def _run[T](self, sql: str, action: Callable[[str], T]) -> T:
        """The one path of all SQL."""
        log_statement(sql)
        with _translated():
            self._register_for(sql)
            if sql in _INSTANT:
                return action(sql)
            return run_all([lambda: action(sql)], stop=self.con.interrupt)[0]

    def _register_for(self, sql: str) -> None:
        """Register exposed data whenever SQL names it.

        Much of it is only read from Python, and a caller's rollback would undo a registration.
        """
        for name, data in self._exposed.items():
            if name in sql:
                self.shared.views.add(name)
                self.con.register(name, data)

    def rows(self, sql: str) -> list[Row]:
        def fetch(sql: str) -> list[Row]:
            names = [column[0] for column in self.con.execute(sql).description or ()]
            return [dict(zip(names, row, strict=True)) for row in self.con.fetchall()]

        return self._run(sql, fetch)

    def arrow(self, select: str) -> pa.Table:
        def fetch(sql: str) -> pa.Table:
            table = self._for_arrow(sql).to_arrow_table()
            odd = [name for name in table.column_names if _has_infinite_dates(table, name)]
            return self._for_arrow(sql, odd).to_arrow_table() if odd else table

        return self._run(select, fetch)

    def _for_arrow(self, select: str, as_text: Collection[str] = ()) -> duckdb.DuckDBPyRelation:
        """Values that Arrow would change go as text."""
        relation = self.con.sql(select)
        casts = [
            f"cast({self.identifier(name)} as varchar{'[]' * type_.count('[')})"
            f" as {self.identifier(name)}"
            for name, type_ in zip(relation.columns, map(str, relation.types), strict=True)
            if name in as_text or _NOT_IN_ARROW.match(type_)
        ]
        return relation.project(f"* replace ({', '.join(casts)})") if casts else relation

    def stream[T](self, select: str, consume: Consumer[T]) -> T:
        def read(sql: str) -> T:
            with self._for_arrow(sql).to_arrow_reader(BATCH_ROWS) as reader:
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

    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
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
        return int(self.rows(f"{self.macros.create_scratch(name)}\n{select}")[0]["Count"])

    def append(self, name: str, select: str) -> int:
        return int(self.rows(f"insert into {name}\n{select}")[0]["Count"])

    def expose(self, name: str, data: object) -> None:
        self._exposed[name] = data

    def view(self, name: str, select: str) -> None:
        self.shared.views.add(name)
        self.rows(f"create temp view if not exists {name} as\n{select}")

    def drop(self, name: str) -> None:
        if self._exposed.pop(name, None) is not None and name not in self.shared.views:
            return
        self.rows(f"drop {'view' if name in self.shared.views else 'table'} if exists temp.{name}")
        self.shared.views.discard(name)

    def require_idle(self) -> None:
        # Outside a transaction each statement gets a new id. A probe with BEGIN would abort one.
        [earlier], [self._state] = self.rows(_STATE), self.rows(_STATE)
        if earlier["transaction"] == self._state["transaction"]:
            raise SqlmineError(
                "The DuckDB connection is inside a transaction, which a failed statement would "
                "abort. Call commit() or rollback() first, or pass con.cursor()."
            )

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        if self._in_transaction:
            yield True
            return
        self._in_transaction = True
        try:
            self.rows("begin")
            yield True
            self.rows("commit")
        except BaseException:
            with suppress(DatabaseError):  # an interrupt may have come before BEGIN ran
                self.rows("rollback")
            raise
        finally:
            self._in_transaction = False

    def schema(self, qualifiers: list[str]) -> Schema:
        found = self.rows(self.render("engines/duckdb/schema", qualifiers=qualifiers))
        if not found:
            raise SqlmineError(no_schema(qualifiers))
        return Schema(**found[0])

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        sql = self.render("engines/duckdb/objects", qualifiers=schema[:2])
        return {row["name"].lower(): (row["kind"], row["comment"]) for row in self.rows(sql)}

    def definitions(self) -> dict[str, str]:
        found = self.rows(self.render("engines/duckdb/definitions"))
        return {row["name"]: row["definition"] for row in found}

    def files(self) -> list[str]:
        found = self.rows("select path from duckdb_databases() where path is not null")
        return [row["path"] for row in found]

    def publish(self, schema: Schema, result: Publication) -> None:
        result = result.renamed(partial(self.qualified, schema))
        self.rows(self.render("engines/duckdb/publish", result=result, comment=OWNED))

    @contextmanager
    def changing(self, schema: Schema, prefix: str) -> Iterator[None]:
        with self.snapshot():
            yield

    def resources(self) -> Resources:
        setting = self._state or self.rows(_STATE)[0]
        amount, unit = setting["memory"].split()
        return Resources(setting["threads"], int(float(amount) * _BYTES[unit]))

    def close(self) -> None:
        if self.origin:
            self.origin.close()
        if self._owned:
            self.con.close()
        if self._spill:
            self._spill.remove()


def resources_of_this_machine() -> Resources:
    """DuckDB knows its limits, a container's too."""
    with closing(DuckDB.private()) as local:
        return local.resources()


def memory_setting(memory: int | None) -> dict[str, Any]:
    return {"memory_limit": f"{memory}B"} if memory else {}


def _has_infinite_dates(table: pa.Table, name: str) -> bool:
    """Or others that are beyond Python's."""
    at = table.column_names.index(name)
    is_list = pa.types.is_list(table[at].type)
    type_ = table[at].type.value_type if is_list else table[at].type
    if not (pa.types.is_date(type_) or pa.types.is_timestamp(type_)):
        return False
    try:
        pc.min_max(pc.list_flatten(table[at]) if is_list else table[at]).as_py()
    except OverflowError, ValueError:
        return True
    return False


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
        raise DatabaseError(re.split(r"\n+LINE \d+:", str(error))[0].strip()) from as_cause(error)
