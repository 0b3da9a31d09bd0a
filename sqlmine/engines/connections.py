"""From the `con` argument to an engine."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import duckdb

from sqlmine.engines.base import Engine
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import SqlmineError, UsageError

Connection = duckdb.DuckDBPyConnection | str | os.PathLike[str] | None
Access = Literal["read", "create"]
Config = dict[str, Any]


@contextmanager
def connect(con: Connection, access: Access, memory: int | None = None) -> Iterator[Engine]:
    """An engine that stays open for the result, unless the block fails."""
    engine = _engine(con, access, memory)
    try:
        yield engine
    except BaseException:
        engine.close()
        raise


def _engine(con: Connection, access: Access, memory: int | None) -> Engine:
    if isinstance(con, duckdb.DuckDBPyConnection):
        engine = DuckDB(con, owned=False)
        engine.require_idle()
        return engine
    config: Config = {"memory_limit": f"{memory}B"} if memory else {}
    if con is None or con == ":memory:":
        # By default DuckDB would spill into the working directory.
        spill = Path(tempfile.gettempdir(), f"sqlmine-{secrets.token_hex(8)}")
        return DuckDB(duckdb.connect(config=config | {"temp_directory": str(spill)}), owned=True)
    if isinstance(con, str | os.PathLike):
        return DuckDB(_open_file(Path(con).expanduser(), access, config), owned=True)
    raise UsageError(
        f"con is a DuckDB connection or the path of a DuckDB file; got {type(con).__name__}."
    )


def _open_file(path: Path, access: Access, config: Config) -> duckdb.DuckDBPyConnection:
    if access != "create" and not path.exists():
        raise SqlmineError(f"There is no database file {path}. Check the path.")
    try:
        with suppress(duckdb.ConnectionException):  # this process has it open, with its own limit
            return duckdb.connect(path, config=config)
        return duckdb.connect(path)
    except duckdb.Error as error:
        # Other readers, or the file's permissions, may leave only reading.
        for settings in (config, {}) if access == "read" else ():
            with suppress(duckdb.Error):
                return duckdb.connect(path, read_only=True, config=settings)
        raise SqlmineError(f"Cannot open the database {path}. {error}") from error
