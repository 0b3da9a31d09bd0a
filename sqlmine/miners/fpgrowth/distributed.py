"""FP-Growth on a cluster: SQL cuts the baskets into shards, for the executors' kernels."""

import math
from functools import partial

import numpy as np
import pyarrow as pa

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.base import Function, Resources
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import TooManyResults
from sqlmine.miners.contract import Goal, Mined, Size
from sqlmine.miners.fpgrowth import families
from sqlmine.miners.fpgrowth.miner import Miner
from sqlmine.miners.fpgrowth.scanning import Baskets, room_for
from sqlmine.miners.fpgrowth.shards import (
    CodeLimits,
    Items,
    Planner,
    line_capacity,
    read_items,
    shard_of,
)
from sqlmine.miners.partitions import LEAST_SHARE, count_parts, mine_in_parts
from sqlmine.runtime.arrays import as_numpy
from sqlmine.runtime.progress import Progress

_SHARD = ("part", "first_rank")
_REFUSED = 2**62  # as the threshold that a shard reports


def mine(work: Workspace, data: Encoded, size: Size, goal: Goal) -> Mined:
    items = read_items(work, data)
    # A task holds its baskets in Arrow as well as in the tree.
    lines, capacity = int(items.lines.sum()), line_capacity(work, 0) // 2
    # Parts repeat no line, so there are as many as the threshold can be shared out among.
    parts = count_parts(lines, max(capacity, 2 * lines * LEAST_SHARE // goal.min_count), goal)
    return mine_in_parts(work, goal, parts, partial(_mine_all, work, data, size, items, capacity))


def _mine_all(
    work: Workspace, data: Encoded, size: Size, items: Items, capacity: int, parts: int, goal: Goal
) -> Mined:
    if not len(items.codes):
        return Mined(work.expose_arrow("itemsets", families.SCHEMA.empty_table()), goal.min_count)
    planner = Planner(items, size.census.baskets, parts, work.resources.memory)
    shards = planner.all(capacity, at_least=math.ceil(work.resources.threads / parts))
    work.progress.show("FP-Growth", f"{parts * len(shards):,} shards")
    select = work.engine.render(
        "miners/fpgrowth/shards",
        pairs=data.pairs,
        parts=parts,
        shards=shards,
        apart_from=data.apart_from,
    )
    kernel = partial(_mine_shard, items, goal, work.resources.memory)
    found, reached = work.store_and_aggregate(
        "itemsets",
        select,
        work.engine.render("miners/fpgrowth/reached"),
        Function(kernel, families.SCHEMA, _SHARD),
    )
    min_count = reached["raised_to"] or goal.min_count
    if min_count == _REFUSED or (not goal.keep and found.rows > parts * goal.max_results):
        raise goal.refusal()
    if reached["raised_to"]:
        found, marked = work.store("miners/fpgrowth/found", found=found, min_count=min_count), found
        work.drop(marked)
    return Mined(found, min_count)


def _mine_shard(dictionary: Items, goal: Goal, memory: int, baskets: pa.Table) -> pa.Table:
    """Runs in an executor. If it raises the threshold, a last row of no items says how far."""
    items = range(baskets["first_rank"][0].as_py() - 1, baskets["last_rank"][0].as_py())
    lists = baskets["ranks"].combine_chunks()
    starts, ranks = as_numpy(lists.offsets, np.uint32), as_numpy(lists.flatten(), np.uint32)
    in_memory = Baskets(room_for(len(ranks)), starts - starts[0])
    in_memory.items[:] = ranks
    min_counts, excluded, apart_from = dictionary.limits
    by_code = CodeLimits(min_counts.copy(), excluded.copy(), apart_from)  # unpickled, read-only
    miner = Miner(Resources(1, memory), Progress(False), goal, by_code)
    try:
        found = list(miner.itemsets(iter(shard_of(in_memory, dictionary.codes, items, False, 1))))
        reached = miner.reached
    except TooManyResults:
        found, reached = [], _REFUSED
    marks = [reached] if reached > goal.min_count else []
    return pa.concat_tables([*found, pa.table([[[]] * len(marks), marks], schema=families.SCHEMA)])
