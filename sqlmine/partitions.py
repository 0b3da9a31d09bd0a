"""Mines baskets that do not fit in memory a part at a time, in time that grows with the rows.

Each part is an even sample of the baskets, mined well below its share of the threshold. The counts
of an itemset that every part reports add up exactly. One that a part does not report is below that
part's threshold, which nearly always proves it infrequent. Where it does not, the parts are given
up, so chance can cost time but never an itemset.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace

from sqlmine.baskets import Encoded
from sqlmine.errors import TooManyResults
from sqlmine.limits import Goal, Mined
from sqlmine.workspace import Workspace

PartsMiner = Callable[[int, Goal], Mined]  # the itemsets of each of so many parts, in one table

_DEVIATIONS = 5  # how far below its share of the threshold a part is mined
LEAST_SHARE = 100  # below this count that would be under half the share, and find too much
_SURPLUS = 4  # a part may find so many times max_results


def count_parts(lines: int, capacity: int, goal: Goal) -> int:
    """How many parts to mine; 1 where the lines fit, or the threshold is too low to share out."""
    if lines <= capacity or goal.kind != "frequent" or goal.segments:
        return 1
    # Basket numbers are dealt out in turn. A prime seldom falls in step with a pattern in them.
    numbers = itertools.count(max(math.ceil(1.05 * lines / capacity), 3))
    parts = next(n for n in numbers if n != 5 and all(n % d for d in range(2, math.isqrt(n) + 1)))
    return parts if goal.min_count / parts >= LEAST_SHARE else 1


def mine_in_parts(work: Workspace, goal: Goal, parts: int, mine: PartsMiner) -> Mined:
    if parts == 1:
        return mine(1, goal)
    share = goal.min_count / parts
    min_count = max(int(share - _DEVIATIONS * math.sqrt(share)), 1)
    part_goal = goal._replace(
        min_count=min_count, max_results=_SURPLUS * goal.max_results, keep=None
    )
    try:
        found = mine(parts, part_goal).table
    except TooManyResults:
        raise goal.refusal() from None
    totals = work.store("partitions/totals", found=found, parts=parts, goal=goal, part=part_goal)
    if work.row("partitions/undecided", totals=totals)["count"]:
        return mine(1, goal)
    if totals.rows > goal.max_results:
        raise goal.refusal()
    return Mined(totals, goal.min_count)


def in_turn(work: Workspace, data: Encoded, mine: Callable[[Encoded, Goal], Mined]) -> PartsMiner:
    def mine_parts(parts: int, goal: Goal) -> Mined:
        if parts == 1:
            return mine(data, goal)
        found = None
        for part in range(parts):
            work.progress.prefix = f"Part {part + 1} of {parts}. "
            pairs = work.engine.subquery(
                "partitions/part", pairs=data.pairs, part=part, parts=parts
            )
            table = mine(replace(data, pairs=pairs, parts=parts), goal).table
            select = f"select codes, count from {table}"
            found = work.append("parts", found, select)
            work.drop(table)
        work.progress.prefix = ""
        assert found
        return Mined(found, goal.min_count)

    return mine_parts
