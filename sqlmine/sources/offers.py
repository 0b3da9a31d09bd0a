"""The error for a source with several sensible readings, or none. It offers those that fit."""

from collections.abc import Iterator
from itertools import islice, product

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import Message, joined, keywords
from sqlmine.sources import long
from sqlmine.sources.marks import is_number
from sqlmine.sources.source import Source
from sqlmine.sources.titles import names_customer, names_index, names_item, names_some_id
from sqlmine.sources.wide import Wide

_MOST_OF_A_KIND = 4
Offer = tuple[Message, str]  # the call, and what it means


def unclear(source: Source, given: Reading) -> SqlmineError:
    offers = dict(_offers(source, given)) or {
        keywords(basket="<column>", item=given.item or "<column>"): "a row for each item"
    }
    columns = ", ".join(source.titles[column] or '""' for column in long.filled_columns(source))
    return SqlmineError(
        joined(
            "\n",
            [
                f"Cannot tell how {source.description} holds its baskets. Its columns: {columns}.",
                "Pass one of:",
                *(joined("  ", ["", call, f"({meaning})"]) for call, meaning in offers.items()),
            ],
        )
    )


def _offers(source: Source, given: Reading) -> Iterator[Offer]:
    columns = long.filled_columns(source)
    if given.item_columns:
        yield keywords(layout="list"), "each of those columns holds an item"
        yield keywords(layout="attributes"), "each cell is the item column=value"
        return
    nested = [source.column(given.item)] if given.item else columns
    if fields := [field for column in nested for field in long.text_fields(source, column)]:
        fields.sort(
            key=lambda field: not names_item(field.rpartition(".")[2]) and "title" not in field
        )
        yield from (
            (keywords(item=field), "a field of each line") for field in fields[:_MOST_OF_A_KIND]
        )
        if long.item_candidates(source, given)[:1] == [c for c in nested if c.kind == "list"][:1]:
            return
    is_headless = bool(source.title_like_data(columns)) and not given.named_columns
    if source.cells_are_text and not given.named_columns:
        yield from _as_lines(source, columns, is_headless)
    names = (
        {c: f"column{at + 1}" for c, at in source.positions.items()}
        if is_headless
        else source.titles
    )
    header = {"header": False} if is_headless else {}
    items = _items(source, given, columns)
    pairs = (
        pair for pair in product(_baskets(source, given, columns), items) if pair[1] not in pair[0]
    )
    for keys, item in islice(pairs, _MOST_OF_A_KIND):
        basket = [names[key] for key in keys]
        call = keywords(basket=basket if basket[1:] else basket[0], item=names[item], **header)
        yield call, f"a basket is the rows with one {' and one '.join(basket)}"
    for item in items[:_MOST_OF_A_KIND]:
        if long.holds_lists(source, item):
            yield keywords(layout="list", item=names[item], **header), "a whole basket in each cell"
    if not given.item and not long.item_candidates(source, given) and columns[1:]:
        yield keywords(layout="attributes", **header), "each cell is the item column=value"
        if Wide(source, given).may_be_onehot and not is_headless:
            yield keywords(layout="onehot"), "a column for each item, present where above 0"


def _as_lines(source: Source, columns: list[Column], is_headless: bool) -> Iterator[Offer]:
    cells = [{source.titles[c], *source.sample(c)} - {None} for c in columns]
    words = [{cell for cell in some if is_headless or not is_number(cell)} for some in cells]
    if len(columns) == 1 and any(" " in cell for cell in cells[0]):
        yield keywords(layout="lines", separator=" "), "a basket on each line, with spaces between"
    elif len(columns) == 1 or len(set().union(*words)) < sum(map(len, words)):  # items move about
        yield keywords(layout="lines"), "no header, and a basket on each line"


def _items(source: Source, given: Reading, columns: list[Column]) -> list[Column]:
    """Those named like items; else those of words, or of anything, with the most values first."""
    if given.item:
        return [source.column(given.item)]
    others = [
        c
        for c in columns
        if not names_some_id(source.titles[c]) and not long.holds_dates(source, c)
    ]
    words = [
        c for c in others if not all(is_number(str(x)) for x in source.sample(c) if x is not None)
    ]
    return long.item_candidates(source, given) or sorted(
        words or others[1:], key=lambda column: -source.distinct_in_sample(column)
    )


def _baskets(source: Source, given: Reading, columns: list[Column]) -> list[list[Column]]:
    if given.basket:
        return [list(map(source.column, given.basket_columns))]
    if by_name := long.basket_candidates(source, None):
        return [[column] for column in by_name]
    dates = [column for column in columns if long.holds_dates(source, column)]
    customers = long.named(source, names_customer)
    in_runs = [column for column in columns if long.comes_in_runs(source, column)]
    in_runs.sort(key=lambda column: -source.distinct_in_sample(column))
    first = [c for c in columns if not names_index(source.titles[c])][:1]
    visits = [[who, day] for who, day in product(customers or first, dates[:1]) if who != day]
    singles = dict.fromkeys(
        [c for c in in_runs if not (visits and c in dates)] + customers or first
    )
    return visits + [[column] for column in singles]
