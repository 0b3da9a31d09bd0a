"""For one item after another, the itemsets in which it is the rarest.

Each other member gets a row with a bit for each of that item's baskets, and an itemset's baskets
are the AND of its rows. Items are ranks, the commonest first.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.runtime.kernels.compiling import Array, kernel, signed, step
from sqlmine.runtime.kernels.vectors import WORDS, intersect, ones_in, shared_bits

Floats = np.typing.NDArray[np.float64]


class Grid(NamedTuple):
    """The distinct lines, once by basket and once by item. An entry is a place in `ranks`."""

    ranks: Array  # basket after basket, ascending
    basket_starts: Array
    baskets: Array  # item after item, ascending
    item_starts: Array
    reading_steps: Array  # per item: the entries of commoner items in its baskets


class Itemsets(NamedTuple):
    ranks: Array  # the members of one itemset after another
    starts: Array
    rarest: Array


class Scratch(NamedTuple):
    slots: Array  # per item: its row, or else row 0, which nobody reads
    words: Array
    entries: Array  # per row and basket whose bit is set; only for sums


class Found(NamedTuple):
    counts: Array  # per itemset
    amounts: Floats  # per kind of amount and entry
    sums: Floats  # per kind of amount and member
    groups: Array  # per basket; empty unless they are counted
    by_group: Array  # three rows: itemsets, groups and counts


@kernel
def lay_out(
    baskets: Array,
    ranks: Array,
    block_bits: int,
    starts: Array,
    grid: Grid,
    lengths: Array,
    entry_of_line: Array,
) -> None:
    """Three counting sorts: by item, by basket, and by item again. The last rank is no item.

    The first keeps blocks of 2 ** block_bits baskets apart, so that the second stays in the cache.
    `starts` has room for each block and rank. Repeats leave a gap after their basket's entries.
    """
    no_item, in_order = len(grid.reading_steps) - 1, grid.baskets
    for line in range(len(ranks)):
        starts[(signed(baskets[line]) >> block_bits) * (no_item + 1) + ranks[line] + 1] += 1
        grid.basket_starts[baskets[line] + 1] += ranks[line] != no_item
    _accumulate(starts)
    _accumulate(grid.basket_starts)
    for line in range(len(ranks)):
        bucket = np.uint64((signed(baskets[line]) >> block_bits) * (no_item + 1) + ranks[line])
        in_order[np.uint64(starts[bucket])] = line
        starts[bucket] += 1
    for line in in_order:
        basket, rank = baskets[line], ranks[line]
        entry = signed(grid.basket_starts[basket]) + signed(lengths[basket])
        if rank == no_item:
            entry = len(ranks)
        elif lengths[basket] and grid.ranks[np.uint64(entry - 1)] == rank:
            entry -= 1
        else:
            grid.ranks[np.uint64(entry)] = rank
            grid.reading_steps[rank] += lengths[basket]
            lengths[basket] += 1
        entry_of_line[line] = entry
    _list_by_item(grid, lengths)


@step
def _accumulate(numbers: Array) -> None:
    for at in range(1, len(numbers)):
        numbers[at] += numbers[at - 1]


@step
def _list_by_item(grid: Grid, lengths: Array) -> None:
    starts = grid.item_starts
    starts[:] = 0
    for basket in range(len(lengths)):
        for rank in grid.ranks[grid.basket_starts[basket] :][: lengths[basket]]:
            starts[rank + 2] += 1
    _accumulate(starts)
    for basket in range(len(lengths)):
        for rank in grid.ranks[grid.basket_starts[basket] :][: lengths[basket]]:
            grid.baskets[np.uint64(starts[rank + 1])] = basket
            starts[rank + 1] += 1


@kernel
def find_holders(
    grid: Grid, itemsets: Itemsets, chosen: Array, scratch: Scratch, found: Found
) -> int:
    """`chosen` is in the order of their rarest items. Gives the number of rows by group."""
    rows = first = 0
    while first < len(chosen):
        rarest, end = itemsets.rarest[chosen[first]], first + 1
        while end < len(chosen) and itemsets.rarest[chosen[end]] == rarest:
            end += 1
        baskets = grid.baskets[grid.item_starts[rarest] : grid.item_starts[rarest + 1]]
        width = (len(baskets) + 64 * WORDS - 1) // (64 * WORDS) * WORDS
        slots = _number_members(itemsets, chosen[first:end], scratch.slots, 1)
        scratch.words[: slots * width] = 0
        _read_baskets(grid, baskets, rarest, width, scratch)
        for itemset in chosen[first:end]:
            start = itemsets.starts[itemset]
            members = itemsets.ranks[start : itemsets.starts[itemset + 1]]
            _intersect_all(members, width, scratch)
            found.counts[itemset] = shared_bits(scratch.words, 0, 0, width)
            if len(found.sums) or len(found.groups):
                rows = _visit(itemset, start, members, baskets, width, scratch, found, rows)
        _number_members(itemsets, chosen[first:end], scratch.slots, 0)
        first = end
    return rows


@step
def _number_members(itemsets: Itemsets, chosen: Array, slots: Array, on: int) -> int:
    """Give each of their items a row, and count the rows. Or, if not `on`, take them away."""
    used = 1
    for itemset in chosen:
        for rank in itemsets.ranks[itemsets.starts[itemset] : itemsets.starts[itemset + 1]]:
            if not (on and slots[rank]):
                slots[rank] = used * on
                used += 1
    return used


@step
def _read_baskets(grid: Grid, baskets: Array, rarest: int, width: int, scratch: Scratch) -> None:
    for place in range(len(baskets)):
        entry, bit = np.uint64(grid.basket_starts[baskets[place]]), np.uint64(1 << (place & 63))
        while True:
            rank = grid.ranks[entry]
            slot = signed(scratch.slots[rank])
            scratch.words[np.uint64(slot * width + (place >> 6))] |= bit
            if len(scratch.entries):
                scratch.entries[np.uint64(slot * len(baskets) + place)] = entry
            if rank == rarest:
                break
            entry += np.uint64(1)


@step
def _intersect_all(members: Array, width: int, scratch: Scratch) -> None:
    """Into row 0."""
    so_far = signed(scratch.slots[members[0]]) * width
    for rank in members:
        intersect(
            scratch.words, so_far, signed(scratch.slots[rank]) * width, width, scratch.words, 0
        )
        so_far = 0


@step
def _visit(
    itemset: int,
    start: int,
    members: Array,
    baskets: Array,
    width: int,
    scratch: Scratch,
    found: Found,
    rows: int,
) -> int:
    """Add up the baskets of row 0."""
    by_group, own_rows_from = found.by_group, rows
    for at in range(width):
        word = scratch.words[at]
        while word:
            below = word - np.uint64(1)
            place, word = at * 64 + ones_in(below & ~word), word & below
            for kind in range(len(found.sums)):
                for member in range(len(members)):
                    slot = signed(scratch.slots[members[member]])
                    entry = scratch.entries[np.uint64(slot * len(baskets) + place)]
                    found.sums[kind, np.uint64(start + member)] += found.amounts[kind, entry]
            if len(found.groups):
                group = found.groups[baskets[np.uint64(place)]]
                if rows == own_rows_from or by_group[1, rows - 1] != group:
                    by_group[0, rows], by_group[1, rows], by_group[2, rows] = itemset, group, 0
                    rows += 1
                by_group[2, rows - 1] += 1
    return rows
