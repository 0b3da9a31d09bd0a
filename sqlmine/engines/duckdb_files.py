"""DuckDB files that sqlmine opens itself. One that is only read stays open to other readers."""

import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.engines.duckdb import DuckDB, memory_setting
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.masking import as_cause


class DuckDBFile(DuckDB):
    def __init__(self, path: Path, writes: bool, memory: int | None) -> None:
        if not (writes or path.exists()):
            raise SqlmineError(f"There is no database file {path}. Check the path.")
        if path.is_file():
            with suppress(OSError), path.open("rb") as file:
                if file.read(6) == b"SQLite":
                    raise SqlmineError(f"{path} is an SQLite file. Give it as sqlite:///{path}")
        self._path = path.resolve()
        super().__init__(self._connect(path, writes, memory_setting(memory)), owned=True)

    def _connect(
        self, path: Path, writes: bool, config: dict[str, Any]
    ) -> duckdb.DuckDBPyConnection:
        # If this process has the file open already, DuckDB allows only the same mode and settings.
        modes = [not writes, writes] if not writes or self._is_read_by_sqlmine() else [False]
        was_open = not writes and _is_open_here(path)
        for read_only in modes:
            for settings in (config, {}):
                try:
                    con = duckdb.connect(path, read_only=read_only, config=settings)
                except duckdb.ConnectionException as error:
                    reason = f"{error}. Close the other connection, or pass it as con."
                    continue
                except duckdb.Error as error:
                    raise SqlmineError(f"Cannot open the database {path}. {error}") from as_cause(
                        error
                    )
                if read_only and (self._is_read_by_sqlmine() or not was_open):
                    _opened_to_read.add(self)
                return con
        raise SqlmineError(f"Cannot open the database {path}. {reason}")

    def _is_read_by_sqlmine(self) -> bool:
        return any(other._path == self._path for other in _opened_to_read)

    def allow_writing(self) -> None:
        """Attach the file anew, which keeps this process's connections and temporary tables."""
        if self not in _opened_to_read:
            return
        schema = self.schema([])
        if schema.writable:
            return
        names = {"catalog": schema.catalog, "path": str(self._path)}
        self.rows(self.render("engines/duckdb/detach", **names))
        try:
            self.rows(self.render("engines/duckdb/attach", **names, mode="read_write"))
        except DatabaseError as error:
            self.rows(self.render("engines/duckdb/attach", **names, mode="read_only"))
            raise SqlmineError(f"Cannot write to the database {self._path}. {error}") from error

    def close(self) -> None:
        _opened_to_read.discard(self)
        super().close()


def _is_open_here(path: Path) -> bool:
    """Whether this process has the file open, in which case DuckDB refuses other settings."""
    try:
        duckdb.connect(path, read_only=True, config={"custom_user_agent": "sqlmine probe"}).close()
    except duckdb.Error as error:
        return isinstance(error, duckdb.ConnectionException)
    return False


# Those whose read-only mode is sqlmine's choice, and not the caller's.
_opened_to_read = weakref.WeakSet[DuckDBFile]()
