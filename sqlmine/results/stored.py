"""Results kept in the database under a name. docs/storage.md describes the format."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from sqlmine.engines.base import Engine, Schema
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.quoting import identifier, split_name

# The comment on an object is the record that it is ours. One that a user creates under the same
# name, even in place of ours, does not have it.
OWNED = "Made by sqlmine"


class Shape(NamedTuple):
    parts: tuple[str, ...]  # the tables; a name is stored if it has the last one
    views: tuple[str, ...]


RESULT = Shape(("items", "itemsets", "rules", "run"), ("itemsets", "rules", "measures", "summary"))
RELATED = Shape(("related",), ("related",))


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
        if not isinstance(name, str) or not name.strip():
            raise UsageError(f'name is text such as "shop" or "analytics.shop"; got {name!r}.')
        *qualifiers, prefix = split_name(name)
        return cls(engine, engine.schema(qualifiers), name, prefix, shape, replace)

    @classmethod
    def claim(cls, engine: Engine, name: str, replace: bool, shape: Shape = RESULT) -> Self:
        """A place that is free to write, checked before the work that would fill it."""
        place = cls._of(engine, name, shape, replace)
        place._check_free()
        return place

    @classmethod
    def find(cls, engine: Engine, name: str, shape: Shape = RESULT) -> Self:
        place = cls._of(engine, name, shape, replace=False)
        if place._table(shape.parts[-1]).lower() not in engine.objects(place.schema):
            names = ", ".join(stored_names(engine, place.schema, shape)) or "none"
            raise SqlmineError(f'There is no result named "{name}". Stored results: {names}.')
        return place

    def table(self, part: str) -> str:
        return identifier(self.schema.catalog, self.schema.name, self._table(part))

    def view(self, view: str) -> str:
        return identifier(self.schema.catalog, self.schema.name, self._view(view))

    def publish(self, parts: dict[str, str]) -> None:
        self._check_free()
        # The views name their tables without a schema, and so survive a rename of the file.
        local = {part: identifier(self._table(part)) for part in parts}
        self.engine.publish(
            self.schema,
            tables={self._table(part): f"select * from {parts[part]} as part" for part in parts},
            views={
                self._view(v): self.engine.render(f"results/{v}", **local) for v in self.shape.views
            },
            comment=OWNED,
        )

    def drop(self) -> None:
        self._check_writable("Open it for writing to drop a result.")
        ours = {name: kind for name, (kind, owned) in self._existing().items() if owned}
        self.engine.unpublish(self.schema, ours)

    def _check_free(self) -> None:
        self._check_writable("Leave name out for a temporary result, or open it for writing.")
        existing = self._existing()
        for name, (kind, owned) in existing.items():
            if not owned:
                raise SqlmineError(
                    f'The {kind} "{name}" exists and was not made by sqlmine, so it will not be '
                    "replaced. Choose another name."
                )
        if existing and not self.replace:
            raise SqlmineError(
                f'A result named "{self.prefix}" exists. Pass replace=True, or choose another name.'
            )

    def _check_writable(self, remedy: str) -> None:
        if not self.schema.writable:
            raise SqlmineError(f'The database "{self.schema.catalog}" is read-only. {remedy}')

    def _existing(self) -> dict[str, tuple[str, bool]]:
        """The objects that bear this result's names: their kind, and whether they are ours."""
        objects = self.engine.objects(self.schema)
        names = [*map(self._view, self.shape.views), *map(self._table, self.shape.parts)]
        found = {name: objects[name.lower()] for name in names if name.lower() in objects}
        return {name: (kind, comment == OWNED) for name, (kind, comment) in found.items()}

    def _table(self, part: str) -> str:
        return f"{self.prefix}_{part}_sqlmine"

    def _view(self, view: str) -> str:
        return f"{self.prefix}_{view}"


def stored_names(engine: Engine, schema: Schema, shape: Shape = RESULT) -> list[str]:
    ending = f"_{shape.parts[-1]}_sqlmine"
    return sorted(n.removesuffix(ending) for n in engine.objects(schema) if n.endswith(ending))
