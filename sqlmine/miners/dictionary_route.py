"""The route that takes any lines: SQL numbers and encodes them, and either miner reads that."""

import math
import time
from collections.abc import Callable
from functools import partial

from sqlmine.baskets.dictionary import Encoded
from sqlmine.baskets.numbering import CountedBaskets
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import TooManyResults
from sqlmine.miners import apriori
from sqlmine.miners.auto import Choice
from sqlmine.miners.contract import CodedItemsets, Goal, Mined, Route, Size
from sqlmine.miners.partitions import count_parts, in_turn, mine_in_parts
lazy from sqlmine.miners.fpgrowth import distributed, miner

_APRIORI_BYTES_PER_LINE = 40  # past this, DuckDB spills so much that parts are quicker


class DictionaryRoute(Route):
    def __init__(
        self,
        work: Workspace,
        baskets: CountedBaskets,
        choice: Choice,
        encode: Callable[[int], Encoded],
    ) -> None:
        """`encode` makes the dictionary for a minimum count. Features enter through it."""
        self._work, self._baskets, self._choice, self._encode = work, baskets, choice, encode
        self.census, self._size = baskets.census, Size(baskets.census, baskets.span)

    def lines_at_rank(self, rank: int) -> int:
        if rank > self.census.items:
            return 0
        return int(self._work.row("baskets/at_rank", baskets=self._baskets, rank=rank)["lines"])

    def mine(self, goal: Goal) -> CodedItemsets:
        work, data = self._work, self._encode(goal.min_count)
        frequent = goal._replace(kind="frequent")
        if self._choice.algorithm == "apriori" and (mined := self._by_apriori(data, goal)):
            return CodedItemsets(*mined, data.dictionary, apart_from=data.apart_from)
        goal = frequent if data.excluded_pairs or work.engine.runs_python else goal
        mine = distributed.mine if work.engine.runs_python else miner.mine_encoded
        table, min_count = mine(work, data, self._size, goal)
        if data.excluded_pairs:  # the kernel knows only a few for each code
            table, unchecked = self._without(data.excluded_pairs, table), table
            work.drop(unchecked)
        return CodedItemsets(table, min_count, data.dictionary, goal.kind, data.apart_from)

    def _without(self, excluded_pairs: Table, itemsets: Table) -> Table:
        return self._work.store(
            "miners/without_excluded_pairs", itemsets=itemsets, excluded_pairs=excluded_pairs
        )

    def _by_apriori(self, data: Encoded, goal: Goal) -> Mined | None:
        """None if it has given way to FP-Growth."""
        work, choice, started = self._work, self._choice, time.perf_counter()
        frequent = goal._replace(kind="frequent")
        capacity = work.resources.memory // _APRIORI_BYTES_PER_LINE
        parts = (
            count_parts(self.census.lines, capacity, frequent) if work.engine.shares_memory else 1
        )
        mine_part = partial(apriori.mine, work, goes_on=choice.stays_with_apriori)
        try:
            mined = mine_in_parts(work, frequent, parts, in_turn(work, data, self._size, mine_part))
        except TooManyResults:
            # FP-Growth can find closed or maximal itemsets without all the frequent ones.
            if goal.kind == "frequent" or choice.stays_with_apriori(work_ahead=math.inf):
                raise
            return None
        if mined:
            choice.note_time_in_apriori(time.perf_counter() - started)
        return mined
