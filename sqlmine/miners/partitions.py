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

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import TooManyResults
from sqlmine.miners.contract import Goal, Mined, Size

# A miner that gives None has given way to another.
type PartsMiner[Outcome] = Callable[[int, Goal], Outcome]  # the itemsets of so many parts, as one

_DEVIATIONS = 5  # how far below its share of the threshold a part is mined
LEAST_SHARE = 100  # below this count that would be under half the share, and find too much
_SURPLUS = 4  # a part may find so many times max_results


def count_parts(lines: int, capacity: int, goal: Goal) -> int:
    """How many parts to mine; 1 where the lines fit, or the goal cannot be shared out."""
    parts = parts_that_fit(lines, capacity)
    return parts if can_be_shared(goal, parts) else 1


def parts_that_fit(lines: int, capacity: int) -> int:
    if lines <= capacity:
        return 1
    # Basket numbers are dealt out in turn. A prime seldom falls in step with a pattern in them.
    numbers = itertools.count(max(math.ceil(1.05 * lines / capacity), 3))
    return next(n for n in numbers if n != 5 and all(n % d for d in range(2, math.isqrt(n) + 1)))


def can_be_shared(goal: Goal, parts: int) -> bool:
    is_plain = goal.kind == "frequent" and not goal.own_thresholds
    return is_plain and goal.min_count / parts >= LEAST_SHARE


def mine_in_parts[Outcome: (Mined, Mined | None)](
    work: Workspace, goal: Goal, parts: int, mine: PartsMiner[Outcome]
) -> Outcome:
    if parts == 1:
        return mine(1, goal)
    share = goal.min_count / parts
    min_count = max(int(share - _DEVIATIONS * math.sqrt(share)), 1)
    part_goal = goal._replace(
        min_count=min_count, max_results=_SURPLUS * goal.max_results, keep=None
    )
    try:
        mined = mine(parts, part_goal)
    except TooManyResults:
        raise goal.refusal() from None
    if mined is None:
        return mined
    totals = work.store(
        "miners/partitions/totals", found=mined.table, parts=parts, goal=goal, part=part_goal
    )
    if work.row("miners/partitions/undecided", totals=totals)["count"]:
        return mine(1, goal)
    if totals.rows > goal.max_results:
        raise goal.refusal()
    return Mined(totals, goal.min_count)


def in_turn[Outcome: (Mined, Mined | None)](
    work: Workspace, data: Encoded, size: Size, mine: Callable[[Encoded, Size, Goal], Outcome]
) -> PartsMiner[Outcome]:
    def mine_parts(parts: int, goal: Goal) -> Outcome:
        if parts == 1:
            return mine(data, size, goal)

        def mine_part(part: int) -> Outcome:
            pairs = work.engine.subquery(
                "miners/partitions/part", pairs=data.pairs, part=part, parts=parts
            )
            return mine(replace(data, pairs=pairs), size._replace(parts=parts, part=part), goal)

        return put_together(work, parts, mine_part)

    return mine_parts


def put_together[Outcome: (Mined, Mined | None)](
    work: Workspace, parts: int, mine_part: Callable[[int], Outcome]
) -> Outcome:
    """The itemsets of one part after another, in one table."""
    found = None
    for part in range(parts):
        with work.progress.within(f"Part {part + 1} of {parts}"):
            mined = mine_part(part)
        if mined is None:
            return mined
        found = work.append("parts", found, f"select codes, count from {mined.table}")
        work.drop(mined.table)
    assert found and mined
    return Mined(found, mined.min_count)
