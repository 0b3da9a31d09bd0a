"""Seeds for the random 64-bit keys of items. The XOR of its items' keys is an itemset's id."""

import itertools
from collections.abc import Iterator

FIRST_SEED = 0x5EED_0000_0000_0001


def seeds() -> Iterator[int]:
    """Another is needed only where two itemsets draw the same id."""
    return itertools.count(FIRST_SEED, 1 << 32)
