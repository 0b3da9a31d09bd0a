"""Decides what to ask of the miners: once for a threshold, and in rounds for top_k."""

import itertools
from contextlib import suppress
from dataclasses import replace

from sqlmine.algorithms import Itemsets, Miners
from sqlmine.baskets import Baskets, count_baskets
from sqlmine.census import measure_extent
from sqlmine.errors import TooManyResults, UsageError
from sqlmine.limits import Goal, fitting_size
from sqlmine.selection import constraints
from sqlmine.selection.choosing import Selection, choose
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
            raise UsageError(f"top_k is at most max_results; got {settings.top_k:,}.")
        self.focused = self.lines = lines
        self._all_baskets = None
        if settings.antecedent or settings.consequent:
            self.lines = stabilized(work, self.lines)
            self._all_baskets = count_baskets(work, self.lines, measure_extent(work, self.lines))
            self.focused = constraints.in_focus(work, self.lines, settings)
        self._miners = Miners(work, self.focused, settings.algorithm)
        self.census = (self._all_baskets or self._miners).census
        self._floor = 2 if by_default else settings.threshold(self.census.baskets)
        if by_default:
            self.notes.append(
                f"No threshold was given, so these are the {DEFAULT_TOP_K:,} commonest "
                f"{'rules' if settings.rules else 'itemsets'}"
                f"{' of each segment' if lines.segments else ''}, or all that are in 2 baskets or "
                "more. Set top_k or min_support for others."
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
        except TooManyResults as refusal:
            raise TooManyResults(f"{refusal} {self._advice()}") from None
        if chosen.found.features.sums:
            chosen = with_sums(self._work, chosen, self.baskets, self.settings.kind)
        self._work.engine.release_snapshot()
        return chosen

    def select(self) -> Selection:
        # What is maximal depends on the threshold, so for those it must not move.
        if self.settings.top_k and self.settings.kind != "maximal":
            return self._in_rounds(self.settings.top_k)
        return self._choose(self.itemsets())

    def itemsets(self, min_count: int | None = None) -> Itemsets:
        """Enough itemsets to choose from at a threshold, by default the one of the settings."""
        settings, goal = self.settings, self._goal(min_count or self._floor)
        if settings.rules or settings.kind == "frequent":
            return self._mine(goal)
        # The direct search cannot stop at a size, so with a cap it is the second choice.
        if settings.max_size:
            with suppress(TooManyResults):
                return self._mine(goal)
        return self._mine(goal._replace(kind=settings.kind, max_size=None))

    def commonest(self, keep: int, above_floor: int = 0) -> Itemsets:
        """All itemsets, down to a count that fewer than `keep` of two items or more reach."""
        floor, max_results = self._floor + above_floor, max(self.settings.max_results, MAX_RESULTS)
        # A guess spares the miners the rare items. It is lowered while it is what stops them.
        guess = max(self._miners.lines_at_rank(keep), floor, 2)
        while True:
            goal = self._goal(guess)._replace(keep=keep, max_results=max_results)
            found = self._miners.mine(goal)
            if found.min_count > guess or guess == floor:
                return found
            guess = max(guess // 4, floor)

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

    def _choose(self, found: Itemsets) -> Selection:
        return choose(self._work, found, self.census.baskets, self.settings)

    def _in_rounds(self, k: int) -> Selection:
        """Mine more and more of the commonest itemsets, until they give k."""
        keep = min(2 * k + 100, _FIRST_ROUND) if self.settings.rules else 2 * k
        above = None
        while True:
            found = self._exact(self.commonest(keep))
            if above and found.min_count >= above.min_count and keep >= _MANY_TIES:
                chosen = self._through_ties(above, k)
            else:
                chosen = self._choose(found)
            so_far = chosen.last["chosen"] if chosen.last else 0
            if so_far == k or chosen.found.min_count <= self._floor:
                return chosen
            if keep >= self.settings.max_results:
                raise self._goal(chosen.found.min_count - 1).refusal()
            above = chosen.found
            growth = min(max(1.5 * k / (so_far + 1), 2), 16)
            keep = min(int(max(keep, above.table.rows) * growth), self.settings.max_results)

    def _through_ties(self, above: Itemsets, k: int) -> Selection:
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
                tied = self._mine(self._goal(count)._replace(max_size=size))
                if tied.table.rows == rows:
                    break  # there is no larger itemset
                rows = tied.table.rows
                both = self._work.store("selection/union", above=above, tied=tied, count=count)
                chosen = self._choose(tied._replace(table=both))
                if chosen.last and chosen.last["chosen"] == k and chosen.last["unbeatable"]:
                    note = (
                        f"Of the itemsets in exactly {count:,} baskets, only those of up to "
                        f"{size} items were needed, and are listed."
                    )
                    return replace(
                        chosen,
                        complete_from=chosen.complete_from and count + 1,
                        notes=[note] * self.settings.rules,
                    )
        return self._choose(self.itemsets(count))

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
            return f"With min_count={fitting[-1]['count']} it fits."
        if size := fitting_size(self._miners.census.items, settings):
            return f"With max_size={size} it fits."
        return "With top_k it fits, up to max_results."
