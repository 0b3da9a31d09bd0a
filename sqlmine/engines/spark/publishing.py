"""Stores a result in Spark, whose catalog has no transactions.

A stored part is a view on a table of its own run. A replace writes all the new tables before it
switches any view.
"""

from collections.abc import Container, Iterable, Mapping

from sqlmine.engines.base import OWNED, Engine, Publication, Schema
from sqlmine.engines.spare_names import objects_like, spare_names, spares_among


def publish(engine: Engine, schema: Schema, result: Publication) -> None:
    tables = result.tables
    objects = objects_like(engine, schema, [*tables, *result.views])
    of_run = spare_names(tables)
    after = {name: f"select * from {engine.qualified(schema, of_run[name])}" for name in tables}
    after |= result.views
    before = {name: _view_text(engine, schema, name) for name in after if name.lower() in objects}
    try:
        for name, select in tables.items():
            target = engine.qualified(schema, of_run[name])
            engine.rows(f"create table {target}{engine.macros.described(OWNED)} as\n{select}")
        _define(engine, schema, after, existing=before)
    except BaseException:
        _define(engine, schema, before, existing=before)
        _drop(engine, schema, "view", set(after) - set(before))
        _drop(engine, schema, "table", of_run.values())
        raise
    _drop(engine, schema, "table", spares_among(engine, objects, tables))


def tables_behind(engine: Engine, schema: Schema, views: list[str]) -> dict[str, str]:
    tables = spares_among(engine, objects_like(engine, schema, views), views)
    return dict.fromkeys(tables, "table if exists")


def _define(
    engine: Engine, schema: Schema, views: Mapping[str, str], existing: Container[str]
) -> None:
    for name, select in views.items():
        target = engine.qualified(schema, name)
        create = f"create view {target}{engine.macros.described(OWNED)}"
        # Unlike a replace, ALTER keeps the grants.
        engine.rows(f"{f'alter view {target}' if name in existing else create} as\n{select}")


def _view_text(engine: Engine, schema: Schema, name: str) -> str:
    facts = engine.rows(f"describe extended {engine.qualified(schema, name)}")
    return str({fact["col_name"]: fact["data_type"] for fact in facts}["View Text"])


def _drop(engine: Engine, schema: Schema, kind: str, names: Iterable[str]) -> None:
    for name in names:
        engine.rows(f"drop {kind} if exists {engine.qualified(schema, name)}")
