"""Results kept in the database under a name. docs/storage.md describes the format."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from sqlmine.dialect import Dialect
from sqlmine.engines.base import OWNED, Engine, Schema
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.features import Features
from sqlmine.messages import joined, message
from sqlmine.quoting import split_name
from sqlmine.results.summary import SHOWN


class Shape(NamedTuple):
    parts: tuple[str, ...]  # the tables; a name is stored if it has the last one
    views: tuple[str, ...]
    is_filled: str  # a condition on the last table's rows: some source with items went into it

    def names(self, prefix: str) -> list[str]:
        """The views, and then the tables that they read."""
        views = [view_name(prefix, view) for view in self.views]
        return views + [table_name(prefix, part) for part in self.parts]

    def definitions(
        self,
        sql: Dialect,
        prefix: str,
        parts: dict[str, str],
        features: Features,
        refer: Callable[[str], str],
    ) -> tuple[dict[str, str], dict[str, str]]:
        """The SELECT of each table, and of each view."""
        stored = {part: refer(table_name(prefix, part)) for part in parts}
        return (
            {table_name(prefix, part): f"select * from {parts[part]} as part" for part in parts},
            {
                view_name(prefix, view): view_select(sql, view, stored, features)
                for view in self.views
            },
        )


def view_select(sql: Dialect, view: str, parts: dict[str, str], features: Features) -> str:
    return sql.render(f"results/{view}", **parts, features=features, summary_columns=SHOWN)


def table_name(prefix: str, part: str) -> str:
    return f"{prefix}_{part}_sqlmine"


def view_name(prefix: str, view: str) -> str:
    return f"{prefix}_{view}"


def split_result_name(name: str) -> tuple[list[str], str]:
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f'name is text such as "shop" or "analytics.shop"; got {name!r}.')
    *qualifiers, prefix = split_name(name)
    return qualifiers, prefix


RESULT = Shape(
    parts=("items", "itemsets", "rules", "run"),
    views=("itemsets", "rules", "measures", "summary"),
    is_filled="distinct_items > 0",
)
RELATED = Shape(parts=("related",), views=("related",), is_filled="true")
EMPTY_SOURCE = (
    "The source has no basket with an item, so the stored result was left as it is. Check the "
    "source and the condition, or drop the result first."
)


@dataclass(frozen=True)
class Place:
    """Where a named result is, or will be."""

    engine: Engine
    schema: Schema
    name: str
    prefix: str
    shape: Shape
    replace: bool

    @classmethod
    def _of(cls, engine: Engine, name: str, shape: Shape, replace: bool) -> Self:
        qualifiers, prefix = split_result_name(name)
        return cls(engine, engine.schema(qualifiers), name, prefix, shape, replace)

    @classmethod
    def claim(cls, engine: Engine, name: str, replace: bool, shape: Shape = RESULT) -> Self:
        """A place that is free to write, checked before the work that would fill it."""
        engine.allow_writing()
        place = cls._of(engine, name, shape, replace)
        engine.check_name(max(shape.names(place.prefix), key=len))
        place._check_free()
        return place

    @classmethod
    def find(cls, engine: Engine, name: str, shape: Shape = RESULT) -> Self:
        place = cls._of(engine, name, shape, replace=False)
        if table_name(place.prefix, shape.parts[-1]) not in place._existing():
            names = ", ".join(stored_names(engine, place.schema, shape)) or "none"
            raise SqlmineError(f'There is no result named "{name}". Stored results: {names}.')
        return place

    def table(self, part: str) -> str:
        return self.engine.identifier(*self.schema[:2], table_name(self.prefix, part))

    def view(self, view: str) -> str:
        return self.engine.identifier(*self.schema[:2], view_name(self.prefix, view))

    def publish(self, parts: dict[str, str], features: Features, has_items: bool) -> None:
        engine, refer = self.engine, partial(self.engine.name_in_view, self.schema)
        with engine.changing(self.schema, self.prefix):
            self._check_free()
            if not has_items and self._is_filled():
                raise SqlmineError(EMPTY_SOURCE)
            engine.publish(
                self.schema, *self.shape.definitions(engine, self.prefix, parts, features, refer)
            )

    def _is_filled(self) -> bool:
        part = self.shape.parts[-1]
        filled = f"(select * from {self.table(part)} where {self.shape.is_filled})"
        return table_name(self.prefix, part) in self._existing() and self.engine.count(filled) > 0

    def drop(self) -> None:
        self.engine.allow_writing()
        as_it_is_now = dataclasses.replace(self, schema=self.engine.schema([*self.schema[:2]]))
        as_it_is_now._check_writable("Open it for writing to drop a result.")
        with self.engine.changing(self.schema, self.prefix):
            ours = {name: kind for name, (kind, owned) in self._existing().items() if owned}
            self.engine.unpublish(self.schema, ours)

    def _check_free(self) -> None:
        self._check_writable(
            message(
                "Leave `name` out for a temporary result, name another schema, or keep it in "
                'DuckDB with `into="results.duckdb"`.'
            )
        )
        existing = self._existing()
        for name, (kind, owned) in existing.items():
            if not owned:
                raise SqlmineError(
                    f'The {kind} "{name}" exists and was not made by sqlmine, so it will not be '
                    "replaced. Choose another name."
                )
        if existing and not self.replace:
            raise SqlmineError(
                message(
                    'A result named "{name}" exists. Pass `replace=True`, or choose another name.',
                    name=self.prefix,
                )
            )

    def _check_writable(self, remedy: str) -> None:
        if not self.schema.writable:
            place = ".".join(self.schema[:2])
            raise SqlmineError(
                joined(" ", [f'For this connection "{place}" is read-only.', remedy])
            )

    def _existing(self) -> dict[str, tuple[str, bool]]:
        """The objects that bear this result's names: their kind, and whether they are ours."""
        objects = self.engine.objects(self.schema, self.prefix)
        found = {n: objects.get(self.engine.known_as(n)) for n in self.shape.names(self.prefix)}
        return {name: (what[0], what[1] == OWNED) for name, what in found.items() if what}


def stored_names(engine: Engine, schema: Schema, shape: Shape = RESULT) -> list[str]:
    ending = table_name("", shape.parts[-1])
    return sorted(n.removesuffix(ending) for n in engine.objects(schema) if n.endswith(ending))
