"""Tells whether a pool such as PgBouncer gives each transaction another server session.

Temporary tables would then stay behind on the pool, out of their run's reach. A pool does not say
which mode it is in, so two clients ask in turn for their server's process. With a session each,
they always get the same two.
"""

import select
from contextlib import ExitStack, suppress
from typing import Any

import psycopg

_ROUNDS = 5
_PATIENCE_SECONDS = 2


def changes_sessions(con: psycopg.Connection[Any], server_process: int) -> bool:
    if server_process == con.info.backend_pid:  # a pool makes up the number that its client gets
        return False
    seen: list[set[bytes | None]] = [set(), set()]
    with ExitStack() as closing, suppress(psycopg.OperationalError, TimeoutError):
        # In a transaction the caller's connection keeps its session, and so shows nothing.
        is_idle = not con.info.transaction_status
        clients = [con if is_idle else _twin(con, closing), _twin(con, closing)]
        for _ in range(_ROUNDS):
            for client, processes in zip(clients, seen, strict=True):
                processes.add(_process(client, None if client is con else _PATIENCE_SECONDS))
    if not con.info.transaction_status:  # once more, for a pool too busy to serve the twin
        seen[0].add(_process(con, None))
    return len(seen[0]) > 1 or len(seen[1]) > 1 or bool(seen[0] & seen[1])


def _twin(con: psycopg.Connection[Any], closing: ExitStack) -> psycopg.Connection[Any]:
    twin = psycopg.connect(
        con.info.dsn, password=con.info.password or None, connect_timeout=_PATIENCE_SECONDS
    )
    closing.callback(twin.close)
    return twin


def _process(client: psycopg.Connection[Any], timeout: float | None) -> bytes | None:
    """Asked through libpq, which opens no transaction and lets the wait for a full pool end."""
    libpq = client.pgconn
    libpq.send_query(b"select pg_backend_pid()")
    while libpq.is_busy():
        if not select.select([libpq.socket], [], [], timeout)[0]:
            raise TimeoutError
        libpq.consume_input()
    answer, *_ = iter(libpq.get_result, None)
    if not answer.ntuples:
        raise psycopg.OperationalError(answer.get_error_message())
    return answer.get_value(0, 0)
