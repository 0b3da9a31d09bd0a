"""The tables behind a result. No other file asks whether they are stored or temporary."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.in_arrow import itemsets_in_arrow
from sqlmine.results.owner import Owner
from sqlmine.results.parts import Parts, parts_of, parts_to_store, with_improvement
from sqlmine.results.storage import StoredResult, view_select
from sqlmine.results.summary import FORMAT_VERSION, as_given
from sqlmine.rules.selection import Selection


class View(NamedTuple):
    select: str
    name: str | None = None  # if the database has it already
    shortcut: Callable[[], pa.Table] | None = None  # gives the same rows sooner


class ResultTables(ABC):
    name: str | None = None

    def __init__(self, owner: Owner, parts: Parts, summary: Row) -> None:
        self.owner, self.parts = owner, parts
        self._as_given = as_given(summary)

    def runs(self) -> list[Row]:
        """The summary as it is now: a row for each segment."""
        with self.owner.turn() as engine:
            runs = engine.rows(f"select * from {self.parts.run} as run")
        runs.sort(key=lambda row: row.get("segment") or 0)
        return [self._as_given(runs[0]), *runs[1:]]

    @abstractmethod
    def view(self, view: str) -> View:
        """One of itemsets, rules, measures and summary."""

    @abstractmethod
    def with_improvement(self, work: Workspace, rules: str, further_columns: Sequence[str]) -> str:
        """Some of the rules with `simpler_confidence`, which `parts.rules` need not have."""

    @abstractmethod
    def drop(self) -> None: ...


class _StoredTables(ResultTables):
    def __init__(self, owner: Owner, stored: StoredResult, summary: Row) -> None:
        super().__init__(owner, Parts(*map(stored.table, Parts._fields)), summary)
        self._stored, self.name = stored, stored.name

    def view(self, view: str) -> View:
        name = self._stored.view(view)
        return View(f"select * from {name}", name)

    def with_improvement(self, work: Workspace, rules: str, further_columns: Sequence[str]) -> str:
        return rules

    def drop(self) -> None:
        self.owner.drop(self._stored)


class _TemporaryTables(ResultTables):
    """The run's own tables, where they lie. What is costly is made when it is first asked for."""

    def __init__(self, owner: Owner, parts: Parts, summary: Row, chosen: Selection) -> None:
        super().__init__(owner, parts, summary)
        self._chosen: Selection | None = chosen

    def view(self, view: str) -> View:
        with self.owner.turn() as engine:
            chosen, parts, shortcut = self._live_selection(), self.parts, None
            if view == "measures":
                with self.owner.working() as work:
                    measured = with_improvement(work, chosen, parts.rules)
                    self.owner.names += work.hand_over(*measured.tables)
                parts = parts._replace(rules=measured.rules)
            if view == "itemsets" and chosen.is_unfiltered and chosen.found.table.arrow is not None:
                shortcut = partial(itemsets_in_arrow, engine, chosen.found, int(chosen.baskets))
            select = view_select(engine, view, parts._asdict(), chosen.found.features)
        return View(select, shortcut=shortcut)

    def with_improvement(self, work: Workspace, rules: str, further_columns: Sequence[str]) -> str:
        return with_improvement(work, self._live_selection(), rules, further_columns).rules

    def drop(self) -> None:
        self.owner.drop()
        self._chosen = None  # it may hold the itemsets in Python's memory

    def _live_selection(self) -> Selection:
        assert self._chosen, "the owner refuses a result that was dropped"
        return self._chosen


def keep_result(
    work: Workspace,
    chosen: Selection,
    summary: Row,
    stored: StoredResult | None,
    source: object = None,
) -> ResultTables:
    """Store what a run has chosen under a name, or keep it where it lies."""
    if not stored:
        parts = parts_of(work, chosen, summary)
        owner = Owner(work.engine, work.hand_over(*chosen.tables), _inputs(summary, source))
        return _TemporaryTables(owner, parts, summary, chosen)
    parts = parts_to_store(work, chosen, summary)
    work.progress.show("Storing the result")
    stored.publish(
        parts._asdict(), chosen.found.features, has_items=bool(summary["distinct_items"])
    )
    return _StoredTables(Owner(work.engine, [], _inputs(summary, source)), stored, summary)


def open_result(stored: StoredResult) -> ResultTables:
    [summary] = stored.engine.rows(f"select * from {stored.table('run')} limit 1")
    if (version := summary["format_version"]) > FORMAT_VERSION:
        raise SqlmineError(
            f'The result "{stored.name}" is in format {version}, and this sqlmine reads up to '
            f"format {FORMAT_VERSION}. Upgrade sqlmine."
        )
    return _StoredTables(Owner(stored.engine, [], _inputs(summary)), stored, summary)


def _inputs(summary: Row, source: object = None) -> list[object]:
    return [summary["reread_from"], summary["where"], source]
