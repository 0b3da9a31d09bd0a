"""Rows as the frames of libraries that may not be installed."""

from importlib.util import find_spec

import pyarrow as pa
lazy import pandas
lazy import pyarrow.compute as pc

from sqlmine.errors import SqlmineError

_EXACT_IN_A_FLOAT = 2**53


def as_pandas(table: pa.Table) -> pandas.DataFrame:
    """pandas makes floats of integers beside a NULL, which would round a long id."""
    frame = table.to_pandas()
    for name, column in zip(table.column_names, table.columns, strict=True):
        has_gaps = pa.types.is_integer(column.type) and 0 < column.null_count < len(column)
        if has_gaps and max(map(abs, pc.min_max(column).as_py().values())) > _EXACT_IN_A_FLOAT:
            frame[name] = pandas.array(column.to_pylist())
    return frame


def require(library: str) -> None:
    if find_spec(library) is None:
        raise SqlmineError(f"{library} is not installed. Run: pip install {library}")
