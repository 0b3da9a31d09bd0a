"""Temporary folders, which may hold a copy of the data and so must not outlive their process.

A folder's owner keeps a lock file beside it open. The system frees the lock however the process
ends, which tells a later run that the folder can go.
"""

import atexit
import os
import re
import secrets
import shutil
import signal
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_NAME = re.compile(r"\.?sqlmine-[0-9a-f]{16}")
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_live = weakref.WeakSet["Folder"]()
_other_removals: list[Callable[[], None]] = []
_LONGEST_REMOVAL = 20  # seconds


class Folder:
    """A folder that only this user can read. `remove` is also called when nothing refers to it."""

    def __init__(self, parent: Path | None = None) -> None:
        name = f"sqlmine-{secrets.token_hex(8)}"
        self.path = parent / f".{name}" if parent else Path(tempfile.gettempdir(), name)
        lock = _lock_file(self.path).open("xb")
        self.remove = weakref.finalize(self, _remove_own, self.path, lock, os.getpid())
        _live.add(self)
        with suppress(OSError):  # a file system without locks; others cannot take it either
            _take(lock)
        self.path.mkdir(mode=0o700)


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder in the system's temporary one, or a hidden one in `parent`."""
    remove_abandoned(parent)
    with removing_on_signals():
        folder = Folder(parent)
        try:
            yield folder.path
        finally:
            folder.remove()


def remove_abandoned(parent: Path | None = None) -> None:
    """Remove the folders of processes that were killed."""
    with suppress(OSError):
        parent = parent or Path(tempfile.gettempdir())
        own = {folder.path.name for folder in _live}
        for name in set(filter(_NAME.fullmatch, os.listdir(parent))) - own:  # noqa: PTH208  (faster)
            lock_file = _lock_file(parent / name)
            with suppress(OSError):  # its owner is alive, or is another user
                with lock_file.open("r+b") as lock:
                    _take(lock)
                lock_file.unlink()
                shutil.rmtree(parent / name)


@contextmanager
def removing_on_signals() -> Iterator[None]:
    """A block in which SIGTERM and SIGHUP remove the folders before they end the process.

    A program that handles or ignores them itself keeps its handlers.
    """
    on_main_thread = threading.current_thread() is threading.main_thread()
    ours = [n for n in _ENDING_SIGNALS if on_main_thread and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in ours:
            signal.signal(number, _remove_all_and_end)
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def call_before_the_end(remove: Callable[[], None]) -> None:
    """At the exit, and at those signals: for copies of the data that are not in a folder."""
    atexit.register(remove)
    _other_removals.append(remove)


def _remove_all_and_end(number: int, _: object) -> None:
    for folder in list(_live):
        folder.remove()
    for remove in _other_removals:  # in a thread, as this one may be in the middle of a request
        removing = threading.Thread(target=remove, daemon=True)
        removing.start()
        removing.join(_LONGEST_REMOVAL)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # as a container's first process, the signal alone does nothing


def _remove_own(path: Path, lock: IO[bytes], owner: int) -> None:
    if os.getpid() == owner:  # not a child that was forked from it
        shutil.rmtree(path, ignore_errors=True)
        lock.close()
        _lock_file(path).unlink(missing_ok=True)


def _lock_file(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.lock")


def _take(lock: IO[bytes]) -> None:
    """Raises OSError if it is taken. Windows needs no lock: it will not delete an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
