"""Writes a run's summary, with notes on what the data shows."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sqlmine.arguments.settings import Settings
from sqlmine.baskets.census import Census
from sqlmine.engines.base import Row
from sqlmine.engines.quoting import Number, Sql
from sqlmine.features.customers import note_largest_customer
from sqlmine.pipeline.search import Search
from sqlmine.results.summary import FORMAT_VERSION, now
from sqlmine.rules.selection import Selection
from sqlmine.runtime.messages import keywords, message
from sqlmine.sources.lines import Lines


class Outcome(NamedTuple):
    """The summary's columns that are known only after the counting. In a script, they are SQL."""

    algorithm: str
    baskets: Number
    min_count: Number
    complete_from: Number | None
    created_at: datetime | Sql
    distinct_items: Number
    rows_read: Number
    rows_left_out: Number
    notes: list[str]
    source_notes: list[str]  # those that a derived result keeps


def summary_row(settings: Settings, lines: Lines, outcome: Outcome) -> Row:
    source = {
        "format_version": FORMAT_VERSION,
        "source": lines.description,
    } | lines.reread._asdict()
    return source | settings.as_summary() | lines.reading.as_summary() | outcome._asdict()


def summarize(search: Search, chosen: Selection) -> Row:
    census, lines, found = search.census, search.lines, chosen.found
    notes = [] if found.table.rows else [_nothing_frequent(search, found.min_count)]
    notes += [_default_search(search, found.min_count)] if search.given.is_default_search else []
    if lines.likely_customer and search.settings.rules:
        notes.append(suggest_customer(lines.likely_customer))
    of_the_source = source_notes(search)
    rows = census.baskets if lines.row_per_basket else census.rows // lines.copies
    outcome = Outcome(
        algorithm=search.choice.algorithm,
        baskets=census.baskets,
        min_count=found.min_count,
        complete_from=chosen.complete_from,
        created_at=now(),
        distinct_items=census.items,
        rows_read=rows + lines.rows_set_aside,
        rows_left_out=_rows_without_key(census, lines) + lines.rows_set_aside,
        notes=[*notes, *chosen.notes, *of_the_source],
        source_notes=of_the_source,
    )
    return summary_row(search.settings, lines, outcome)


def source_notes(search: Search) -> list[str]:
    notes = [*search.lines.notes, *_remarks(search.census, search.lines)]
    if search.baskets and search.lines.reading.customer:
        notes += note_largest_customer(search.work, search.baskets)
    return notes


def _rows_without_key(census: Census, lines: Lines) -> int:
    return (census.rows - census.lines) // lines.copies


def suggest_customer(column: str) -> str:
    return message(
        "A few loyal shoppers can make a rule. With {call}, they count only once.",
        call=keywords(customer=column),
    )


def _default_search(search: Search, count_reached: int) -> str:
    settings, floor = search.settings, search.floor
    what = f"rules of up to {settings.max_size} items" if settings.rules else "itemsets"
    if search.segments:
        found = f"the commonest {what}, up to {settings.top_k:,} for each segment"
    elif count_reached > floor:
        found = f"the {settings.top_k:,} commonest {what}"
    else:
        found = f"the {what} that are in {floor} baskets or more"
    return message(
        "No threshold was given, so these are {found}. Set `min_support` or `top_k` for others.",
        found=found,
    )


def _remarks(census: Census, lines: Lines) -> Iterator[str]:
    """What the data shows that may not be what its owner thinks."""
    if no_key := _rows_without_key(census, lines):
        yield f"{no_key:,} rows have no basket key and were left out."
    if variants := census.case_variants:
        examples = "; ".join(f"{row['one']!r} and {row['other']!r}" for row in variants)
        yield message(
            "{items:,} items are spelled in several letter cases, which count as different items: "
            "{examples}. `fold_case=True` merges them.",
            items=variants[0]["items"],
            examples=examples,
        )
    if census.baskets > 1 and set(census.sizes) == {1} and lines.reading.layout == "long":
        yield message(
            'Every basket has one row. If a cell holds several items, pass `layout="list"`.'
        )
    if census.outsized and lines.copies == 1:
        yield message(
            "{huge.baskets:,} of the {baskets:,} baskets, those of {huge.least_lines:,} lines or "
            "more, make {huge.share_of_pairs:.0%} of all pairs, and so shape most rules. "
            "`max_basket_size` leaves such baskets out.",
            huge=census.outsized,
            baskets=census.baskets,
        )


def _nothing_frequent(search: Search, min_count: int) -> str:
    census = search.census
    if not census.items:
        return f"Nothing is frequent: the source has {census.baskets:,} baskets and no item."
    if search.lines.segments:
        return message(
            "Nothing is frequent in any segment. Pass a lower `min_support` or `min_count`."
        )
    commonest = search.work.rows("baskets/commonest", lines=search.mined_lines, n=1)
    if not commonest:
        return "Nothing is frequent: no basket holds items of both antecedent and consequent."
    count = commonest[0]["count"]
    return message(
        "Nothing is frequent: the highest support is {support:.3g} ({count:,} of {baskets:,} "
        "baskets), and the threshold is {min_count:,} baskets. Pass a lower `min_support` or "
        "`min_count`.",
        support=count / census.baskets,
        count=count,
        baskets=census.baskets,
        min_count=min_count,
    )
