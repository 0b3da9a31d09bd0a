"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.integer[Any]]
F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate. Without Numba's runtime they also skip its atomic reference counts,
# which threads that share a tree would fight over.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk."""
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Numba found no folder that it can write to
        return cast(F, numba.njit(**_OPTIONS)(function))


def step(function: F) -> F:
    """Compile a function that only kernels call, as a part of them."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))
