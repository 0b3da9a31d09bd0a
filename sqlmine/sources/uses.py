"""How a condition uses each of its columns, read off DuckDB's syntax tree."""

import json
import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlmine.engines.workspace import Workspace
from sqlmine.sources.cell_types import Meaning
from sqlmine.sources.marks import is_date

Node = dict[str, Any]

_SELECT = "select "
_EQUALITY = re.compile(r"COMPARE_(NOT_?)?(EQUAL|IN|DISTINCT_FROM)")
_TYPES: dict[Meaning, str] = {
    "number": r"u?(tiny|small|big|huge)?int(eger|\d+)?|float\d?|double|real|decimal|numeric",
    "date": r"date(time)?|timestamp.*",
    "time": r"time",
}
_PASSING_ON = ("nullif", "ifnull", "greatest", "least")  # they give one of their arguments


class Need(Enum):
    TEXT = auto()
    PARSED = auto()  # the condition parses the text itself
    RATHER_TEXT = auto()
    RATHER_TYPED = auto()
    TYPED_IF_MOSTLY = auto()  # a few cells that do not fit are an error; many make it text
    TYPED_WHERE_POSSIBLE = auto()  # as try_cast asks
    TYPED = auto()


class Wish(NamedTuple):
    need: Need
    meaning: Meaning | None = None
    # Beside '1.5', which an integer column would round, or '2026-03', which is no whole date.
    then_as: Literal["double", "text", None] = None
    other_column: str | None = None  # the text column that it must equal
    unclear_date: str | None = None  # a constant beside it that SQL would not read


class Use(NamedTuple):
    name: str
    place: slice  # in the condition's UTF-8
    wish: Wish


class Condition:
    def __init__(self, work: Workspace, where: str, text_columns: set[str]) -> None:
        self._work, self._text_columns = work, text_columns
        tree = json.loads(work.row("sources/cell_types/parsed", statement=_SELECT + where)["tree"])
        self._roots = [] if tree["error"] else tree["statements"][0]["node"].get("select_list", [])

    def uses(self) -> list[Use]:
        """Those of the text columns, from the last to the first."""
        found = {use.place.start: use for use in self._in(self._roots, Wish(Need.RATHER_TYPED))}
        return [found[start] for start in sorted(found, reverse=True)]

    def _in(self, node: Any, wish: Wish) -> Iterator[Use]:
        if isinstance(node, list):
            for part in node:
                yield from self._in(part, wish)
        elif isinstance(node, dict) and self._is_text_column(node):
            start = node["query_location"] - len(_SELECT)
            place = slice(start, start + node["query_location_length"])
            yield Use(node["column_names"][-1].lower(), place, wish)
        elif isinstance(node, dict):
            for part, its_wish in self._parts(node, wish):
                yield from self._in(part, its_wish)

    def _is_text_column(self, node: Node) -> bool:
        names = node.get("column_names", [])
        return names[:-1] in ([], ["source"]) and any(
            name.lower() in self._text_columns for name in names[-1:]
        )

    def _parts(self, node: Node, wish: Wish) -> list[tuple[Any, Wish]]:
        kind, unknown = node.get("class"), Wish(Need.RATHER_TYPED)
        if kind == "SUBQUERY":  # the columns inside it are another table's
            return [(node.get("child"), unknown)]
        if node.get("class") and node["type"].startswith("COMPARE_"):
            sides = [node.get(key) for key in ("left", "right", "input", "lower", "upper")]
            first, *others = filter(None, [*sides, *node.get("children", [])])
            orders = not _EQUALITY.fullmatch(node["type"])
            beside_first = self._beside([first], orders)
            return [(first, self._beside(others, orders)), (others, beside_first)]
        if kind == "CAST":
            meaning, need = _meaning_of_cast(node), Need.TYPED
            need = Need.TYPED_WHERE_POSSIBLE if node["try_cast"] else need
            return [(node["child"], Wish(need, meaning) if meaning else Wish(Need.TEXT))]
        if kind == "FUNCTION" and node["function_name"] not in _PASSING_ON:
            arguments = enumerate(node["arguments"])
            return [(part, self._as_argument(node["function_name"], at)) for at, part in arguments]
        if node.get("type") in ("ARRAY_EXTRACT", "ARRAY_SLICE") or kind == "COLLATE":
            return [(list(node.values()), Wish(Need.TEXT))]
        passes_on = kind in ("FUNCTION", "CASE", None) or node["type"] == "OPERATOR_COALESCE"
        return [
            (part, wish if passes_on and key != "when_expr" else unknown)
            for key, part in node.items()
        ]

    def _beside(self, others: list[Node], orders: bool) -> Wish:
        """What a column must be to be compared with these."""
        wishes = [self._beside_one(other, orders) for other in others]
        return min(
            wishes, key=lambda wish: (wish.need != Need.TEXT, -wish.need.value, not wish.then_as)
        )

    def _beside_one(self, other: Node, orders: bool) -> Wish:
        literal = other.get("literal", {})
        if literal.get("kind") in ("INTEGER", "NUMERIC"):
            return Wish(Need.TYPED, "number")
        if literal.get("kind") == "STRING":
            return _beside_string(literal.get("text", ""), orders)
        if other["class"] == "CAST" and (meaning := _meaning_of_cast(other)):
            return Wish(Need.TYPED, meaning)
        if literal:
            return Wish(Need.RATHER_TEXT)
        if self._is_text_column(other) and not orders:
            return Wish(Need.RATHER_TEXT, other_column=other["column_names"][-1].lower())
        return Wish(Need.TYPED_IF_MOSTLY if orders else Need.RATHER_TYPED)

    def _as_argument(self, function: str, position: int) -> Wish:
        if function.endswith("strptime"):
            return Wish(Need.PARSED)
        types = {
            str(row["types"][position])
            for row in self._overloads
            if row["name"] == function and position < len(row["types"])
        }
        if any(re.fullmatch("|".join(_TYPES.values()), type_.lower()) for type_ in types):
            return Wish(Need.RATHER_TYPED if "VARCHAR" in types else Need.TYPED)
        return Wish(Need.TEXT if "VARCHAR" in types else Need.RATHER_TEXT)

    @cached_property
    def _overloads(self) -> list[Node]:
        names = set(re.findall(r'"function_name": "([^"]*)"', json.dumps(self._roots)))
        return self._work.rows("sources/cell_types/parameter_types", names=sorted(names))


def _beside_string(text: str, orders: bool) -> Wish:
    insisting = Need.TYPED if orders else Need.TYPED_IF_MOSTLY
    if re.match(r"\d{4}-\d\d?-\d", text):
        return Wish(insisting, "date")
    if orders and is_date(text):
        return Wish(insisting, "date", unclear_date=None if re.match(r"\d{4}/", text) else text)
    if orders and re.fullmatch(r"\d{4}-\d\d", text):
        return Wish(Need.TYPED_IF_MOSTLY, "date", then_as="text")
    if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", text):
        return Wish(insisting, "time")
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text):
        return Wish(
            Need.TYPED if orders else Need.RATHER_TYPED, "number", "double" if "." in text else None
        )
    return Wish(Need.TYPED_IF_MOSTLY if orders else Need.TEXT)


def _meaning_of_cast(node: Node) -> Meaning | None:
    name = node["type_expr"]["type_name"].lower()
    return next((meaning for meaning in _TYPES if re.fullmatch(_TYPES[meaning], name)), None)
