"""Goes down a list of rules, and takes each that does not repeat those taken before it.

A rule uses up its itemset, each pair of its items, and half of each item. An item that the caller
asked about is never used up.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.runtime.arrays import as_numpy, numbers

Integers = NDArray[np.int64]

_RULES_PER_ITEM = 2


class Roles:
    """Which items count as one, and which were asked about."""

    def __init__(self, items: pa.Table, asked: Sequence[int]) -> None:
        """`items` has code, twin (the code that stands for it) and shared (in all segments)."""
        codes = numbers(items, "code")
        self._twin, self._shared = np.zeros((2, codes.max(initial=0) + 1), np.int64)
        self._twin[codes], self._shared[codes] = numbers(items, "twin"), numbers(items, "shared")
        self._asked = np.array(asked, np.int64)

    def of(self, rules: pa.Table, across_segments: bool) -> Integers:
        """A sorted row of distinct numbers for each, padded with 0. Asked ones are below 0."""
        sizes = numbers(rules, "size")
        codes = as_numpy(rules["codes"].combine_chunks().flatten(), np.int32)
        is_asked = np.isin(codes, self._asked)
        roles = np.where(is_asked, codes, self._twin[codes])
        roles = self._shared[roles] if across_segments else roles
        rows = np.zeros((len(sizes), sizes.max(initial=1)), np.int64)
        rows[np.arange(rows.shape[1]) < sizes[:, None]] = np.where(is_asked, -roles, roles)
        rows.sort(axis=1)
        rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = 0
        return np.sort(rows, axis=1)


def pick(itemsets: Integers) -> NDArray[np.bool_]:
    """Which of these rows of `Roles.of` are taken. The best comes first."""
    one, other = (itemsets[:, at] for at in np.triu_indices(itemsets.shape[1], 1))
    pairs = np.where((one > 0) & (other > 0), one << 31 | other, 0)
    wholes = np.unique(itemsets, axis=0, return_inverse=True)[1].reshape(-1, 1) + 1
    needs = [_Need.of(itemsets, _RULES_PER_ITEM), _Need.of(pairs, 1), _Need.of(wholes, 1)]
    # One at a time would be slow. Each round takes all rules that no open one before them can
    # crowd out, and closes those that the taken ones do.
    is_open = np.ones(len(itemsets), bool)
    while True:
        is_taken = is_open.copy()
        for need in needs:
            is_taken[need.rules[places_within(need.things) >= need.room]] = False
        if (is_taken == is_open).all():
            return is_taken
        for need in needs:
            used = np.bincount(need.things, is_taken[need.rules])
            is_open[need.rules[(used[need.things] >= need.room) & ~is_taken[need.rules]]] = False
        needs = [need.among(is_open) for need in needs]


class _Need(NamedTuple):
    """Each element says that a rule needs a thing. A thing has room for so many rules."""

    rules: Integers
    things: Integers
    room: int

    @classmethod
    def of(cls, things: Integers, room: int) -> Self:
        """From a row of things for each rule, in which only those above 0 count."""
        is_needed = things > 0
        return cls(
            np.nonzero(is_needed)[0], np.unique(things[is_needed], return_inverse=True)[1], room
        )

    def among(self, is_open: NDArray[np.bool_]) -> Self:
        kept = is_open[self.rules]
        return self._replace(rules=self.rules[kept], things=self.things[kept])


def places_within(groups: NDArray[Any]) -> Integers:
    """For each element, how many of the same value come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
