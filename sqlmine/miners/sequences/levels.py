"""Finds the sequences of one item, then those of two, and so on, wholly in SQL.

A sequence of one step grows wider by an item of the same event. Any other is a shorter sequence
followed by one of those steps. So two tables are enough to count a level:

- `occurrences` has the events that hold each frequent step.
- `ends` has the events at which each frequent sequence can end. With no gap, only a customer's
  first matters. With a gap all do, since a later one may reach a step that the first does not.
"""

import itertools

from sqlmine.engines.workspace import Table, Workspace
from sqlmine.miners.sequences.contract import SCHEMA, Goal, Tally
from sqlmine.runtime.arrays import numbers


def mine(work: Workspace, lines: str, goal: Goal) -> Table:
    with work.step() as keep:
        levels = _Levels(work, lines, goal)
        for size in itertools.count(1):
            work.progress.show(f"Sequences, level {size}", f"{levels.tally.found:,} so far")
            if not levels.count(size) or size == goal.max_size:
                break
            levels.locate(size)
        select = f"select {', '.join(SCHEMA.names)} from {levels.sequences}"
        keep.append(work.store_select("sequences", select))
    return keep[0]


class _Levels:
    def __init__(self, work: Workspace, lines: str, goal: Goal) -> None:
        self._work, self._goal, self.tally = work, goal, Tally(goal)
        self._lines = work.store_select(
            "lines", f"select distinct customer, tick, code from {lines} as lines"
        )
        self.sequences: Table | None = None
        self._occurrences: Table | None = None
        self._ends: Table | None = None
        # The newest sequences of one step, and of several.
        self._wider: Table | None = None
        self._longer: Table | None = None

    def count(self, size: int) -> bool:
        """Find the sequences of that size, and say whether there are any."""
        can_widen = size == 1 or (self._wider and self._wider.rows)
        self._wider = self._level("miners/sequences/wider", size) if can_widen else None
        self._longer = self._level("miners/sequences/longer", size) if size > 1 else None
        return any(level and level.rows for level in (self._wider, self._longer))

    def locate(self, size: int) -> None:
        """Find where the newest sequences end, if they may grow."""
        work, least = self._work, self.tally.least_count(size + 1)
        if self._longer and self._longer.rows:
            ends = self._select("miners/sequences/longer_ends", size, least, level=self._longer)
            self._append_ends(ends)
        if self._wider and self._wider.rows:
            select = self._select("miners/sequences/occurrences", size, least, level=self._wider)
            new = work.store_select("occurrences", select)
            self._append_ends(self._select("miners/sequences/step_ends", size, least, new=new))
            self._occurrences = work.append(
                "occurrences", self._occurrences, f"select * from {new}"
            )
            work.drop(new)

    def _append_ends(self, select: str) -> None:
        self._ends = self._work.append("ends", self._ends, select)

    def _level(self, template: str, size: int) -> Table:
        work, tally = self._work, self.tally
        select = self._select(template, size, tally.least_count(size), limit=tally.room + 1)
        level = work.store_select("level", select)
        tally.add(level.rows, size)
        if k := self._goal.top_k:
            best = work.engine.arrow(f"select count from {level} order by count desc limit {k}")
            tally.rank(numbers(best, "count"), size)
        wanted = f"{', '.join(SCHEMA.names)}, id"
        self.sequences = work.append("sequences", self.sequences, f"select {wanted} from {level}")
        return level

    def _select(self, template: str, size: int, least: int, **parameters: object) -> str:
        return self._work.engine.render(
            template,
            size=size,
            least=least,
            gap=self._goal.max_gap,
            lines=self._lines,
            sequences=self.sequences,
            occurrences=self._occurrences,
            ends=self._ends,
            **parameters,
        )
