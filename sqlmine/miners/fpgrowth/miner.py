"""FP-Growth from trees to a table of itemsets."""

import threading
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.base import Resources
from sqlmine.engines.workspace import Workspace
from sqlmine.miners.contract import MAX_OPTIONAL, Goal, Mined, Size
from sqlmine.miners.fpgrowth import families
from sqlmine.miners.fpgrowth.condensed import CLOSED, FREQUENT, MAXIMAL, HashedFamilies, merge
from sqlmine.miners.fpgrowth.dealing import Dealt, can_deal
from sqlmine.miners.fpgrowth.families import BATCH_ITEMSETS, ITEMSETS, MEMBERS, Families
from sqlmine.miners.fpgrowth.loading import build_tree, every_form
from sqlmine.miners.fpgrowth.ranking import renumber
from sqlmine.miners.fpgrowth.scanning import Baskets, scan
from sqlmine.miners.fpgrowth.search import Search
from sqlmine.miners.fpgrowth.shards import (
    CodeLimits,
    Shard,
    cut,
    line_capacity,
    read_items,
    shard_of,
)
from sqlmine.miners.fpgrowth.state import Limits
from sqlmine.miners.partitions import count_parts, in_turn, mine_in_parts
from sqlmine.runtime.arrays import as_arrow
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.kernels.vectors import extracts_bits, steps_per_vector
from sqlmine.runtime.progress import Progress
from sqlmine.runtime.threads import map_in_threads, run_all

_BATCHES_PER_THREAD = 16  # expanded at a time
_UNLIMITED = 2**31
_OUTPUT_SHARE = 1 / 16  # of the memory, for itemsets on their way to the database
_LEAST_BATCH = 256
_NO_CODE_LIMITS = CodeLimits()
_loaded = threading.Event()
_KINDS = {"frequent": FREQUENT, "closed": CLOSED, "maximal": MAXIMAL}


def mine(
    work: Workspace, shards: Iterator[Shard], goal: Goal, by_code: CodeLimits = _NO_CODE_LIMITS
) -> Mined:
    miner = Miner(work.resources, work.progress, goal, by_code)
    table = work.load("itemsets", miner.itemsets(shards), miner.budget)
    return Mined(table, miner.reached)


def mine_baskets(work: Workspace, baskets: Baskets, codes: Array, goal: Goal) -> Mined:
    """The same from baskets of ranks from 0. Those that may be frequent have these codes."""

    def one_tree() -> Iterator[Shard]:
        if len(codes) and len(baskets.items):
            work.progress.show("Building the FP-tree", f"{len(codes):,} items")
            tree = build_tree(baskets, codes, goal.kind == "closed", work.resources.threads)
            yield Shard(tree, range(len(codes)))

    return mine(work, one_tree(), goal)


def mine_encoded(work: Workspace, data: Encoded, size: Size, goal: Goal) -> Mined:
    """The same from pairs in the database, which may be more than memory holds."""
    load_kernels(work)
    items = read_items(work, data)
    lines, ranks = int(items.lines.sum()), range(len(items.codes))
    parts, dealt = count_parts(lines, line_capacity(work, 0), goal), None
    if can_deal(work, lines, parts):
        select = work.engine.render("miners/fpgrowth/pairs", pairs=data.pairs, whole=True)
        dealt = Dealt(work, "ranks", select, parts)

    def shards_of(part: Encoded, size: Size, hashed: bool) -> Iterator[Shard]:
        capacity, threads = line_capacity(work, size.span_of_part), work.resources.threads
        if dealt and size.parts > 1 and dealt.lines[size.part] <= capacity:
            return iter(shard_of(dealt.take(size.part), items.codes, ranks, hashed, threads))
        return cut(work, part, size, items, hashed)

    def mine_part(part: Encoded, size: Size, goal: Goal) -> Mined:
        return mine(work, shards_of(part, size, goal.kind == "closed"), goal, items.limits)

    return mine_in_parts(work, goal, parts, in_turn(work, data, size, mine_part))


def load_kernels(work: Workspace) -> None:
    if not kernels_loaded():
        work.progress.show("Loading FP-Growth (the first run compiles it)")
        miner = Miner(work.resources, Progress(False), Goal(1, 2, None, 2, "maximal"))
        run_all([partial(_mine_one_line, miner)], stop=None)


def kernels_loaded() -> bool:
    return _loaded.is_set()


def _mine_one_line(miner: Miner) -> None:
    """Makes Numba load or compile the search, in a thread that Ctrl-C need not wait for."""
    keys = as_arrow(np.array([0, 1, 0], np.int32))
    baskets = scan([pa.record_batch([keys, keys], ["basket", "item"])], len(keys))
    assert baskets
    renumber(np.arange(2, dtype=np.uint32), baskets.items)
    trees = every_form(baskets, np.arange(1, 3))
    list(miner.itemsets(iter([Shard(trees[0], range(2))])))
    _loaded.set()


class Miner:
    """Collects what the searches find, and turns it into Arrow."""

    def __init__(
        self,
        resources: Resources,
        progress: Progress,
        goal: Goal,
        by_code: CodeLimits = _NO_CODE_LIMITS,
    ) -> None:
        self._progress, self._goal, self._threads = progress, goal, resources.threads
        self.budget = int(resources.memory * _OUTPUT_SHARE)
        self.batch = min(max(goal.keep or BATCH_ITEMSETS, _LEAST_BATCH), BATCH_ITEMSETS)
        plain = goal.kind == "frequent"
        # Where codes must not meet, optional ones could exclude each other.
        optional = 0 if len(by_code.excluded_codes) else MAX_OPTIONAL
        self.limits = Limits(
            min_count=min(goal.min_count, goal.baskets + 1),
            max_size=int(min(goal.max_size or _UNLIMITED, _UNLIMITED)),
            max_optional=optional if plain else _UNLIMITED,
            longest=goal.longest if plain and not goal.keep else _UNLIMITED,
            kind=_KINDS[goal.kind],
            steps_per_vector=steps_per_vector(),
            may_narrow=extracts_bits() and goal.kind != "closed",  # which has a hash for each bit
            min_count_by_code=by_code.min_count_by_code,
            excluded_codes=by_code.excluded_codes,
            apart_from=by_code.apart_from or _UNLIMITED,
        )
        self._held: list[HashedFamilies] = []
        self._found = self._held_bytes = 0
        self._best = np.empty((2, 0), np.int64)  # counts, and how many itemsets have each

    @property
    def reached(self) -> int:
        """The count from which all itemsets were found."""
        return max(self.limits.min_count, self._goal.min_count)

    def itemsets(self, shards: Iterator[Shard]) -> Iterator[pa.Table]:
        yield pa.Table.from_batches([], families.SCHEMA)
        for shard in shards:
            search = Search(*shard, self, self._threads)
            while not search.finished:
                search.run()
                if search.too_many or self._is_too_many():
                    raise self._goal.refusal()
                if self.limits.kind == FREQUENT:
                    yield from self._expand()
            del shard, search  # before the next one is read
        if self._held:
            yield from self._condensed()

    def add(self, hashed: HashedFamilies) -> bool:
        self._held.append(hashed)
        self._found += int(hashed.found.totals[ITEMSETS])
        self._held_bytes += sum(array.nbytes for array in hashed.found)
        self._progress.show("FP-Growth", f"{self._found:,} itemsets so far")
        if self._goal.keep:
            self._raise_threshold(hashed.found, self._goal.keep)
        return self.limits.kind == FREQUENT and (
            self._is_too_many() or self._held_bytes > self.budget
        )

    def overflows(self, held: int) -> bool:
        # What another thread's finds will cover counts here too, so leave room for it.
        return held > 2 * self._goal.max_results + BATCH_ITEMSETS

    def _is_too_many(self) -> bool:
        exact = self.limits.kind == FREQUENT and not self._goal.keep
        return exact and self._found > self._goal.max_results

    def _raise_threshold(self, found: Families, keep: int) -> None:
        counts, places = np.unique(np.append(self._best[0], found.counts), return_inverse=True)
        itemsets = np.bincount(places, np.append(self._best[1], found.larger))
        best = np.array([counts, itemsets], np.int64)[:, ::-1]
        fewer = int(np.searchsorted(np.cumsum(best[1]), keep))
        if fewer < best.shape[1]:
            min_count = max(self.limits.min_count, int(best[0, fewer]) + 1)
            self.limits = self.limits._replace(min_count=min_count)
        self._best = best[:, best[0] >= self.limits.min_count]

    def _expand(self) -> Iterator[pa.Table]:
        expand = partial(
            families.to_arrow, min_count=self.limits.min_count, max_size=self.limits.max_size
        )
        self._held_bytes = 0
        while self._held:
            group = self._held[: self._threads * _BATCHES_PER_THREAD]
            del self._held[: len(group)]
            batches = map_in_threads(expand, [hashed.found for hashed in group], self._threads)
            yield pa.Table.from_batches(batches)

    def _condensed(self) -> Iterator[pa.Table]:
        self._progress.show("FP-Growth", f"merging {self._found:,} itemsets")
        merged = merge(self._held, self.limits.kind)
        kept = np.count_nonzero(merged.counts)
        if kept > self._goal.max_results or merged.totals[MEMBERS] >= 2**31:
            raise self._goal.refusal()
        self._held = [HashedFamilies(merged, np.empty(0, np.int64))]
        yield from self._expand()
