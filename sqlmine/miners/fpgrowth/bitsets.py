"""Conditional bases as bit sets: a row of words for each item, with a bit for each basket.

Where a base is small or dense, two items' baskets are counted sooner by AND than by any tree.
"""

import numpy as np

from sqlmine.runtime.kernels.compiling import Array, signed, step
from sqlmine.runtime.kernels.vectors import WORDS, extract_bits, intersect, ones_in, shared_bits

BITS = 64
_NARROW = 3  # so many words are counted one by one; more are filled up to whole vectors
_PAIR_STEPS = 3  # what a pair of items costs besides its words
_NARROWING_STEPS = 12  # for a word, as the steps of a vector's pairs are counted
_CACHED_WIDTH, _WAITING_STEPS = 1024, 2  # wider rows wait so much longer for memory
_SLOW_STEPS, _WIDTH_THAT_DOUBLES = 4, 8
_ENTRY_STEPS = 2  # what a pair of entries of one path costs in a tree


@step
def width_of(baskets: int) -> int:
    words = (baskets + BITS - 1) // BITS
    return words if words <= _NARROW else (words + WORDS - 1) // WORDS * WORDS


@step
def are_quicker(items: int, width: int, entries: int, paths: int, steps_per_vector: int) -> bool:
    """Than a tree of so many entries, to count all pairs of the items."""
    steps = width * steps_per_vector / WORDS
    # Trees shrink as the search deepens, and bit sets that are slow to count then fall behind.
    steps *= 1 + (steps_per_vector > _SLOW_STEPS) * width / _WIDTH_THAT_DOUBLES
    in_bits = float(items) * items * (steps + _PAIR_STEPS)
    return bool(in_bits < _ENTRY_STEPS * entries * (1 + entries / paths))


@step
def count_shared(words: Array, one: int, other: int, width: int) -> int:
    if width > _NARROW:
        return shared_bits(words, one, other, width)
    count = ones_in(words[np.uint64(one)] & words[np.uint64(other)])
    for at in range(1, width):
        count += ones_in(words[np.uint64(one + at)] & words[np.uint64(other + at)])
    return count


@step
def write_shared(words: Array, one: int, other: int, width: int, target: Array, at: int) -> None:
    if width > _NARROW:
        intersect(words, one, other, width, target, at)
        return
    target[np.uint64(at)] = words[np.uint64(one)] & words[np.uint64(other)]
    for word in range(1, width):
        target[np.uint64(at + word)] = words[np.uint64(one + word)] & words[np.uint64(other + word)]


@step
def is_worth_narrowing(items: int, width: int, narrow: int, steps_per_vector: int) -> bool:
    """Whether the words saved on all pairs of the items pay for `write_narrowed` on each."""
    steps = steps_per_vector + _WAITING_STEPS * int(width > _CACHED_WIDTH)
    return items * (width - narrow) * steps > _NARROWING_STEPS * width


@step
def write_narrowed(
    words: Array, one: int, other: int, width: int, target: Array, at: int, narrow: int
) -> None:
    """The bits of `other` in the baskets of `one` alone, side by side in `narrow` words.

    The word after those is written over.
    """
    bits, unfinished = at * BITS, np.uint64(0)
    for word in range(width):
        mask, used = words[np.uint64(one + word)], np.uint64(bits & 63)
        kept = np.uint64(extract_bits(words[np.uint64(other + word)], mask))
        unfinished |= kept << used
        target[np.uint64(bits >> 6)] = unfinished
        later = bits + ones_in(mask)
        rest = kept >> np.uint64(1) >> (np.uint64(63) - used)
        unfinished, bits = rest if (later ^ bits) >> 6 else unfinished, later
    for word in range(bits >> 6, at + narrow):
        target[np.uint64(word)], unfinished = unfinished, np.uint64(0)


@step
def set_bit(words: Array, row: int, bit: int) -> None:
    words[np.uint64(row + (bit >> 6))] |= np.uint64(1) << np.uint64(bit & 63)


@step
def set_bits(words: Array, row: int, first: int, count: int) -> None:
    while count:
        some = min(count, BITS - (first & 63))
        ones = ~np.uint64(0) >> np.uint64(BITS - some)
        words[np.uint64(row + (first >> 6))] |= ones << np.uint64(first & 63)
        first, count = first + some, count - some


@step
def sum_where_set(words: Array, row: int, width: int, values: int) -> int:
    """Of the words from `values` on, those whose bit is set in the row."""
    total = np.uint64(0)
    for at in range(width):
        word, first = words[np.uint64(row + at)], values + at * BITS
        for bit in range(BITS):
            total += words[np.uint64(first + bit)] * (word >> np.uint64(bit) & np.uint64(1))
    return signed(total)
