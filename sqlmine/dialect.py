"""Turns the Jinja templates of sql/ into the SQL of one dialect."""

import re
from datetime import datetime
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sqlmine.errors import SqlmineError
from sqlmine.quoting import Sql, identifier, string

DIALECTS = ("duckdb", "postgres", "spark")
POSTGRES_NAME_BYTES = 63

_PACKAGE = Path(__file__).parent
# A wheel holds sql/ inside the package; a checkout holds it beside the package.
_FOLDERS = (_PACKAGE / "sql", _PACKAGE.parent / "sql")


class Dialect:
    """Writes SQL, and needs no connection."""

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect

    def render(self, template: str, **parameters: object) -> str:
        return _environment(self.dialect).get_template(f"{template}.sql").render(parameters).strip()

    def subquery(self, template: str, **parameters: object) -> str:
        """A template as a relation that other templates select from."""
        return f"(\n{self.render(template, **parameters)}\n)"

    def macro(self, name: str, *arguments: object) -> str:
        macros: dict[str, Any] = _environment(self.dialect).globals
        return str(macros[name](*arguments)).strip()

    def identifier(self, *parts: str) -> str:
        return identifier(*parts, quotes="``" if self.dialect == "spark" else '""')

    def check_name(self, name: str) -> None:
        """Refuse a name that no table can have."""
        if self.dialect == "postgres" and (excess := len(name.encode()) - POSTGRES_NAME_BYTES) > 0:
            raise SqlmineError(
                f'PostgreSQL would cut "{name}" to {POSTGRES_NAME_BYTES} bytes. '
                f"Choose a name that is {excess} shorter."
            )
        if self.dialect == "spark" and not re.fullmatch(r"\w+", name, re.ASCII):
            raise SqlmineError(
                f'Spark cannot name a table "{name}". Use only letters, digits and underscores.'
            )

    def literal(self, value: object) -> str:
        match value:
            case None:
                return "null"
            case Sql():
                return value
            case bool():
                return str(value).lower()
            case int() | Integral():
                return str(int(value))
            case Real():
                # A bare literal would be a decimal, and would round differently.
                return self.macro("cast", f"'{float(value)!r}'", "double")
            case datetime():
                return self.macro("cast", f"'{value.isoformat(' ')}'", "timestamp")
            case list() | tuple():
                return self.macro("array_of", ", ".join(map(self.literal, value)))
            case _:
                return string(str(value), self.dialect)


@cache
def _environment(dialect: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDERS),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # most templates are rendered once, and compile sooner this way
    )
    writer = Dialect(dialect)
    environment.filters.update(identifier=writer.identifier, literal=writer.literal)
    macros = vars(environment.get_template(f"dialects/{dialect}.sql").module)
    environment.globals.update({name: macros[name] for name in macros if name[0] != "_"})
    return environment
