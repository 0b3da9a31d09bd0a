"""Between NumPy and Arrow without a copy. Arrow's own conversions import pandas, which is slow."""

import math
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


def numbers(table: pa.Table, name: str) -> NDArray[Any]:
    """A column of integers or of doubles that has no NULL. Integers come signed."""
    column = table[name].combine_chunks()
    if pa.types.is_unsigned_integer(column.type):
        return as_numpy(column, f"uint{column.type.bit_width}").astype(np.int64)
    kind = "float" if pa.types.is_floating(column.type) else "int"
    return as_numpy(column, f"{kind}{column.type.bit_width}")


def as_arrow(values: NDArray[Any]) -> pa.Array:
    type_ = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(type_, len(values), [None, pa.py_buffer(values)])


def with_plain_fields(table: pa.Table) -> pa.Table:
    """Columns as DuckDB gives them: nullable, and not dictionary-encoded."""

    def plain(type_: pa.DataType) -> pa.DataType:
        if pa.types.is_list(type_):
            return pa.list_(pa.field("l", type_.value_type))
        return type_.value_type if pa.types.is_dictionary(type_) else type_

    return table.cast(pa.schema((field.name, plain(field.type)) for field in table.schema))


def pooled(shape: int | tuple[int, int], dtype: DTypeLike) -> NDArray[Any]:
    """An uninitialised array from Arrow's pool, which keeps its pages between runs.

    Fresh pages from NumPy cost more to fault in than a kernel takes to fill them.
    """
    size = math.prod(shape) if isinstance(shape, tuple) else shape
    buffer = pa.allocate_buffer(int(size) * np.dtype(dtype).itemsize)
    return np.frombuffer(buffer, dtype).reshape(shape)
