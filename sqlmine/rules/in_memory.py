"""The first steps to rules, for many itemsets that FP-Growth left in Python's memory."""

import numpy as np

from sqlmine.arguments.settings import Settings
from sqlmine.baskets.random_keys import seeds
from sqlmine.engines.workspace import Steps
from sqlmine.rules.selection import Itemsets, SideCodes
from sqlmine.runtime.arrays import as_numpy
lazy from sqlmine.miners.fpgrowth.subsets import Subsets

LEAST_ITEMSETS = 20_000  # for fewer, SQL is done before these kernels are loaded
_MOST_BYTES, _SHARE = 1 << 29, 64  # of the itemsets, and of the memory: rules take far more


def subsets_in_memory(
    steps: Steps, found: Itemsets, settings: Settings, sides: SideCodes
) -> Subsets | None:
    """Only where every itemset that reaches the threshold is kept."""
    work, table = steps.live, found.table.arrow
    if not (work and table is not None and work.engine.shares_memory and settings.rules):
        return None
    is_plain = found.kind == settings.kind == "frequent" and not (any(sides) or found.segments)
    is_plain &= not found.apart_from
    most = min(_MOST_BYTES, work.resources.memory // _SHARE)
    if not is_plain or len(table) < LEAST_ITEMSETS or table.get_total_buffer_size() > most:
        return None
    select = work.engine.render("rules/keys", dictionary=found.dictionary, seed=next(seeds()))
    keys = as_numpy(work.engine.arrow(select)[0].combine_chunks(), np.uint64)
    subsets = Subsets(table, np.concatenate([keys[:1], keys]), work.resources.threads)
    return subsets if subsets.ids_are_distinct else None
