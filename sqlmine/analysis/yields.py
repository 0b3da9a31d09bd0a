"""How many itemsets each threshold would give: counted for high ones, and estimated below."""

import bisect
import math
from dataclasses import dataclass

from sqlmine.engines.base import Row

EXACT_ITEMSETS = 300_000
_STEEPEST_SLOPE = 30
_STRETCH = 4  # the slope is that over which the itemsets last grew so many times


@dataclass(frozen=True)
class ItemsetCurve:
    histogram: list[Row]  # count, and the itemsets that reach it; the highest count first
    exact_from: int

    def itemsets(self, min_count: int, subsets: float) -> float:
        """Counted where the search reached; below that, its last stretch is continued."""
        reached = bisect.bisect_right(self.histogram, -min_count, key=lambda row: -row["count"])
        counted = float(self.histogram[reached - 1]["itemsets"]) if reached else 0.0
        if min_count >= self.exact_from:
            return counted
        # Every frequent itemset is a subset of min_count baskets or more.
        most = subsets / min_count
        earlier = [row for row in self.histogram if row["itemsets"] <= counted / _STRETCH]
        if min_count == 1 or not earlier or counted < EXACT_ITEMSETS / 100:  # a cliff, not a slope
            return most
        slope = math.log(counted / earlier[-1]["itemsets"], earlier[-1]["count"] / self.exact_from)
        return min(
            max(
                counted * (self.exact_from / min_count) ** min(slope, _STEEPEST_SLOPE),
                EXACT_ITEMSETS,
            ),
            most,
        )


def subsets_of_a_basket(size: int, max_size: int | None) -> float:
    if max_size is None:
        return 2.0 ** min(size, 900) - 1
    return float(min(sum(math.comb(size, k) for k in range(1, min(max_size, size) + 1)), 2**900))
