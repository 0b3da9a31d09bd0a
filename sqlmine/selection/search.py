"""Decides what to ask of the miners: once for a threshold, and in rounds for top_k."""

import itertools
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from sqlmine.algorithms import Itemsets, Miners
from sqlmine.baskets import Baskets, count_baskets
from sqlmine.census import measure_extent
from sqlmine.errors import TooManyResults, UsageError
from sqlmine.limits import Goal, fitting_size
from sqlmine.messages import joined, message
from sqlmine.selection import constraints
from sqlmine.selection.choosing import Selection, choose
from sqlmine.selection.effort import Effort, GaveUp, gave_up
from sqlmine.selection.values import with_sums
from sqlmine.settings import DEFAULT_TOP_K, MAX_RESULTS, Settings
from sqlmine.sources.lines import Lines, stabilized
from sqlmine.workspace import Workspace

_FIRST_ROUND = 3000  # itemsets at most: on dense data each gives dozens of rules
_MANY_TIES = 4000
_ADVICE_ITEMSETS = 100_000


class Search:
    def __init__(self, work: Workspace, lines: Lines, settings: Settings) -> None:
        self._work, self.notes = work, list[str]()
        by_default = not settings.has_threshold and not settings.top_k
        self.settings = replace(settings, top_k=DEFAULT_TOP_K) if by_default else settings
        if settings.top_k and settings.top_k > settings.max_results:
            raise UsageError(
                message("`top_k` is at most `max_results`; got {k:,}.", k=settings.top_k)
            )
        self.focused = self.lines = lines
        self._all_baskets = None
        if settings.antecedent or settings.consequent:
            self.lines = stabilized(work, self.lines)
            self._all_baskets = count_baskets(work, self.lines, measure_extent(work, self.lines))
            self.focused = constraints.in_focus(work, self.lines, settings)
        self._miners = Miners(work, self.focused, settings.algorithm)
        self.census = (self._all_baskets or self._miners).census
        if lines.if_single_items and set(self.census.sizes) == {1}:
            raise lines.if_single_items
        self._floor = 2 if by_default else settings.threshold(self.census.baskets)
        if by_default:
            self.notes.append(
                message(
                    "No threshold was given, so these are the {k:,} commonest {what}{of_each}, or "
                    "all that are in 2 baskets or more. Set `top_k` or `min_support` for others.",
                    k=DEFAULT_TOP_K,
                    what="rules" if settings.rules else "itemsets",
                    of_each=" of each segment" if lines.segments else "",
                )
            )

    @property
    def algorithm(self) -> str:
        return self._miners.algorithm

    @property
    def baskets(self) -> Baskets:
        return self._all_baskets or self._miners.baskets

    def run(self) -> Selection:
        try:
            chosen = self.select()
        except GaveUp:
            raise
        except TooManyResults as refusal:
            raise TooManyResults(joined(" ", [refusal.args[0], self._advice()])) from None
        if chosen.found.features.sums:
            chosen = with_sums(self._work, chosen, self.baskets, self.settings.kind)
        self._work.engine.release_snapshot()
        return chosen

    def select(self) -> Selection:
        # What is maximal depends on the threshold, so for those it must not move.
        if self.settings.top_k and self.settings.kind != "maximal":
            return self._in_rounds(self.settings.top_k)
        return self._choose(self.itemsets())

    def itemsets(self, min_count: int | None = None, most: int | None = None) -> Itemsets:
        """Enough itemsets to choose from at a threshold, by default the one of the settings."""
        settings, goal = self.settings, self._goal(min_count or self._floor)
        goal = goal._replace(max_results=most or goal.max_results)
        if settings.rules or settings.kind == "frequent":
            return self._mine(goal)
        # The direct search cannot stop at a size, so with a cap it is the second choice.
        if settings.max_size:
            with suppress(TooManyResults):
                return self._mine(goal)
        return self._mine(goal._replace(kind=settings.kind, max_size=None))

    def commonest(self, keep: int, above_floor: int = 0) -> Itemsets:
        """All itemsets, down to a count that fewer than `keep` of two items or more reach."""
        floor = max(self._floor + above_floor, self._lowest_in_reach)
        max_results = max(self.settings.max_results, MAX_RESULTS)
        # A guess spares the miners the rare items. It is lowered while it is what stops them.
        guess = max(self._miners.lines_at_rank(keep), floor, 2)
        while True:
            goal = self._goal(guess)._replace(keep=keep, max_results=max_results)
            found = self._miners.mine(goal)
            if found.min_count > guess or guess == floor:
                return found
            guess = max(guess // 4, floor)

    @cached_property
    def _lowest_in_reach(self) -> int:
        """Below this count, one basket could hold so many frequent items that a search stalls."""
        longest = Effort.allowed_by(self.settings).longest_basket
        if max(self._miners.census.sizes, default=0) <= longest:
            return 1
        return self._miners.lines_at_rank(longest + 1) + 1

    def _goal(self, min_count: int) -> Goal:
        settings = self.settings
        # To see that an itemset is not closed or maximal takes the itemsets of one more item.
        max_size = settings.max_size and settings.max_size + (settings.kind != "frequent")
        return Goal(min_count, self.census.baskets, max_size, settings.max_results)

    def _mine(self, goal: Goal) -> Itemsets:
        return self._exact(self._miners.mine(goal))

    def _exact(self, found: Itemsets) -> Itemsets:
        found = self._described(found)
        if self._all_baskets and self.settings.rules:
            return constraints.recounted(self._work, found, self._all_baskets, self.settings)
        return found

    def _described(self, found: Itemsets) -> Itemsets:
        features, dictionary = self.lines.reading.features, found.dictionary
        if facts := self.lines.facts:
            dictionary = self._work.store(
                "details/described", dictionary=dictionary, facts=facts, columns=features.facts
            )
        return found._replace(dictionary=dictionary, features=features)

    def _choose(self, found: Itemsets, most_rules: int | None = None) -> Selection:
        return choose(self._work, found, self.census.baskets, self.settings, most_rules)

    def _in_rounds(self, k: int) -> Selection:
        """Mine more and more of the commonest itemsets, until they give k."""
        settings, effort = self.settings, Effort.allowed_by(self.settings)
        keep = min(2 * k + 100, _FIRST_ROUND) if settings.rules else 2 * k
        above, so_far = None, 0
        with suppress(TooManyResults):
            while True:
                found = self._exact(self.commonest(keep))
                is_stuck = above is not None and found.min_count >= above.min_count
                if above and is_stuck and keep >= _MANY_TIES:
                    if above.min_count <= self._lowest_in_reach:
                        break
                    chosen = self._through_ties(above, k, effort)
                else:
                    chosen = self._choose_within(found, effort)
                so_far = chosen.last["chosen"] if chosen.last else 0
                if so_far == k or chosen.found.min_count <= self._floor:
                    return chosen
                above = chosen.found
                needed = {above.table.name, above.dictionary.name}
                self._work.drop(*{table.name for table in chosen.tables} - needed)
                if keep >= effort.itemsets or above.min_count > found.min_count:
                    break
                growth = min(max(1.5 * k / (so_far + 1), 2), 16)
                keep = min(int(max(keep, above.table.rows) * growth), effort.itemsets)
        if settings.has_threshold:  # it says how far to go, so only max_results stops the run
            return self._choose(self.itemsets())
        if above and effort.itemsets == settings.max_results:
            raise self._goal(above.min_count - 1).refusal()
        raise gave_up(settings, self._miners.census, so_far, above.min_count if above else None)

    def _choose_within(self, found: Itemsets, effort: Effort) -> Selection:
        """From all these itemsets or, if their rules are too many, from the commonest of them."""
        try:
            return self._choose(found, effort.rules)
        except TooManyResults:
            histogram = self._work.rows("selection/histogram", found=found)
            fitting = [row["count"] for row in histogram if row["rules"] <= effort.rules]
            if not fitting:
                raise
        return self._choose(found._replace(min_count=fitting[-1]), effort.rules)

    def _through_ties(self, above: Itemsets, k: int, effort: Effort) -> Selection:
        """Take in the next count down, at which very many itemsets tie.

        Ties go to higher confidence and then to fewer items. So once small itemsets fill the k
        places with rules that are certain, no larger itemset can displace them.
        """
        count = above.min_count - 1
        if self.settings.kind == "frequent":
            rows = 0
            for size in itertools.count(2):
                if size == self.settings.max_size:
                    break
                tied = self._mine(
                    self._goal(count)._replace(max_size=size, max_results=effort.itemsets)
                )
                if tied.table.rows == rows:
                    break  # there is no larger itemset
                rows = tied.table.rows
                both = self._work.store("selection/union", above=above, tied=tied, count=count)
                chosen = self._choose(tied._replace(table=both), effort.rules)
                if chosen.last and chosen.last["chosen"] == k and chosen.last["unbeatable"]:
                    note = (
                        f"Too many itemsets are in exactly {count:,} baskets to list, so the "
                        "itemsets view stops above that count. The rules are exact."
                    )
                    return replace(
                        chosen,
                        complete_from=chosen.complete_from and count + 1,
                        notes=[note] if self.settings.rules else [],
                        cut_short=[1],
                    )
        return self._choose(self.itemsets(count, effort.itemsets), effort.rules)

    def _advice(self) -> str:
        """A setting under which the run is sure to fit."""
        settings, work = self.settings, self._work
        work.progress.show("Looking for a setting that fits")
        found = self.commonest(min(settings.max_results, _ADVICE_ITEMSETS), above_floor=1)
        fitting = [
            row
            for row in work.rows("selection/histogram", found=found)
            if max(row["itemsets"], row["rules"] * settings.rules) <= settings.max_results
        ]
        if fitting and (fitting[-1]["rules"] or not fitting_size(self.census.items, settings)):
            return message("With `min_count={count}` it fits.", count=fitting[-1]["count"])
        if size := fitting_size(self._miners.census.items, settings):
            return message("With `max_size={size}` it fits.", size=size)
        return message("With `top_k` it fits, up to `max_results`.")
