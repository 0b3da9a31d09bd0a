"""Chooses between the two miners.

FP-Growth is the faster on any job, once its kernels are in memory. Loading them takes a moment and
compiling them several seconds, so `auto` starts Apriori and watches the work ahead: it changes
over as soon as that would cost more than the wait.
"""

import math
import sys
import time
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sqlmine import apriori
from sqlmine.baskets import Baskets, Encoded, count_baskets, encode
from sqlmine.census import Census, measure_extent
from sqlmine.errors import TooManyResults
from sqlmine.features import Features
from sqlmine.fpgrowth.cache_files import is_cached
from sqlmine.limits import Goal, Mined
from sqlmine.partitions import count_parts, in_turn, mine_in_parts
from sqlmine.sources.lines import Lines, stabilized
from sqlmine.workspace import Table, Workspace

if TYPE_CHECKING:
    from sqlmine.fpgrowth.direct import IntegerLines

# Costs in the unit of Apriori's forecast, so that they hold on slower and faster machines alike.
_LOAD_COST = 1.3e6
_COMPILE_COST = 20e6
_LINE_COST = 0.05
_UNITS_PER_SECOND = 4e6
_SMALL_JOB_ROWS = 50_000
_APRIORI_BYTES_PER_LINE = 40  # past this, DuckDB spills so much that parts are quicker


class Itemsets(NamedTuple):
    table: Table  # codes, count; complete from min_count up
    min_count: int
    dictionary: Table  # code, item
    kind: str = "frequent"  # of another kind, the table holds just those itemsets
    segments: Table | None = None  # with these, each has its own min_count, and this is the lowest
    features: Features = Features()


class _Spent:
    """A process that keeps mining gains from the wait, even if no single job would."""

    on_apriori = 0.0


class _WorthTheWait(Exception):
    """Apriori has more work ahead than FP-Growth needs to start."""


class Miners:
    """Reads the lines once, and mines them for as many goals as are asked."""

    def __init__(self, work: Workspace, lines: Lines, algorithm: str) -> None:
        self._work, self._may_change = work, algorithm == "auto"
        engine = work.engine
        if not (lines.stable or engine.hold_snapshot()):
            lines = stabilized(work, lines)
        if engine.distributed and algorithm == "auto":
            algorithm, self._may_change = "fpgrowth", False
        extent = measure_extent(work, lines)
        self._counts_as_spent = self._may_change and extent.rows > _SMALL_JOB_ROWS
        self._wait = _fpgrowth_wait(algorithm) / engine.slowness - extent.rows * _LINE_COST
        self.algorithm = "apriori" if self._patience() > 0 else "fpgrowth"
        self._source: Baskets | IntegerLines
        if self.algorithm == "apriori":
            # A snapshot is a transaction, in which dropped levels would keep their memory.
            lines = stabilized(work, lines)
            engine.release_snapshot()
        elif not engine.distributed:
            from sqlmine.fpgrowth import direct, miner

            miner.load_kernels(work)
            if direct.applies(work, lines, extent):
                self._source = direct.IntegerLines(work, lines, extent)
                return
        self._source = count_baskets(work, lines, extent)

    @property
    def census(self) -> Census:
        return self._source.census

    @property
    def baskets(self) -> Baskets:
        """Not for plain integer lines, which the kernels may have counted on their own."""
        assert isinstance(self._source, Baskets)
        return self._source

    def lines_at_rank(self, rank: int) -> int:
        """How many lines the rank-th commonest item has; 0 if there are fewer items."""
        if not isinstance(self._source, Baskets):
            return self._source.lines_at_rank(rank)
        if rank > self.census.items:
            return 0
        return int(self._work.row("baskets/at_rank", baskets=self._source, rank=rank)["lines"])

    def mine(self, goal: Goal) -> Itemsets:
        """The goal's kind is a wish: Apriori and clusters find all frequent itemsets."""
        work, source = self._work, self._source
        if not isinstance(source, Baskets):
            from sqlmine.fpgrowth import miner

            dictionary, trees = source.encode(goal)
            return Itemsets(*miner.mine(work, trees, goal), dictionary, goal.kind)
        data = encode(work, source, goal)
        if not data.kin:
            return self._mine_encoded(data, goal)._replace(segments=goal.segments)
        # FP-Growth knows only an item's nearest few kin, and an untidy hierarchy can have more.
        found = self._mine_encoded(data, goal._replace(kind="frequent"))
        table = work.store("details/without_kin", itemsets=found.table, kin=data.kin)
        work.drop(found.table)
        return found._replace(table=table, segments=goal.segments)

    def _mine_encoded(self, data: Encoded, goal: Goal) -> Itemsets:
        work = self._work
        if self.algorithm == "apriori":
            try:
                return Itemsets(*self._apriori(data, goal), data.dictionary)
            except (_WorthTheWait, TooManyResults) as error:
                hopeless = isinstance(error, TooManyResults) and goal.kind == "frequent"
                if hopeless or not self._may_change:
                    raise
                self.algorithm = "fpgrowth"
        from sqlmine.fpgrowth import distributed, miner

        if work.engine.distributed:
            found = distributed.mine(work, data, goal._replace(kind="frequent"))
            return Itemsets(*found, data.dictionary)
        miner.load_kernels(work)
        return Itemsets(*miner.mine_encoded(work, data, goal), data.dictionary, goal.kind)

    def _patience(self) -> float:
        return self._wait - (_Spent.on_apriori if self._counts_as_spent else 0)

    def _apriori(self, data: Encoded, goal: Goal) -> Mined:
        def watch(ahead: float) -> None:
            if ahead > self._patience():
                raise _WorthTheWait

        work, started, goal = self._work, time.perf_counter(), goal._replace(kind="frequent")
        capacity = work.resources.memory // _APRIORI_BYTES_PER_LINE
        parts = count_parts(self.census.lines, capacity, goal) if work.engine.in_process else 1
        mine_parts = in_turn(work, data, partial(apriori.mine, work, watch=watch))
        mined = mine_in_parts(work, goal, parts, mine_parts)
        if self._counts_as_spent:
            _Spent.on_apriori += (
                (time.perf_counter() - started) * _UNITS_PER_SECOND / work.engine.slowness
            )
        return mined


def _fpgrowth_wait(algorithm: str) -> float:
    if algorithm == "apriori":
        return math.inf
    miner = sys.modules.get("sqlmine.fpgrowth.miner")
    if algorithm == "fpgrowth" or (miner and miner.kernels_loaded()):
        return 0
    return _LOAD_COST if is_cached("grow") else _COMPILE_COST
