"""Apriori's level loop. The database does the work; Python sees only counts.

A level has a row for each frequent itemset that was counted. An item that is in every basket of
an itemset needs no counting below it: it becomes `optional`, and a row stands for its `items`
with any subset of its optional ones.
"""

from collections.abc import Callable
from math import comb

from sqlmine.baskets import Encoded
from sqlmine.limits import MAX_OPTIONAL, Goal, Mined
from sqlmine.workspace import Table, Workspace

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
    keeps_all = goal.min_count == 1 and not goal.keep
    if keeps_all and max(data.baskets.census.sizes, default=0) > goal.longest:
        longest = work.row("apriori/longest_basket", pairs=data.pairs)["items"] or 0
        if longest > goal.longest:
            raise goal.refusal()
    estimate = work.row("apriori/estimate", data=data, lanes=LANES)
    by_words, by_baskets = estimate["word_pairs"], estimate["line_pairs"] * _PAIR_COST
    dense = by_words * _LEVELS_AHEAD <= by_baskets
    last = by_words if dense else by_baskets
    watch(last)
    with work.step() as keep:
        search = _Search(work, data, goal)
        words = search.start_dense() if dense else search.start_sparse()
        while words and words.rows:
            rows = search.candidates * words.rows / search.extendable
            itemsets = min(search.candidates, 4 * search.extendable)
            next_level = rows * (1 if dense else _SPARSE_SHARE) + itemsets * _ITEMSET_COST
            watch(next_level * (_LEVELS_AHEAD if dense and next_level > 1.5 * last else 2))
            last, words = next_level, search.extend(words)
        watch(search.found * _LISTING_COST)
        keep.append(search.itemsets())
    return Mined(keep[0], search.goal.min_count)


class _Search:
    def __init__(self, work: Workspace, data: Encoded, goal: Goal) -> None:
        self.work, self.data, self.goal = work, data, goal
        # A part's own number of baskets is not known. Too high a count only forgoes a shortcut.
        self.levels = [work.store("apriori/empty_itemset", baskets=goal.baskets)]
        self.found = self.candidates = self.extendable = 0

    def start_dense(self) -> Table | None:
        """Pack each item's baskets into words, so that pairs are counted like any other level."""
        bits = self._subquery("item_bits", pairs=self.data.pairs)
        words = self.work.store("apriori/pack", bits=bits, lanes=LANES)
        if not self._add_level("count_item_words", words=words):
            return None
        return self._replace(words, "extendable_words", level=self.levels[-1], words=words)

    def start_sparse(self) -> Table | None:
        """Count pairs basket by basket, then pack the baskets of each pair's rarer item."""
        lines = self.work.store("apriori/lines", pairs=self.data.pairs)
        if not self._add_level("count_item_lines", lines=lines):
            return None
        pairs = self._subquery("line_pairs", lines=lines, items=self.levels[-1])
        if not self._add_level("count_pairs", pairs=pairs):
            return None
        bits = self._subquery("pair_bits", pairs=pairs, level=self.levels[-1])
        return self._replace(lines, "pack", bits=bits)

    def extend(self, words: Table) -> Table | None:
        """Count the next level, and return its words if there is a level after it."""
        if not self._add_level("count_candidates", level=self.levels[-1], words=words):
            return None
        return self._replace(words, "intersect", level=self.levels[-1], words=words)

    def itemsets(self) -> Table:
        self.work.progress.show("Apriori", f"listing {self.found:,} itemsets")
        return self.work.store(
            "apriori/itemsets",
            levels=self.levels[1:],
            dictionary=self.data.dictionary,
            goal=self.goal,
        )

    def _add_level(self, counting: str, **tables: object) -> bool:
        """Store the next level, and say whether it has candidates to count."""
        size, goal = len(self.levels), self.goal
        self.work.progress.show(f"Apriori, level {size}", f"{self.found:,} itemsets so far")
        level = self.work.store(
            "apriori/level",
            counts=self._subquery(counting, size=size, min_count=goal.min_count, **tables),
            parents=self.levels[-1],
            max_optional=MAX_OPTIONAL,
            limit=None if goal.keep else goal.max_results - self.found + 1,
        )
        self.levels.append(level)
        if goal.keep:
            self._raise_threshold(goal.keep)
        totals = self.work.row("apriori/totals", level=self._weighed(size), size=size)
        self.found += totals["itemsets"]
        self.candidates, self.extendable = totals["candidates"], totals["extendable"]
        if not goal.keep and (self.found > goal.max_results or totals["longest"] > goal.longest):
            raise goal.refusal()
        return self.candidates > 0 and size != goal.max_size

    def _raise_threshold(self, keep: int) -> None:
        sizes = range(1, len(self.levels))
        levels = [self._weighed(size) for size in sizes]
        for last in self.work.rows("apriori/last_kept", levels=levels, keep=keep):
            self.goal = self.goal._replace(min_count=last["count"] + 1)
            self.found = keep
            frequent = f"select * from {self.levels[-1]} where count >= {self.goal.min_count}"
            self.levels[-1] = self.work.store_select("level", frequent)

    def _weighed(self, size: int) -> str:
        room = min((self.goal.max_size or size + MAX_OPTIONAL) - size, MAX_OPTIONAL)
        subsets = [sum(comb(n, k) for k in range(room + 1)) for n in range(MAX_OPTIONAL + 1)]
        level, min_count = self.levels[size], self.goal.min_count
        return self._subquery("weighed", level=level, subsets=subsets, min_count=min_count)

    def _replace(self, old: Table, template: str, **tables: object) -> Table:
        new = self.work.store(f"apriori/{template}", lanes=LANES, **tables)
        self.work.drop(old)
        return new

    def _subquery(self, template: str, **parameters: object) -> str:
        return self.work.engine.subquery(f"apriori/{template}", lanes=LANES, **parameters)
