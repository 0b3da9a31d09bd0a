"""Chooses between the two miners.

FP-Growth is the faster on any job, once its kernels are in memory. Loading them takes a moment and
compiling them several seconds, so `auto` starts Apriori and watches the work ahead: it changes
over as soon as that would cost more than the wait.
"""

import sys
from pathlib import Path

from sqlmine.engines.base import Engine
from sqlmine.runtime.kernels.cache_files import is_cached

_SOURCES = Path(__file__).parent / "fpgrowth"
# Costs in the unit of Apriori's forecast, so that they hold on slower and faster machines alike.
_LOAD_COST = 0.8e6
_COMPILE_COST = 20e6
_LINE_COST = 0.7  # of numbering a line in SQL, which FP-Growth is spared if it runs from the start
_UNITS_PER_SECOND = 4e6
_SMALL_JOB_ROWS = 50_000


class _Kernels:
    """A process loads them once, so one that keeps mining gains even if no single job would."""

    def __init__(self) -> None:
        self.work_done_without = 0.0

    def wait(self) -> float:
        miner = sys.modules.get("sqlmine.miners.fpgrowth.miner")
        if miner and miner.kernels_loaded():
            return 0
        return _LOAD_COST if is_cached(_SOURCES, "grow") else _COMPILE_COST


_kernels = _Kernels()


class Choice:
    """The miner of one run. It may change once, from Apriori to FP-Growth."""

    def __init__(self, engine: Engine, asked: str, rows: int) -> None:
        self._slowness, self._is_small = engine.slowness, rows <= _SMALL_JOB_ROWS
        self._is_auto = asked == "auto" and not engine.runs_python
        self._wait = _kernels.wait() / engine.slowness - rows * _LINE_COST if self._is_auto else 0
        self.algorithm = "apriori" if asked == "apriori" or self._patience() > 0 else "fpgrowth"

    def stays_with_apriori(self, work_ahead: float) -> bool:
        if self._is_auto and work_ahead > self._patience():
            self.algorithm = "fpgrowth"
        return self.algorithm == "apriori"

    def note_time_in_apriori(self, seconds: float) -> None:
        if self._is_auto and not self._is_small:
            _kernels.work_done_without += seconds * _UNITS_PER_SECOND / self._slowness

    def _patience(self) -> float:
        """How much work Apriori may have ahead before the kernels are worth the wait."""
        return self._wait - (0 if self._is_small else _kernels.work_done_without)
