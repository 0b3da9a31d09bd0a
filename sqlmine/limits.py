"""What a miner is asked for, how far it may go, and what a refusal says."""

import bisect
import math
from functools import cache
from typing import NamedTuple

from sqlmine.errors import TooManyResults
from sqlmine.settings import Settings

# Both miners set aside items that are in every basket of an itemset, and add their subsets
# afterwards. This many at most, so that the subsets fit in a batch.
MAX_OPTIONAL = 16


class Goal(NamedTuple):
    min_count: int
    baskets: int
    max_size: int | None
    max_results: int

    @property
    def longest(self) -> int:
        """The size past which the subsets of one frequent itemset alone are too many."""
        return _longest(int(min(self.max_size or 64, 64)), int(min(self.max_results, 2**62)))

    def refusal(self) -> TooManyResults:
        cap = f"lower max_size from {self.max_size}" if self.max_size else "set max_size=3"
        return TooManyResults(
            f"More than {self.max_results:,} itemsets (max_results) are in at least "
            f"{self.min_count:,} of the {self.baskets:,} baskets. Raise min_support or "
            f"min_count, or {cap}, or raise max_results if you need them all."
        )


@cache
def _longest(max_size: int, max_results: int) -> int:
    def subsets(size: int) -> int:
        return sum(math.comb(size, part) for part in range(1, max_size + 1))

    return bisect.bisect_right(range(max_results + 1), max_results, key=subsets) - 1


def too_many_rules(settings: Settings) -> TooManyResults:
    return TooManyResults(
        f"More than {settings.max_results:,} rules (max_results) reach a confidence of "
        f"{settings.min_confidence:g}. Raise min_confidence or min_support, set max_consequent=1 "
        "or max_size, pass rules=False for the itemsets alone, or raise max_results."
    )
