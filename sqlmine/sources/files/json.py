"""JSON files, whose strings stay text and whose integers keep every digit.

DuckDB's reader would make dates, times and UUIDs of strings that look like them, and round long
integers. So it only finds the shape of the values, which are then taken out by their keys.
"""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from sqlmine.engines.base import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.source import Rows, Source, exact_globs, original_titles

_NOT_FROM_STRINGS = ("boolean", "bigint", "ubigint", "hugeint", "double")
# Of a value: its column, then keys, with "" for the elements of an array.
Place = tuple[str, ...]


class Field(NamedTuple):
    name: str
    pointer: str
    type: str
    is_nested: bool


def open_json(work: Workspace, name: str, paths: list[Path]) -> Source:
    sql, files = work.engine, exact_globs(paths)
    columns = sql.columns(sql.render("sources/files/json_shape", paths=files))
    values = sql.subquery("sources/files/json_values", paths=files)
    titles = [column.name for column in columns]
    pointers = [""]
    if titles != ["json"] or work.row("sources/files/json_is_object", values=values)["is_object"]:
        titles = original_titles(work, titles, sql.render("sources/files/json_keys", values=values))
        pointers = ["/" + title.replace("~", "~0").replace("/", "~1") for title in titles]

    def read(as_text: Collection[Place]) -> str:
        fields = [_field(*pair, as_text) for pair in zip(columns, pointers, strict=True)]
        return work.store("sources/files/json", values=values, fields=fields).name

    table = read(as_text=())
    floats = [place for c in columns for place in _floats(duckdb.sqltype(c.type), (c.name,))]
    if floats:
        rounded = work.row("sources/files/json_rounded", rows=table, places=floats)["rounded"]
        if any(rounded):
            work.drop(table)
            table = read([place for place, is_so in zip(floats, rounded, strict=True) if is_so])
    return Source(work, name, Rows(table, rescannable=True), titles)


def _field(column: Column, pointer: str, as_text: Collection[Place]) -> Field:
    shape = _shape(duckdb.sqltype(column.type), (column.name,), as_text)
    is_nested = not isinstance(shape, str)
    return Field(column.name, pointer, json.dumps(shape) if is_nested else str(shape), is_nested)


def _shape(type_: Any, place: Place, as_text: Collection[Place]) -> object:
    """The type, as json_transform wants it."""
    if type_.id == "list":
        return [_shape(type_.child, (*place, ""), as_text)]
    if type_.id == "struct" and type_.children:
        return {key: _shape(child, (*place, key), as_text) for key, child in type_.children}
    if str(type_) == "JSON" or type_.id in ("map", "struct"):
        return "JSON"
    return str(type_) if type_.id in _NOT_FROM_STRINGS and place not in as_text else "VARCHAR"


def _floats(type_: Any, place: Place) -> Iterator[Place]:
    if type_.id == "list":
        yield from _floats(type_.child, (*place, ""))
    elif type_.id == "struct":
        for key, child in type_.children:
            yield from _floats(child, (*place, key))
    elif type_.id == "double":
        yield place
