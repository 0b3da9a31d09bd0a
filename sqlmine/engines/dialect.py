"""Turns the Jinja templates of sql/ into the SQL of one dialect."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from sqlmine.engines.quoting import Sql, identifier
from sqlmine.errors import SqlmineError

_PACKAGE = Path(__file__).parent.parent
# A wheel holds sql/ inside the package; a checkout holds it beside the package.
TEMPLATES = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"
_MACRO_FILES = {path.stem: path for path in sorted(TEMPLATES.glob("macros/dialects/*.sql"))}
DIALECTS = tuple(_MACRO_FILES)


class Dialect:
    """Writes one engine's SQL, and needs no connection. sql/macros/ has all that it knows."""

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def macros(self) -> Any:
        """The macros and facts of sql/macros/default.sql, with this dialect's overrides."""
        return _environment(self._name).globals["dialect"]

    def render(self, template: str, **parameters: object) -> str:
        return _environment(self._name).get_template(f"{template}.sql").render(parameters).strip()

    def subquery(self, template: str, **parameters: object) -> str:
        """A template as a relation that other templates select from."""
        return f"(\n{self.render(template, **parameters)}\n)"

    def identifier(self, *parts: str) -> str:
        return identifier(
            *parts, quotes=self.macros.quotes, by_backslash=self.macros.backslash_escapes_names
        )

    def shortened(self, name: str) -> str:
        """What is left of a name that is too long for the engine."""
        return name.encode()[: self.macros.longest_name_bytes].decode(errors="ignore")

    def check_name(self, name: str) -> None:
        """Refuse a name that no table can have."""
        engine, longest = self.macros.title, self.macros.longest_name_bytes
        if longest and (excess := len(name.encode()) - longest) > 0:
            raise SqlmineError(
                f'{engine} would cut "{name}" to {longest} bytes. '
                f"Choose a name that is {excess} shorter."
            )
        if self.macros.names_are_plain and not re.fullmatch(r"\w+", name, re.ASCII):
            raise SqlmineError(
                f'{engine} cannot name a table "{name}". Use only letters, digits and underscores.'
            )

    def name_in_view(self, qualifiers: Sequence[str], name: str) -> str:
        """How a stored view refers to a table beside it."""
        return self.identifier(*(qualifiers if self.macros.views_name_the_schema else ()), name)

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
                return str(self.macros.cast(f"'{float(value)!r}'", "double"))
            case datetime():
                return str(self.macros.cast(f"'{value.isoformat(' ')}'", "timestamp"))
            case list() | tuple():
                return str(self.macros.array_of(", ".join(map(self.literal, value))))
            case _:
                return str(self.macros.string_literal(str(value)))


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
        loader=FileSystemLoader(TEMPLATES),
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
    macros = environment.globals["dialect"] = SimpleNamespace()
    overrides = _MACRO_FILES[dialect].relative_to(TEMPLATES).as_posix()
    for template in ("macros/default.sql", overrides):
        exported = vars(environment.get_template(template).module)
        vars(macros).update({name: exported[name] for name in exported if name[0] != "_"})
    environment.globals.update({name: m for name, m in vars(macros).items() if callable(m)})
    environment.globals.update({n: macros.type_names.get(n, n) for n in ("integer", "bigint")})
    return environment
