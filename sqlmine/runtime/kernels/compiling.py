"""How the kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numpy.typing import NDArray

from sqlmine.runtime.kernels.cache_files import KernelFiles

Array = NDArray[np.integer[Any]]

# In a kernel, int() leaves a number unsigned, and that makes a float of its sum with a signed one.
signed = cast(Callable[[Any], int], np.int64)

# Kernels never allocate. Without Numba's runtime they also skip its atomic reference counts,
# which threads that share a tree would fight over.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own watches only the file of the function, and fails the run if it cannot be used."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        sources = Path(function.__code__.co_filename).parent
        self._files = KernelFiles(Path(self.cache_path), sources, function.__name__)

    def load_overload(self, signature: object, context: Any) -> Any:
        # Numba's own refreshes the context first. That imports all it could compile, and SciPy,
        # which takes ten times as long as loading the code. Only its runtime may be linked to.
        rtsys.initialize(context)
        saved = self._files.load(_key(signature, context.codegen()))
        return None if saved is None else CompileResult._rebuild(context, *saved)

    def save_overload(self, signature: object, compiled: Any) -> None:
        with suppress(OSError):  # the disk is full, and the next process compiles again
            self._files.save(_key(signature, compiled.codegen), dumps(compiled._reduce()))


def _key(signature: object, codegen: Any) -> str:
    return repr((signature, codegen.magic_tuple(), numba.__version__, np.__version__))


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # Numba found no folder that it can write to
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def step[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only kernels call, as a part of them."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
