"""Chooses between the two miners.

FP-Growth is the faster on any job, once its kernels are in memory. Loading them takes a moment and
compiling them several seconds, so `auto` starts Apriori and watches the work ahead: it changes
over as soon as that would cost more than the wait.
"""

import math
import os
import sys
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sqlmine import apriori
from sqlmine.baskets import count_baskets, encode
from sqlmine.census import Census, measure_extent
from sqlmine.limits import Goal
from sqlmine.partitions import count_parts, mine_in_parts
from sqlmine.settings import Settings
from sqlmine.sources.lines import Lines
from sqlmine.workspace import Table, Workspace

# Costs in the unit of Apriori's forecast, so that they hold on slower and faster machines alike.
_LOAD_COST = 1.3e6
_COMPILE_COST = 12e6
_LINE_COST = 0.05
_UNITS_PER_SECOND = 4e6
_SMALL_JOB_ROWS = 50_000
_APRIORI_BYTES_PER_LINE = 40  # past this, DuckDB spills so much that parts are quicker


class Itemsets(NamedTuple):
    table: Table  # codes, count
    dictionary: Table  # code, item
    census: Census
    min_count: int
    algorithm: str


class _Spent:
    """A process that keeps mining gains from the wait, even if no single job would."""

    on_apriori = 0.0


class _WorthTheWait(Exception):
    """Apriori has more work ahead than FP-Growth needs to start."""


def find_itemsets(work: Workspace, lines: Lines, settings: Settings) -> Itemsets:
    wait = _fpgrowth_wait(settings.algorithm)
    if wait:
        with suppress(_WorthTheWait):
            return _by_apriori(work, lines, settings, wait)
        work.engine.release_snapshot()
    return _by_fpgrowth(work, lines, settings)


def _by_apriori(work: Workspace, lines: Lines, settings: Settings, wait: float) -> Itemsets:
    def watch(ahead: float) -> None:
        earlier = _Spent.on_apriori if extent.rows > _SMALL_JOB_ROWS else 0
        if earlier + extent.rows * _LINE_COST + ahead > wait:
            raise _WorthTheWait

    started = time.perf_counter()
    work.engine.hold_snapshot()  # Apriori releases it once it has read the pairs
    extent = measure_extent(work, lines)
    watch(0)
    baskets = count_baskets(work, lines, extent)
    goal = _goal(settings, baskets.census)
    data = encode(work, baskets, goal.min_count)
    capacity = work.resources.memory // _APRIORI_BYTES_PER_LINE
    parts = count_parts(baskets.census.lines, capacity, goal.min_count)
    if parts > 1:  # the snapshot ends with the first part
        data = replace(data, pairs=work.store_select("pairs", f"select * from {data.pairs}").name)
    table = mine_in_parts(work, data, goal, parts, partial(apriori.mine, work, watch=watch))
    if settings.algorithm == "auto" and extent.rows > _SMALL_JOB_ROWS:
        _Spent.on_apriori += (time.perf_counter() - started) * _UNITS_PER_SECOND
    return Itemsets(table, data.dictionary, baskets.census, goal.min_count, "apriori")


def _by_fpgrowth(work: Workspace, lines: Lines, settings: Settings) -> Itemsets:
    from sqlmine.fpgrowth import direct, miner

    miner.load_kernels(work)
    work.engine.hold_snapshot()
    extent = measure_extent(work, lines)
    if direct.applies(work, lines, extent):
        integers = direct.IntegerLines(work, lines, extent)
        census, goal = integers.census, _goal(settings, integers.census)
        dictionary, trees = integers.encode(goal.min_count)
        table = miner.mine(work, trees, goal)
    else:
        baskets = count_baskets(work, lines, extent)
        census, goal = baskets.census, _goal(settings, baskets.census)
        data = encode(work, baskets, goal.min_count)
        dictionary, table = data.dictionary, miner.mine_encoded(work, data, goal)
    work.engine.release_snapshot()
    return Itemsets(table, dictionary, census, goal.min_count, "fpgrowth")


def _goal(settings: Settings, census: Census) -> Goal:
    min_count = settings.threshold(census.baskets)
    return Goal(min_count, census.baskets, settings.max_size, settings.max_results)


def _fpgrowth_wait(algorithm: str) -> float:
    if algorithm == "apriori":
        return math.inf
    miner = sys.modules.get("sqlmine.fpgrowth.miner")
    if algorithm == "fpgrowth" or (miner and miner.kernels_loaded()):
        return 0
    return _LOAD_COST if _kernels_cached() else _COMPILE_COST


def _kernels_cached() -> bool:
    """Look where Numba keeps machine code, without the cost of importing it."""
    source = Path(__file__).parent / "fpgrowth" / "growth.py"
    index = "growth.grow-*.py{}{}.nbi".format(*sys.version_info)
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        found = list(Path(chosen).glob(f"fpgrowth_*/{index}"))
    else:
        user_cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser()
        found = [*source.parent.glob(f"__pycache__/{index}")]
        found += user_cache.glob(f"numba/fpgrowth_*/{index}")
    return any(file.stat().st_mtime >= source.stat().st_mtime for file in found)
