"""Connections that have no engine of their own: DB-API, ADBC and SQLAlchemy. They are only read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from sqlmine.engines.base import Consumer, Reader, T, log
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.quoting import identifier, spellings

_FETCHED_ROWS = 500  # so few die before the garbage collector looks at them
_BATCH_ROWS = 30_000
_IDLE = 0
_BACKTICKS = ("mysql", "mariadb", "bigquery", "databricks")
_POSTGRES = ("postgres", "psycopg", "pg8000", "redshift")


class DbApi(Reader):
    def __init__(self, con: Any) -> None:
        self._con, self._last_error = con, ""
        vendor = self._vendor().lower()
        self._quotes = "``" if any(name in vendor for name in _BACKTICKS) else '""'
        self._errors_abort = any(name in vendor for name in _POSTGRES)

    def _vendor(self) -> str:
        return " ".join(kind.__module__ for kind in type(self._con).__mro__)

    @contextmanager
    def _cursor(self, sql: str) -> Iterator[Any]:
        with closing(self._con.cursor()) as cursor:
            cursor.execute(sql)
            yield cursor

    def _names(self, cursor: Any) -> list[str]:
        return [column[0] for column in cursor.description]

    def _command(self, sql: str) -> None:
        with self._cursor(sql):
            pass

    def identifier(self, *parts: str) -> str:
        return identifier(*parts, quotes=self._quotes)

    def find_table(self, name: str) -> tuple[str, bool] | None:
        errors = []
        for parts in spellings(name):
            try:
                self.arrow(f"select * from {self.identifier(*parts)} where 1 = 0")
                return self.identifier(*parts), True
            except DatabaseError as error:
                errors.append(str(error).partition("\n")[0])
        self._last_error = errors[0]
        return None

    def table_hint(self) -> str:
        return f"The database says: {self._last_error}"

    def arrow(self, select: str) -> pa.Table:
        """Only samples are fetched whole, so a column of mixed values passes as text."""
        with self._reading(select) as cursor:
            names = self._names(cursor)
            columns = _fetch(cursor, len(names))
        return pa.table([_array(cells, str) for cells in columns], names)

    def stream(self, select: str, consume: Consumer[T]) -> T:
        with self._reading(select) as cursor:
            return consume(self._batches(cursor))

    def _batches(self, cursor: Any) -> Iterator[pa.RecordBatch]:
        if hasattr(cursor, "fetch_arrow_batches"):  # Snowflake
            for table in cursor.fetch_arrow_batches():
                yield from table.to_batches()
        else:
            names = self._names(cursor)
            while (columns := _fetch(cursor, len(names)))[0]:
                named = zip(columns, names, strict=True)
                arrays = [_array(cells, partial(_refuse, name)) for cells, name in named]
                yield pa.record_batch(arrays, names)

    @contextmanager
    def _reading(self, select: str) -> Iterator[Any]:
        log.debug("%s;\n", select)
        try:
            with self._shielded(), self._cursor(select) as cursor:
                yield cursor
        except (SqlmineError, MemoryError):
            raise
        except Exception as error:  # each driver has its own classes
            message = str(getattr(error, "orig", error)).strip()
            if "[SQLite] Type mismatch" in message:
                message += ". ADBC takes the types of the first rows; pass a sqlite3 connection."
            raise DatabaseError(message) from error

    @contextmanager
    def _shielded(self) -> Iterator[None]:
        """In PostgreSQL an error of ours would abort the caller's transaction."""
        with ExitStack() as after:
            if getattr(self._con, "get_transaction_status", lambda: None)() == _IDLE:
                after.callback(self._con.rollback)  # psycopg2 would stay in a transaction
            elif self._errors_abort:
                with suppress(Exception):  # in autocommit there is no transaction to shield
                    self._command("savepoint sqlmine")
                    after.callback(self._command, "release savepoint sqlmine")
                    after.callback(self._command, "rollback to savepoint sqlmine")
            yield

    def close(self) -> None:
        """The connection is the caller's."""


class Adbc(DbApi):
    def require_idle(self) -> None:
        if self._errors_abort:
            with self._cursor("select txid_current_if_assigned()") as cursor:
                if cursor.fetchall()[0][0] is not None:
                    raise SqlmineError(
                        "The ADBC connection has uncommitted changes, which a failed statement "
                        "would lose. Call commit() or rollback() first."
                    )

    def _vendor(self) -> str:
        return str(self._con.adbc_get_info().get("vendor_name"))

    def _batches(self, cursor: Any) -> Iterator[pa.RecordBatch]:
        held: list[pa.RecordBatch] = []  # a driver's batches may be too small to scan quickly
        for batch in cursor.fetch_record_batch():
            held.append(pa.record_batch([*map(_plain, batch)], batch.schema.names))
            if len(held) * len(batch) >= _BATCH_ROWS:
                yield pa.concat_batches(held)
                held.clear()
        yield from held

    @contextmanager
    def _shielded(self) -> Iterator[None]:
        """After an error the PostgreSQL driver takes no statement, so a savepoint cannot help."""
        try:
            yield
        except BaseException:
            if self._errors_abort:
                with suppress(Exception):  # in autocommit there is nothing to roll back
                    self._con.rollback()
            raise


class SqlAlchemy(DbApi):
    """An engine, a connection or a session. SQLAlchemy knows how each driver streams."""

    _owned = False

    def __init__(self, con: Any) -> None:
        super().__init__(con.connection() if hasattr(con, "get_bind") else con)
        preparer = self._con.dialect.identifier_preparer
        self._quotes = preparer.initial_quote + preparer.final_quote
        self._errors_abort &= not self._is_engine()

    @classmethod
    def at(cls, url: str) -> Self:
        import sqlalchemy

        try:
            reader = cls(sqlalchemy.create_engine(url))
        except (sqlalchemy.exc.ArgumentError, ValueError):  # its message may quote the password
            scheme = url.partition(":")[0]
            raise SqlmineError(
                f"SQLAlchemy cannot read this {scheme} URL. Check it, and install its dialect."
            ) from None
        address = reader._con.url
        if address.get_backend_name() == "sqlite" and not Path(address.database or "").is_file():
            raise SqlmineError(f"There is no database file {address.database}. Check the path.")
        reader._owned = True
        return reader

    def _is_engine(self) -> bool:
        return hasattr(self._con, "raw_connection")

    def _vendor(self) -> str:
        return str(self._con.dialect.name)

    @contextmanager
    def _shielded(self) -> Iterator[None]:
        if self._is_engine() or self._con.in_transaction():
            with super()._shielded():
                yield
        else:
            with self._con.begin():  # or the connection would be left in a transaction
                yield

    @contextmanager
    def _cursor(self, sql: str) -> Iterator[Any]:
        with ExitStack() as stack:
            con = stack.enter_context(self._con.connect()) if self._is_engine() else self._con
            options = {"no_parameters": True, "stream_results": "savepoint sqlmine" not in sql}
            yield stack.enter_context(con.exec_driver_sql(sql, execution_options=options))

    def _names(self, cursor: Any) -> list[str]:
        return list(cursor.keys())

    def close(self) -> None:
        if self._owned:
            self._con.dispose()


def _plain(column: pa.Array) -> pa.Array:
    """ADBC gives PostgreSQL's numeric as text, in which 1 and 1.0 would differ."""
    if getattr(column.type, "type_name", None) != "numeric":
        return column
    import pyarrow.compute as pc

    return pc.replace_substring_regex(column.storage, r"\.0*$|(\.\d*[1-9])0+$", r"\1")


def _fetch(cursor: Any, width: int) -> list[list[Any]]:
    """The next batch of rows, as columns."""
    columns: list[list[Any]] = [[] for _ in range(width)]
    while len(columns[0]) < _BATCH_ROWS and (rows := cursor.fetchmany(_FETCHED_ROWS)):
        keys = list(rows[0]) if isinstance(rows[0], Mapping) else range(width)
        for key, column in zip(keys, columns, strict=True):
            column.extend(map(itemgetter(key), rows))
    return columns


def _array(cells: Sequence[Any], if_mixed: Any) -> pa.Array:
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):
        return pa.array([None if cell is None else if_mixed(cell) for cell in cells])


def _refuse(name: str, _: object) -> None:
    raise mixed_column(name)


def mixed_column(name: str) -> SqlmineError:
    return SqlmineError(
        f'The column "{name}" mixes values of several types, or has a type that Arrow lacks. '
        "Pass a SELECT that casts it to text."
    )
