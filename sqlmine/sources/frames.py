"""Sources that are data frames: pandas, Polars, Arrow and DuckDB relations.

pandas and Polars are optional, so their objects are recognised without importing them.
"""

from contextlib import suppress
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
lazy import polars
lazy import pyarrow.compute as pc

from sqlmine.engines.base import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.arrays import as_arrow
from sqlmine.sources.memory import as_array
from sqlmine.sources.source import SAMPLE_ROWS, Rows, Source
from sqlmine.sources.totals import is_total_label, is_total_row

FLAG_KINDS = ("boolean", "integer", "number")
_SINGLE_COLUMNS = {"pandas.Series", "polars.Series", "pyarrow.ChunkedArray"}
_ABSENT = ("False", "0", "0.0", "nan", "<NA>")


def open_frame(work: Workspace, data: Any) -> Source | None:
    """The object as a source, if it is a frame of any kind."""
    kinds = {f"{kind.__module__.split('.')[0]}.{kind.__name__}" for kind in type(data).__mro__}
    if isinstance(data, duckdb.DuckDBPyRelation):
        return _relation(work, data)
    if "pandas.DataFrame" in kinds:
        return PandasFrame(work, data).without_total_row()
    if kinds & {"polars.DataFrame", "polars.LazyFrame"}:
        data = _in_arrows_types(data)
    if kinds & {"polars.LazyFrame", "pyarrow.Dataset"}:
        return Source(work, "a lazy frame", Rows(work.expose("frame", data), rescannable=False))
    if hasattr(data, "__arrow_c_stream__") and not kinds & _SINGLE_COLUMNS:
        return Frame(work, pa.table(data)).without_total_row()
    return None


def _in_arrows_types(frame: Any) -> Any:
    """Arrow has no integers of 128 bits. They become 64 bits if they fit, and else text.

    Python objects, such as sets and UUIDs, become lists and text.
    """

    def narrowed(type_: Any, integer: Any) -> Any:
        if isinstance(type_, polars.List | polars.Array):
            inner = narrowed(type_.inner, integer)
            return type_ if inner == type_.inner else polars.List(inner)
        if isinstance(type_, polars.Struct):
            return polars.Struct({f.name: narrowed(f.dtype, integer) for f in type_.fields})
        return integer if str(type_) in ("Int128", "UInt128") else type_

    for name, type_ in frame.collect_schema().items():
        if type_ == polars.Object and isinstance(frame, polars.DataFrame):
            with suppress(pa.ArrowException):  # the column may not be needed
                frame = frame.with_columns(polars.Series(name, as_array(frame[name].to_list())))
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

    has_row_order = True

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
        if column not in self._samples:
            cells = _as_python(self._arrow(column, SAMPLE_ROWS))
            is_float = column.type in ("FLOAT", "DOUBLE")
            self._samples[column] = [None if c != c else c for c in cells] if is_float else cells
        return self._samples[column]

    @cached_property
    def _samples(self) -> dict[Column, list[Any]]:
        return {}

    def without_total_row(self) -> Frame:
        """A pivot table may end in a row of totals, as with pandas' `margins=True`."""
        if len(self._table) < 2 or not any(map(is_total_label, self._texts(slice(-1, None), 1)[0])):
            return self
        above = self._texts(slice(min(len(self._table) - 1, SAMPLE_ROWS)))
        [last] = self._texts(slice(-1, None))
        if not is_total_row(list(self._titles or ()), above, last):
            return self
        shorter = type(self)(self.work, self._rows_between(slice(-1)))
        shorter.notes.append("The total at the end of the frame was left out.")
        return shorter

    def _rows_between(self, rows: slice) -> Any:
        return self._table[rows]

    def _texts(self, rows: slice, columns: int | None = None) -> list[list[str]]:
        """Some rows as a file would have them."""
        cells = (_as_python(column) for column in self._table[rows].columns[:columns])
        return [list(map(_as_text, row)) for row in zip(*cells, strict=True)] or [[]]

    def _read(self, columns: list[Column], needed: list[Column]) -> Rows:
        table = pa.table([self._arrow(c) for c in columns], [column.name for column in columns])
        if self.continuation:
            table = table.append_column("sqlmine_record", [as_arrow(np.arange(len(table)))])
        return Rows(self.work.expose("frame", table), rescannable=True)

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

    @property
    def index_columns(self) -> list[Column]:
        return self.columns[self._table.shape[1] :]

    def _rows_between(self, rows: slice) -> Any:
        some = self._table.iloc[rows]
        return some.set_axis(some.index.infer_objects())  # the label made its numbers objects

    def _texts(self, rows: slice, columns: int | None = None) -> list[list[str]]:
        some = self._table.iloc[rows, :columns]
        cells = some.astype(object).where(some.notna(), None).to_numpy().tolist()
        has_labels = not str(some.index.dtype).startswith(("int", "uint")) or some.index.name
        labels = ([label[0] if isinstance(label, tuple) else label] for label in some.index)
        return [
            list(map(_as_text, [*(label if has_labels else ()), *row]))
            for label, row in zip(labels, cells, strict=True)
        ]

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


def _as_python(column: pa.ChunkedArray) -> list[Any]:
    try:
        return list(column.to_pylist())
    except OverflowError, ValueError:  # a date that Python lacks
        return list(column.cast(pa.string()).to_pylist())


def _as_text(cell: object) -> str:
    return "" if cell is None else str(int(cell) if isinstance(cell, bool) else cell)


def _from_pandas(series: Any) -> pa.ChunkedArray:
    dense = series.sparse.to_dense() if hasattr(series.array, "sp_index") else series
    array = as_array(dense) if dense.dtype == object else pa.array(dense, from_pandas=True)
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
