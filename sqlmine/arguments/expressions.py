"""Named SQL expressions, which `by` and `values` take in place of a column."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from sqlmine.errors import wrong_value

# A column's name, names with their SQL, or a list of either.
Columns = str | Mapping[str, str] | list[str] | list[str | Mapping[str, str]] | None


class Expression(str):
    """Stands wherever a column's name does, and reads as the name that it was given."""

    sql: str

    @classmethod
    def named(cls, name: str, sql: str) -> Self:
        expression = cls(name)
        expression.sql = sql
        return expression


def with_expressions(argument: str, given: Any) -> Iterator[Any]:
    """The argument's entries one by one."""
    is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    for entry in given if is_list else [] if given is None else [given]:
        if not isinstance(entry, Mapping):
            yield entry
            continue
        for name, sql in entry.items():
            if not all(isinstance(text, str) and text.strip() for text in (name, sql)):
                example = '{"revenue": "quantity * price"}'
                raise wrong_value(argument, f"names with their SQL, such as {example}", entry)
            yield Expression.named(name, sql)


def sql_by_name(names: Iterable[str] | None) -> dict[str, str]:
    return {str(name): name.sql for name in names or () if isinstance(name, Expression)}
