"""Fields of structs, and of lists of structs, as columns: `line_items.title`."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.sources.source import POSITION, Rows, Source, own_columns, plain

Path = tuple[str, ...]
_FIELD = re.compile(r"""'[^']*'|"[^"]*"|(\w+(?:\.\w+)+)""")  # outside quotes


class Unnested(Source):
    """A row for each element of the lists on the way to the item."""

    def _own_rows(self, needed: list[Column], where: str | None, others: Sequence[Column]) -> Rows:
        return super()._own_rows(needed, None if self.filters_itself else where, others)

    def mentioned(self, where: str | None) -> list[Column]:
        return super().mentioned(where and self._as_columns(where))

    def _typed(self, rows: Rows, sql: str) -> Iterable[str]:
        return super()._typed(rows, self._as_columns(sql))

    def _as_columns(self, sql: str) -> str:
        """The same SQL on the fields' own columns, whose text can then be read as numbers."""
        names = {column.name for column in self.columns}
        quote = self.work.engine.identifier
        return _FIELD.sub(lambda found: quote(found[1]) if found[1] in names else found[0], sql)


def with_nested_fields(source: Source, reading: Reading) -> Source:
    """The same source if no argument names a field. A column of that very name wins."""
    paths = {name: path for name in reading.named_columns if (path := _path(source, name))}
    if not paths:
        return source
    sql = source.work.engine
    roots = [source.column(path[0]) for path in paths.values()]
    plain_columns = [source.column(name) for name in reading.named_columns if name not in paths]
    # With no basket named, one may have to be inferred among the other columns.
    users_sql = " ".join([reading.where or "", *(named.sql for named in reading.expressions)])
    others = source.mentioned(users_sql) if reading.basket else source.columns
    kept = own_columns(roots, plain_columns, others)
    relation = source.rows(own_columns(roots), None, kept).relation
    expressions: dict[Path, str] = {(column.name,): sql.identifier(column.name) for column in kept}
    shown = {column.name: sql.identifier(column.name) for column in kept}
    has_positions = False
    for (name, path), root in zip(paths.items(), roots, strict=True):
        path = (root.name, *path[1:])
        for depth in range(1, len(path)):
            outer, inner = path[:depth], path[: depth + 1]
            if inner in expressions:
                continue
            if _kind(source, relation, expressions[outer], name) == "list":
                element = f"sqlmine_element_{len(expressions)}"
                relation = sql.subquery(
                    "sources/unnested",
                    rows=relation,
                    columns=[c.name for c in sql.columns(f"select * from {relation} as source")],
                    array=expressions[outer],
                    element=element,
                    position=POSITION.name,
                )
                expressions[outer], has_positions = element, True
                # So that a condition on `line_items.quantity` is one on each line.
                shown |= {root.name: element} if depth == 1 else {}
            expressions[inner] = f"({expressions[outer]}).{sql.identifier(inner[-1])}"
        _kind(source, relation, expressions[path], name)
        shown[name] = expressions[path]
    for name in _FIELD.findall("" if source.in_database else users_sql):
        *outer_names, field = name.split(".")
        if struct := expressions.get(tuple(outer_names)):
            with suppress(SqlmineError):  # the condition's own error says more
                _kind(source, relation, value := f"({struct}).{sql.identifier(field)}", name)
                shown[name] = value
    shown |= {POSITION.name: POSITION.name} if has_positions else {}
    columns = ", ".join(f"{value} as {sql.identifier(name)}" for name, value in shown.items())
    rows = Rows(f"(select {columns} from {relation} as source)", rescannable=False)
    unnested = Unnested(source.work, source.description, rows)
    unnested.notes, unnested.has_positions = source.notes, has_positions
    unnested.in_database, unnested.filters_itself = source.in_database, source.filters_itself
    return unnested


def _path(source: Source, name: str) -> Path | None:
    if "." not in name:
        return None
    kinds = {plain(title): column.kind for column, title in source.titles.items()}
    path = tuple(name.split("."))
    is_field = plain(name) not in kinds and kinds.get(plain(path[0])) in ("list", "nested")
    return path if is_field else None


def _kind(source: Source, relation: str, expression: str, name: str) -> str:
    try:
        return source.work.engine.columns(f"select {expression} from {relation} as source")[0].kind
    except DatabaseError as error:
        raise SqlmineError(f'{source.description} has no field "{name}". {error}') from error
