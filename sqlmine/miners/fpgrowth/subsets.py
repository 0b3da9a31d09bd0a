"""Looks up the subsets of itemsets that are in memory, which in SQL takes a join for each step.

It gives the itemsets' ids, the rules with one consequent, and their `simpler_confidence`.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.runtime.arrays import as_arrow, as_numpy, pooled
from sqlmine.runtime.kernels.compiling import Array, kernel
from sqlmine.runtime.threads import map_in_threads

_ROWS_AT_A_TIME = 1 << 15
_MISSING = -1
Floats = np.typing.NDArray[np.float64]


class Itemsets(NamedTuple):
    codes: Array  # the members of one itemset after another, ascending
    starts: Array  # per itemset, and one more
    counts: Array
    ids: Array


class Bounds(NamedTuple):
    """What makes a rule confident."""

    min_count: int
    min_confidence: float
    max_size: int


class Rules(NamedTuple):
    """Those with one consequent, by the row of their antecedent."""

    starts: Array  # per itemset, and two more
    codes: Array  # of the consequents
    counts: Array
    simpler_confidences: Floats  # or empty


class Subsets:
    def __init__(self, table: pa.Table, keys: Array, threads: int) -> None:
        """`table` has codes and count, with the subsets of each. `keys` are those of the codes."""
        self._lists, self._keys, self._threads = table["codes"].combine_chunks(), keys, threads
        starts = as_numpy(self._lists.offsets, np.int32)
        codes = as_numpy(self._lists.values, np.int32)
        counts = as_numpy(table["count"].combine_chunks(), np.int64)
        self._all = Itemsets(codes, starts, counts, pooled(len(counts), np.uint64))
        self._slots = np.full(2 << len(counts).bit_length(), _MISSING, np.int32)
        self.ids_are_distinct = number_itemsets(self._all, keys, self._slots)
        self.largest = int(np.diff(starts).max())

    def with_ids(self) -> pa.Table:
        itemsets = self._all
        return pa.table(
            {"codes": self._lists, "count": as_arrow(itemsets.counts), "id": as_arrow(itemsets.ids)}
        )

    def confident(self, bounds: Bounds, baskets: int) -> tuple[pa.Table, int]:
        """The itemsets with lists of the rules whose antecedent they are, and how many those are.

        Unless the number of `baskets` is 0, each rule gets the best confidence of its simpler ones.
        """
        itemsets, rows = self._all, len(self._all.counts)
        # For each member: the row of its itemset without it, and whether that implies it.
        without, is_rule = (pooled(len(itemsets.codes), type_) for type_ in (np.int32, np.uint8))

        def look_up(first: int) -> None:
            end = min(first + _ROWS_AT_A_TIME, rows)
            find_subsets(itemsets, self._keys, self._slots, first, end, bounds, without, is_rule)

        map_in_threads(look_up, range(0, rows, _ROWS_AT_A_TIME), self._threads)
        simpler = self._simpler_confidences(without, baskets) if baskets else np.empty(0)
        made = int(np.count_nonzero(is_rule))
        rules = Rules(
            starts=np.zeros(rows + 2, np.int32),
            codes=pooled(made, np.int32),
            counts=pooled(made, np.int32),
            simpler_confidences=pooled(made if baskets else 0, np.float64),
        )
        sort_by_antecedent(itemsets, without, is_rule, simpler, rules)
        lists = {"rule_codes": rules.codes, "rule_counts": rules.counts}
        table, starts = self.with_ids(), as_arrow(rules.starts[:-1])
        for name, values in (lists | ({"simpler": rules[-1]} if baskets else {})).items():
            table = table.append_column(name, pa.ListArray.from_arrays(starts, as_arrow(values)))
        return pa.Table.from_batches(table.to_batches(_ROWS_AT_A_TIME)), made

    def _simpler_confidences(self, without: Array, baskets: int) -> Floats:
        """For each member as the consequent, the best confidence of the simpler rules."""
        best, sizes = pooled((2, len(without)), np.float64), np.diff(self._all.starts)
        for size in range(1, self.largest + 1):
            rows = np.flatnonzero(sizes == size)
            shares = np.array_split(rows, len(rows) // _ROWS_AT_A_TIME + 1)
            map_in_threads(
                partial(take_best, self._all, without, baskets, best), shares, self._threads
            )
        return best[0]  # type: ignore[no-any-return]


@kernel
def number_itemsets(itemsets: Itemsets, keys: Array, slots: Array) -> bool:
    """Give each its id, and a slot in the hash table. False if two draw the same id."""
    mask = np.uint64(len(slots) - 1)
    for row in range(len(itemsets.counts)):
        id_ = np.uint64(0)
        for code in itemsets.codes[itemsets.starts[row] : itemsets.starts[row + 1]]:
            id_ ^= keys[np.uint32(code)]
        itemsets.ids[row] = id_
    for row in range(len(itemsets.counts)):
        slot = itemsets.ids[row] & mask
        while slots[slot] != _MISSING:
            if itemsets.ids[slots[slot]] == itemsets.ids[row]:
                return False
            slot = (slot + np.uint64(1)) & mask
        slots[slot] = row
    return True


@kernel
def find_subsets(
    itemsets: Itemsets,
    keys: Array,
    slots: Array,
    first: int,
    end: int,
    bounds: Bounds,
    without: Array,
    is_rule: Array,
) -> None:
    """Fill in `without` and `is_rule` for these rows."""
    mask = np.uint64(len(slots) - 1)
    for row in range(first, end):
        count, start, stop = itemsets.counts[row], itemsets.starts[row], itemsets.starts[row + 1]
        is_wanted = count >= bounds.min_count and stop - start <= bounds.max_size
        for member in range(start, stop):
            wanted = itemsets.ids[row] ^ keys[np.uint32(itemsets.codes[member])]
            slot = wanted & mask
            while slots[slot] != _MISSING and itemsets.ids[np.uint32(slots[slot])] != wanted:
                slot = (slot + np.uint64(1)) & mask
            subset = without[member] = slots[slot]
            is_confident = count / itemsets.counts[subset] >= bounds.min_confidence
            is_rule[member] = is_wanted & (subset != _MISSING) & is_confident


@kernel
def take_best(itemsets: Itemsets, without: Array, baskets: int, best: Floats, rows: Array) -> None:
    """Fill in, for rows whose subsets are done, the best of the simpler rules, and of those and
    the rule itself. A single item's rule has no antecedent."""
    simpler, with_own, one = best[0], best[1], np.uint64(1)
    for row in rows:
        start, end = np.uint64(itemsets.starts[row]), np.uint64(itemsets.starts[row + 1])
        for member in range(start, end):
            simpler[member] = 0
        for dropped in range(start, end):
            if without[dropped] >= 0:
                below = np.uint64(itemsets.starts[without[dropped]])
                for place in range(end - start - one):
                    kept = start + place + np.uint64(start + place >= dropped)
                    other = with_own[below + place]
                    simpler[kept] = other if other > simpler[kept] else simpler[kept]
        for member in range(start, end):
            subset = without[member]
            own = itemsets.counts[row] / (itemsets.counts[subset] if subset >= 0 else baskets)
            with_own[member] = own if own > simpler[member] else simpler[member]


@kernel
def sort_by_antecedent(
    itemsets: Itemsets, without: Array, is_rule: Array, simpler: Floats, rules: Rules
) -> None:
    """A counting sort, after which `starts` has moved one place on."""
    starts = rules.starts
    for member in range(len(without)):
        starts[np.uint32(without[member] + 2)] += is_rule[member]
    for row in range(2, len(starts)):
        starts[row] += starts[row - 1]
    for row in range(len(itemsets.counts)):
        for member in range(np.uint32(itemsets.starts[row]), np.uint32(itemsets.starts[row + 1])):
            if is_rule[member]:
                at = np.uint32(starts[np.uint32(without[member] + 1)])
                starts[np.uint32(without[member] + 1)] += 1
                rules.codes[at], rules.counts[at] = itemsets.codes[member], itemsets.counts[row]
                if len(simpler):
                    rules.simpler_confidences[at] = simpler[member]
