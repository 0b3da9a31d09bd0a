"""What sqlmine asks of a database. An engine runs SQL and moves Arrow; it knows no algorithm."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeVar

import pyarrow as pa

from sqlmine import templates

T = TypeVar("T")
Row = dict[str, Any]
Kind = Literal["integer", "number", "boolean", "text", "enum", "list", "nested", "other"]


class Column(NamedTuple):
    name: str
    type: str
    kind: Kind


class Schema(NamedTuple):
    catalog: str
    name: str
    writable: bool


class Resources(NamedTuple):
    threads: int
    memory: int


class Engine(ABC):
    dialect: str
    con: Any

    def render(self, template: str, **parameters: object) -> str:
        return templates.render(self.dialect, template, **parameters)

    def subquery(self, template: str, **parameters: object) -> str:
        """A template as a relation that other templates select from."""
        return f"(\n{self.render(template, **parameters)}\n)"

    def count(self, relation: str) -> int:
        return int(self.rows(self.render("results/count", relation=relation))[0]["count"])

    @abstractmethod
    def rows(self, sql: str) -> list[Row]:
        """Run a statement whose answer is small."""

    @abstractmethod
    def arrow(self, select: str) -> pa.Table:
        """Fetch a whole SELECT."""

    @abstractmethod
    def stream(self, select: str, consume: Callable[[Iterator[pa.RecordBatch]], T]) -> T:
        """Hand a SELECT to `consume` in batches."""

    @abstractmethod
    def columns(self, select: str) -> list[Column]:
        """Describe a SELECT without running it."""

    @abstractmethod
    def find_table(self, name: str) -> tuple[str, bool] | None:
        """The table or view of that name as SQL, and whether it may be a view."""

    @abstractmethod
    def store(self, name: str, select: str) -> int:
        """Create a temporary table, and return its number of rows."""

    @abstractmethod
    def append(self, name: str, select: str) -> int:
        """Add rows to a temporary table, and return their number."""

    @abstractmethod
    def expose(self, name: str, data: object) -> None:
        """Make data in Python's memory readable under a temporary name."""

    @abstractmethod
    def view(self, name: str, select: str) -> None:
        """Create a temporary view, unless it exists."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Remove whatever temporary object has this name, if any has."""

    @abstractmethod
    def require_idle(self) -> None:
        """Refuse a connection on which a failure of ours would lose the caller's work."""

    @abstractmethod
    def hold_snapshot(self) -> None:
        """Let the next statements all see the same data, whatever others write meanwhile."""

    @abstractmethod
    def release_snapshot(self, keep: bool = True) -> None:
        """End the snapshot, if one is held. Without `keep`, its tables may go with it."""

    @abstractmethod
    def schema(self, qualifiers: list[str]) -> Schema:
        """The schema that these leading parts of a name point to."""

    @abstractmethod
    def objects(self, schema: Schema) -> dict[str, tuple[str, str | None]]:
        """The tables and views of a schema: lower-case name -> (kind, comment)."""

    @abstractmethod
    def publish(
        self, schema: Schema, tables: Mapping[str, str], views: Mapping[str, str], comment: str
    ) -> None:
        """Create or replace these tables and views, all or none."""

    @abstractmethod
    def unpublish(self, schema: Schema, kinds: Mapping[str, str]) -> None:
        """Drop these tables and views, all or none."""

    @abstractmethod
    def resources(self) -> Resources:
        """The threads and bytes that the work may use."""

    @abstractmethod
    def close(self) -> None:
        """Close the connection, if sqlmine opened it."""
