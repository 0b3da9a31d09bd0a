"""Chooses between the two miners of sequences."""

import sys

from sqlmine.baskets.census import Census
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.sequences import levels
from sqlmine.miners.sequences.contract import Goal
from sqlmine.runtime.messages import message
lazy from sqlmine.miners.sequences import growth

BYTES_PER_LINE = 100  # as it is fetched, as it is laid out, and among the ends of a few blocks
_MOST_LINES = 2**30  # places among the ends are 32-bit
_SMALL_JOB = 5e6  # matches at most, which SQL has counted before the kernels would be loaded


def choose_algorithm(work: Workspace, asked: str, census: Census, max_size: int | None) -> str:
    fits = census.lines <= min(work.resources.memory // BYTES_PER_LINE, _MOST_LINES)
    if asked == "fpgrowth" and not fits:
        raise SqlmineError(
            message(
                "{lines:,} lines are too many for prefix growth in {memory:,} bytes. Raise "
                '`memory_limit`, or pass `algorithm="apriori"`, which spills to disk.',
                lines=census.lines,
                memory=work.resources.memory,
            )
        )
    if asked != "auto":
        return asked
    matches = sum(
        n * lines ** min(max_size or lines, lines, 9) for lines, n in census.sizes.items()
    )
    is_loaded = "sqlmine.miners.sequences.growth" in sys.modules
    is_small = matches * work.engine.slowness <= _SMALL_JOB and not is_loaded
    return "apriori" if work.engine.runs_python or is_small or not fits else "fpgrowth"


def mine_sequences(
    work: Workspace, algorithm: str, lines: str, dictionary: Table, goal: Goal
) -> Table:
    if algorithm == "apriori":
        return levels.mine(work, lines, goal)
    return growth.mine(work, lines, dictionary, goal)
