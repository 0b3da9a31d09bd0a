"""Chooses between the two miners.

FP-Growth is the faster on any job, once its kernels are in memory. Loading them takes a moment and
compiling them several seconds, so `auto` starts Apriori and watches the work ahead: it changes
over as soon as that would cost more than the wait.
"""

import math
import os
import sys
from pathlib import Path
from typing import NamedTuple

from sqlmine import apriori
from sqlmine.baskets import Encoded, count_baskets, encode
from sqlmine.settings import Settings
from sqlmine.sources.layouts import Lines
from sqlmine.workspace import Table, Workspace

# Costs in rows of words joined, so that they hold on slower and faster machines alike.
_LOAD_COST = 25e6
_COMPILE_COST = 400e6
_LINE_COST = 2


class Itemsets(NamedTuple):
    table: Table  # codes, count
    data: Encoded
    algorithm: str


class _WorthTheWait(Exception):
    """Apriori has more work ahead than FP-Growth needs to start."""


def find_itemsets(work: Workspace, lines: Lines, settings: Settings) -> Itemsets:
    data = _read(work, lines, settings)
    wait = _fpgrowth_wait(settings.algorithm) - data.baskets.lines * _LINE_COST

    def watch(outlook: apriori.Outlook) -> None:
        if outlook.work > wait:
            raise _WorthTheWait

    if wait > 0:
        try:
            return Itemsets(apriori.mine(work, data, settings, watch), data, "apriori")
        except _WorthTheWait:
            work.engine.release_snapshot()
            data = _read(work, lines, settings)  # others may have written to the source since
    from sqlmine.fpgrowth import miner

    itemsets = Itemsets(miner.mine(work, data, settings), data, "fpgrowth")
    work.engine.release_snapshot()
    return itemsets


def _read(work: Workspace, lines: Lines, settings: Settings) -> Encoded:
    """Encode the source under a snapshot, which lasts until a miner has read the pairs."""
    work.engine.hold_snapshot()
    baskets = count_baskets(work, lines)
    return encode(work, baskets, settings.threshold(baskets.count))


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
