"""PostgreSQL as an engine.

Every statement runs in a transaction of its own, or in a savepoint of the caller's, so an error
loses nothing, and the connection is left as idle as it was found.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from decimal import Decimal
from typing import Any, cast

import numpy as np
import psycopg
import pyarrow as pa
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from sqlmine.engines.base import (
    BATCH_ROWS,
    Column,
    Consumer,
    Engine,
    Objects,
    Publication,
    Resources,
    Row,
    Schema,
    cannot_work_here,
    log_statement,
    no_schema,
)
from sqlmine.engines.duckdb import resources_of_this_machine
from sqlmine.engines.postgres import types
from sqlmine.engines.postgres.failures import NotHere, translated
from sqlmine.engines.postgres.pooling import changes_sessions
from sqlmine.engines.postgres.publishing import publish
from sqlmine.engines.quoting import spellings
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.arrays import as_arrow

Cursor = psycopg.Cursor[tuple[Any, ...]]


class Postgres(Engine):
    con: psycopg.Connection[Any]
    slowness = 15

    def __init__(self, con: psycopg.Connection[Any], owned: bool) -> None:
        super().__init__("postgres", con)
        self._owned = owned
        self._holds_session = False  # of a pool, by never being outside a transaction
        self._has_changed_result = False
        self._types: dict[tuple[int, int], types.Type] = {}

    @contextmanager
    def own_turn(self) -> Iterator[None]:
        with self.shared.turn() as is_outermost, ExitStack() as call:
            if is_outermost:
                call.callback(self._commit_held_session)
                call.enter_context(self._committing_for_a_reader())
            yield

    @contextmanager
    def _committing_for_a_reader(self) -> Iterator[None]:
        """psycopg begins a transaction at any SELECT, and one who has only read will not commit.

        Temporary tables of earlier calls are writes too, so each call notes where it left off.
        """
        remembered, self._has_changed_result = self.shared.remembered, False
        if self.con.autocommit or self._status() != TransactionStatus.INTRANS:
            yield
            return
        work = self._work_in_transaction()
        if any(work.values()) and work != remembered.get("own work"):
            yield
            return
        try:
            yield
        finally:
            with suppress(DatabaseError):  # it would hide the error that ended the call
                remembered["own work"] = self._work_in_transaction()
        if self._has_changed_result:
            self._commit_keeping_settings()

    def _commit_keeping_settings(self) -> None:
        """What the caller set for the transaction, such as a role, must not end unnoticed."""
        before = self._look("engines/postgres/callers_settings")
        with translated():
            try:
                self.con.commit()
            except psycopg.ProgrammingError:  # it is in a transaction() block
                return
            for lost in self._look("engines/postgres/changed_settings", before=before):
                setting = psycopg.Cursor(self.con)
                setting.execute("select set_config(%(name)s, %(value)s, true)", lost, prepare=False)

    def _work_in_transaction(self) -> Row:
        return self._look("engines/postgres/work")[0]

    def _look(self, template: str, **parameters: object) -> list[Row]:
        """At the session, with the caller's settings."""
        with self._cursor() as cursor:
            return _as_rows(_execute(cursor, self.render(template, **parameters), quiet=True))

    @contextmanager
    def one_session(self, leaves_objects: bool) -> Iterator[None]:
        if self._holds_session or not self._is_pooled_by_transaction():
            yield
        elif self._owned:
            with translated():
                self.con.execute("begin", prepare=False)
            self._holds_session = True
            yield
        elif leaves_objects:
            raise SqlmineError(
                "This connection goes through a pool in transaction mode, such as PgBouncer's, "
                "where temporary tables would be lost. Pass its URL instead, so that sqlmine can "
                "keep a session of its own, or connect to the server directly."
            )
        else:
            with translated(), self.con.transaction():
                yield

    def _is_pooled_by_transaction(self) -> bool:
        remembered = self.shared.remembered
        if "pooled" not in remembered:
            process = self.rows("select pg_backend_pid() as process")[0]["process"]
            with translated():
                remembered["pooled"] = changes_sessions(self.con, process)
        return bool(remembered["pooled"])

    def _commit_held_session(self) -> None:
        if self._holds_session and not self.con.closed:
            with translated():
                self.con.execute("commit and chain", prepare=False)

    @contextmanager
    def _cursor(self, tuned: bool = False) -> Iterator[Cursor]:
        with translated():
            nested = not self._is_idle()
            with self.con.transaction(), psycopg.Cursor(self.con, row_factory=tuple_row) as cursor:
                before = self._speak_utf8(cursor) | (self._tune(cursor) if tuned else {})
                yield cursor
                if nested and before:  # a local setting would last until the caller commits
                    self._set(cursor, before)

    def _speak_utf8(self, cursor: Cursor) -> dict[str, str]:
        """Statements and Arrow's text are UTF-8, whatever the database or the caller uses."""
        encoding = self.con.info.parameter_status("client_encoding") or "UTF8"
        if encoding == "UTF8":
            return {}
        self._set(cursor, {"client_encoding": "UTF8"})
        return {"client_encoding": encoding}

    def _tune(self, cursor: Cursor) -> dict[str, str]:
        changes = _execute(cursor, self.render("engines/postgres/settings"), quiet=True).fetchall()
        self._set(cursor, {name: wanted for name, _, wanted in changes})
        return {name: before for name, before, _ in changes}

    def _set(self, cursor: Cursor, settings: dict[str, str]) -> None:
        for_each = (f"set local {name} = {self.literal(to)}" for name, to in settings.items())
        cursor.execute("; ".join(for_each).encode(), prepare=False)

    def _status(self) -> TransactionStatus:
        return self.con.info.transaction_status

    def _is_idle(self) -> bool:
        return self._status() == TransactionStatus.IDLE

    def rows(self, sql: str) -> list[Row]:
        log_statement(sql)
        with self._cursor(tuned=True) as cursor:
            types.DateOrText.use_in(cursor)
            cursor.execute(sql.encode(), prepare=False)  # as text, which psycopg reads for any type
            return _as_rows(cursor)

    def arrow(self, select: str) -> pa.Table:
        return self.stream(select, lambda reader: reader.read_all())  # type: ignore[attr-defined]

    def stream[T](self, select: str, consume: Consumer[T]) -> T:
        """A column with a value that Arrow lacks, such as the date infinity, comes as text."""
        titles, column_types = zip(*self._describe(select), strict=True)
        columns = {f"column_{at}": type_ for at, type_ in enumerate(column_types)}
        rows = f"(\n{select}\n) as fetched ({', '.join(columns)})"
        with suppress(_BeyondArrow):
            return self._stream(rows, columns, titles, consume)
        [beyond] = self.rows(
            self.render("engines/postgres/beyond_arrow", rows=rows, columns=columns)
        )
        columns |= {name: columns[name].as_text() for name in columns if beyond[name]}
        return self._stream(rows, columns, titles, consume)

    def _stream[T](
        self, rows: str, columns: dict[str, types.Type], titles: Sequence[str], consume: Consumer[T]
    ) -> T:
        schema = pa.schema(zip(titles, (type_.arrow for type_ in columns.values()), strict=True))
        failures: list[Exception] = []  # the consumer may wrap them in errors of its own

        def batches() -> Iterator[pa.RecordBatch]:
            try:
                for some in iter(lambda: portal.fetchmany(BATCH_ROWS), []):
                    yield pa.RecordBatch.from_struct_array(pa.array(some, pa.struct(schema)))
            except (psycopg.DataError, pa.ArrowException) as error:
                if not getattr(error, "sqlstate", None):  # not the server's
                    failures.append(error)
                raise

        cells = ", ".join(type_.fetched(name) for name, type_ in columns.items())
        try:
            with self._portal(f"select {cells} from {rows}") as portal:
                return consume(pa.RecordBatchReader.from_batches(schema, batches()))
        except DatabaseError as error:
            if failures:
                raise _BeyondArrow(f"Cannot fetch a value as Arrow: {failures[0]}") from error
            raise

    def stream_pairs[T](self, select: str, consume: Consumer[T]) -> T:
        def unpacked(packed: bytes) -> pa.RecordBatch:
            columns = np.frombuffer(packed, ">i4").reshape(-1, 2).T.astype(np.int32, order="C")
            return pa.record_batch(list(map(as_arrow, columns)), ["basket", "item"])

        with self._portal(self.render("engines/postgres/pairs", pairs=f"(\n{select}\n)")) as rows:
            return consume(unpacked(row[0]) for row in iter(rows.fetchone, None))

    @contextmanager
    def _portal(self, select: str) -> Iterator[psycopg.ServerCursor[tuple[Any, ...]]]:
        log_statement(select)
        with (
            self._cursor(tuned=True),
            psycopg.ServerCursor(self.con, "sqlmine_rows", row_factory=tuple_row) as portal,
        ):
            yield portal.execute(select.encode(), binary=True)

    def columns(self, select: str) -> list[Column]:
        return [Column(name, type_.name, type_.kind) for name, type_ in self._describe(select)]

    def _describe(self, select: str) -> list[tuple[str, types.Type]]:
        with self._cursor() as cursor:
            _execute(cursor, f"select * from (\n{select}\n) as described limit 0", quiet=True)
            result, names = cursor.pgresult, [column.name for column in cursor.description or ()]
            assert result is not None
            keys = [(result.ftype(at), result.fmod(at)) for at in range(len(names))]
            for oid, modifier in set(keys) - set(self._types):
                sql = self.render("engines/postgres/type", oid=oid, modifier=modifier)
                self._types[oid, modifier] = types.Type(*_execute(cursor, sql, True).fetchall()[0])
        return [(name, self._types[key]) for name, key in zip(names, keys, strict=True)]

    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
        for parts in spellings(name):
            table = self.identifier(*parts)
            with suppress(NotHere):
                sql = f"select relkind from pg_class where oid = to_regclass({self.literal(table)})"
                for row in self.rows(sql):
                    return table, row["relkind"] not in ("r", "p", "m")
        return None

    def known_as(self, name: str) -> str:
        return self.shortened(name)

    def store(self, name: str, select: str) -> int:
        return self._fill(name, f"{self.macros.create_scratch(name)}\n{select}")

    def append(self, name: str, select: str) -> int:
        return self._fill(name, f"insert into {name}\n{select}")

    def _fill(self, name: str, sql: str) -> int:
        with self._cursor(tuned=True) as cursor:
            rows = _execute(cursor, sql).rowcount
            _execute(cursor, f"analyze {name}", quiet=True)  # autovacuum cannot see the table
        return rows

    def expose(self, name: str, data: pa.Table) -> None:
        columns = ", ".join(f"{self.identifier(f.name)} {types.named(f.type)}" for f in data.schema)
        with self._cursor(tuned=True) as cursor:
            _execute(cursor, f"create temp table {name} ({columns})")
            statement = f"copy {name} from stdin (format csv, encoding 'utf8')"
            with cursor.copy(statement.encode()) as copy:
                for batch in data.to_batches(BATCH_ROWS):
                    copy.write(types.as_csv(batch))
            _execute(cursor, f"analyze {name}", quiet=True)

    def view(self, name: str, select: str) -> None:
        self.shared.views.add(name)
        self.rows(f"create or replace temp view {name} as\n{select}")

    def drop(self, name: str) -> None:
        self.rows(
            f"drop {'view' if name in self.shared.views else 'table'} if exists pg_temp.{name}"
        )
        self.shared.views.discard(name)

    def require_idle(self) -> None:
        if self._status() == TransactionStatus.INERROR:
            raise SqlmineError("The connection's transaction has failed. Call rollback() first.")

    def require_scratch(self) -> None:
        allowed = """select has_database_privilege(current_database(), 'temp')
            and current_setting('transaction_read_only') = 'off' as allowed"""
        if not self.rows(allowed)[0]["allowed"]:
            raise cannot_work_here()

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        if not self._is_idle():  # the caller's isolation level stands
            yield False
            return
        with translated(), self.con.transaction():
            self.con.execute("set transaction isolation level repeatable read", prepare=False)
            yield True

    def schema(self, qualifiers: list[str]) -> Schema:
        for row in self.rows(self.render("engines/postgres/schema", qualifiers=qualifiers)):
            return Schema(**row)
        raise SqlmineError(no_schema(qualifiers or ["on the search_path"]))

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        found = self.rows(self.render("engines/postgres/objects", schema=schema.name))
        return {row["name"]: (row["kind"], row["comment"]) for row in found}

    @contextmanager
    def changing(self, schema: Schema, prefix: str) -> Iterator[None]:
        with self._cursor(tuned=True) as cursor:
            _execute(
                cursor, self.render("engines/postgres/lock", schema=schema.name, prefix=prefix)
            )
            yield
        self._has_changed_result = True

    def publish(self, schema: Schema, result: Publication) -> None:
        publish(self, schema, result)

    def resources(self) -> Resources:
        return resources_of_this_machine()

    def close(self) -> None:
        if self._holds_session:
            with self.shared.turn(), suppress(psycopg.Error):
                self.con.execute("discard temp; commit", prepare=False)
        if self._owned:
            self.con.close()


class _BeyondArrow(DatabaseError):
    """A value does not fit the Arrow type of its column."""


def _execute(cursor: Cursor, sql: str, quiet: bool = False) -> Cursor:
    if not quiet:
        log_statement(sql)
    # In binary, PostgreSQL takes only a single statement, whatever a user's condition holds.
    return cursor.execute(sql.encode(), prepare=False, binary=True)


def _as_rows(cursor: Cursor) -> list[Row]:
    names = [column.name for column in cursor.description or ()]
    found = cursor.fetchall() if names else []
    return [dict(zip(names, map(_plain, row), strict=True)) for row in found]


def _plain(value: object) -> object:
    is_whole = isinstance(value, Decimal) and value.is_finite() and value == int(value)
    return int(cast(Decimal, value)) if is_whole else value
