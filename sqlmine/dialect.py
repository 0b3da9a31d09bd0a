"""Turns the Jinja templates of sql/ into the SQL of one dialect."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.bccache import Bucket, FileSystemBytecodeCache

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


class _Bytecode(FileSystemBytecodeCache):
    """Compiled templates, checked against their source, in Jinja's folder for this user."""

    @classmethod
    def if_possible(cls) -> Self | None:
        with suppress(OSError, RuntimeError):  # there is no temporary folder of the user's own
            return cls(pattern="sqlmine_%s.cache")
        return None

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # a damaged file can raise anything; the template is compiled
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment(dialect: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDERS),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Bytecode.if_possible(),
        optimized=False,  # most templates are rendered once, and compile sooner this way
    )
    writer = Dialect(dialect)
    # Jinja would apply a plain filter to a constant as it compiles, and dialects share bytecode.
    environment.filters.update(
        identifier=pass_context(lambda _, name: writer.identifier(name)),
        literal=pass_context(lambda _, value: writer.literal(value)),
    )
    macros = vars(environment.get_template(f"dialects/{dialect}.sql").module)
    environment.globals.update({name: macros[name] for name in macros if name[0] != "_"})
    return environment
