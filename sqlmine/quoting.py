"""Names and values as SQL text, so that they stay data."""

import re
from datetime import datetime
from numbers import Integral, Real

_NAME_PART = re.compile(r'"((?:[^"]|"")+)"|([^."]+)')


def identifier(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def literal(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return "'" + value.replace("'", "''") + "'"
        case int() | Integral():
            return str(int(value))
        case Real():
            # A bare literal would be a decimal, and would round differently.
            return f"cast('{float(value)!r}' as double)"
        case datetime():
            return f"timestamp '{value.isoformat(' ')}'"
        case list() | tuple():
            return f"array[{', '.join(map(literal, value))}]"
        case _:
            return literal(str(value))


def split_name(name: str) -> list[str]:
    """The parts of `schema.table`. Double quotes protect a dot."""
    matches = list(_NAME_PART.finditer(name))
    if not matches or ".".join(match[0] for match in matches) != name:
        return [name]
    return [match[2] or match[1].replace('""', '"') for match in matches]
