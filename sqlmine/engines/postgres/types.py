"""Between PostgreSQL's types and Arrow's."""

import re
from typing import Any, NamedTuple

import psycopg
import pyarrow as pa
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
lazy import pyarrow.compute as pc
lazy from pyarrow import csv

from sqlmine.engines.base import Kind
from sqlmine.errors import SqlmineError

_ARROW = {
    "boolean": pa.bool_(),
    "smallint": pa.int16(),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "real": pa.float32(),
    "double precision": pa.float64(),
    "text": pa.string(),
    "bytea": pa.binary(),
    "date": pa.date32(),
    "timestamp without time zone": pa.timestamp("us"),
    "timestamp with time zone": pa.timestamp("us", "UTC"),
}
_KINDS: dict[str, Kind] = {"B": "boolean", "N": "number", "S": "text", "E": "enum", "C": "nested"}


class Type(NamedTuple):
    name: str
    is_array: bool
    base: str
    category: str

    @property
    def kind(self) -> Kind:
        if self.is_array:
            return "list"
        if self.base in ("smallint", "integer", "bigint"):
            return "integer"
        return "nested" if self.base in ("json", "jsonb") else _KINDS.get(self.category, "other")

    @property
    def arrow(self) -> pa.DataType:
        return (
            pa.list_(pa.field("l", self._fetched_as[1])) if self.is_array else self._fetched_as[1]
        )

    @property
    def may_exceed_arrow(self) -> bool:
        arrow = self._fetched_as[1]
        return bool(pa.types.is_temporal(arrow) or pa.types.is_decimal(arrow))

    def as_text(self) -> Type:
        return self._replace(base="text")

    def fetched(self, column: str) -> str:
        if self.base == "numeric":  # 1 and 1.0 are one value, and must be one text
            trimmed = f"array(select trim_scale(x) from unnest({column}) as x)"
            column = trimmed if self.is_array else f"trim_scale({column})"
        return f"cast({column} as {self._fetched_as[0]}{'[]' * self.is_array})"

    @property
    def _fetched_as(self) -> tuple[str, pa.DataType]:
        """A type that Arrow lacks comes as text, which keeps distinct values apart."""
        digits = re.fullmatch(r"numeric\((\d+),(\d+)\)", self.base)
        if digits and int(digits[2]) <= int(digits[1]) <= 38:
            return self.base, pa.decimal128(int(digits[1]), int(digits[2]))
        base = re.sub(r"\(\d\)", "", self.base)
        base = base if base in _ARROW else "text"
        return base, _ARROW[base]


class DateOrText(Loader):
    """A date or a timestamp; as text if it is beyond Python's, as infinity is."""

    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = psycopg.adapters.get_loader(oid, self.format)
        assert usual
        self._usual = usual(oid, context)

    @classmethod
    def use_in(cls, cursor: psycopg.Cursor[Any]) -> None:
        for name in ("date", "timestamp", "timestamptz"):
            cursor.adapters.register_loader(name, cls)

    def load(self, data: Buffer) -> object:
        try:
            return self._usual.load(data)
        except psycopg.DataError:
            return bytes(data).decode()


def named(type_: pa.DataType) -> str:
    """The column type that holds an Arrow type."""
    kinds = pa.types
    if kinds.is_dictionary(type_):
        return named(type_.value_type)
    if kinds.is_list(type_):
        return f"{named(type_.value_type)}[]"
    if kinds.is_string(type_) or kinds.is_large_string(type_):
        return 'text collate "C"'
    if kinds.is_decimal(type_):
        return f"numeric({type_.precision}, {type_.scale})"
    if kinds.is_timestamp(type_):
        return "timestamptz" if type_.tz else "timestamp"
    for name, same in _ARROW.items():
        if same == type_ and name != "bytea":
            return name
    if kinds.is_integer(type_):
        return "bigint" if type_.bit_width < 64 else "numeric(20, 0)"
    raise SqlmineError(
        f"Values of type {type_} cannot be sent to PostgreSQL. Convert them to text."
    )


def as_csv(batch: pa.RecordBatch) -> memoryview:
    """Rows as COPY reads them. Arrays hold only integers."""

    def cells(column: pa.Array) -> pa.Array:
        if not pa.types.is_list(column.type):
            return column
        elements = pc.binary_join(column.cast(pa.list_(pa.string())), ",")
        return pc.binary_join_element_wise("{", elements, "}", "")

    text, table = pa.BufferOutputStream(), pa.table([*map(cells, batch)], batch.schema.names)
    csv.write_csv(table, text, csv.WriteOptions(include_header=False))
    return memoryview(text.getvalue())
