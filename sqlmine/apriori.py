"""Apriori's level loop. The database does the work; Python sees only counts.

A level has a row for each frequent itemset that was counted. An item that is in every basket of
an itemset needs no counting below it: it becomes `optional`, and a row stands for its `codes`
with any subset of its optional ones.
"""

from collections.abc import Callable
from math import comb

from sqlmine.baskets import Encoded
from sqlmine.engines.base import Row
from sqlmine.limits import MAX_OPTIONAL, Goal, Mined
from sqlmine.quoting import Number
from sqlmine.workspace import Steps, Table, Workspace

LANES = 8  # 64-bit words side by side in a row: wider rows make fewer joins, but slower plans

# Work is forecast in rows of words that are joined, counted and stored. Other costs, in that unit:
_PAIR_COST = 0.35  # a pair of lines in the join on baskets
_ITEMSET_COST = 6
_LISTING_COST = 0.5
_SPARSE_SHARE = 0.15  # of a sparse candidate's rows, most find no partner
_LEVELS_AHEAD = 10  # all later levels, in multiples of the next, while levels still grow


def mine(work: Workspace, data: Encoded, goal: Goal, watch: Callable[[float], None]) -> Mined:
    """All frequent itemsets.

    `watch` gets a forecast of the remaining work before each level, and may raise to give up.
    """
    # At a count of 1, a long basket is known to be too much before its pairs are made.
    keeps_all = goal.min_count == 1 and not (goal.keep or data.kin or data.segments)
    if keeps_all and max(data.baskets.census.sizes, default=0) > goal.longest:
        longest = work.row("apriori/longest_basket", pairs=data.pairs)["items"] or 0
        if longest > goal.longest:
            raise goal.refusal()
    estimate = work.row("apriori/estimate", data=data, lanes=LANES)
    by_words, by_baskets = estimate["word_pairs"], estimate["line_pairs"] * _PAIR_COST
    # Joining words would pair the items of different segments too.
    dense = by_words * _LEVELS_AHEAD <= by_baskets and not data.segments
    with work.step() as keep:
        levels = _WatchedLevels(
            work, data, goal, _Forecast(watch, dense, by_words if dense else by_baskets)
        )
        keep.append(levels.mine(data.pairs, dense))
    return Mined(keep[0], levels.goal.min_count)


class Levels:
    """The steps, which need no look at the data. On their own they go on to max_size."""

    _own_thresholds = False  # whether the dictionary has one for each item
    _kin: Table | None = None

    def __init__(
        self,
        work: Steps,
        dictionary: Table,
        baskets: Number,
        min_count: Number,
        max_size: int | None,
    ) -> None:
        self._work, self._dictionary = work, dictionary
        self._min_count, self._max_size = min_count, max_size
        # A part's own number of baskets is not known. Too high a count only forgoes a shortcut.
        self._levels = [work.store("apriori/empty_itemset", baskets=baskets)]

    def mine(self, pairs: str, dense: bool = False) -> Table:
        words = self._start_dense(pairs) if dense else self._start_sparse(pairs)
        while words:
            words = self._extend(words)
        return self._itemsets()

    def _start_dense(self, pairs: str) -> Table | None:
        """Pack each item's baskets into words, so that pairs are counted like any other level."""
        bits = self._subquery("item_bits", pairs=pairs)
        words = self._work.store("apriori/pack", bits=bits, lanes=LANES)
        if not self._add_level("count_item_words", words=words):
            return None
        return self._replace(words, "extendable_words", level=self._levels[-1], words=words)

    def _start_sparse(self, pairs: str) -> Table | None:
        """Count pairs basket by basket, then pack the baskets of each pair's rarer item."""
        lines = self._work.store("apriori/lines", pairs=pairs)
        if not self._add_level("count_item_lines", lines=lines):
            return None
        pairs = self._subquery("line_pairs", lines=lines, items=self._levels[-1])
        if not self._add_level("count_pairs", pairs=pairs):
            return None
        bits = self._subquery("pair_bits", pairs=pairs, level=self._levels[-1])
        return self._replace(lines, "pack", bits=bits)

    def _extend(self, words: Table) -> Table | None:
        """Count the next level, and return its words if there is a level after it."""
        if not self._add_level("count_candidates", level=self._levels[-1], words=words):
            return None
        return self._replace(words, "intersect", level=self._levels[-1], words=words)

    def _itemsets(self) -> Table:
        return self._work.store(
            "apriori/itemsets",
            levels=self._levels[1:],
            min_count=self._min_count,
            max_size=self._max_size,
        )

    def _add_level(self, counting: str, **tables: object) -> bool:
        """Store the next level, and say whether to count one after it."""
        size = len(self._levels)
        level = self._work.store(
            "apriori/level",
            counts=self._subquery(counting, size=size, min_count=self._min_count, **tables),
            parents=self._levels[-1],
            dictionary=self._dictionary,
            own_thresholds=self._own_thresholds,
            kin=self._kin if size == 2 else None,
            max_optional=0 if self._kin else MAX_OPTIONAL,  # optional items could be kin
            limit=self._limit(),
        )
        self._levels.append(level)
        return self._has_candidates(size) and size != self._max_size

    def _limit(self) -> int | None:
        return None

    def _has_candidates(self, size: int) -> bool:
        return True

    def _replace(self, old: Table, template: str, **tables: object) -> Table:
        new = self._work.store(f"apriori/{template}", lanes=LANES, **tables)
        self._work.drop(old)
        return new

    def _subquery(self, template: str, **parameters: object) -> str:
        return self._work.engine.subquery(f"apriori/{template}", lanes=LANES, **parameters)


class _Forecast:
    def __init__(self, watch: Callable[[float], None], dense: bool, pairs: float) -> None:
        self.watch, self._dense, self._last = watch, dense, pairs
        watch(pairs)

    def level(self, totals: Row, words: int) -> None:
        rows = totals["candidates"] * words / totals["extendable"]
        itemsets = min(totals["candidates"], 4 * totals["extendable"])
        work = rows * (1 if self._dense else _SPARSE_SHARE) + itemsets * _ITEMSET_COST
        self.watch(work * (_LEVELS_AHEAD if self._dense and work > 1.5 * self._last else 2))
        self._last = work


class _WatchedLevels(Levels):
    """The same steps with a look at each level: to stop early, refuse, or raise the threshold."""

    _work: Workspace

    def __init__(self, work: Workspace, data: Encoded, goal: Goal, forecast: _Forecast) -> None:
        super().__init__(work, data.dictionary, goal.baskets, goal.min_count, goal.max_size)
        self.goal, self._forecast = goal, forecast
        self._own_thresholds, self._kin = bool(data.segments), data.kin
        self._found = 0
        self._totals: Row = {}
        work.progress.show("Apriori, level 1")

    def _extend(self, words: Table) -> Table | None:
        self._forecast.level(self._totals, words.rows)
        return super()._extend(words)

    def _itemsets(self) -> Table:
        self._forecast.watch(self._found * _LISTING_COST)
        self._work.progress.show("Apriori", f"listing {self._found:,} itemsets")
        return super()._itemsets()

    def _limit(self) -> int | None:
        return None if self.goal.keep else self.goal.max_results - self._found + 1

    def _has_candidates(self, size: int) -> bool:
        goal = self.goal
        if goal.keep:
            self._raise_threshold(goal.keep)
        totals = self._work.row("apriori/totals", level=self._weighed(size), size=size)
        self._totals, self._found = totals, self._found + totals["itemsets"]
        too_long = totals["longest"] > goal.longest and not self._kin
        if not goal.keep and (self._found > goal.max_results or too_long):
            raise goal.refusal()
        self._work.progress.show(f"Apriori, level {size + 1}", f"{self._found:,} itemsets so far")
        return bool(totals["candidates"])

    def _raise_threshold(self, keep: int) -> None:
        levels = [self._weighed(size) for size in range(1, len(self._levels))]
        for last in self._work.rows("apriori/last_kept", levels=levels, keep=keep):
            self.goal = self.goal._replace(min_count=last["count"] + 1)
            self._min_count, self._found = self.goal.min_count, keep
            frequent = f"select * from {self._levels[-1]} where count >= {self._min_count}"
            self._levels[-1] = self._work.store_select("level", frequent)

    def _weighed(self, size: int) -> str:
        room = min((self._max_size or size + MAX_OPTIONAL) - size, MAX_OPTIONAL)
        subsets = [sum(comb(n, k) for k in range(room + 1)) for n in range(MAX_OPTIONAL + 1)]
        level = self._levels[size]
        return self._subquery("weighed", level=level, subsets=subsets, min_count=self._min_count)
