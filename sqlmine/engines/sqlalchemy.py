"""SQLAlchemy's engines, connections and sessions, which are only read."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy

from sqlmine.engines.drivers import DbApi
from sqlmine.engines.sharing import Shared
from sqlmine.errors import SqlmineError, UsageError


def open_sqlalchemy(con: Any) -> DbApi:
    if isinstance(con, str):
        return SqlAlchemy(_engine_at(con), owned=True)
    if isinstance(con, sqlalchemy.PoolProxiedConnection):  # from raw_connection()
        return DbApi(con)
    if hasattr(con, "sync_engine") or hasattr(con, "sync_session"):
        raise UsageError("sqlmine does not await. Pass a connection that is not async, or a URL.")
    return SqlAlchemy(con() if callable(con) else con)  # a scoped session gives its session


def _engine_at(url: str) -> sqlalchemy.Engine:
    try:
        engine = sqlalchemy.create_engine(url)
    except sqlalchemy.exc.ArgumentError, ValueError:  # its message may quote the password
        scheme = url.partition(":")[0]
        raise SqlmineError(
            f"SQLAlchemy cannot read this {scheme} URL. Check it, and install its dialect."
        ) from None
    file = engine.url.database
    if engine.url.get_backend_name() == "sqlite" and not Path(file or "").is_file():
        raise SqlmineError(f"There is no database file {file}. Check the path.")
    return engine


class SqlAlchemy(DbApi):
    """SQLAlchemy knows how each driver quotes and streams."""

    def __init__(self, con: Any, owned: bool = False) -> None:
        self._is_pool = isinstance(con, sqlalchemy.Engine)
        self._is_session = hasattr(con, "get_bind")
        self._dialect = (con.get_bind() if self._is_session else con).dialect
        super().__init__(con, owned)
        preparer = self._dialect.identifier_preparer
        self._quotes = preparer.initial_quote + preparer.final_quote
        if self._is_pool:  # each statement gets a connection of its own, so none need wait
            self.shared = Shared()

    def _vendor(self) -> str:
        return str(self._dialect.name)

    @contextmanager
    def _shielded(self) -> Iterator[None]:
        if self._is_pool:
            yield
        else:
            with self._in_savepoint() if self._con.in_transaction() else self._con.begin():
                yield

    @contextmanager
    def _cursor(self, sql: str) -> Iterator[Any]:
        with ExitStack() as stack:
            con = self._con.connection() if self._is_session else self._con
            if self._is_pool:
                con = stack.enter_context(con.connect())
            # PostgreSQL streams through a cursor, which needs a SELECT and a transaction.
            autocommits = getattr(con.connection.dbapi_connection, "autocommit", None) is True
            options = {
                "no_parameters": True,
                "stream_results": sql.startswith("select") and not autocommits,
            }
            yield stack.enter_context(con.exec_driver_sql(sql, execution_options=options))

    def _names(self, cursor: Any) -> list[str]:
        return list(cursor.keys())

    def close(self) -> None:
        if self._owned:
            self._con.dispose()
