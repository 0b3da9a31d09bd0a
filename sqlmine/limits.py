"""What a miner is asked for, how far it may go, and what a refusal says."""

import bisect
import math
from functools import cache
from typing import NamedTuple

from sqlmine.errors import TooManyResults
from sqlmine.messages import message
from sqlmine.settings import Settings
from sqlmine.workspace import Table

# Both miners set aside items that are in every basket of an itemset, and add their subsets
# afterwards. This many at most, so that the subsets fit in a batch.
MAX_OPTIONAL = 16


class Goal(NamedTuple):
    min_count: int
    baskets: int
    max_size: int | None
    max_results: int
    kind: str = "frequent"  # only FP-Growth finds the other kinds
    # If set, the miner may raise min_count until fewer than this many itemsets of two items or
    # more reach it. Such a search cannot explode, not even on ties.
    keep: int | None = None
    segments: Table | None = None  # each has a threshold of its own, and min_count is the lowest

    @property
    def longest(self) -> int:
        """The size past which the subsets of one frequent itemset alone are too many."""
        return _longest(int(min(self.max_size or 64, 64)), int(min(self.max_results, 2**62)))

    def refusal(self) -> TooManyResults:
        frequent = f"in at least {self.min_count:,} of the {self.baskets:,} baskets"
        return TooManyResults(
            message(
                "More than {limit:,} itemsets (`max_results`) are {frequent}. Raise `min_support` "
                "or `min_count`, cap `max_size`, or raise `max_results` if you need them all.",
                limit=self.max_results,
                frequent="frequent in their segments" if self.segments else frequent,
            )
        )


class Mined(NamedTuple):
    table: Table  # codes, count
    min_count: int  # the goal's, or what it was raised to; the table may hold lower counts too


@cache
def _longest(max_size: int, max_results: int) -> int:
    def subsets(size: int) -> int:
        return sum(math.comb(size, part) for part in range(1, max_size + 1))

    return bisect.bisect_right(range(max_results + 1), max_results, key=subsets) - 1


def fitting_size(items: int, settings: Settings) -> int:
    """The largest max_size that fits even if all items are in every basket; 0 if none does."""
    judged = settings.kind != "frequent"  # that takes the itemsets of one more item
    itemsets = rules = 0
    for size in range(1, items + 2):
        itemsets += math.comb(items, size)
        rules += math.comb(items, size) * (2**size - 2) * settings.rules
        if max(itemsets, rules) > settings.max_results:
            break
    return max(size - 1 - judged, 0)


def too_many_rules(settings: Settings) -> TooManyResults:
    return TooManyResults(
        message(
            "More than {limit:,} rules (`max_results`) reach a confidence of {confidence:g}. Raise "
            "`min_confidence` or `min_support`, set `max_consequent=1` or `max_size`, pass "
            "`rules=False` for the itemsets alone, or raise `max_results`.",
            limit=settings.max_results,
            confidence=settings.min_confidence,
        )
    )
