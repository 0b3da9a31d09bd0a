"""Results kept in the database under a name. docs/storage.md describes the format."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple, Self

from sqlmine.arguments.features import Features
from sqlmine.engines.base import OWNED, Engine, Publication, Schema
from sqlmine.engines.dialect import Dialect
from sqlmine.engines.quoting import split_name
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.results.summary import SHOWN
from sqlmine.runtime.messages import joined, message

_VIEW_TEMPLATES = {
    "itemsets": "results/views/itemsets",
    "rules": "results/views/rules",
    "measures": "results/views/measures",
    "summary": "results/views/summary",
    "highlights": "results/views/highlights",
    "related": "results/views/related",
    "after": "results/views/after",
    "after_best": "results/views/after_best",
    "sequences": "results/views/sequences",
}


class Layout(NamedTuple):
    """The tables and views that one name stands for."""

    parts: tuple[str, ...]  # the tables; a name is stored if it has the last one
    views: tuple[str, ...]
    is_filled: str  # a condition on the last table's rows: some source with items went into it
    indexed: tuple[tuple[str, str], ...] = ()  # a table, and the column that finds its rows
    uncompressed: tuple[tuple[str, str], ...] = ()  # a table, and its column of long text

    def names(self, prefix: str) -> list[str]:
        """The views, and then the tables that they read."""
        views = [view_name(prefix, view) for view in self.views]
        return views + [table_name(prefix, part) for part in self.parts]

    def definitions(
        self,
        sql: Dialect,
        qualifiers: Sequence[str],
        prefix: str,
        parts: Mapping[str, str],
        features: Features,
    ) -> Publication:
        tables = {part: sql.name_in_view(qualifiers, table_name(prefix, part)) for part in parts}
        return Publication(
            {table_name(prefix, part): f"select * from {parts[part]} as part" for part in parts},
            {
                view_name(prefix, view): view_select(sql, view, tables, features)
                for view in self.views
            },
            {table_name(prefix, part): column for part, column in self.indexed},
            {table_name(prefix, part): column for part, column in self.uncompressed},
        )


def view_select(
    sql: Dialect,
    view: str,
    tables: Mapping[str, str],
    features: Features,
    with_improvement: bool = True,
) -> str:
    return sql.render(
        _VIEW_TEMPLATES[view],
        tables=SimpleNamespace(**tables),
        features=features,
        summary_columns=SHOWN,
        with_improvement=with_improvement,
    )


def table_name(prefix: str, part: str) -> str:
    return f"{prefix}_{part}_sqlmine"


def view_name(prefix: str, view: str) -> str:
    return f"{prefix}_{view}"


def split_result_name(name: str) -> tuple[list[str], str]:
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f'name is text such as "shop" or "analytics.shop"; got {name!r}.')
    *qualifiers, prefix = split_name(name)
    return qualifiers, prefix


SCRIPTED = Layout(
    parts=("items", "itemsets", "rules", "run"),
    views=("itemsets", "rules", "measures", "summary"),
    is_filled="distinct_items > 0",
    uncompressed=(("rules", "rule"),),
)
RESULT = SCRIPTED._replace(parts=("picks", *SCRIPTED.parts), views=(*SCRIPTED.views, "highlights"))
RELATED = Layout(("related",), ("related",), is_filled="true", indexed=(("related", "item"),))
AFTER = Layout(("after_best", "after"), ("after", "after_best"), is_filled="true")
SEQUENCES = Layout(("sequences",), ("sequences",), is_filled="true")
EMPTY_SOURCE = (
    "The source has no basket with an item, so the stored result was left as it is. Check the "
    "source and the condition, or drop the result first."
)


@dataclass(frozen=True)
class StoredResult:
    """The tables and views of a name, which exist or are about to."""

    engine: Engine
    schema: Schema
    name: str
    prefix: str
    layout: Layout
    replace: bool

    @classmethod
    def _of(cls, engine: Engine, name: str, layout: Layout, replace: bool) -> Self:
        qualifiers, prefix = split_result_name(name)
        return cls(engine, engine.schema(qualifiers), name, prefix, layout, replace)

    @classmethod
    def claim(cls, engine: Engine, name: str, replace: bool, layout: Layout = RESULT) -> Self:
        """A name that is free to write, checked before the work that would fill it."""
        engine.allow_writing()
        stored = cls._of(engine, name, layout, replace)
        engine.check_name(max(layout.names(stored.prefix), key=len))
        stored._check_free()
        return stored

    @classmethod
    def find(cls, engine: Engine, name: str, layout: Layout = RESULT) -> Self:
        stored = cls._of(engine, name, layout, replace=False)
        if not stored.has(layout.parts[-1]):
            names = ", ".join(stored_names(engine, stored.schema, layout)) or "none"
            missing = [f'There is no result named "{name}". Stored results: {names}.']
            for call, other in (("related", RELATED), ("after", AFTER), ("sequences", SEQUENCES)):
                if dataclasses.replace(stored, layout=other).has(call):
                    missing.append(message(f"The name is that of rows from `{call}`."))
            raise SqlmineError(joined(" ", missing))
        return stored

    def table(self, part: str) -> str:
        return self.engine.qualified(self.schema, table_name(self.prefix, part))

    def has(self, part: str) -> bool:
        return table_name(self.prefix, part) in self._existing()

    def view(self, view: str) -> str:
        return self.engine.qualified(self.schema, view_name(self.prefix, view))

    def publish(self, parts: Mapping[str, str], features: Features, has_items: bool) -> None:
        engine, schema = self.engine, self.schema
        result = self.layout.definitions(engine, schema[:2], self.prefix, parts, features)
        with engine.changing(schema, self.prefix):
            self._check_free()
            if not has_items and self._is_filled():
                raise SqlmineError(EMPTY_SOURCE)
            engine.publish(schema, result)

    def _is_filled(self) -> bool:
        part = self.layout.parts[-1]
        filled = f"(select * from {self.table(part)} where {self.layout.is_filled})"
        return self.has(part) and self.engine.count(filled) > 0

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
            schema = ".".join(self.schema[:2])
            raise SqlmineError(
                joined(" ", [f'For this connection "{schema}" is read-only.', remedy])
            )

    def _existing(self) -> dict[str, tuple[str, bool]]:
        """The objects that bear this result's names: their kind, and whether they are ours."""
        objects = self.engine.objects(self.schema, self.prefix)
        found = {n: objects.get(self.engine.known_as(n)) for n in self.layout.names(self.prefix)}
        return {name: (what[0], what[1] == OWNED) for name, what in found.items() if what}


def stored_names(engine: Engine, schema: Schema, layout: Layout = RESULT) -> list[str]:
    ending = table_name("", layout.parts[-1])
    return sorted(n.removesuffix(ending) for n in engine.objects(schema) if n.endswith(ending))
