"""The tables behind a result. No other file asks whether they are stored or temporary."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import pyarrow as pa

from sqlmine.engines.base import Row
from sqlmine.engines.one_task import one_task
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.format_1 import upgraded_runs
from sqlmine.results.in_arrow import itemsets_in_arrow
from sqlmine.results.layouts import view_select
from sqlmine.results.owner import Owner
from sqlmine.results.parts import Parts, with_improvement
from sqlmine.results.storage import StoredResult
from sqlmine.results.summary import FORMAT_VERSION, as_given, with_nulls
from sqlmine.rules.selection import Selection
from sqlmine.sources.lines import Lines


class View(NamedTuple):
    select: str
    name: str | None = None  # if the database has it already
    shortcut: Callable[[], pa.Table] | None = None  # gives the same rows sooner


class ResultTables(ABC):
    name: str | None = None
    rules_have_sizes = False  # as `rule_size` and `consequent_size`, which are quicker than arrays
    rules_can_be_turned = True  # whether the sides of a pair could change places
    lines: Lines | None = None  # those that were mined, if they are still at hand
    rows = 0  # with those: in all the run's own tables

    def __init__(self, owner: Owner, parts: Parts, summary: Row) -> None:
        self.owner, self.parts = owner, parts
        # It has id, codes and count, and is quicker where it lacks the items.
        self.counted_itemsets = parts.itemsets
        self._as_given = as_given(summary)

    def runs(self) -> list[Row]:
        """The summary as it is now: a row for each segment."""
        with self.owner.turn() as engine:
            runs = list(map(with_nulls, engine.rows(f"select * from {self.parts.run} as run")))
            if runs[0]["format_version"] == 1:
                runs = upgraded_runs(engine, runs, self.parts.items)
        runs.sort(key=lambda row: row.get("segment") or 0)
        return [self._as_given(runs[0]), *runs[1:]]

    @abstractmethod
    def view(self, view: str) -> View:
        """One of itemsets, rules, measures and summary."""

    @abstractmethod
    def picks(self, work: Workspace, find: Callable[[], Table]) -> str:
        """The table of highlights. It is found only if the result has none yet."""

    @abstractmethod
    def drop(self) -> None: ...


class StoredTables(ResultTables):
    def __init__(self, owner: Owner, stored: StoredResult, summary: Row) -> None:
        super().__init__(owner, _parts_of(stored), summary)
        self._stored, self.name = stored, stored.name

    def runs(self) -> list[Row]:
        with self.owner.turn():
            self.parts = _parts_of(self._stored)  # a replace may have put them behind one view
            self.counted_itemsets = self.parts.itemsets
            return super().runs()

    def view(self, view: str) -> View:
        name = self._stored.view(view)
        return View(f"select * from {name}", name)

    def picks(self, work: Workspace, find: Callable[[], Table]) -> str:
        # A script stores none, and one of format 1 does not even remove those of an earlier run.
        is_current = self._stored.has("picks") and self.runs()[0]["format_version"] > 1
        return self._stored.tables()["picks"] if is_current else find().name

    def drop(self) -> None:
        self.owner.drop(self._stored)


class TemporaryTables(ResultTables):
    """The run's own tables, where they lie. What is costly is made when it is first asked for."""

    def __init__(
        self, owner: Owner, parts: Parts, summary: Row, chosen: Selection, lines: Lines | None
    ) -> None:
        super().__init__(owner, parts, summary)
        self.lines, self.rules_have_sizes = lines, bool(chosen.rules)
        self.counted_itemsets = chosen.itemsets if chosen.rules else parts.itemsets
        self.rows = chosen.rows
        self.rules_can_be_turned = not chosen.found.apart_from
        self._chosen: Selection | None = chosen
        self._picks: str | None = None

    def view(self, view: str) -> View:
        with self.owner.turn() as engine:
            chosen, parts, shortcut = self._live_selection(), self.parts, None
            if view == "measures":
                with self.owner.working() as work:
                    with one_task(work) as task:
                        parts, tables = with_improvement(work, chosen, parts, task)
                    self.owner.names += work.hand_over(*tables)
            if view == "itemsets" and chosen.is_unfiltered and chosen.found.table.arrow is not None:
                shortcut = self._itemsets_in_arrow
            select = view_select(engine, view, parts._asdict(), chosen.found.features)
        return View(select, shortcut=shortcut)

    def picks(self, work: Workspace, find: Callable[[], Table]) -> str:
        if not self._picks:
            [self._picks] = work.hand_over(find())
            self.owner.names.append(self._picks)
        return self._picks

    def drop(self) -> None:
        self.owner.drop()
        self._chosen = None  # it may hold the itemsets in Python's memory

    def _itemsets_in_arrow(self) -> pa.Table:
        chosen = self._live_selection()
        return itemsets_in_arrow(self.owner.engine, chosen.found, int(chosen.baskets))

    def _live_selection(self) -> Selection:
        assert self._chosen, "the owner refuses a result that was dropped"
        return self._chosen


def _parts_of(stored: StoredResult) -> Parts:
    tables = stored.tables()
    return Parts(*(tables[part] for part in Parts._fields))


def open_result(stored: StoredResult) -> ResultTables:
    [summary] = stored.engine.rows(f"select * from {stored.tables()['run']} as run limit 1")
    if (version := summary["format_version"]) > FORMAT_VERSION:
        raise SqlmineError(
            f'The result "{stored.name}" is in format {version}, and this sqlmine reads up to '
            f"format {FORMAT_VERSION}. Upgrade sqlmine."
        )
    return StoredTables(Owner(stored.engine, [], inputs_of(summary)), stored, summary)


def inputs_of(summary: Row, source: object = None) -> list[object]:
    """What may name a file that an output must not overwrite."""
    return [summary["reread_from"], summary["where"], source]
