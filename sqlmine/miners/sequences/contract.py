"""What a miner of sequences is asked for, and what it gives.

Its data is a relation of (customer, tick, code, rank), in which a row may repeat. It gives a
table of `SCHEMA`, which may also hold sequences that the final threshold leaves out.
"""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.arguments.settings import MAX_RESULTS
from sqlmine.errors import TooManyResults
from sqlmine.runtime.messages import message

SCHEMA = pa.schema(
    {
        "codes": pa.list_(pa.int32()),  # ascending within a step
        "steps": pa.list_(pa.int32()),  # for each code, from 1
        "count": pa.int64(),
        "count_before": pa.int64(),  # without the last step; 0 if that is the only one
    }
)
_ITEMS_PER_RESULT = 6  # on average, at the limit
_SIZES = 2**31  # a merit is count * _SIZES - size, so that of two equal counts the shorter wins


class Goal(NamedTuple):
    min_count: int
    customers: int
    max_size: int | None
    max_gap: int | None  # in ticks
    max_results: int
    top_k: int | None = None

    def refusal(self) -> TooManyResults:
        return TooManyResults(
            message(
                "More than {goal.max_results:,} sequences (`max_results`) are those of at least "
                "{goal.min_count:,} of the {goal.customers:,} customers. Raise `min_support` or "
                "`min_count`, cap `max_size`, or raise `max_results` if you need them all.",
                goal=self,
            )
        )


class Tally:
    """Counts what a miner finds. It refuses too much, and with top_k it raises the threshold."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.found = goal, 0
        self._best = np.empty(0, np.int64)  # with top_k, the k highest merits
        self._least_merit = self._items = 0

    @property
    def room(self) -> int:
        """For so many more. Those that top_k finds on its way count too, so it gets more."""
        most = self.goal.max_results
        return (max(2 * most, MAX_RESULTS) if self.goal.top_k else most) - self.found

    def least_count(self, size: int) -> int:
        """What a sequence of that size needs, as far as is known."""
        return max(self.goal.min_count, -(-(self._least_merit + size) // _SIZES))

    def add(self, sequences: int, size: int) -> None:
        self.found, self._items = self.found + sequences, self._items + sequences * size
        if self.room < 0:
            raise self.goal.refusal()
        if self._items > (most := _ITEMS_PER_RESULT * max(self.goal.max_results, MAX_RESULTS)):
            raise TooManyResults(
                message("The sequences have over {most:,} items in all. Cap `max_size`.", most=most)
            )

    def rank(self, counts: NDArray[np.integer[Any]], size: int) -> None:
        """With top_k, take in the counts of some sequences of one size."""
        if k := self.goal.top_k:
            self._best = np.append(self._best, counts * _SIZES - size)
            if len(self._best) >= k:
                self._best = np.partition(self._best, -k)[-k:]
                self._least_merit = int(self._best[0])
