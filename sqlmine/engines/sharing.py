"""What all calls on one connection have in common, whichever thread makes them."""

import threading
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlmine.runtime.threads import WAIT_SECONDS


class Shared:
    """It does not refer to its connection, which must close once its owner lets go of it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._nested_calls = 0
        self.views: set[str] = set()  # the temporary objects that are not tables
        # Temporary objects that nobody can reach any more. The next call drops them: a statement
        # from the garbage collector would discard the rows that the caller is about to fetch.
        self.abandoned: deque[str] = deque()
        self.remembered: dict[str, object] = {}  # what an engine has found out about it

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Wait for other threads' calls to end. Gives whether this call is not within another."""
        while not self._lock.acquire(timeout=WAIT_SECONDS):
            pass
        try:
            self._nested_calls += 1
            yield self._nested_calls == 1
        finally:
            self._nested_calls -= 1
            self._lock.release()


_by_connection = weakref.WeakValueDictionary[int, Shared]()
_registering = threading.Lock()


def shared_by(con: object) -> Shared:
    with _registering:
        shared = _by_connection.get(id(con))
        if shared is None:
            shared = _by_connection[id(con)] = Shared()
            # Keep it as long as the connection. sqlite3's cannot be watched, and holds no tables.
            with suppress(TypeError):
                weakref.finalize(con, lambda _: None, shared)
        return shared
