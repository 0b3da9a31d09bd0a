"""Sources that are data frames: pandas, Polars, Arrow and DuckDB relations.

pandas and Polars are optional, so their objects are recognised without importing them.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from sqlmine.arrays import as_arrow
from sqlmine.engines.base import Column
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.sources.source import SAMPLE_ROWS, Rows, Source, own_columns
from sqlmine.workspace import Workspace

FLAG_KINDS = ("boolean", "integer", "number")
_SINGLE_COLUMNS = {"pandas.Series", "polars.Series", "pyarrow.ChunkedArray"}
_ABSENT = ("False", "0", "0.0", "nan", "<NA>")


def open_frame(work: Workspace, data: Any) -> Source | None:
    """The object as a source, if it is a frame of any kind."""
    kinds = {f"{kind.__module__.split('.')[0]}.{kind.__name__}" for kind in type(data).__mro__}
    if isinstance(data, duckdb.DuckDBPyRelation):
        return _relation(work, data)
    if "pandas.DataFrame" in kinds:
        return PandasFrame(work, data)
    if kinds & {"polars.DataFrame", "polars.LazyFrame"}:
        data = _in_arrows_types(data)
    if kinds & {"polars.LazyFrame", "pyarrow.Dataset"}:
        return Source(work, "a lazy frame", Rows(work.expose("frame", data), rescannable=False))
    if hasattr(data, "__arrow_c_stream__") and not kinds & _SINGLE_COLUMNS:
        return Frame(work, pa.table(data))
    return None


def _in_arrows_types(frame: Any) -> Any:
    """Arrow has no integers of 128 bits. They become 64 bits if they fit, and else text."""
    import polars

    def narrowed(type_: Any, integer: Any) -> Any:
        if isinstance(type_, polars.List | polars.Array):
            inner = narrowed(type_.inner, integer)
            return type_ if inner == type_.inner else polars.List(inner)
        if isinstance(type_, polars.Struct):
            return polars.Struct({f.name: narrowed(f.dtype, integer) for f in type_.fields})
        return integer if str(type_) in ("Int128", "UInt128") else type_

    for name, type_ in frame.collect_schema().items():
        if narrowed(type_, polars.Int64) != type_:
            try:
                frame.lazy().select(polars.col(name).cast(narrowed(type_, polars.Int64))).collect()
                frame = frame.cast({name: narrowed(type_, polars.Int64)})
            except polars.exceptions.InvalidOperationError:
                frame = frame.cast({name: narrowed(type_, polars.String)})
    return frame


def _relation(work: Workspace, relation: duckdb.DuckDBPyRelation) -> Source:
    name = work.expose("relation", relation)
    try:
        work.engine.columns(f"select * from {name}")
    except DatabaseError:  # it belongs to another database
        work.drop(name)
        name = work.expose("relation", relation.to_arrow_table())
    return Source(work, "a DuckDB relation", Rows(name, rescannable=False))


class Frame(Source):
    """Columns in memory. The database reads the needed ones where they lie."""

    def __init__(self, work: Workspace, table: pa.Table) -> None:
        super().__init__(work, "the frame", Rows("", True), table.column_names)
        self._table = table

    @cached_property
    def columns(self) -> list[Column]:
        if not self._titles:
            raise SqlmineError("The frame has no columns.")
        empty = self.work.expose("columns", self._empty())
        return self.work.engine.columns(f"select * from {empty}")

    def sample(self, column: Column) -> list[Any]:
        return list(self._arrow(column, SAMPLE_ROWS).to_pylist())

    def rows(self, needed: list[Column], where: str | None, others: Sequence[Column] = ()) -> Rows:
        columns = own_columns(needed, others, self.mentioned(where))
        table = pa.table([self._arrow(c) for c in columns], [column.name for column in columns])
        self._rows = Rows(self.work.expose("frame", table), rescannable=True)
        return super().rows(needed, where)

    def present_cells(self, columns: list[Column]) -> Rows | None:
        """The lines of a one-hot frame of booleans and numbers.

        SQL would visit every cell through a vector of its own; this is twenty times as fast, and
        never makes a sparse frame dense.
        """
        if any(column.kind not in FLAG_KINDS for column in columns):
            return None
        present = [self._positive(column) for column in columns]
        empty = np.ones(len(self._table), bool)
        rows = np.concatenate(present)
        empty[rows] = False
        items = np.repeat(np.arange(len(columns), dtype=np.int32), list(map(len, present)))
        titles = pa.array([self.titles[column] for column in columns])
        named = pa.DictionaryArray.from_arrays(as_arrow(items), titles)
        no_items = pa.nulls(int(empty.sum()), named.type)
        keys = pa.chunked_array([as_arrow(rows), as_arrow(np.flatnonzero(empty))])
        lines = pa.table({"key_1": keys, "item": pa.chunked_array([named, no_items])})
        return Rows(self.work.expose("lines", lines), rescannable=True)

    def _empty(self) -> pa.Table:
        return self._table.slice(0, 0)

    def _arrow(self, column: Column, rows: int | None = None) -> pa.ChunkedArray:
        return self._table[self.positions[column]].slice(0, rows)

    def _positive(self, column: Column) -> np.typing.NDArray[np.intp]:
        import pyarrow.compute as pc

        cells = self._arrow(column)
        present = cells if column.kind == "boolean" else pc.greater(cells.cast("double"), 0)
        return np.asarray(pc.indices_nonzero(present)).astype(np.intp)


class PandasFrame(Frame):
    """Each column becomes Arrow when it is needed, so an odd one that is not needed is harmless."""

    def __init__(self, work: Workspace, frame: Any) -> None:
        levels = [name for name in frame.index.names if name is not None and name not in frame]
        self._index = frame.index.to_frame(index=False)[levels] if levels else None
        Source.__init__(self, work, "the frame", Rows("", True), list(map(str, [*frame, *levels])))
        self._table = frame

    def _series(self, at: int) -> Any:
        width = self._table.shape[1]
        return (
            self._table.iloc[:, at]
            if at < width or self._index is None
            else self._index.iloc[:, at - width]
        )

    def _empty(self) -> pa.Table:
        assert self._titles
        arrays = []
        for at in range(len(self._titles)):
            series = self._series(at)
            head = series.dropna() if series.dtype == object else series
            try:
                arrays.append(
                    _from_pandas(head.iloc[: SAMPLE_ROWS if series.dtype == object else 0])
                )
            except pa.ArrowException:
                arrays.append(pa.array([], pa.string()))
        return pa.table([array.slice(0, 0) for array in arrays], self._titles)

    def _arrow(self, column: Column, rows: int | None = None) -> pa.ChunkedArray:
        series = self._series(self.positions[column]).iloc[:rows]
        try:
            return _from_pandas(series)
        except pa.ArrowException as error:
            if rows:
                return _from_pandas(series.astype(str))
            raise SqlmineError(
                f'The column "{self.titles[column]}" mixes values of several types. '
                f"Convert it, for example with astype(str). ({error})"
            ) from error

    def _positive(self, column: Column) -> np.typing.NDArray[np.intp]:
        cells = self._series(self.positions[column]).array
        if hasattr(cells, "sp_index") and str(cells.fill_value) in _ABSENT:
            return np.asarray(cells.sp_index.indices[cells.sp_values > 0], np.intp)
        return super()._positive(column)


def _from_pandas(series: Any) -> pa.ChunkedArray:
    dense = series.sparse.to_dense() if hasattr(series.array, "sp_index") else series
    array = pa.array(dense, from_pandas=True)
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
