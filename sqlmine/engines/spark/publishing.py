"""Stores a result in Spark, whose catalog has no transactions.

Each run writes tables of its own, and then switches the views over to them.
"""

from collections.abc import Iterable, Mapping
from functools import partial

from sqlmine.engines.base import OWNED, Engine, Objects, Publication, Schema
from sqlmine.engines.spare_names import objects_like, spare_names, spares_among

# Up to about so many rows, one table for all parts saves more in statements than structs cost.
_MOST_ROWS_IN_ONE_TABLE = 500_000


def publish(engine: Engine, schema: Schema, result: Publication) -> None:
    names = [*result.tables, *([result.parts_view.name] if result.parts_view else [])]
    all_names = [*names, *result.views]
    objects = objects_like(engine, schema, all_names)
    tables, views = _tables_of_this_run(engine, schema, result, spare_names(names))
    views |= result.views
    before = {n: _view_text(engine, schema, n) for n in all_names if n.lower() in objects}
    try:
        for name, select in tables.items():
            target = engine.qualified(schema, name)
            engine.rows(f"create table {target}{engine.macros.described(OWNED)} as\n{select}")
        _define(engine, schema, views, objects)
        # An earlier release had a view for each part. Readers take those until the last is gone.
        _drop(engine, schema, "view", [name for name in reversed(before) if name not in views])
    except BaseException:
        _define(engine, schema, before, objects_like(engine, schema, all_names))
        _drop(engine, schema, "view", [name for name in reversed(views) if name not in before])
        _drop(engine, schema, "table", tables)
        raise
    _drop(engine, schema, "table", spares_among(engine, objects, names))


def _tables_of_this_run(
    engine: Engine, schema: Schema, result: Publication, spare: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The SELECT of each table, and of each view that gives them a lasting name."""

    def select_from(name: str) -> str:
        return f"select * from {engine.qualified(schema, spare[name])}"

    apart = {spare[name]: select for name, select in result.tables.items()}
    view = result.parts_view
    if not view:
        return apart, {name: select_from(name) for name in result.tables}
    all_parts = partial(engine.render, "engines/spark/all_parts", view=view)
    if view.rows is None or view.rows > _MOST_ROWS_IN_ONE_TABLE:
        return apart, {view.name: all_parts(select_of=select_from)}
    together = all_parts(select_of=result.tables.get)
    return {spare[view.name]: together}, {view.name: select_from(view.name)}


def _define(engine: Engine, schema: Schema, views: Mapping[str, str], existing: Objects) -> None:
    for name, select in views.items():
        target = engine.qualified(schema, name)
        create = f"create view {target}{engine.macros.described(OWNED)}"
        # Unlike a replace, ALTER keeps the grants.
        engine.rows(
            f"{f'alter view {target}' if name.lower() in existing else create} as\n{select}"
        )


def _view_text(engine: Engine, schema: Schema, name: str) -> str:
    facts = engine.rows(f"describe extended {engine.qualified(schema, name)}")
    return str({fact["col_name"]: fact["data_type"] for fact in facts}["View Text"])


def _drop(engine: Engine, schema: Schema, kind: str, names: Iterable[str]) -> None:
    for name in names:
        engine.rows(f"drop {kind} if exists {engine.qualified(schema, name)}")
