"""Numbers the items of baskets in memory anew, the commonest first, as a tree needs them."""

from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.engines.workspace import Table, Workspace
from sqlmine.miners.fpgrowth.loading import BLOCK_LINES, LINES_PER_ITEM, SPARE_PLACES, count_lines
from sqlmine.runtime.arrays import as_arrow, as_numpy
from sqlmine.runtime.kernels.compiling import Array, kernel
from sqlmine.runtime.threads import map_in_threads

_OWN_CODES = 4096  # items up to this serve as their own codes


class Ranked(NamedTuple):
    """The items, the commonest first. The rank after the last stands for a missing item."""

    items: pa.Array
    lines: Array
    rank_by_number: Array

    @classmethod
    def of(cls, items: pa.Array, lines: Array) -> Ranked:
        """From the items and their lines, by the numbers that they have so far."""
        numbers, ranks = np.argsort(-lines), np.full(len(lines) + 1, len(lines), np.uint32)
        ranks[numbers] = np.arange(len(lines))
        return cls(items.take(as_arrow(numbers)), lines[numbers], ranks)

    def replace_numbers(self, numbers: Array, threads: int) -> None:
        shares = np.array_split(numbers, min(threads, len(numbers) // BLOCK_LINES + 1))
        map_in_threads(partial(renumber, self.rank_by_number), shares, threads)

    def lines_at_rank(self, rank: int) -> int:
        return int(self.lines[rank - 1]) if rank <= len(self.lines) else 0

    def encode(self, work: Workspace, min_count: int) -> tuple[Array, Table]:
        """The code of each rank that may be frequent, and the dictionary of those codes."""
        items = self.items[: np.count_nonzero(self.lines >= min_count)]
        ranks = pc.sort_indices(items)  # Arrow sorts text by its bytes, and so by code point
        items, codes = items.take(ranks), np.arange(1, len(items) + 1)
        is_text = not pa.types.is_integer(items.type)
        if len(items) and not is_text and items[0].as_py() >= 1 and items[-1].as_py() <= _OWN_CODES:
            # Such items are their own codes, so that itemsets need no decoding.
            codes = as_numpy(items.cast("int64"), np.int64)
            items = as_arrow(np.arange(1, codes[-1] + 1)).cast(items.type)
        code_by_rank = np.empty_like(codes)
        code_by_rank[as_numpy(ranks, np.int64)] = codes
        return code_by_rank, _dictionary(work, items, is_text)


def _dictionary(work: Workspace, items: pa.Array, is_text: bool) -> Table:
    codes = as_arrow(np.arange(1, len(items) + 1, dtype=np.int32))
    exposed = work.expose_arrow("dictionary", pa.table({"code": codes, "item": items}))
    if not is_text:
        return exposed
    exact = work.store("miners/fpgrowth/text_dictionary", dictionary=exposed)
    work.drop(exposed)
    return replace(exact, arrow=exposed.arrow)


def count_items(numbers: Array, known: int, threads: int) -> Array:
    """The lines of each number below `known`."""

    def count(share: Array) -> Array:
        lines = np.zeros(known + SPARE_PLACES, np.int64)
        count_lines(share, known, lines)
        return lines[:known]

    # Each share has counters of its own, which together must stay smaller than the lines.
    worth_a_share = max(BLOCK_LINES, LINES_PER_ITEM * known)
    shares = np.array_split(numbers, min(threads, len(numbers) // worth_a_share + 1))
    return reduce(np.add, map_in_threads(count, shares, threads))


@kernel
def renumber(new_numbers: Array, items: Array) -> None:
    for line in range(len(items)):
        items[line] = new_numbers[items[line]]
