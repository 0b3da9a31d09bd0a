"""Between NumPy and Arrow without a copy. Arrow's own conversions import pandas, which is slow."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray


def as_numpy(column: pa.Array, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only view of a column that has no NULL."""
    data = column.buffers()[1] if len(column) else b""
    view = np.frombuffer(data, dtype)[column.offset :][: len(column)]
    view.flags.writeable = False  # Numba compiles once for each kind of array
    return view


def as_arrow(values: NDArray[Any]) -> pa.Array:
    type_ = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(type_, len(values), [None, pa.py_buffer(values)])
