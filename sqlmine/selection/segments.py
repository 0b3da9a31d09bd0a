"""A search of every segment: in one run for a threshold, and one by one for top_k."""

import time
from dataclasses import replace

from sqlmine.algorithms import Itemsets
from sqlmine.engines.base import Row
from sqlmine.errors import TooManyResults
from sqlmine.limits import Goal
from sqlmine.messages import joined, message
from sqlmine.selection import constraints
from sqlmine.selection.choosing import Selection, with_thresholds
from sqlmine.selection.effort import GaveUp
from sqlmine.selection.search import Search
from sqlmine.settings import Settings
from sqlmine.sources.lines import Lines
from sqlmine.workspace import Table, Workspace

_NAMED, _PATIENCE_SECONDS = 5, 10
_TRIAL_ITEMSETS = 100_000


def open_search(work: Workspace, lines: Lines, settings: Settings) -> Search:
    settings = constraints.checked_items(work, lines, settings)
    lines = constraints.without_excluded(work, lines, settings)
    return (SegmentedSearch if lines.segments else Search)(work, lines, settings)


class SegmentedSearch(Search):
    """An item has a code in each segment, with that segment's threshold."""

    def __init__(self, work: Workspace, lines: Lines, settings: Settings) -> None:
        super().__init__(work, lines, settings)
        self._given = settings
        counted = work.engine.subquery("segments/counted", lines=lines, keys=self.baskets.keys)
        floors = settings if settings.has_threshold or settings.top_k else Settings(min_count=2)
        self._segments = work.store("baskets/thresholds", counted=counted, settings=floors)
        self._floor = work.row("segments/lowest", segments=self._segments)["min_count"]

    def _goal(self, min_count: int) -> Goal:
        return super()._goal(min_count)._replace(segments=self._segments)

    def _in_rounds(self, k: int) -> Selection:
        """Each segment reaches a count of its own, which only a search of its own can find."""
        work, counts, cut_short, has_subsets = self._work, dict[int, int](), list[int](), True
        dictionary = itemsets = None
        notes: list[str] = []
        for row in self._listed("segment"):
            work.progress.prefix = f"Segment {row['segment']:,} of {self._segments.rows:,}. "
            with work.step() as keep:
                chosen = self._select_in(row)
                found, offset = chosen.found, dictionary.rows if dictionary else 0
                shift = {"offset": offset, "segment": row["segment"], "min_count": found.min_count}
                dictionary = self._add(dictionary, "items", dictionary=found.dictionary, **shift)
                itemsets = self._add(itemsets, "itemsets", itemsets=found.table, **shift)
                keep += [dictionary, itemsets]
            counts[row["segment"]] = found.min_count
            notes = notes or [f"In some segments: {note}" for note in chosen.notes]
            cut_short += [row["segment"]] if chosen.cut_short else []
            has_subsets &= found.kind == "frequent"
        work.progress.prefix = ""
        if not (dictionary and itemsets):
            return self._choose(self.itemsets())
        merged = self._described(Itemsets(itemsets, self._floor, dictionary))
        chosen = self._choose(with_thresholds(work, merged, self._segments, counts))
        complete_from = chosen.complete_from if has_subsets else None
        return replace(chosen, notes=notes, cut_short=cut_short, complete_from=complete_from)

    def _select_in(self, segment: Row) -> Selection:
        try:
            return self._search_of(segment, self._given).select()
        except GaveUp as refusal:
            raise GaveUp(joined(" ", [f"In {self._name(segment)}:", refusal.args[0]])) from None

    def _name(self, segment: Row) -> str:
        features = self.lines.reading.features
        values = zip(features.by, map(segment.get, features.by_columns), strict=True)
        return ", ".join(f"{column} {'NULL' if v is None else v}" for column, v in values)

    def _add(self, table: Table | None, what: str, **parameters: object) -> Table:
        select = self._work.engine.render(f"segments/shifted_{what}", **parameters)
        return self._work.append(what, table, select)

    def _listed(self, order: str) -> list[Row]:
        return self._work.engine.rows(f"select * from {self._segments} order by {order} asc")

    def _search_of(self, segment: Row, settings: Settings) -> Search:
        lines = self.lines
        select = f"select * from {lines.relation} as lines where segment = {segment['segment']}"
        alone = replace(
            lines,
            relation=self._work.store_select("segment", select).name,
            keys=lines.keys[1:],
            segments=None,
            reading=replace(lines.reading, by=None),
        )
        return Search(self._work, alone, settings)

    def _advice(self) -> str:
        """Name the segments that are too much even alone, looking first at low thresholds."""
        self._work.progress.show("Looking for the segments that cause it")
        culprits = list[str]()
        share = max(self.settings.max_results // max(self._segments.rows, 1), 1)
        trial = replace(self._given, top_k=None, max_results=min(share, _TRIAL_ITEMSETS))
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for row in self._listed("min_count asc, segment"):
            if len(culprits) == _NAMED or time.monotonic() > deadline:
                break
            if not self._fits(row, trial, share):
                counts = f"{row['min_count']:,} of {row['baskets']:,} baskets"
                culprits.append(f"{self._name(row)} ({counts})")
        named = f"Among the segments that cause it: {'; '.join(culprits)}. " if culprits else ""
        return message(
            "{named}`min_count` sets a floor under `min_support` in small segments, and `where` "
            "leaves segments out.",
            named=named,
        )

    def _fits(self, segment: Row, trial: Settings, rules: int) -> bool:
        with self._work.step():
            try:
                found = self._search_of(segment, trial).itemsets(segment["min_count"])
            except TooManyResults:
                return False
            histogram = self._work.rows("selection/histogram", found=found)
        return not (trial.rules and histogram and histogram[-1]["rules"] > rules)
