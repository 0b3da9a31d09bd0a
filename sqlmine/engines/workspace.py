"""The one owner of a run's scratch tables and files."""

import itertools
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pyarrow as pa

from sqlmine.engines.base import Engine, Function, Resources, Row
from sqlmine.engines.dialect import Dialect
from sqlmine.errors import DatabaseError, TooManyResults
from sqlmine.runtime.folders import removing_on_signals, temporary_folder
from sqlmine.runtime.progress import Progress


@dataclass(frozen=True)
class Table:
    name: str
    counted: int | None = None  # a script's tables do not exist yet, so nobody knows their size
    arrow: pa.Table | None = None  # the rows themselves, where they stay in Python's memory

    @property
    def rows(self) -> int:
        assert self.counted is not None
        return self.counted

    def __str__(self) -> str:
        return self.name


def temporary_name(label: str) -> str:
    return f"sqlmine_{secrets.token_hex(4)}_{label}"


class Steps(ABC):
    """A run as tables made one after another: in a database now, or by a script later."""

    engine: Dialect
    progress: Progress

    @property
    def live(self) -> Workspace | None:
        """The workspace, where tables exist at once and can be looked at. A script has none."""
        return None

    def store(self, template: str, **parameters: object) -> Table:
        return self.store_select(Path(template).name, self.engine.render(template, **parameters))

    def store_copy(self, label: str, relation: str) -> Table:
        return self.store_select(label, f"select * from {relation} as copied")

    @abstractmethod
    def store_select(self, label: str, select: str) -> Table: ...

    @abstractmethod
    def append(self, label: str, table: Table | None, select: str) -> Table:
        """Add rows to a table, or begin one."""

    @abstractmethod
    def drop(self, *tables: Table | str) -> None: ...

    @contextmanager
    def step(self) -> Iterator[list[Table]]:
        """The tables that a block made may be dropped once it succeeds, but for those it lists."""
        yield []


class Workspace(Steps):
    """Drops what it made, on success, error and Ctrl-C alike, and nothing else."""

    engine: Engine

    def __init__(
        self, engine: Engine, progress: bool | None = False, memory: int | None = None
    ) -> None:
        self.engine = engine
        self._memory = memory
        self.progress = Progress(progress)
        self._prefix = temporary_name("")
        self._numbers = itertools.count(1)
        self._scratch: list[str] = []
        self._aggregated: dict[tuple[str, str], Row] = {}
        self._closing = ExitStack()

    @property
    def live(self) -> Self:
        return self

    def __enter__(self) -> Self:
        self.engine.drop_abandoned()
        self._closing.enter_context(removing_on_signals())
        return self

    def __exit__(self, *_: object) -> None:
        with self._closing:
            self.progress.close()
            while self._scratch:
                with suppress(KeyboardInterrupt):  # the run is over; finish tidying
                    with suppress(DatabaseError):  # it would hide the error that ended the run
                        self.engine.drop(self._scratch[-1])
                    self._scratch.pop()

    @cached_property
    def resources(self) -> Resources:
        threads, memory = self.engine.resources()
        return Resources(threads, min(memory, self._memory or memory))

    @cached_property
    def folder(self) -> Path:
        return self._closing.enter_context(temporary_folder())

    def rows(self, template: str, **parameters: object) -> list[Row]:
        return self.engine.rows(self.engine.render(template, **parameters))

    def row(self, template: str, **parameters: object) -> Row:
        [row] = self.rows(template, **parameters)
        return row

    def beside(self, engine: Engine, close: bool = False) -> Workspace:
        """A workspace in another engine, which ends with this one."""
        if close:
            self._closing.callback(engine.close)
        return self._closing.enter_context(Workspace(engine))

    def transform(self, label: str, select: str, function: Function) -> Table:
        name = self.claim(label)
        return Table(name, self.engine.transform(name, select, function))

    def store_select(self, label: str, select: str) -> Table:
        name = self.claim(label)
        return Table(name, self.engine.store(name, select))

    def store_and_aggregate(
        self, label: str, select: str, aggregates: str, function: Function | None = None
    ) -> tuple[Table, Row]:
        """A new table, and aggregates over it. On Spark both together are one statement."""
        name = self.claim(label)
        row = self.engine.store_and_aggregate(name, select, aggregates, function)
        self._aggregated[name, aggregates] = row
        return Table(name, row["rows"]), row

    def aggregate(self, relation: str, aggregates: str) -> Row:
        """One row. There is no statement if the table was stored with these aggregates."""
        known = self._aggregated.get((relation, aggregates))
        return known or self.engine.aggregate(relation, aggregates)

    def append(self, label: str, table: Table | None, select: str) -> Table:
        if not table:
            return self.store_select(label, select)
        return Table(table.name, table.rows + self.engine.append(table.name, select))

    def expose(self, label: str, data: object) -> str:
        name = self.claim(label)
        self.engine.expose(name, data)
        return name

    def load(self, label: str, parts: Iterable[pa.Table], budget: int) -> Table:
        """Expose Arrow tables as one, or copy them into the database once past the budget."""
        held: list[pa.Table] = []
        held_bytes = 0
        table = None
        for part in parts:
            held.append(part)
            held_bytes += part.get_total_buffer_size()
            if held_bytes > budget:
                table, held_bytes = self._copy_in(label, held, table), 0
        if not table:
            return self.expose_arrow(label, pa.concat_tables(held))
        return self._copy_in(label, held, table) if held else table

    def _copy_in(self, label: str, held: list[pa.Table], table: Table | None) -> Table:
        exposed = self.expose(label, pa.concat_tables(held))
        held.clear()
        select = f"select * from {exposed}"
        table = self.append(label, table, select)
        self.drop(exposed)
        return table

    def expose_arrow(self, label: str, rows: pa.Table) -> Table:
        return Table(self.expose(label, rows), rows.num_rows, rows)

    def drop(self, *tables: Table | str) -> None:
        for table in tables:
            self.engine.drop(str(table))
            self._scratch.remove(str(table))

    @contextmanager
    def step(self) -> Iterator[list[Table]]:
        earlier, keep = set(self._scratch), list[Table]()
        yield keep
        self.drop(*set(self._scratch) - earlier - set(map(str, keep)))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A block that may find too many results, after which the run tries another way."""
        earlier = set(self._scratch)
        try:
            yield
        except TooManyResults:
            self.drop(*set(self._scratch) - earlier)

    def owns(self, relation: str) -> bool:
        return relation in self._scratch

    def hand_over(self, *tables: Table) -> list[str]:
        """Give up these tables to a new owner, who must drop them."""
        names = list(dict.fromkeys(map(str, tables)))
        self._scratch = [name for name in self._scratch if name not in names]
        return names

    def claim(self, label: str) -> str:
        """A new name. Whatever is made under it is scratch."""
        self._scratch.append(f"{self._prefix}{next(self._numbers)}_{label}")
        return self._scratch[-1]
