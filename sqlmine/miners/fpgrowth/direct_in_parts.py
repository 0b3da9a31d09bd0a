"""The direct route for integers that do not fit in memory. One scan counts and deals them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sqlmine.baskets.census import Census, Extent
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.contract import CodedItemsets, Goal, Mined, Route
from sqlmine.miners.fpgrowth import miner
from sqlmine.miners.fpgrowth.dealing import Dealt, can_deal
from sqlmine.miners.fpgrowth.direct import census_of, integer_items
from sqlmine.miners.fpgrowth.loading import SPARE_PLACES, count_lines
from sqlmine.miners.fpgrowth.ranking import Ranked
from sqlmine.miners.fpgrowth.scanning import CHANGED, Runs
from sqlmine.miners.fpgrowth.shards import line_capacity
from sqlmine.miners.partitions import can_be_shared, mine_in_parts, parts_that_fit, put_together
from sqlmine.runtime.arrays import as_numpy
from sqlmine.sources.lines import Lines

# Twice what the counters of each possible key and item take, to leave the database room.
_BYTES_PER_KEY, _BYTES_PER_ITEM = 8, 80


def read_in_parts(
    work: Workspace, lines: Lines, extent: Extent, in_sql: Callable[[], Route]
) -> Route | None:
    """None where the lines do not suit. `in_sql` gives the route for goals that parts miss."""
    item_type = work.engine.integer_type(lines.item)
    if not (extent.keys and extent.items and item_type):
        return None
    keys, known = len(extent.keys), len(extent.items)
    parts = parts_that_fit(extent.rows, line_capacity(work, 0))
    has_room = keys * _BYTES_PER_KEY + known * _BYTES_PER_ITEM <= work.resources.memory
    if not (has_room and can_deal(work, extent.rows, parts)):
        return None
    miner.load_kernels(work)
    sizes, item_lines = np.zeros(keys, np.uint32), np.zeros(known + SPARE_PLACES, np.int64)

    def count(runs: Runs) -> None:
        baskets = as_numpy(runs.keys, np.uint32)
        if baskets.max() >= keys or runs.items.max() > known:
            raise SqlmineError(CHANGED)
        np.add.at(sizes, baskets, np.diff(runs.ends, prepend=np.uint32(0)))
        count_lines(runs.items.copy(), known, item_lines)  # it is compiled for a writable array

    select = work.engine.render("miners/fpgrowth/lines", lines=lines, extent=extent)
    dealt = Dealt(work, "lines", select, parts, count)
    if dealt.lines.max() > line_capacity(work, keys // parts):  # the keys follow a pattern
        return None
    ranked = Ranked.of(integer_items(extent.items, item_type), item_lines[:known])
    return _RouteInParts(work, dealt, census_of(extent, sizes, ranked), ranked, in_sql)


@dataclass
class _RouteInParts(Route):
    _work: Workspace
    _dealt: Dealt
    census: Census
    _ranked: Ranked
    _in_sql: Callable[[], Route]

    def lines_at_rank(self, rank: int) -> int:
        return self._ranked.lines_at_rank(rank)

    def mine(self, goal: Goal) -> CodedItemsets:
        work, parts = self._work, len(self._dealt.lines)
        if not can_be_shared(goal, parts):
            return self._in_sql().mine(goal)
        codes, dictionary = self._ranked.encode(work, goal.min_count)

        def mine_parts(parts: int, share: Goal) -> Mined | None:
            def mine_part(part: int) -> Mined:
                baskets = self._dealt.take(part)
                self._ranked.replace_numbers(baskets.items, work.resources.threads)
                return miner.mine_baskets(work, baskets, codes, share)

            return put_together(work, parts, mine_part) if parts > 1 else None

        mined = mine_in_parts(work, goal, parts, mine_parts)
        return CodedItemsets(*mined, dictionary) if mined else self._in_sql().mine(goal)
