"""The files that keep the kernels' machine code. Looking for them does not import Numba."""

import hashlib
import os
import pickle
import secrets
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

_CHECKSUM_BYTES = 32
_PYTHON = "py{}{}".format(*sys.version_info)


@cache
def _sources_digest(folder: Path) -> str:
    """Of every file beside a kernel and here: its machine code holds the steps that it calls."""
    paths = [*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")]
    return _digest(b"".join(path.read_bytes() for path in sorted(paths)))


def is_cached(sources: Path, kernel: str) -> bool:
    """A guess for a kernel of this folder, from the places that Numba chooses among."""
    name = f"{kernel}.{_PYTHON}.{_sources_digest(sources)}.*.kernel"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return any(Path(chosen).glob(f"{sources.name}_*/{name}"))
    user_cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser()
    return any(sources.glob(f"__pycache__/{name}")) or any(
        user_cache.glob(f"numba/{sources.name}_*/{name}")
    )


class KernelFiles:
    """A file for each way in which one kernel was compiled, with a checksum before its contents."""

    def __init__(self, folder: Path, sources: Path, kernel: str) -> None:
        self._folder, self._prefix = folder, f"{kernel}.{_PYTHON}"
        self._version = _sources_digest(sources)

    def load(self, key: str) -> Any:
        """None if it is absent or damaged. Damaged machine code could do anything."""
        with suppress(OSError):
            saved = self._path(key).read_bytes()
            if hashlib.sha256(saved[_CHECKSUM_BYTES:]).digest() == saved[:_CHECKSUM_BYTES]:
                return pickle.loads(saved[_CHECKSUM_BYTES:])
        return None

    def save(self, key: str, pickled: bytes) -> None:
        for earlier in self._folder.glob(f"{self._prefix}.*.kernel"):
            if self._version not in earlier.name:
                earlier.unlink(missing_ok=True)
        draft = self._folder / f"{self._prefix}.{secrets.token_hex(8)}"
        try:
            draft.write_bytes(hashlib.sha256(pickled).digest() + pickled)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self._folder / f"{self._prefix}.{self._version}.{_digest(key.encode())}.kernel"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
