"""Turns the Jinja templates of sql/ into the SQL of one dialect."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sqlmine.quoting import identifier, literal

_PACKAGE = Path(__file__).parent
# A wheel holds sql/ inside the package; a checkout holds it beside the package.
_FOLDERS = (_PACKAGE / "sql", _PACKAGE.parent / "sql")


def render(dialect: str, template: str, **parameters: object) -> str:
    return _environment(dialect).get_template(f"{template}.sql").render(parameters).strip()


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
    environment.filters.update(identifier=identifier, literal=literal)
    macros = vars(environment.get_template(f"dialects/{dialect}.sql").module)
    environment.globals.update({name: macros[name] for name in macros if name[0] != "_"})
    return environment
