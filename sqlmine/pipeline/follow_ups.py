"""The steps of after(): events become baskets with their follow-ups, and are mined like any."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlmine.analysis.highlights import find_highlights
from sqlmine.arguments.features import Features
from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.arguments.spans import Span
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.features.follow_ups import all_items, with_follow_ups, with_numbers_for_items
from sqlmine.features.labels import described
from sqlmine.pipeline.events import NO_EVENTS, read_events
from sqlmine.pipeline.mining import choose
from sqlmine.pipeline.search import Search, start_search
from sqlmine.pipeline.summarizing import summarize
from sqlmine.results.contents import Contents
from sqlmine.results.owner import Owner
from sqlmine.results.parts import parts_of
from sqlmine.results.tables import TemporaryTables
from sqlmine.rules.selection import Selection
from sqlmine.runtime.messages import message

_COUNTS = ["count", "antecedent_count", "consequent_count", "baskets"]
_JUDGED = ["expected_count", "adjusted_lift", "p_value", "adjusted_p_value", "significant", "place"]


class FollowUps(NamedTuple):
    rules: Table
    find_highlights: Callable[[Workspace], Table]
    behind_highlights: list[Table]  # what that reads
    features: Features
    has_items: bool  # whether the source had any
    notes: list[str]  # the first says what was found


def find_follow_ups(
    work: Workspace,
    source: object,
    reading: Reading,
    settings: Settings,
    within: Span | None,
    repeats: bool,
) -> FollowUps:
    events, settings, ticks = read_events(work, source, reading, settings, within)
    items = described(work, all_items(work, events), events)
    lines = with_follow_ups(work, events, items, ticks, repeats)
    with start_search(work, lines, with_numbers_for_items(work, items, settings)) as search:
        chosen = _with_customers(search, choose(search))
        summary = summarize(search, chosen)
    mined = TemporaryTables(
        Owner(work.engine, []), parts_of(work, chosen, summary), summary, chosen, lines
    )
    features = lines.reading.features
    by_name = partial(
        work.engine.render, "pipeline/follow_ups/named", items=items, label=events.reading.label
    )
    columns = [*_COUNTS, *features.customer_columns]
    rules = work.store_select("after", by_name(rules=mined.parts.rules, columns=columns))

    def highlights(later: Workspace) -> Table:
        picks = find_highlights(later, Contents(mined, mined.runs()))
        return later.store_select("best", by_name(rules=picks, columns=[*columns, *_JUDGED]))

    notes = _outcome(search, chosen, rules.rows, bool(within)) if items.rows else [NO_EVENTS]
    notes += events.notes
    needed = [*chosen.tables, Table(lines.relation), items]
    return FollowUps(rules, highlights, needed, features, bool(items.rows), notes)


def _with_customers(search: Search, chosen: Selection) -> Selection:
    """Only for the itemsets of its rules, since no other rules will be derived."""
    if chosen.customers:
        return chosen
    of_rules = search.work.engine.subquery("pipeline/follow_ups/of_rules", chosen=chosen)
    counted = search.tallies.with_customers(replace(chosen, itemsets=of_rules))
    return replace(counted, itemsets=chosen.itemsets)


def _outcome(search: Search, chosen: Selection, rules: int, has_window: bool) -> list[str]:
    events, least = search.census.baskets, chosen.found.min_count
    if not events:
        reason = "every window ends after the source's last time. Shorten `within`."
        reason = reason if has_window else "no customer has two events."
        return [message(f"No event has a whole follow-up: {reason}")]
    found = (
        f"{rules:,} rules in at least {least:,} of the {events:,} events with a whole follow-up, "
        f"at confidence {search.settings.min_confidence:g}"
    )
    later = f"(select * from {search.lines.relation} where item >= {search.lines.apart_from})"
    if not rules and not search.work.engine.count(later):
        return [
            message("No event is followed by another item. Pass a longer `within`, or `repeats`.")
        ]
    if not rules:
        return [message("{found}. Lower `min_count` or `min_confidence`.", found=found)]
    default = "No threshold was given, so these are the commonest. Set `min_count` for others."
    is_cut = search.given.is_default_search and least > search.floor
    return [found, message(default)] if is_cut else [found]
