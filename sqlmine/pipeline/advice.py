"""What to tell someone whose run needs more than max_results."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlmine.arguments.settings import Settings
from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Table
from sqlmine.errors import TooManyResults
from sqlmine.features.segments import lines_of_segment, segment_name
from sqlmine.pipeline.effort import GaveUp
from sqlmine.pipeline.search import Search, start_search
from sqlmine.runtime.messages import joined, message

_TRIAL_ITEMSETS = 100_000
_NAMED_SEGMENTS = 5
_PATIENCE_SECONDS = 10


@contextmanager
def advising(search: Search) -> Iterator[None]:
    """A block whose refusal gains a remedy."""
    try:
        yield
    except GaveUp:
        raise  # it has its own
    except TooManyResults as refusal:
        advice = (
            _segments_at_fault(search, search.segments) if search.segments else _what_fits(search)
        )
        raise TooManyResults(joined(" ", [refusal.args[0], advice])) from None


def _what_fits(search: Search) -> str:
    """A setting under which the run is sure to fit."""
    settings, work = search.settings, search.work
    work.progress.show("Looking for a setting that fits")
    found = search.commonest(min(settings.max_results, _TRIAL_ITEMSETS), above_floor=1)
    fitting = [
        row
        for row in work.rows("pipeline/histogram", found=found)
        if max(row["itemsets"], row["rules"] if settings.rules else 0) <= settings.max_results
    ]
    if fitting and (fitting[-1]["rules"] or not _fitting_size(search.census.items, settings)):
        return message("With `min_count={count}` it fits.", count=fitting[-1]["count"])
    if size := _fitting_size(search.route.census.items, settings):
        return message("With `max_size={size}` it fits.", size=size)
    return message("With `top_k` it fits, up to `max_results`.")


def _fitting_size(items: int, settings: Settings) -> int:
    """The largest max_size that fits even if all items are in every basket; 0 if none does."""
    judged = settings.kind != "frequent"  # that takes the itemsets of one more item
    itemsets = rules = 0
    for size in range(1, items + 2):
        itemsets += math.comb(items, size)
        rules += math.comb(items, size) * (2**size - 2) * settings.rules
        if max(itemsets, rules) > settings.max_results:
            break
    return max(size - 1 - judged, 0)


def _segments_at_fault(search: Search, segments: Table) -> str:
    """Name the segments that are too much even alone, looking first at low thresholds."""
    search.work.progress.show("Looking for the segments that cause it")
    share = max(search.settings.max_results // max(segments.rows, 1), 1)
    deadline, at_fault = time.monotonic() + _PATIENCE_SECONDS, list[str]()
    for row in search.work.engine.rows(
        f"select * from {segments} order by min_count asc, segment asc"
    ):
        if len(at_fault) == _NAMED_SEGMENTS or time.monotonic() > deadline:
            break
        if not _fits_alone(search, row, share):
            name = segment_name(search.lines.reading.features, row)
            at_fault.append(f"{name} ({row['min_count']:,} of {row['baskets']:,} baskets)")
    return message(
        "{named}`min_count` sets a floor under `min_support` in small segments, and `where` "
        "leaves segments out.",
        named=f"Among the segments that cause it: {'; '.join(at_fault)}. " if at_fault else "",
    )


def _fits_alone(search: Search, segment: Row, most: int) -> bool:
    work = search.work
    trial = replace(
        search.settings,
        top_k=None,
        min_support=None,
        min_count=segment["min_count"],
        max_results=min(most, _TRIAL_ITEMSETS),
    )
    with (
        work.step(),
        start_search(
            work, lines_of_segment(work, search.lines, segment["segment"]), trial
        ) as alone,
    ):
        try:
            found = alone.frequent_itemsets()
        except TooManyResults:
            return False
        histogram = work.rows("pipeline/histogram", found=found)
    return not (trial.rules and histogram and histogram[-1]["rules"] > most)
