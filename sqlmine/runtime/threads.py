"""Runs native code off the main thread, so that Ctrl-C is answered at once."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

WAIT_SECONDS = 0.1  # on Windows, Ctrl-C does not break a wait that has no timeout

_tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]]]
_idle: threading.Semaphore


def _forget_threads() -> None:
    global _tasks, _idle
    _tasks, _idle = SimpleQueue(), threading.Semaphore(0)


_forget_threads()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)


def run_all[T](jobs: Sequence[Callable[[], T]], stop: Callable[[], None] | None) -> list[T]:
    """Run each job in a thread of its own, and return what they return.

    On Ctrl-C or an error, `stop` is called until every job has ended. Jobs that have no way
    to stop are left to finish alone.
    """
    outcomes: list[Future[T]] = []
    try:
        for job in jobs:
            # Threads are kept, as a new one costs more than a small statement. They are not a
            # ThreadPoolExecutor's, which would hold up the exit until Numba has compiled.
            if not _idle.acquire(blocking=False):
                threading.Thread(target=_serve, name="sqlmine", daemon=True).start()
            outcomes.append(Future())
            _tasks.put((outcomes[-1], job))
        return list(map(_await, outcomes))
    finally:
        for outcome in outcomes:
            while stop and not outcome.cancel() and not _ends_soon(outcome):
                stop()


def map_in_threads[T, U](function: Callable[[T], U], values: Sequence[T], threads: int) -> list[U]:
    """The results, in order, of brief calls that release the GIL."""
    if min(len(values), threads) < 2:
        return list(map(function, values))
    results: dict[int, U] = {}
    waiting = deque(enumerate(values))

    def serve() -> None:
        while True:
            try:
                at, value = waiting.popleft()
            except IndexError:
                return
            results[at] = function(value)

    run_all([serve] * min(threads, len(values)), stop=waiting.clear)
    return [results[at] for at in range(len(values))]


def _await[T](outcome: Future[T]) -> T:
    while not outcome.done():
        with suppress(TimeoutError):
            outcome.exception(timeout=WAIT_SECONDS)
    return outcome.result()


def _serve() -> None:
    while True:
        _settle(*_tasks.get())
        _idle.release()


def _settle[T](outcome: Future[T], job: Callable[[], T]) -> None:
    if outcome.set_running_or_notify_cancel():
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)


def _ends_soon[T](outcome: Future[T]) -> bool:
    try:
        outcome.exception(timeout=0.01)
    except TimeoutError, KeyboardInterrupt:  # a second Ctrl-C must not cut the clean-up short
        return False
    return True
