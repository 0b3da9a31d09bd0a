"""From a URL or a psycopg connection to an engine, or to a reader where the server is too old."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from sqlmine.engines.base import Reader
from sqlmine.engines.drivers import DbApi
from sqlmine.engines.postgres.engine import Postgres
from sqlmine.engines.postgres.failures import translated
from sqlmine.engines.postgres.types import DateOrText
from sqlmine.errors import SqlmineError, UsageError

OLDEST_ENGINE = 150_000  # as a server's version number


class _OldServer(DbApi):
    @contextmanager
    def _cursor(self, sql: str) -> Iterator[Any]:
        with psycopg.Cursor(self._con) as cursor:
            DateOrText.use_in(cursor)
            yield cursor.execute(sql, prepare=False)


def open_postgres(given: object) -> Reader:
    con = _connect(given) if isinstance(given, str) else given
    if not isinstance(con, psycopg.Connection):
        raise UsageError(f"con is a psycopg.Connection, not a {type(con).__name__}.")
    with translated():
        kind = Postgres if con.info.server_version >= OLDEST_ENGINE else _OldServer
    return kind(con, owned=con is not given)


def _connect(url: str) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(url, autocommit=True, client_encoding="utf8")
    except psycopg.Error as error:
        # libpq quotes the parts of a URL that it cannot read or resolve.
        unclear = isinstance(error, psycopg.ProgrammingError) or url.count("@") > 1
        reason = "Check the URL, and percent-encode its password." if unclear else str(error)
        for password in re.findall(r"(?:://[^:]*:|password=)([^@&]+)", url):
            for part in filter(None, password.split("/")):
                reason = reason.replace(f'"{part}', '"***')
        raise SqlmineError(f"Cannot connect to PostgreSQL. {reason}") from None
