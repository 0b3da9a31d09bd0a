"""From the `con` and `into` arguments to an engine."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import duckdb
lazy import pyspark

from sqlmine.engines.base import Engine, Reader
from sqlmine.engines.duckdb import DuckDB
from sqlmine.engines.duckdb_files import DuckDBFile
from sqlmine.errors import SqlmineError, UsageError
lazy from sqlmine.engines.clickhouse.connecting import open_clickhouse
lazy from sqlmine.engines.drivers import Adbc, DbApi
lazy from sqlmine.engines.postgres.connecting import open_postgres
lazy from sqlmine.engines.spark.engine import Spark
lazy from sqlmine.engines.sqlalchemy import open_sqlalchemy

Connection = Any  # a connection, a session, a URL, the path of a DuckDB file, or None
Access = Literal["open", "read", "create"]  # a stored result; a source; room for a new result

_URL = re.compile(r"([a-z][\w.-]+)(\+\w+)?://", re.IGNORECASE)
_EXTRAS = {"psycopg": "postgres", "pyspark": "spark", "clickhouse_connect": "clickhouse"}


@contextmanager
def connect(
    con: Connection, access: Access, memory: int | None = None, into: Connection = None
) -> Iterator[Engine]:
    """An engine whose turn it is. It stays open for the result, unless the block fails."""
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
                "sqlmine keeps results in DuckDB, PostgreSQL 15 or later, ClickHouse and Spark, "
                "and this connection is only read. Pass the file that was into, a psycopg 3 "
                "connection or a URL."
            )
        with engine.turn():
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
            return open_postgres(f"postgresql://{con[url.end() :]}" if url else con)
        # With a driver, as in clickhouse+native://, the URL is SQLAlchemy's.
        is_clickhouse = url and url[0].lower() in ("clickhouse://", "chdb://")
        if is_clickhouse or (comes_from(con, "clickhouse_connect") and hasattr(con, "raw_stream")):
            return open_clickhouse(con)
        if scheme in ("spark", "sc") or (comes_from(con, "pyspark") and hasattr(con, "catalog")):
            _require_spark_4()
            return Spark.at(con, memory) if url else Spark(con, memory)
        if url or comes_from(con, "sqlalchemy"):
            return open_sqlalchemy(con)
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get(str(error.name))
        wanted = f"'sqlmine[{extra}]'" if extra else error.name
        raise SqlmineError(
            f"This connection needs {error.name}. Run: pip install {wanted}"
        ) from None
    if not callable(getattr(con, "cursor", None)):
        raise UsageError(
            "con is a database connection, a ClickHouse client, a SparkSession, a URL or the path "
            f"of a DuckDB file; got {type(con).__name__}."
        )
    return Adbc(con) if hasattr(con, "adbc_get_info") else DbApi(con)


def _require_spark_4() -> None:
    if int(pyspark.__version__.partition(".")[0]) < 4:
        raise SqlmineError(
            f"sqlmine needs Spark 4 or later, and this is {pyspark.__version__}. Upgrade it, or "
            "write the lines as Parquet and mine that folder."
        )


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
    return DuckDBFile(Path(con).expanduser(), writes=access == "create", memory=memory)
