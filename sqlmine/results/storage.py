"""Finds, writes and drops the results that are kept in the database under a name."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sqlmine.arguments.features import Features
from sqlmine.engines.base import OWNED, Engine, Schema
from sqlmine.engines.quoting import split_name
from sqlmine.engines.spare_names import spares_among
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.results.layouts import (
    AFTER,
    RELATED,
    RESULT,
    SEQUENCES,
    Layout,
    one_part,
    table_name,
    view_name,
)
from sqlmine.runtime.messages import joined, message

EMPTY_SOURCE = (
    "The source has no basket with an item, so the stored result was left as it is. Check the "
    "source and the condition, or drop the result first."
)


def split_result_name(name: str) -> tuple[list[str], str]:
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f'name is text such as "shop" or "analytics.shop"; got {name!r}.')
    *qualifiers, prefix = split_name(name)
    return qualifiers, prefix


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
        engine.check_name(max(stored._names, key=len))
        stored._check_free()
        return stored

    @classmethod
    def find(cls, engine: Engine, name: str, layout: Layout = RESULT) -> Self:
        stored = cls._of(engine, name, layout, replace=False)
        if not stored.exists():
            names = ", ".join(stored_names(engine, stored.schema, layout)) or "none"
            missing = [f'There is no result named "{name}". Stored results: {names}.']
            for call, other in (("related", RELATED), ("after", AFTER), ("sequences", SEQUENCES)):
                if dataclasses.replace(stored, layout=other).exists():
                    missing.append(message(f"The name is that of rows from `{call}`."))
            raise SqlmineError(joined(" ", missing))
        return stored

    def exists(self) -> bool:
        return not self._existing().keys().isdisjoint(self.layout.marks(self.engine, self.prefix))

    def tables(self) -> dict[str, str]:
        """Each part as a relation."""
        engine, layout = self.engine, self.layout
        if parts_view := self._parts_view():
            return {part: one_part(parts_view, part) for part in layout.parts}
        return {
            part: engine.qualified(self.schema, table_name(self.prefix, part))
            for part in layout.parts
        }

    def has(self, part: str) -> bool:
        if parts_view := self._parts_view():
            return any(c.name == part for c in self.engine.columns(f"select * from {parts_view}"))
        return table_name(self.prefix, part) in self._existing()

    def _parts_view(self) -> str | None:
        """The view that holds all the parts, unless they are stored apart."""
        name = self.layout.parts_view(self.engine, self.prefix)
        # If both are there, an earlier release has replaced the result and left that view.
        if not name or table_name(self.prefix, self.layout.parts[-1]) in self._existing():
            return None
        return self.engine.qualified(self.schema, name)

    def view(self, view: str) -> str:
        return self.engine.qualified(self.schema, view_name(self.prefix, view))

    def publish(
        self, parts: Mapping[str, str], features: Features, has_items: bool, rows: int | None = None
    ) -> None:
        """`rows` is a measure of the parts' size, if there is one."""
        engine, schema = self.engine, self.schema
        result = self.layout.definitions(engine, schema[:2], self.prefix, parts, features, rows)
        with engine.changing(schema, self.prefix):
            self._check_free()
            if not has_items and self._is_filled():
                raise SqlmineError(EMPTY_SOURCE)
            engine.publish(schema, result)

    def _is_filled(self) -> bool:
        last = self.tables()[self.layout.parts[-1]]
        filled = f"(select * from {last} as part where {self.layout.is_filled})"
        return self.exists() and self.engine.count(filled) > 0

    def drop(self) -> None:
        self.engine.allow_writing()
        as_it_is_now = dataclasses.replace(self, schema=self.engine.schema([*self.schema[:2]]))
        as_it_is_now._check_writable("Open it for writing to drop a result.")
        with self.engine.changing(self.schema, self.prefix):
            ours = {name: kind for name, (kind, owned) in self._existing().items() if owned}
            objects = self.engine.objects(self.schema, self.prefix)
            spares = spares_among(self.engine, objects, self._names)
            self.engine.unpublish(self.schema, ours | {name: objects[name][0] for name in spares})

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

    @property
    def _names(self) -> list[str]:
        return self.layout.names(self.engine, self.prefix)

    def _existing(self) -> dict[str, tuple[str, bool]]:
        """The objects that bear this result's names: their kind, and whether they are ours."""
        objects = self.engine.objects(self.schema, self.prefix)
        found = {n: objects.get(self.engine.known_as(n)) for n in self._names}
        return {name: (what[0], what[1] == OWNED) for name, what in found.items() if what}


def stored_names(engine: Engine, schema: Schema, layout: Layout = RESULT) -> list[str]:
    names, endings = engine.objects(schema), layout.marks(engine, "")
    return sorted({n.removesuffix(end) for end in endings for n in names if n.endswith(end)})
