"""Sends statements to one session of a server, in which temporary tables live."""

import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
from clickhouse_connect.driver.exceptions import ClickHouseError
from urllib3.exceptions import HTTPError

from sqlmine.engines.base import log_statement
from sqlmine.engines.sharing import Shared
from sqlmine.errors import DatabaseError
from sqlmine.runtime.masking import as_cause
from sqlmine.runtime.threads import run_all

Settings = dict[str, object]

_IDLE_SECONDS = 3600  # the most that a server allows by default. Unasked, it waits one minute.
_LONG_STATEMENT = 100_000  # characters; longer ones may pass the parser's limits
_NO_LIMIT = 2**30
_SESSION_IS_LOCKED, _ACCESS_DENIED = 373, 497  # codes of errors
_WAITS = (0.05, 0.2, 1, 5)  # seconds, for the server to let go of the session
_EXPIRED = (
    "sqlmine's temporary tables are gone. ClickHouse drops them when the session has been idle too "
    "long, or a load balancer changes the server. Mine again, with a name to keep the result."
)


class Session:
    def __init__(self, client: Any, shared: Shared) -> None:
        self._client, self._may_kill = client, True
        own_id = shared.remembered.setdefault("session_id", f"sqlmine_{secrets.token_hex(16)}")
        self._settings: Settings = {
            "session_id": client.get_client_setting("session_id") or own_id,
            "session_timeout": client.get_client_setting("session_timeout") or _IDLE_SECONDS,
            "wait_end_of_query": 1,  # or an error in the middle of an answer would lose its message
        }

    def run[T](self, sql: str, send: Callable[[Settings], T]) -> T:
        """`send` hands the statement to the client, with these settings."""
        log_statement(sql)
        query_id = f"sqlmine_{secrets.token_hex(16)}"
        settings = self._settings | {"query_id": query_id}
        if len(sql) > _LONG_STATEMENT:
            limits = ("max_query_size", "max_ast_elements", "max_expanded_ast_elements")
            settings |= dict.fromkeys(limits, _NO_LIMIT)
        with _translated():
            job = partial(_when_unlocked, send, settings)
            return run_all([job], stop=partial(self._kill, query_id))[0]

    def _kill(self, query_id: str) -> None:
        """From another session, since a session runs one statement at a time."""
        kill = f"kill query where query_id = '{query_id}' sync"
        try:
            if self._may_kill:
                self._client.command(kill, settings={"session_id": f"{query_id}_kill"})
        except ClickHouseError as error:
            self._may_kill = getattr(error, "code", None) != _ACCESS_DENIED


def _when_unlocked[T](send: Callable[[Settings], T], settings: Settings) -> T:
    """The server holds a session for a moment after an answer that was not read to its end."""
    for seconds in _WAITS:
        try:
            return send(settings)
        except ClickHouseError as error:
            if getattr(error, "code", None) != _SESSION_IS_LOCKED:
                raise
        time.sleep(seconds)
    return send(settings)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (ClickHouseError, HTTPError, pa.ArrowException, OSError) as error:
        text = str(error)
        if re.search(r"Unknown table expression identifier '(\w+\.)?sqlmine_[0-9a-f]{8}_", text):
            raise DatabaseError(_EXPIRED) from as_cause(error)
        # What follows the message quotes our SQL, which the user did not write.
        said = re.split(r"(?i)[.:,]? (?:in scope|while executing|while processing)\b", text)[0]
        raise DatabaseError(said.rpartition("DB::Exception: ")[2].strip()) from as_cause(error)
