"""Apriori's level loop. The database does the work; Python sees only counts.

A level has a row for each frequent itemset that was counted. An item that is in every basket of
an itemset needs no counting below it: it becomes `optional`, and a row stands for its `codes`
with any subset of its optional ones.
"""

from collections.abc import Callable
from math import comb

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.base import Row
from sqlmine.engines.quoting import Number, union_all
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.miners.contract import MAX_OPTIONAL, Goal, Mined, Size

LANES = 8  # of 64 bits each, in a word: wider words make fewer joins, but slower plans
_MOST_MERGED_ITEMS = 62  # a basket is then one integer
_LEAST_MERGED_BASKETS = 20_000  # fewer take only a few words anyway
_LEAST_SAVING = 3
# Lists give pairs sooner than a join does, but an engine holds thousands of them at a time.
LONGEST_LIST = 1000

# Work is forecast in rows of words that are joined, counted and stored. Other costs, in that unit:
_PAIR_COST = 0.35  # a pair of lines in one basket
_ITEMSET_COST = 6
_LISTING_COST = 0.5
_SPARSE_SHARE = 0.15  # of a sparse candidate's rows, most find no partner
_LEVELS_AHEAD = 10  # all later levels, in multiples of the next, while levels still grow
_LEVELS_AHEAD_LATER = 2
_GROWTH = 1.5  # from one level to the next, for it to count as growing
_MOST_CHILDREN = 4  # frequent ones of an itemset, as a rule


def mine(
    work: Workspace, data: Encoded, size: Size, goal: Goal, goes_on: Callable[[float], bool]
) -> Mined | None:
    """All frequent itemsets, or None if `goes_on` says no to a forecast of the work ahead."""
    # At a count of 1, a long basket is known to be too much before its pairs are made.
    keeps_all = goal.min_count == 1 and not (
        goal.keep or data.excluded_pairs or data.apart_from or data.own_thresholds
    )
    if keeps_all and max(size.census.sizes, default=0) > goal.longest:
        longest = work.row("miners/apriori/longest_basket", pairs=data.pairs)["items"] or 0
        if longest > goal.longest:
            raise goal.refusal()
    estimate = work.row(
        "miners/apriori/estimate",
        dictionary=data.dictionary,
        census=size.census,
        span=size.span,
        lanes=LANES,
    )
    by_words, by_baskets = estimate["word_pairs"], estimate["line_pairs"] * _PAIR_COST
    # Codes with their own thresholds seldom share a basket, and joining words pairs them all.
    dense = by_words * _LEVELS_AHEAD <= by_baskets and not data.own_thresholds
    forecast = _Forecast(goes_on, dense)
    if not forecast.allows_pairs(by_words if dense else by_baskets):
        return None
    with work.step() as keep:
        levels = _WatchedLevels(work, data, goal, forecast)
        has_lists = goal.max_size != 1 and max(size.census.sizes, default=0) <= LONGEST_LIST
        levels.count(dense, _merged(work, data, size) if dense else None, has_lists)
        if not forecast.allows_listing(levels.found):
            return None
        work.progress.show("Apriori", f"listing {levels.found:,} itemsets")
        keep.append(levels.itemsets())
    return Mined(keep[0], levels.goal.min_count)


def _merged(work: Workspace, data: Encoded, size: Size) -> Table | None:
    """The distinct baskets, where they are far fewer than all."""
    if data.dictionary.rows > _MOST_MERGED_ITEMS or size.span_of_part < _LEAST_MERGED_BASKETS:
        return None
    merged = work.store("miners/apriori/merged", pairs=data.pairs)
    return merged if merged.rows * _LEAST_SAVING <= size.span_of_part else None


def mine_unwatched(
    work: Steps, data: Encoded, baskets: Number, min_count: Number, max_size: int
) -> Table:
    """The same levels up to `max_size`, with no look at any of them, as a script needs."""
    levels = _Levels(work, data, baskets, min_count, max_size)
    levels.count(dense=False)
    return levels.itemsets()


class _Levels:
    """The steps, which need no look at the data. On their own they go on to max_size."""

    def __init__(
        self, work: Steps, data: Encoded, baskets: Number, min_count: Number, max_size: int | None
    ) -> None:
        self._work, self._data = work, data
        self._min_count, self._max_size = min_count, max_size
        self._is_weighted = False  # whether a bit may stand for several equal baskets
        # A part's own number of baskets is not known. Too high a count only forgoes a shortcut.
        self._levels = [work.store("miners/apriori/empty_itemset", baskets=baskets)]

    def count(self, dense: bool, merged: Table | None = None, has_lists: bool = False) -> None:
        words = self._start_dense(merged) if dense else self._start_sparse(has_lists)
        while words:
            words = self._extend(words)

    def itemsets(self) -> Table:
        return self._work.store(
            "miners/apriori/itemsets",
            levels=union_all(
                f"select codes, optional, count from {level}" for level in self._levels[1:]
            ),
            min_count=self._min_count,
            max_size=self._max_size,
        )

    def _start_dense(self, merged: Table | None) -> Table | None:
        """Pack each item's baskets into words, so that pairs are counted like any other level."""
        bits = self._subquery("miners/apriori/item_bits", pairs=self._data.pairs)
        if merged:
            bits, self._is_weighted = (
                self._subquery("miners/apriori/merged_bits", merged=merged),
                True,
            )
        words = self._work.store("miners/apriori/pack", bits=bits, lanes=LANES)
        if not self._add_level("miners/apriori/count_item_words", words=words):
            return None
        return self._replace(
            words, "miners/apriori/extendable_words", level=self._levels[-1], words=words
        )

    def _start_sparse(self, has_lists: bool) -> Table | None:
        """Count pairs basket by basket, then pack the baskets of each pair's rarer item."""
        lines = self._work.store(
            "miners/apriori/lines",
            pairs=self._data.pairs,
            has_lists=has_lists,
            apart_from=self._data.apart_from,
        )
        if not self._add_level("miners/apriori/count_item_lines", lines=lines):
            return None
        pairs = self._subquery(
            "miners/apriori/line_pairs", lines=lines, items=self._levels[-1], has_lists=has_lists
        )
        if not self._add_level("miners/apriori/count_pairs", pairs=pairs, items=self._levels[-1]):
            return None
        bits = self._subquery("miners/apriori/pair_bits", pairs=pairs, level=self._levels[-1])
        return self._replace(lines, "miners/apriori/pack", bits=bits)

    def _extend(self, words: Table) -> Table | None:
        """Count the next level, and return its words if there is a level after it."""
        if not self._add_level(
            "miners/apriori/count_candidates", level=self._levels[-1], words=words
        ):
            return None
        return self._replace(words, "miners/apriori/intersect", level=self._levels[-1], words=words)

    def _add_level(self, counting: str, **tables: object) -> bool:
        """Store the next level, and say whether to count one after it."""
        size, excluded_pairs = len(self._levels), self._data.excluded_pairs
        counts = self._subquery(counting, size=size, min_count=self._min_count, **tables)
        if not self._work.engine.macros.repeats_no_join:  # the level reads the counts twice
            counts = self._work.store_copy("counts", counts).name
        # Otherwise two optional items could be ones that must not meet.
        may_set_aside = not (excluded_pairs or (self._data.apart_from and size == 1))
        level = self._work.store(
            "miners/apriori/level",
            counts=counts,
            parents=self._levels[-1],
            dictionary=self._data.dictionary,
            own_thresholds=self._data.own_thresholds,
            excluded_pairs=excluded_pairs if size == 2 else None,
            max_optional=MAX_OPTIONAL if may_set_aside else 0,
            limit=self._limit(),
        )
        self._levels.append(level)
        return self._has_candidates(size) and size != self._max_size

    def _limit(self) -> int | None:
        return None

    def _has_candidates(self, size: int) -> bool:
        return True

    def _replace(self, old: Table, template: str, **tables: object) -> Table:
        new = self._work.store(template, lanes=LANES, **tables)
        self._work.drop(old)
        return new

    def _subquery(self, template: str, **parameters: object) -> str:
        return self._work.engine.subquery(
            template,
            lanes=LANES,
            is_weighted=self._is_weighted,
            apart_from=self._data.apart_from,
            **parameters,
        )


class _Forecast:
    """Tells the caller of the work ahead. Once it has said no, that stands."""

    def __init__(self, goes_on: Callable[[float], bool], dense: bool) -> None:
        self._goes_on, self._dense = goes_on, dense
        self._last_level, self._is_allowed = 0.0, True

    def allows_pairs(self, work: float) -> bool:
        self._last_level = work
        return self._allows(work)

    def allows_level(self, totals: Row, words: int) -> bool:
        rows = totals["candidates"] * words / totals["extendable"]
        itemsets = min(totals["candidates"], _MOST_CHILDREN * totals["extendable"])
        work = rows * (1 if self._dense else _SPARSE_SHARE) + itemsets * _ITEMSET_COST
        still_grows = self._dense and work > _GROWTH * self._last_level
        self._last_level = work
        return self._allows(work * (_LEVELS_AHEAD if still_grows else _LEVELS_AHEAD_LATER))

    def allows_listing(self, itemsets: int) -> bool:
        return self._allows(itemsets * _LISTING_COST)

    def _allows(self, work: float) -> bool:
        self._is_allowed = self._is_allowed and self._goes_on(work)
        return self._is_allowed


class _WatchedLevels(_Levels):
    """The same steps with a look at each level: to stop early, refuse, or raise the threshold."""

    _work: Workspace

    def __init__(self, work: Workspace, data: Encoded, goal: Goal, forecast: _Forecast) -> None:
        super().__init__(work, data, goal.baskets, goal.min_count, goal.max_size)
        self.goal, self._forecast = goal, forecast
        self.found = 0
        self._totals: Row = {}
        work.progress.show("Apriori, level 1")

    def _extend(self, words: Table) -> Table | None:
        is_allowed = self._forecast.allows_level(self._totals, words.rows)
        return super()._extend(words) if is_allowed else None

    def _limit(self) -> int | None:
        return None if self.goal.keep else self.goal.max_results - self.found + 1

    def _has_candidates(self, size: int) -> bool:
        goal = self.goal
        if goal.keep:
            self._raise_threshold(goal.keep)
        totals = self._work.row("miners/apriori/totals", level=self._weighed(size), size=size)
        self._totals, self.found = totals, self.found + totals["itemsets"]
        too_long = totals["longest"] > goal.longest and not self._data.excluded_pairs
        if not goal.keep and (self.found > goal.max_results or too_long):
            raise goal.refusal()
        self._work.progress.show(f"Apriori, level {size + 1}", f"{self.found:,} itemsets so far")
        return bool(totals["candidates"])

    def _raise_threshold(self, keep: int) -> None:
        """To above the count of the keep-th commonest itemset of two items or more."""
        # One of the itemsets that a single item stands for is that item alone.
        weighed = union_all(
            f"select count, itemsets - {int(size == 1)} as weight from {self._weighed(size)} as own"
            for size in range(1, len(self._levels))
        )
        found = self._work.rows("miners/kth_count", weighed=weighed, k=keep)
        for last in (row for row in found if row["reaching"] >= keep):
            self.goal = self.goal._replace(min_count=last["count"] + 1)
            self._min_count, self.found = self.goal.min_count, keep
            frequent = f"select * from {self._levels[-1]} where count >= {self._min_count}"
            self._levels[-1] = self._work.store_select("level", frequent)

    def _weighed(self, size: int) -> str:
        room = min((self._max_size or size + MAX_OPTIONAL) - size, MAX_OPTIONAL)
        subsets = [sum(comb(n, k) for k in range(room + 1)) for n in range(MAX_OPTIONAL + 1)]
        level = self._levels[size]
        return self._subquery(
            "miners/apriori/weighed", level=level, subsets=subsets, min_count=self._min_count
        )
