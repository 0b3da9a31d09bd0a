"""ClickHouse's types, and their way to Arrow and back."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.engines.base import Kind, kind_of
from sqlmine.errors import SqlmineError

_WRAPPED = re.compile(r"(?:Nullable|LowCardinality)\((.*)\)", re.DOTALL)
_INTEGER = r"U?Int(8|16|32|64)"
_KINDS: dict[Kind, str] = {
    "integer": _INTEGER,
    "number": r"U?Int(128|256)|B?Float\d+|Decimal.*",
    "boolean": "Bool",
    "text": r"String|FixedString.*",
    "enum": r"(?s)Enum.*",
    "list": r"(?s)Array.*",
    "nested": r"(?s)(Tuple|Map|Nested|Variant|JSON|Dynamic).*",
}
_KEPT_BY_ARROW = rf"{_INTEGER}|Float\d+|Decimal.*|Bool|String|Date32|DateTime64.*|Nothing"
_FROM_ARROW = {"bool": "Bool", "float": "Float32", "double": "Float64", "date32[day]": "Date32"}
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def bare(type_: str) -> str:
    """Without Nullable and LowCardinality."""
    wrapped = _WRAPPED.fullmatch(type_)
    return bare(wrapped[1]) if wrapped else type_


def kind(type_: str) -> Kind:
    return kind_of(_KINDS, bare(type_))


def arrow_integer(type_: str) -> str | None:
    return bare(type_).lower() if kind(type_) == "integer" else None


def for_arrow(value: str, type_: str) -> str:
    """The value in a type that keeps its meaning. Arrow would get a date or an enum as a number."""
    type_ = bare(type_)
    if re.fullmatch(_KEPT_BY_ARROW, type_):
        return value
    if kind(type_) == "list":
        name = f"element_{type_.count('Array(')}"
        element = for_arrow(name, type_.removeprefix("Array(")[:-1])
        return value if element == name else f"arrayMap({name} -> {element}, {value})"
    if type_ == "Date":
        return f"toDate32({value})"
    if type_.startswith("DateTime"):
        zone = type_.removeprefix("DateTime").strip("()")
        return f"toDateTime64({value}, 0{', ' * bool(zone)}{zone})"
    return f"toString({value})"


def named(values: pa.ChunkedArray, is_element: bool = False) -> str:
    """The type of a column that takes these values of Arrow's.

    Elements may be NULL only where some are, so that arrays of codes match those made in SQL.
    """
    if pa.types.is_list(values.type) or pa.types.is_large_list(values.type):
        return f"Array({named(pc.list_flatten(values), is_element=True)})"
    scalar = _scalar(values.type)
    return scalar if is_element and not values.null_count else f"Nullable({scalar})"


def _scalar(type_: pa.DataType) -> str:
    if pa.types.is_dictionary(type_):
        return _scalar(type_.value_type)
    if pa.types.is_integer(type_):
        return str(type_).replace("u", "U").replace("int", "Int")
    if pa.types.is_decimal(type_):
        return f"Decimal({type_.precision}, {type_.scale})"
    if pa.types.is_timestamp(type_):
        return f"DateTime64({_DIGITS[type_.unit]}, 'UTC')"  # the same instants, in any zone
    if re.search("string|binary|null", str(type_)):
        return "String"
    if str(type_) not in _FROM_ARROW:
        raise SqlmineError(f"ClickHouse cannot take values of the type {type_}. Make them text.")
    return _FROM_ARROW[str(type_)]
