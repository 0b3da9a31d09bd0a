"""DB-API and ADBC connections, which have no engine of their own and are only read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from decimal import Decimal
from functools import partial
from itertools import product
from operator import itemgetter
from typing import Any

import pyarrow as pa
lazy import pyarrow.compute as pc

from sqlmine.engines.base import Consumer, Reader, log_statement
from sqlmine.engines.quoting import identifier, spellings
from sqlmine.engines.sharing import shared_by
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.masking import as_cause

_FETCHED_ROWS = 500  # so few die before the garbage collector looks at them
_BATCH_ROWS = 30_000
_MYSQL = ("mysql", "mariadb")
_BACKTICKS = (*_MYSQL, "bigquery", "databricks")
_POSTGRES = ("postgres", "psycopg", "pg8000", "redshift")
# How sqlite3 and Redshift's driver, pg8000, and Oracle's say that a transaction is open.
_TRANSACTION_FLAGS = ("in_transaction", "_in_transaction", "transaction_in_progress")
_ODBC_DBMS_NAME = 17
_REDSHIFT_VERSION = 80002


class DbApi(Reader):
    def __init__(self, con: Any, owned: bool = False) -> None:
        self._con, self._owned, self._last_error = con, owned, ""
        # A pool lends a wrapper, whose methods are still those of the driver's own connection.
        self._unwrapped = getattr(getattr(con, "commit", None), "__self__", con)
        self.shared = shared_by(self._unwrapped)
        with self.own_turn():
            vendor = self._vendor().lower()
        self._quotes = "``" if any(name in vendor for name in _BACKTICKS) else '""'
        self._is_mysql = any(name in vendor for name in _MYSQL)
        self._errors_abort = any(name in vendor for name in _POSTGRES)
        # Redshift has none, and asking for one would abort the transaction. It poses as 8.0.
        version = getattr(getattr(con, "info", None), "server_version", None)
        is_redshift = "redshift" in vendor or version == _REDSHIFT_VERSION
        self._has_savepoints = self._errors_abort and not is_redshift

    def _vendor(self) -> str:
        if hasattr(self._con, "getinfo"):
            return str(self._con.getinfo(_ODBC_DBMS_NAME))
        return " ".join(kind.__module__ for kind in type(self._unwrapped).__mro__)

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

    def find_table(self, name: str, where: str | None = None) -> tuple[str, bool] | None:
        errors = []
        conditions = ["1 = 0", f"(\n{where}\n) and 1 = 0"] if where else ["1 = 0"]
        for condition, parts in product(conditions, spellings(name)):
            try:
                self.arrow(f"select * from {self.identifier(*parts)} where {condition}")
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

    def stream[T](self, select: str, consume: Consumer[T]) -> T:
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
        log_statement(select)
        try:
            with self._shielded(), self._cursor(select) as cursor:
                yield cursor
        except SqlmineError, MemoryError:
            raise
        except Exception as error:  # each driver has its own classes
            message = str(getattr(error, "orig", error)).strip()
            if "[SQLite] Type mismatch" in message:
                message += ". ADBC takes the types of the first rows; pass a sqlite3 connection."
            raise DatabaseError(message) from as_cause(error)

    @contextmanager
    def _shielded(self) -> Iterator[None]:
        """End a transaction that the block begins, and spare one of the caller's."""
        if self._in_transaction():
            with self._in_savepoint():
                yield
        else:
            try:
                yield
            finally:
                self._roll_back()

    def _in_transaction(self) -> bool:
        """True also if the driver cannot tell, as a rollback might then lose the caller's work."""
        if self._is_mysql:  # its drivers miss the transactions that a SELECT begins
            try:
                self._command("set transaction read only")  # only allowed between transactions
            except Exception:
                return True
            return False
        if hasattr(getattr(self._unwrapped, "info", None), "transaction_status"):  # psycopg
            return bool(self._unwrapped.info.transaction_status)
        flags = (getattr(self._unwrapped, name, None) for name in _TRANSACTION_FLAGS)
        return next((flag for flag in flags if isinstance(flag, bool)), True)

    def _roll_back(self) -> None:
        with suppress(Exception):  # it is in autocommit, or lost
            self._con.rollback()

    @contextmanager
    def _in_savepoint(self) -> Iterator[None]:
        """In PostgreSQL an error of ours would abort the caller's transaction."""
        with ExitStack() as after:
            if self._has_savepoints:
                with suppress(Exception):  # in autocommit there is no transaction to shield
                    self._command("savepoint sqlmine")
                    after.callback(self._command, "release savepoint sqlmine")
                    after.callback(self._command, "rollback to savepoint sqlmine")
            yield

    def close(self) -> None:
        if self._owned:
            self._con.close()


class Adbc(DbApi):
    def require_idle(self) -> None:
        if self._errors_abort:
            with self._reading("select txid_current_if_assigned()") as cursor:
                has_written = cursor.fetchall()[0][0] is not None
            if has_written:
                raise SqlmineError(
                    "The ADBC connection has uncommitted changes, which a failed statement "
                    "would lose. Call commit() or rollback() first."
                )

    def _vendor(self) -> str:
        with ExitStack() as after:
            if not self._in_transaction():
                after.callback(self._roll_back)
            return str(self._con.adbc_get_info().get("vendor_name"))

    def _in_transaction(self) -> bool:
        with suppress(Exception):  # ADBC has no such option for all drivers
            status = self._con.adbc_connection.get_option("adbc.postgresql.transaction_status")
            return bool(status != "idle")
        return True

    def _batches(self, cursor: Any) -> Iterator[pa.RecordBatch]:
        held: list[pa.RecordBatch] = []  # a driver's batches may be too small to scan quickly
        for batch in cursor.fetch_record_batch():
            held.append(pa.record_batch([*map(_plain, batch)], batch.schema.names))
            if len(held) * len(batch) >= _BATCH_ROWS:
                yield pa.concat_batches(held)
                held.clear()
        yield from held

    @contextmanager
    def _in_savepoint(self) -> Iterator[None]:
        """After an error the PostgreSQL driver takes no statement, so a savepoint cannot help."""
        try:
            yield
        except BaseException:
            if self._errors_abort:
                self._roll_back()
            raise


def _plain(column: pa.Array) -> pa.Array:
    """ADBC gives PostgreSQL's numeric as text, in which 1 and 1.0 would differ."""
    if getattr(column.type, "type_name", None) != "numeric":
        return column
    return pc.replace_substring_regex(column.storage, r"\.0*$|(\.\d*[1-9])0+$", r"\1")


def _fetch(cursor: Any, width: int) -> list[list[Any]]:
    """The next batch of rows, as columns."""
    columns: list[list[Any]] = [[] for _ in range(width)]
    while len(columns[0]) < _BATCH_ROWS and (rows := cursor.fetchmany(_FETCHED_ROWS)):
        keys = list(rows[0]) if isinstance(rows[0], Mapping) else range(width)
        for key, column in zip(keys, columns, strict=True):
            column.extend(map(itemgetter(key), rows))
    return columns


def _array(cells: Sequence[Any], if_mixed: Callable[[Any], object]) -> pa.Array:
    with suppress(pa.ArrowException, OverflowError, TypeError):
        return pa.array(cells)
    types = set(map(type, cells)) - {type(None)}
    if types == {Decimal} and all(map(_is_exact_as_float, filter(None, cells))):  # there is a NaN
        return pa.array([None if cell is None else float(cell) for cell in cells])
    if types == {int}:  # beyond 63 bits, as BIGINT UNSIGNED can be
        with suppress(pa.ArrowException, OverflowError):
            return pa.array(cells, pa.uint64())
    return pa.array([None if cell is None else if_mixed(cell) for cell in cells])


def _is_exact_as_float(number: Decimal) -> bool:
    return number.is_nan() or Decimal(repr(float(number))) == number


def _refuse(name: str, _: object) -> None:
    raise mixed_column(name)


def mixed_column(name: str) -> SqlmineError:
    return SqlmineError(
        f'The column "{name}" mixes values of several types, or has a type that Arrow lacks. '
        "Pass a SELECT that casts it to text."
    )
