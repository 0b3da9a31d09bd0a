"""The one row that says what was mined, and how."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from sqlmine.census import Census
from sqlmine.engines.base import Row
from sqlmine.masking import masked
from sqlmine.messages import message
from sqlmine.selection.choosing import Selection
from sqlmine.selection.search import Search
from sqlmine.settings import Settings
from sqlmine.sources.lines import Address, Lines
from sqlmine.workspace import Workspace

_USERS_SQL = ("source", "reread_from", "where")

FORMAT_VERSION = 1
COLUMNS = {
    "format_version": "integer",
    "source": "text",
    "algorithm": "text",
    "baskets": "bigint",
    "min_count": "bigint",
    "min_confidence": "double",
    "created_at": "timestamp",
    "min_support": "double",
    "top_k": "bigint",
    "min_lift": "double",
    "max_size": "bigint",
    "max_antecedent": "bigint",
    "max_consequent": "bigint",
    "antecedent": "texts",
    "consequent": "texts",
    "exclude": "texts",
    "kind": "text",
    "rules": "boolean",
    "max_results": "bigint",
    "layout": "text",
    "basket": "texts",
    "item": "text",
    "columns": "texts",
    "separator": "text",
    "bins": "bigint",
    "header": "boolean",
    "encoding": "text",
    "sheet": "text",
    "fold_case": "boolean",
    "where": "text",
    "max_basket_size": "bigint",
    "by": "texts",
    "label": "text",
    "values": "texts",
    "levels": "texts",
    "across": "text",
    "reread_from": "text",
    "reread_remote": "boolean",
    "reread_separator": "text",
    "distinct_items": "bigint",
    "rows_read": "bigint",
    "rows_left_out": "bigint",
    "notes": "texts",
    "source_notes": "texts",
    "complete_from": "bigint",
}

# What the summary view shows. The others serve later calls on the result.
SHOWN = [name for name in COLUMNS if name not in (*Address._fields, "source_notes")]


def summarize(work: Workspace, search: Search, chosen: Selection) -> Row:
    census, lines, found = search.census, search.lines, chosen.found
    notes = [] if found.table.rows else [_nothing_frequent(work, search, found.min_count)]
    no_key = (census.rows - census.lines) // lines.copies
    rows = census.baskets if lines.row_per_basket else census.rows // lines.copies
    return {
        **as_asked(search.settings, lines),
        "algorithm": search.algorithm,
        "baskets": census.baskets,
        "min_count": found.min_count,
        "complete_from": chosen.complete_from,
        "created_at": now(),
        "distinct_items": census.items,
        "rows_read": rows + lines.rows_too_large,
        "rows_left_out": no_key + lines.rows_too_large,
        "notes": [*notes, *search.notes, *chosen.notes, *source_notes(search)],
        "source_notes": source_notes(search),
    }


def as_asked(settings: Settings, lines: Lines) -> Row:
    """The columns that are known before any counting."""
    reading = lines.reading
    return {
        **vars(settings),
        **vars(lines.reading),
        **lines.reread._asdict(),
        "basket": [""] if reading.keeps_first_cell else reading.basket_columns or None,
        "header": reading.header if reading.skipped_lines is None else True,
        "columns": lines.reading.item_columns or None,
        "format_version": FORMAT_VERSION,
        "source": lines.description,
    }


def without_secrets(summary: Row) -> Row:
    """The summary as it may be stored or shown."""
    return summary | {name: masked(summary[name]) for name in _USERS_SQL if summary[name]}


def as_given(original: Row) -> Callable[[Row], Row]:
    """Gives a stored summary back what only the process that made it has.

    That is the secrets in its SQL, and its notes as the command line spells them.
    """
    texts = [original["reread_from"], original["where"], *original["notes"]]
    by_stored = {masked(text): text for text in texts if text}

    def restore(stored: Row) -> Row:
        sql = {name: by_stored.get(stored[name], stored[name]) for name in ("reread_from", "where")}
        return stored | sql | {"notes": [by_stored.get(note, note) for note in stored["notes"]]}

    return restore


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def source_notes(search: Search) -> list[str]:
    return [*search.lines.notes, *_remarks(search.census, search.lines)]


def _remarks(census: Census, lines: Lines) -> Iterator[str]:
    """What the data shows that may not be what its owner thinks."""
    if no_key := (census.rows - census.lines) // lines.copies:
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


def _nothing_frequent(work: Workspace, search: Search, min_count: int) -> str:
    census = search.census
    if not census.items:
        return f"Nothing is frequent: the source has {census.baskets:,} baskets and no item."
    if search.lines.segments:
        return message(
            "Nothing is frequent in any segment. Pass a lower `min_support` or `min_count`."
        )
    commonest = work.rows("baskets/commonest", lines=search.focused, n=1)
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
