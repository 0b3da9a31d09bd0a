"""Stores a result in PostgreSQL. What can be changed in place is, as users' views depend on it."""

from contextlib import suppress

from sqlmine.engines.base import OWNED, Column, Engine, Publication, Row, Schema
from sqlmine.engines.postgres.failures import NotHere


def publish(engine: Engine, schema: Schema, result: Publication) -> None:
    tables, views = result.tables, result.views
    objects = engine.objects(schema)
    full = {name: engine.qualified(schema, name) for name in (*views, *tables)}
    before = {name: engine.columns(f"table {full[name]}") for name in full if name in objects}
    after = {name: engine.columns(select) for name, select in tables.items()}
    grants: list[Row] = []

    def drop(names: list[str]) -> None:
        template = "engines/postgres/grants"
        grants.extend(engine.rows(engine.render(template, names=[full[name] for name in names])))
        engine.unpublish(schema, {name: objects[name][0] for name in names})
        for name in names:
            del before[name]

    if all(set(before[name]) <= set(after[name]) for name in tables if name in before):
        for name in tables.keys() & before.keys():
            _add_columns(engine, full[name], [c for c in after[name] if c not in before[name]])
    else:
        drop(list(before))
    statements = engine.render(
        "engines/postgres/publish",
        tables={full[name]: select for name, select in tables.items()},
        columns={full[name]: [column.name for column in after[name]] for name in tables},
        views={},
        comment=OWNED,
        existing=[full[name] for name in before],
        unchecked=False,
    )
    engine.rows(statements)
    for name, select in views.items():
        columns = engine.columns(select)
        if name in before and before[name] != columns[: len(before[name])]:
            drop([name])  # a view can only gain columns at its end
        if before.get(name) != columns:
            engine.rows(f"create or replace view {full[name]} as\n{select}")
            engine.rows(f"comment on view {full[name]} is {engine.literal(OWNED)}")
    for name, indexed in result.indexed.items():
        _ensure_index(engine, full[name], next(c for c in after[name] if c.name == indexed))
    for grant in grants:
        with suppress(NotHere):  # its column is gone
            engine.rows(grant["statement"])


def _add_columns(engine: Engine, table: str, columns: list[Column]) -> None:
    for column in columns:
        engine.rows(f"alter table {table} add {engine.identifier(column.name)} {column.type}")


def _ensure_index(engine: Engine, table: str, column: Column) -> None:
    if not engine.rows(engine.render("engines/postgres/indexes", table=table)):
        # Unlike a B-tree, a hash index takes text of any length.
        method = "hash" if column.kind == "text" else "btree"
        engine.rows(f"create index on {table} using {method} ({engine.identifier(column.name)})")
