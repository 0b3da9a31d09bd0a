"""Numbers the items of baskets in memory anew, the commonest first, as a tree needs them."""

from functools import partial, reduce

import numpy as np

from sqlmine.miners.fpgrowth.loading import BLOCK_LINES, LINES_PER_ITEM, SPARE_PLACES, count_lines
from sqlmine.runtime.kernels.compiling import Array, kernel
from sqlmine.runtime.threads import map_in_threads


def rank_items(items: Array, known: int, threads: int) -> tuple[Array, Array]:
    """Replace each number by its rank, and give the earlier number and the lines of each rank.

    The number `known` stands for a missing item. It stays as it is, and gets no rank.
    """

    def count(share: Array) -> Array:
        lines = np.zeros(known + SPARE_PLACES, np.int64)
        count_lines(share, known, lines)
        return lines[:known]

    # Each share has counters of its own, which together must stay smaller than the lines.
    worth_a_share = max(BLOCK_LINES, LINES_PER_ITEM * known)
    shares = np.array_split(items, min(threads, len(items) // worth_a_share + 1))
    lines = reduce(np.add, map_in_threads(count, shares, threads))
    numbers, ranks = np.argsort(-lines), np.full(known + 1, known, np.uint32)
    ranks[numbers] = np.arange(known)
    map_in_threads(partial(renumber, ranks), shares, threads)
    return numbers, lines[numbers]


@kernel
def renumber(new_numbers: Array, items: Array) -> None:
    for line in range(len(items)):
        items[line] = new_numbers[items[line]]
