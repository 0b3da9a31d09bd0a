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
        "miners/fpgrowth/shards", pairs=data.pairs, parts=parts, shards=shards
    )
    kernel = partial(_mine_shard, items, goal, work.resources.memory)
    found = work.transform("itemsets", select, Function(kernel, families.SCHEMA, _SHARD))
    min_count = work.row("miners/fpgrowth/reached", found=found)["min_count"]
    if min_count < _REFUSED:
        table = work.store("miners/fpgrowth/found", found=found, min_count=min_count)
        work.drop(found)
        if goal.keep or table.rows <= parts * goal.max_results:
            return Mined(table, min_count)
    raise goal.refusal()


def _mine_shard(dictionary: Items, goal: Goal, memory: int, baskets: pa.Table) -> pa.Table:
    """Runs in an executor. A last row of no items gives the count from which all were found."""
    items = range(baskets["first_rank"][0].as_py() - 1, baskets["last_rank"][0].as_py())
    lists = baskets["ranks"].combine_chunks()
    starts, ranks = as_numpy(lists.offsets, np.uint32), as_numpy(lists.flatten(), np.uint32)
    in_memory = Baskets(room_for(len(ranks)), starts - starts[0], lists)
    in_memory.items[:] = ranks
    by_code = CodeLimits(*map(np.copy, dictionary.limits))  # as unpickled, they are read-only
    miner = Miner(Resources(1, memory), Progress(False), goal, by_code)
    try:
        found = list(miner.itemsets(iter(shard_of(in_memory, dictionary.codes, items, False, 1))))
        reached = miner.reached
    except TooManyResults:
        found, reached = [], _REFUSED
    return pa.concat_tables([*found, pa.table([[[]], [reached]], schema=families.SCHEMA)])
