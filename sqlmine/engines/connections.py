"""From the `con` and `into` arguments to an engine."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import duckdb

from sqlmine.engines.base import Engine, Reader
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import SqlmineError, UsageError

Connection = Any  # a connection, a session, a URL, the path of a DuckDB file, or None
Access = Literal["open", "read", "create"]  # a stored result; a source; room for a new result

_URL = re.compile(r"([a-z][\w.-]+)(\+\w+)?://", re.IGNORECASE)
_EXTRAS = {"psycopg": "'sqlmine[postgres]'", "py4j": "'sqlmine[spark]'"}


@contextmanager
def connect(
    con: Connection, access: Access, memory: int | None = None, into: Connection = None
) -> Iterator[Engine]:
    """An engine that stays open for the result, unless the block fails."""
    if into is not None and not _is_duckdb(into):
        raise UsageError("into is a DuckDB connection, or the path of a DuckDB file.")
    if con is None or (into is not None and _same_file(con, into)):
        con, into = into, None
    opened = _open(con, access if into is None else "read", memory)
    try:
        if isinstance(opened, Engine) and into is None:
            engine = opened
        else:
            engine = _duckdb(into, "create", memory)
            engine.origin, opened = opened, engine
        if access == "open" and engine.origin:
            raise UsageError(
                "sqlmine keeps results in DuckDB, PostgreSQL and Spark, and this connection is "
                "only read. Pass the file that was into, a psycopg 3 connection or a URL."
            )
        engine.require_idle()
        yield engine
    except BaseException:
        opened.close()
        raise


def comes_from(value: object, package: str) -> bool:
    """Tells an optional library's objects apart without importing it."""
    return any(kind.__module__.partition(".")[0] == package for kind in type(value).__mro__)


def is_spark_frame(source: object) -> bool:
    return comes_from(source, "pyspark") and hasattr(source, "sparkSession")


def _open(con: Connection, access: Access, memory: int | None) -> Reader:
    if _is_duckdb(con):
        return _duckdb(con, access, memory)
    url = _URL.match(con) if isinstance(con, str) else None
    scheme = url[1].lower() if url else None
    try:
        if scheme in ("postgres", "postgresql") or comes_from(con, "psycopg"):
            from sqlmine.engines.postgres import Postgres

            return Postgres.at(f"postgresql://{con[url.end() :]}") if url else Postgres.on(con)
        if scheme == "spark" or (comes_from(con, "pyspark") and hasattr(con, "catalog")):
            from sqlmine.engines.spark import Spark

            return Spark.at(con, memory) if url else Spark(con, memory)
        from sqlmine.engines.drivers import Adbc, DbApi, SqlAlchemy

        if url or comes_from(con, "sqlalchemy"):
            return SqlAlchemy.at(con) if url else SqlAlchemy(con)
    except ModuleNotFoundError as error:
        wanted = _EXTRAS.get(str(error.name), error.name)
        raise SqlmineError(
            f"This connection needs {error.name}. Run: pip install {wanted}"
        ) from None
    if not callable(getattr(con, "cursor", None)):
        raise UsageError(
            "con is a database connection, a SparkSession, a URL or the path of a DuckDB file; "
            f"got {type(con).__name__}."
        )
    return Adbc(con) if hasattr(con, "adbc_get_info") else DbApi(con)


def _is_duckdb(con: Connection) -> bool:
    if isinstance(con, str):
        if _URL.match(con):
            return False
        if re.search(
            r"\b(host|dbname|password)=|:/.*:.*@|://", con
        ):  # as a path, an error would print it
            raise UsageError("Give a connection string as a URL: postgresql://user@host/database")
    return isinstance(con, str | duckdb.DuckDBPyConnection | os.PathLike | None)


def _same_file(con: Connection, into: Connection) -> bool:
    with suppress(OSError, TypeError, ValueError):
        return con is into or Path(con).expanduser().samefile(Path(into).expanduser())
    return False


def _duckdb(con: Connection, access: Access, memory: int | None) -> DuckDB:
    if isinstance(con, duckdb.DuckDBPyConnection):
        return DuckDB(con, owned=False)
    if con is None or con == ":memory:":
        return DuckDB.private(memory)
    config = {"memory_limit": f"{memory}B"} if memory else {}
    return DuckDB(_open_file(Path(con).expanduser(), access, config), owned=True)


def _open_file(path: Path, access: Access, config: dict[str, Any]) -> duckdb.DuckDBPyConnection:
    if access != "create" and not path.exists():
        raise SqlmineError(f"There is no database file {path}. Check the path.")
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            if file.read(6) == b"SQLite":
                raise SqlmineError(f"{path} is an SQLite file. Give it as sqlite:///{path}")
    try:
        with suppress(duckdb.ConnectionException):  # this process has it open, with its own limit
            return duckdb.connect(path, config=config)
        return duckdb.connect(path)
    except duckdb.Error as error:
        # Other readers, or the file's permissions, may leave only reading.
        for settings in (config, {}) if access != "create" else ():
            with suppress(duckdb.Error):
                return duckdb.connect(path, read_only=True, config=settings)
        raise SqlmineError(f"Cannot open the database {path}. {error}") from error
