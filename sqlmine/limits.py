"""How far a search may go before it is refused, and what the refusal says."""

import bisect
import math

from sqlmine.errors import TooManyResults
from sqlmine.settings import Settings

# Both miners set aside items that are in every basket of an itemset, and add their subsets
# afterwards. This many at most, so that the subsets fit in a batch.
MAX_OPTIONAL = 16


def longest_itemset(settings: Settings) -> int:
    """The size past which the subsets of one frequent itemset alone are too many."""

    def subsets(size: int) -> int:
        largest = min(size, settings.max_size or size, 64)
        return sum(math.comb(size, part) for part in range(1, largest + 1))

    sizes = range(min(settings.max_results, 2**31) + 1)
    if settings.max_size != 1:
        sizes = sizes[: math.isqrt(2 * settings.max_results) + 2]
    return bisect.bisect_right(sizes, settings.max_results, key=subsets) - 1


def too_many_itemsets(settings: Settings, min_count: int, baskets: int) -> TooManyResults:
    cap = f"lower max_size from {settings.max_size}" if settings.max_size else "set max_size=3"
    return TooManyResults(
        f"More than {settings.max_results:,} itemsets (max_results) are in at least "
        f"{min_count:,} of the {baskets:,} baskets. Raise min_support or min_count, or {cap}, "
        "or raise max_results if you need them all."
    )


def too_many_rules(settings: Settings) -> TooManyResults:
    return TooManyResults(
        f"More than {settings.max_results:,} rules (max_results) reach a confidence of "
        f"{settings.min_confidence:g}. Raise min_confidence or min_support, set max_consequent=1 "
        "or max_size, pass rules=False for the itemsets alone, or raise max_results."
    )
