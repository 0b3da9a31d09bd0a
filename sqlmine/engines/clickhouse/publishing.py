"""Stores a result in ClickHouse, which has no transactions.

Each object is made under a spare name, and then exchanged with the one that it replaces. All tables
are written before the first exchange, and a failure exchanges them back.
"""

from collections.abc import Mapping

from sqlmine.engines.base import OWNED, Engine, Publication, Schema
from sqlmine.engines.spare_names import objects_like, spare_names, spares_among


def publish(engine: Engine, schema: Schema, result: Publication) -> None:
    names = [*result.tables, *result.views]
    existing, spare = objects_like(engine, schema, names), spare_names(names)
    switched: list[str] = []

    def create(kind: str, selects: Mapping[str, str]) -> None:
        for name, select in selects.items():
            statement = engine.render(
                "engines/clickhouse/create",
                kind=kind,
                name=engine.qualified(schema, spare[name]),
                select=select,
                key=result.indexed.get(name),
                comment=OWNED,
            )
            engine.rows(statement)

    def switch(name: str, back: bool = False) -> None:
        final, new = (engine.qualified(schema, some) for some in (name, spare[name]))
        if name in existing:
            engine.rows(f"exchange tables {new} and {final}")
        else:
            engine.rows(
                f"rename table {final} to {new}" if back else f"rename table {new} to {final}"
            )

    try:
        # A view takes its columns' types from the tables as they are when it is made.
        for kind, selects in (("table", result.tables), ("view", result.views)):
            create(kind, selects)
            for name in selects:
                switch(name)
                switched.append(name)
    except BaseException:
        for name in reversed(switched):
            switch(name, back=True)
        _drop(engine, schema, list(spare.values()))
        raise
    replaced = [spare[name] for name in names if name in existing]
    _drop(engine, schema, [*replaced, *spares_among(engine, existing, names)])


def _drop(engine: Engine, schema: Schema, names: list[str]) -> None:
    engine.unpublish(schema, dict.fromkeys(names, "table if exists"))  # it takes views too
