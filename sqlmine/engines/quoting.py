"""Names and values as SQL text, so that they stay data."""

import re
from collections.abc import Iterable

_NAME_PART = re.compile(r'"((?:[^"]|"")+)"|([^."]+)')
_QUERY = re.compile(r"(\s|\(|--.*\n|/\*(?s:.*?)\*/)*(select|with|from)[\s(*]", re.IGNORECASE)


class Sql(str):
    """An expression, where a value is expected."""


Number = int | Sql  # in a script, a number is known only when it runs


def identifier(*parts: str, quotes: str = '""', by_backslash: bool = False) -> str:
    opening, closing = quotes[0], quotes[1]
    escapes = {"\\": "\\\\", closing: "\\" + closing} if by_backslash else {closing: closing * 2}
    table = str.maketrans(escapes)
    return ".".join(opening + part.translate(table) + closing for part in parts)


def union_all(selects: Iterable[str]) -> str:
    """These SELECTs' rows, as one relation."""
    return "(" + "\nunion all\n".join(f"(\n{select}\n)" for select in selects) + ")"


def as_query(source: str) -> str | None:
    """The text without its closing semicolon, if it is a SELECT and not a name."""
    return re.sub(r";(\s|--.*)*$", "", source.strip()) if _QUERY.match(source) else None


def spellings(name: str) -> list[list[str]]:
    """The ways to read a table's name: whole or qualified, as written or in one letter case."""
    cased = dict.fromkeys([name, name.lower(), name.upper()])
    parts = (parts for text in cased for parts in ((text,), tuple(split_name(text))))
    return list(map(list, dict.fromkeys(parts)))


def split_name(name: str) -> list[str]:
    """The parts of `schema.table`. Double quotes protect a dot."""
    matches = list(_NAME_PART.finditer(name))
    if not matches or ".".join(match[0] for match in matches) != name:
        return [name]
    return [match[2] or match[1].replace('""', '"') for match in matches]
