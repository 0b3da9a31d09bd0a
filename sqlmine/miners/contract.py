"""What a miner is asked for, and what it gives. Its data is a baskets.dictionary.Encoded."""

import bisect
import math
from abc import ABC, abstractmethod
from functools import cache
from typing import NamedTuple

from sqlmine.baskets.census import Census
from sqlmine.engines.workspace import Table
from sqlmine.errors import TooManyResults
from sqlmine.runtime.messages import message
from sqlmine.sources.lines import Lines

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
    own_thresholds: bool = False  # each code has one, and min_count is the lowest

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
                frequent="frequent" if self.own_thresholds else frequent,
            )
        )


class Size(NamedTuple):
    """Of the data that a miner gets, for its plans."""

    census: Census  # of all baskets
    span: int  # their numbers are below this
    parts: int = 1  # the miner gets one of so many even parts
    part: int = 0

    @property
    def span_of_part(self) -> int:
        return -(-self.span // self.parts)


class Mined(NamedTuple):
    table: Table  # codes, count
    min_count: int  # the goal's, or what it was raised to; the table may hold lower counts too


@cache
def _longest(max_size: int, max_results: int) -> int:
    def subsets(size: int) -> int:
        return sum(math.comb(size, part) for part in range(1, max_size + 1))

    return bisect.bisect_right(range(max_results + 1), max_results, key=subsets) - 1


class CodedItemsets(NamedTuple):
    table: Table  # codes, count; complete from min_count up
    min_count: int
    dictionary: Table  # code, item
    kind: str = "frequent"  # of another kind, the table holds just those itemsets
    apart_from: int | None = None  # an itemset has at most one code from this one up


class Route(ABC):
    """Lines that were counted once, and can be mined for as many goals as are asked.

    dictionary_route.py takes any lines. fpgrowth/direct.py spares plain ones the work in SQL.
    """

    census: Census

    @abstractmethod
    def lines_at_rank(self, rank: int) -> int:
        """How many lines the rank-th commonest item has; 0 if there are fewer items."""

    def distinct_lines(self, lines: Lines) -> Lines:
        """The same baskets, each item once, if the route can give that for the cost of a copy.

        Their keys may then be other than the source's. Otherwise the lines come back as they are.
        """
        return lines

    @abstractmethod
    def mine(self, goal: Goal) -> CodedItemsets:
        """The goal's kind is a wish: Apriori and clusters find all frequent itemsets."""
