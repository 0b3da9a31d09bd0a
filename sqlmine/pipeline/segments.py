"""top_k with segments. Each reaches a count of its own."""

import math
from dataclasses import replace
from typing import NamedTuple

from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Table
from sqlmine.features.segments import lines_of_segment, segment_name, with_new_thresholds
from sqlmine.miners.contract import CodedItemsets
from sqlmine.pipeline.effort import Effort, GaveUp
from sqlmine.pipeline.search import Search, start_search
from sqlmine.pipeline.top_k import top_k
from sqlmine.rules.selection import Selection
from sqlmine.runtime.messages import joined

_FEW_SEGMENTS = 3  # a search of its own raises its threshold as it goes, which pays for large ones
_MOST_ITEMSETS = 5_000_000  # in one pass
_PAIR = 2


class _Outcome(NamedTuple):
    min_count: int
    kind: str
    is_cut_short: bool
    notes: list[str]


def top_k_of_each_segment(search: Search) -> Selection:
    assert search.segments
    if search.segments.rows > _FEW_SEGMENTS:
        with search.work.attempt():
            return _all_at_once(search, search.segments)
    return _one_by_one(search)


def _all_at_once(search: Search, segments: Table) -> Selection:
    """Longer itemsets can only raise the count that k pairs reach, so that is a safe threshold."""
    work, settings = search.work, search.settings
    most = min(_MOST_ITEMSETS, settings.max_results)
    if (settings.max_size or math.inf) > _PAIR and settings.top_k:
        with work.progress.within("Pairs"), work.step() as keep:
            of_pairs = replace(search, settings=replace(settings, max_size=_PAIR, top_k=None))
            pairs = of_pairs.rules_from(of_pairs.frequent_itemsets(max(search.floor, 2), most))
            counts = work.engine.subquery(
                "pipeline/segments/counts_of_pairs", chosen=pairs, k=settings.top_k
            )
            raised = with_new_thresholds(work, pairs.found, segments, counts).segments
            assert raised
            keep.append(raised)
        search = search.with_thresholds(raised)
    return search.rules_from(search.frequent_itemsets(most=most), Effort.allowed_by(settings).rules)


def _one_by_one(search: Search) -> Selection:
    """Search them one by one, put their itemsets together, and make the rules of all at once."""
    work, segments, sql = search.work, search.segments, search.work.engine
    assert segments
    dictionary = itemsets = None
    outcomes: dict[int, _Outcome] = {}
    for row in sql.rows(f"select * from {segments} order by segment asc"):
        segment = row["segment"]
        with work.progress.within(f"Segment {segment:,} of {segments.rows:,}"), work.step() as keep:
            chosen = _top_k_of(search, row)
            found, offset = chosen.found, dictionary.rows if dictionary else 0
            its_items = sql.render(
                "pipeline/segments/shifted_dictionary",
                dictionary=found.dictionary,
                offset=offset,
                segment=segment,
            )
            its_itemsets = sql.render(
                "pipeline/segments/shifted_itemsets",
                itemsets=found.table,
                offset=offset,
                min_count=found.min_count,
            )
            dictionary = work.append("items", dictionary, its_items)
            itemsets = work.append("itemsets", itemsets, its_itemsets)
            keep += [dictionary, itemsets]
        outcomes[segment] = _Outcome(
            found.min_count, found.kind, bool(chosen.cut_short), chosen.notes
        )
    if not (dictionary and itemsets):  # the source has no rows
        return search.rules_from(search.frequent_itemsets())

    merged = search.with_features(CodedItemsets(itemsets, search.floor, dictionary))
    counts = {segment: outcome.min_count for segment, outcome in outcomes.items()}
    merged = with_new_thresholds(work, merged, segments, counts)
    chosen = search.rules_from(merged)
    notes = next((outcome.notes for outcome in outcomes.values() if outcome.notes), [])
    has_subsets = all(outcome.kind == "frequent" for outcome in outcomes.values())
    return replace(
        chosen,
        notes=[f"In some segments: {note}" for note in notes],
        cut_short=[segment for segment, outcome in outcomes.items() if outcome.is_cut_short],
        complete_from=chosen.complete_from if has_subsets else None,
    )


def _top_k_of(search: Search, segment: Row) -> Selection:
    lines = lines_of_segment(search.work, search.lines, segment["segment"])
    with start_search(search.work, lines, search.given, search.settings) as alone:
        try:
            return top_k(alone)
        except GaveUp as refusal:
            name = segment_name(search.lines.reading.features, segment)
            raise GaveUp(joined(" ", [f"In {name}:", refusal.args[0]])) from None
