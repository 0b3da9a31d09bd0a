"""PostgreSQL as an engine, through psycopg 3.

Every statement runs in a transaction of its own, or in a savepoint of the caller's, so an error
loses nothing, and the connection is left as idle as it was found.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from decimal import Decimal
from typing import Any, Self

import numpy as np
import psycopg
import pyarrow as pa
from psycopg import errors
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from sqlmine.arrays import as_arrow
from sqlmine.dialect import POSTGRES_NAME_BYTES
from sqlmine.engines import postgres_types as types
from sqlmine.engines.base import (
    BATCH_ROWS,
    Column,
    Consumer,
    Engine,
    Objects,
    Resources,
    Row,
    Schema,
    T,
    log,
    no_schema,
)
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import BadValue, DatabaseError, SqlmineError, UsageError
from sqlmine.quoting import spellings

Cursor = psycopg.Cursor[tuple[Any, ...]]

_OLDEST = 15
_INTO = 'Pass into="results.duckdb" or into=":memory:" to do the work in DuckDB instead.'


class Postgres(Engine):
    con: psycopg.Connection[Any]
    slowness = 15

    def __init__(self, con: psycopg.Connection[Any], owned: bool) -> None:
        super().__init__("postgres")
        self.con, self._owned = con, owned
        self._snapshot = ExitStack()
        self._holds_snapshot = False
        self._views: set[str] = set()
        self._types: dict[tuple[int, int], types.Type] = {}
        with _translated():
            if con.info.server_version < _OLDEST * 10_000:
                raise SqlmineError(f"sqlmine works inside PostgreSQL {_OLDEST} or later. {_INTO}")

    @classmethod
    def on(cls, con: object) -> Self:
        if not isinstance(con, psycopg.Connection):
            raise UsageError(f"con is a psycopg.Connection, not a {type(con).__name__}.")
        return cls(con, owned=False)

    @classmethod
    def at(cls, url: str) -> Self:
        try:
            return cls(psycopg.connect(url, autocommit=True), owned=True)
        except psycopg.Error as error:
            # libpq quotes the parts of a URL that it cannot read or resolve.
            unclear = isinstance(error, psycopg.ProgrammingError) or url.count("@") > 1
            reason = "Check the URL, and percent-encode its password." if unclear else str(error)
            for password in re.findall(r"(?:://[^:]*:|password=)([^@&]+)", url):
                for part in filter(None, password.split("/")):
                    reason = reason.replace(f'"{part}', '"***')
            raise SqlmineError(f"Cannot connect to PostgreSQL. {reason}") from None

    @contextmanager
    def _cursor(self, tuned: bool = False) -> Iterator[Cursor]:
        with _translated():
            nested = not self._is_idle()
            with self.con.transaction(), psycopg.Cursor(self.con, row_factory=tuple_row) as cursor:
                before = self._tune(cursor) if tuned else {}
                yield cursor
                if nested and before:  # a local setting would last until the caller commits
                    self._set(cursor, before)

    def _tune(self, cursor: Cursor) -> dict[str, str]:
        changes = _execute(cursor, self.render("dialects/postgres/settings"), quiet=True).fetchall()
        self._set(cursor, {name: wanted for name, _, wanted in changes})
        return {name: before for name, before, _ in changes}

    def _set(self, cursor: Cursor, settings: dict[str, str]) -> None:
        for_each = (f"set local {name} = {self.literal(to)}" for name, to in settings.items())
        cursor.execute("; ".join(for_each).encode(), prepare=False)

    def _is_idle(self) -> bool:
        return self.con.info.transaction_status == TransactionStatus.IDLE

    def rows(self, sql: str) -> list[Row]:
        log.debug("%s;\n", sql)
        with self._cursor(tuned=True) as cursor:
            cursor.execute(sql.encode(), prepare=False)  # as text, which psycopg reads for any type
            names = [column.name for column in cursor.description or ()]
            found = cursor.fetchall() if names else []
        return [dict(zip(names, map(_plain, row), strict=True)) for row in found]

    def arrow(self, select: str) -> pa.Table:
        return self.stream(select, lambda reader: reader.read_all())  # type: ignore[attr-defined]

    def stream(self, select: str, consume: Consumer[T]) -> T:
        described = self._describe(select)
        schema = pa.schema([(name, type_.arrow) for name, type_ in described])
        names = [f"column_{at}" for at in range(len(described))]
        cells = ", ".join(t.fetched(name) for name, (_, t) in zip(names, described, strict=True))
        select = f"select {cells} from (\n{select}\n) as fetched ({', '.join(names)})"
        with self._portal(select) as portal:
            batches = (
                pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(schema)))
                for rows in iter(lambda: portal.fetchmany(BATCH_ROWS), [])
            )
            return consume(pa.RecordBatchReader.from_batches(schema, batches))

    def stream_pairs(self, select: str, consume: Consumer[T]) -> T:
        def unpacked(packed: bytes) -> pa.RecordBatch:
            columns = np.frombuffer(packed, ">i4").reshape(-1, 2).T.astype(np.int32, order="C")
            return pa.record_batch(list(map(as_arrow, columns)), ["basket", "item"])

        with self._portal(self.render("dialects/postgres/pairs", pairs=f"(\n{select}\n)")) as rows:
            return consume(unpacked(row[0]) for row in iter(rows.fetchone, None))

    @contextmanager
    def _portal(self, select: str) -> Iterator[psycopg.ServerCursor[tuple[Any, ...]]]:
        log.debug("%s;\n", select)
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
                sql = self.render("dialects/postgres/type", oid=oid, modifier=modifier)
                self._types[oid, modifier] = types.Type(*_execute(cursor, sql, True).fetchall()[0])
        return [(name, self._types[key]) for name, key in zip(names, keys, strict=True)]

    def find_table(self, name: str) -> tuple[str, bool] | None:
        for parts in spellings(name):
            table = self.identifier(*parts)
            with suppress(_NotHere):
                sql = f"select relkind from pg_class where oid = to_regclass({self.literal(table)})"
                for row in self.rows(sql):
                    return table, row["relkind"] not in ("r", "p", "m")
        return None

    def known_as(self, name: str) -> str:
        return name.encode()[:POSTGRES_NAME_BYTES].decode(errors="ignore")

    def store(self, name: str, select: str) -> int:
        return self._fill(name, f"{self.macro('create_scratch', name)}\n{select}")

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
        self._views.add(name)
        self.rows(f"create or replace temp view {name} as\n{select}")

    def drop(self, name: str) -> None:
        self.rows(f"drop {'view' if name in self._views else 'table'} if exists pg_temp.{name}")

    def require_idle(self) -> None:
        if self.con.info.transaction_status == TransactionStatus.INERROR:
            raise SqlmineError("The connection's transaction has failed. Call rollback() first.")

    def require_scratch(self) -> None:
        allowed = """select has_database_privilege(current_database(), 'temp')
            and current_setting('transaction_read_only') = 'off' as allowed"""
        if not self.rows(allowed)[0]["allowed"]:
            raise SqlmineError(f"This connection may only read, so it has no room to work. {_INTO}")

    def hold_snapshot(self) -> bool:
        if self._holds_snapshot or not self._is_idle():  # the caller's isolation level stands
            return self._holds_snapshot
        with _translated():
            self._snapshot.enter_context(self.con.transaction())
            self.con.execute("set transaction isolation level repeatable read", prepare=False)
        self._holds_snapshot = True
        return True

    def release_snapshot(self, keep: bool = True) -> None:
        self._holds_snapshot = False
        if keep:
            with _translated():
                self._snapshot.close()
        else:
            with suppress(psycopg.Error, psycopg.Rollback), self._snapshot:
                raise psycopg.Rollback

    def schema(self, qualifiers: list[str]) -> Schema:
        for row in self.rows(self.render("dialects/postgres/schema", qualifiers=qualifiers)):
            return Schema(**row)
        raise SqlmineError(no_schema(qualifiers or ["on the search_path"]))

    def objects(self, schema: Schema, prefix: str = "") -> Objects:
        found = self.rows(self.render("dialects/postgres/objects", schema=schema.name))
        return {row["name"]: (row["kind"], row["comment"]) for row in found}

    @contextmanager
    def changing(self, schema: Schema, prefix: str) -> Iterator[None]:
        with self._cursor(tuned=True) as cursor:
            _execute(cursor, self.macro("lock_result", self.literal(schema.name), prefix))
            yield

    def publish(self, schema: Schema, tables: Mapping[str, str], views: Mapping[str, str]) -> None:
        objects, selects = self.objects(schema), {**views, **tables}
        present = {name: objects[name][0] for name in selects if name in objects}
        existing = [self.name_in_view(schema, name) for name in present]
        grants: list[Row] = []
        if not all(
            # Tables come first, as the views' columns can only be asked of tables that fit.
            self.columns(selects[name]) == self.columns(f"table {self.name_in_view(schema, name)}")
            for name in reversed(present)
            if name in tables or set(tables) <= set(present)
        ):
            grants = self.rows(self.render("dialects/postgres/grants", names=existing))
            self.unpublish(schema, present)
            existing = []
        self.rows(self._publishing(schema, tables, views, existing=existing, unchecked=False))
        for grant in grants:
            with suppress(_NotHere):  # its column is gone
                self.rows(grant["statement"])

    def resources(self) -> Resources:
        local = DuckDB.private()  # it knows this machine's limits, a container's too
        try:
            return local.resources()
        finally:
            local.close()

    def close(self) -> None:
        if self._owned:
            self.con.close()


class _NotHere(DatabaseError):
    """A name cannot be one of this database's."""


def _execute(cursor: Cursor, sql: str, quiet: bool = False) -> Cursor:
    if not quiet:
        log.debug("%s;\n", sql)
    # In binary, PostgreSQL takes only a single statement, whatever a user's condition holds.
    return cursor.execute(sql.encode(), prepare=False, binary=True)


def _plain(value: object) -> object:
    return int(value) if isinstance(value, Decimal) and value == int(value) else value


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except errors.DependentObjectsStillExist as error:
        raise DatabaseError(
            f"Other objects depend on this result, so it cannot be dropped or change its columns: "
            f"{error.diag.message_detail}. Drop those first, or choose another name."
        ) from error
    except psycopg.Error as error:
        message = error.diag.message_primary or str(error).strip()
        if error.sqlstate is None or error.sqlstate.startswith(("08", "57P")):
            message = f"The connection to PostgreSQL failed: {message}"
        if isinstance(error, errors.ReadOnlySqlTransaction) or "create temporary" in message:
            message += ". This call needs a role and a server that allow temporary tables."
        if isinstance(
            error, errors.SyntaxError | errors.FeatureNotSupported | errors.UndefinedColumn
        ):
            raise _NotHere(message) from error
        raise (BadValue if isinstance(error, psycopg.DataError) else DatabaseError)(
            message
        ) from error
    except pa.ArrowException as error:
        raise DatabaseError(
            f"Cannot move these values between Arrow and PostgreSQL. {error}"
        ) from error
