"""Trees from the pairs that SQL encodes: one if it fits in memory, else one for each shard.

A shard finds the itemsets whose rarest item is in a range of ranks, and needs nothing from other
shards (Li et al., "PFP: Parallel FP-Growth for Query Recommendation", 2008).
"""

import bisect
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.contract import Size
from sqlmine.miners.fpgrowth.loading import TREE_BYTES_PER_LINE, build_tree
from sqlmine.miners.fpgrowth.scanning import CHANGED, Baskets, scan
from sqlmine.miners.fpgrowth.tree import Tree
from sqlmine.runtime.arrays import as_numpy
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.messages import message

_MAX_LINES = 2**31  # nodes are numbered in 32 bits
_MIN_LINES = 2**16
_TREE_SHARE = 2 / 3  # of the memory
_BYTES_PER_BASKET = 8
_SHRINK_BY = 0.8
# A shard's lines can only be estimated. These correct the next estimate by the last shard.
_MARGIN = 1.15
_FIRST_MARGIN = 1.5  # the first shard has no rarer items, and so says little about the others
_AFTER_OVERFLOW = 2
_MOST_EXCLUDED_CODES = 8  # for one code; SQL removes the itemsets that break further ones


class Shard(NamedTuple):
    tree: Tree
    items: range  # the items of the tree to grow itemsets from


def line_capacity(work: Workspace, baskets: int) -> int:
    """How many lines one tree may hold. The rest is for the search and what it finds."""
    room = int(work.resources.memory * _TREE_SHARE) - _BYTES_PER_BASKET * baskets
    return min(max(room // TREE_BYTES_PER_LINE, _MIN_LINES), _MAX_LINES)


class CodeLimits(NamedTuple):
    """The arrays are indexed by code, and empty where the data has no such thing."""

    min_count_by_code: Array = np.zeros(0, np.int64)
    excluded_codes: Array = np.zeros((0, 0), np.int64)
    apart_from: int | None = None


class Items(NamedTuple):
    """The dictionary, the commonest item first."""

    codes: Array
    lines: Array
    limits: CodeLimits = CodeLimits()


def read_items(work: Workspace, data: Encoded) -> Items:
    def fetch(select: str) -> list[Array]:
        return [as_numpy(c.combine_chunks(), np.int64) for c in work.engine.arrow(select).columns]

    sql, (min_count_by_code, excluded_codes, _) = work.engine, CodeLimits()
    select = sql.render(
        "miners/fpgrowth/items", dictionary=data.dictionary, own_thresholds=data.own_thresholds
    )
    codes, lines, *min_counts = np.array(data.by_rank, np.int64) if data.by_rank else fetch(select)
    if data.own_thresholds:
        min_count_by_code = np.zeros(len(codes) + 1, np.int64)
        min_count_by_code[codes] = min_counts[0]
    if data.excluded_pairs and data.excluded_pairs.rows:
        own, places, others = fetch(
            sql.render(
                "miners/fpgrowth/excluded_codes",
                excluded_pairs=data.excluded_pairs,
                most=_MOST_EXCLUDED_CODES,
            )
        )
        excluded_codes = np.zeros((len(codes) + 1, places.max() + 1), np.int64)
        excluded_codes[own, places] = others
    return Items(codes, lines, CodeLimits(min_count_by_code, excluded_codes, data.apart_from))


class Planner:
    """Divides the ranks into ranges whose shards should fit a number of lines."""

    def __init__(self, dictionary: Items, baskets: int, parts: int, memory: int) -> None:
        self._before = np.concatenate(([0], np.cumsum(dictionary.lines)))
        self._apart_from = dictionary.limits.apart_from or len(self._before)
        self._baskets, self._parts, self._memory = baskets, parts, memory

    def expected_lines(self, items: range) -> float:
        """The shard's own lines, and those of commoner items if items were independent."""
        own = self._before[items.stop] - self._before[items.start]
        others = -self._before[min(items.start, self._apart_from - 1)] * np.expm1(
            -own / self._baskets
        )
        return float(own + others) / self._parts

    def next(self, start: int, capacity: float) -> range:
        stops = range(start + 2, len(self._before))
        fitting = bisect.bisect(
            stops, capacity, key=lambda stop: self.expected_lines(range(start, stop))
        )
        return range(start, start + 1 + fitting)

    def all(self, capacity: float, at_least: int) -> list[range]:
        """Every shard at once, and smaller ones than need be if there would be too few."""
        items, wanted = len(self._before) - 1, capacity
        while True:
            shards = [self.next(0, wanted)]
            while shards[-1].stop < items:
                shards.append(self.next(shards[-1].stop, wanted))
            largest = max(map(self.expected_lines, shards))
            if largest > capacity:
                raise self.refusal()
            wanted = min(wanted, largest) * _SHRINK_BY
            if len(shards) >= min(at_least, items):
                return shards

    def refusal(self) -> SqlmineError:
        return SqlmineError(
            message(
                "The baskets of one item are too many for FP-Growth in {memory:,} bytes. "
                'Raise `memory_limit`, or pass `algorithm="apriori"`, which spills to disk.',
                memory=self._memory,
            )
        )


def cut(
    work: Workspace, data: Encoded, size: Size, dictionary: Items, hashed: bool
) -> Iterator[Shard]:
    engine, span, (codes, lines, _) = work.engine, size.span_of_part, dictionary
    capacity = line_capacity(work, span)
    select = partial(
        engine.render, "miners/fpgrowth/pairs", pairs=data.pairs, apart_from=data.apart_from
    )
    planner = Planner(dictionary, size.census.baskets, size.parts, work.resources.memory)
    start, actual_over_expected = 0, 1.0
    while start < len(codes):
        items = planner.next(start, capacity / actual_over_expected)
        work.progress.show("Building the FP-tree", f"{items.stop:,} of {len(codes):,} items")
        baskets = engine.stream_pairs(
            select(items=items, whole=len(items) == len(codes)),
            partial(scan, most_lines=min(capacity, int(lines[: items.stop].sum()))),
        )
        if baskets is None and lines[: items.stop].sum() <= capacity:
            raise SqlmineError(CHANGED)
        if baskets is None and len(items) == 1:
            raise planner.refusal()
        if baskets is None:
            actual_over_expected = _AFTER_OVERFLOW * capacity / planner.expected_lines(items)
            continue
        seen = (len(baskets.items) + 1) / planner.expected_lines(items)
        actual_over_expected = _MARGIN * seen if start else _FIRST_MARGIN
        shards = shard_of(baskets, codes, items, hashed, work.resources.threads)
        del baskets
        while shards:  # no name holds it while the next one is read
            yield shards.pop()
        start = items.stop


def shard_of(
    baskets: Baskets, codes: Array, items: range, hashed: bool, threads: int
) -> list[Shard]:
    """Of baskets whose items are ranks from 1. There is none if they are empty."""
    if not len(baskets.items):
        return []
    if baskets.items.max() > items.stop:
        raise SqlmineError(CHANGED)
    np.subtract(baskets.items, 1, out=baskets.items)
    return [Shard(build_tree(baskets, codes[: items.stop], hashed, threads), items)]
