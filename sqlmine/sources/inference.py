"""Fills in the layout and the columns, where only one reading is sensible."""

import re
from dataclasses import replace
from numbers import Number

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError, listing
from sqlmine.messages import joined, keywords, message
from sqlmine.sources.reading import NO, YES, Reading
from sqlmine.sources.source import Source, plain

_BASKET = re.compile(
    r"(order|invoice|transaction|trans|txn|basket|receipt|session|ticket|cart|bill)"
    r" ?(id|no|nr|num|number|key)?|tid"
)
_ITEM = re.compile(
    r"(item|product|article|sku|goods|stock)s? ?(id|no|name|code|description|list)?|description"
)
_NUMBERED_ITEM = re.compile(r"(item|product|article|sku) ?\d+")
_INDEX = re.compile(r"|unnamed: \d+|index( level \d+)?|level \d+|row|(.* )?id|column\d+")
_QUANTITY = re.compile(r"[-+]?\d+([.,]\d+)?")


def complete(source: Source, given: Reading) -> Reading:
    reading = given
    if given.layout is None and not given.item and _is_onehot(source, given):
        reading = replace(reading, layout="onehot")
    if reading.layout in ("onehot", "attributes"):
        return _with_item_columns(source, reading, given)
    numbered = [source.titles[column] for column in _named(source, _NUMBERED_ITEM)]
    if given.layout in (None, "list") and not (given.item or given.item_columns) and numbered[1:]:
        reading = replace(given, layout="list", columns=numbered)
        source.notes.append(f"Each of the columns {listing(numbered)} was read as an item.")
    if reading.layout == "list" and reading.item_columns:
        return reading
    if given.item_columns:
        raise _unclear(source, given)
    if reading.layout == "lines":
        if [column.kind for column in source.columns] != ["list"]:
            raise SqlmineError(
                message(
                    '`layout="lines"` is for files with a basket on each line. For a column that '
                    'holds a basket in each cell, pass `layout="list"`.'
                )
            )
        return reading

    item = source.column(given.item) if given.item else _item_column(source, given)
    keys = [source.column(name) for name in given.basket_columns]
    keys = keys or _basket_column(source, item)
    layout, separator = given.layout, given.separator
    unique_keys = not given.basket and (not keys or _never_repeats(source, keys[0]))
    if (
        item.kind == "list"
        or layout == "list"
        or (layout is None and separator)
        or (layout is None and unique_keys and _inner_separator(source, item))
    ):
        layout = "list"
    elif not keys or (unique_keys and layout is None):
        raise _unclear(source, given)
    if layout == "list" and item.kind != "list":
        separator = separator or _inner_separator(source, item, share=0) or ","
    if layout == "list" and not given.basket:
        keys = []  # each row is a basket
    basket = [source.titles[key] for key in keys] or None
    reading = replace(
        given, layout=layout or "long", basket=basket, item=source.titles[item], separator=separator
    )
    _note(source, given, reading)
    return reading


def _note(source: Source, given: Reading, reading: Reading) -> None:
    names = [
        n for n in ("basket", "item", "separator") if getattr(reading, n) and not getattr(given, n)
    ]
    if given.layout is None and (names or reading.layout != "long"):
        names.insert(0, "layout")
    if names:
        values = {name: getattr(reading, name) for name in names}
        values |= {"basket": reading.basket_columns[0]} if "basket" in values else {}
        source.notes.append(message("Inferred {call}.", call=keywords(**values)))


def _named(source: Source, pattern: re.Pattern[str]) -> list[Column]:
    return [column for column, title in source.titles.items() if pattern.fullmatch(plain(title))]


def _item_column(source: Source, given: Reading) -> Column:
    taken = [source.column(name) for name in (*given.basket_columns, *given.other_columns)]
    others = [column for column in source.columns if column not in taken]
    named = [column for column in _named(source, _ITEM) if column in others]
    arrays = [column for column in others if column.kind == "list"]
    # The one column that is left will do, unless its title may be a line of data.
    only = others if given.basket or not source.cells_are_text else []
    for candidates in (named if not arrays else [], arrays, only):
        if len(candidates) == 1:
            return candidates[0]
    raise _unclear(source, given)


def _basket_column(source: Source, item: Column) -> list[Column]:
    others = [column for column in source.columns if column != item]
    named = [column for column in _named(source, _BASKET) if column != item]
    return next((candidates for candidates in (named, others) if len(candidates) == 1), [])


def _is_unique(source: Source, column: Column) -> bool:
    values = source.sample(column)
    return len(set(map(str, values))) == len(values)


def _never_repeats(source: Source, column: Column) -> bool:
    """The same for the whole source, which may be sorted by item."""
    if not _is_unique(source, column):
        return False
    rows = source.rows([column], None).relation
    return not source.work.row("sources/repeats", rows=rows, column=column)["repeats"]


def _inner_separator(source: Source, column: Column, share: float = 0.3) -> str | None:
    """The separator that the most cells hold, if more than that share of them do."""
    cells = [cell for cell in source.sample(column) if isinstance(cell, str)]
    counts = {mark: sum(mark in cell for cell in cells) for mark in "|;,"}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > share * len(cells) else None


def _amount(cell: object) -> float | None:
    """What a one-hot cell says, or None if it is no such cell."""
    if cell is None or isinstance(cell, Number):
        return float(cell or 0)  # type: ignore[arg-type]
    text = str(cell).strip().lower()
    if text in YES + NO:
        return float(text in YES)
    return float(text.replace(",", ".")) if _QUANTITY.fullmatch(text) else None


def _amounts(source: Source, column: Column) -> set[float | None]:
    cells = source.sample(column)
    return set(
        map(
            _amount,
            set(map(str, cells)) - {"None"} if column.kind in ("list", "nested") else set(cells),
        )
    )


def _is_id(source: Source, column: Column, layout: str | None) -> bool:
    title = plain(source.titles[column])
    if title in ("", "id", "index") or title.startswith(("unnamed:", "index level")):
        return True
    named = _INDEX.fullmatch(title) or _BASKET.fullmatch(title)
    if column.kind == "boolean" or not (named or column == source.columns[0]):
        return False
    amounts, rows = _amounts(source, column), len(source.sample(column))
    if layout == "attributes":
        return bool(named) and _is_unique(source, column)
    if amounts <= {0, 1}:
        return False
    return bool(named) or (_is_unique(source, column) and (None in amounts or rows >= 10))


def _candidates(source: Source, reading: Reading) -> list[Column]:
    if reading.item_columns:
        return list(dict.fromkeys(source.column(name) for name in reading.item_columns))
    keys = [source.column(name) for name in (*reading.basket_columns, *(reading.by or ()))]
    return [c for c in source.columns if c not in keys and not _is_id(source, c, reading.layout)]


def _is_onehot(source: Source, reading: Reading) -> bool:
    columns = _candidates(source, reading)
    if len(columns) < 2 or set(columns) & set(_named(source, _ITEM)):
        return False
    if all(column.kind == "boolean" for column in columns):
        return True
    if source.cells_are_text and all(_amount(source.titles[c]) in (0, 1) for c in columns):
        return False  # there is no header
    for column in columns:
        amounts = _amounts(source, column)
        # Quantities count too, if some baskets lack the item.
        if None in amounts or not (amounts <= {0, 1} or 0 in amounts):
            return False
    cells = [cell for column in columns[:50] for cell in map(_amount, source.sample(column))]
    return bool(cells) and (set(cells) <= {0, 1} or cells.count(0) >= 0.4 * len(cells))


def _with_item_columns(source: Source, reading: Reading, given: Reading) -> Reading:
    columns = _candidates(source, reading)
    if not columns:
        raise SqlmineError(f"{source.description} has no column of items: {source.listing()}.")
    _note(source, given, reading)
    keys = [source.column(name) for name in (*reading.basket_columns, *(reading.by or ()))]
    used = {*columns, *keys}
    ids = [f'"{title}"' for column, title in source.titles.items() if column not in used]
    if ids and not given.item_columns:
        source.notes.append(f"Left out as an index or id, not an item: {', '.join(ids)}.")
    return replace(reading, columns=[source.titles[column] for column in columns])


def _unclear(source: Source, given: Reading) -> SqlmineError:
    baskets = given.basket_columns or [source.titles[c] for c in _named(source, _BASKET)]
    items = [given.item] if given.item else [source.titles[c] for c in _named(source, _ITEM)]
    basket, item = (names[0] if names else "<column>" for names in (baskets, items))
    calls = {
        keywords(basket=basket, item=item): "a row for each item; basket can be several columns",
        keywords(layout="list", item=item): "a whole basket in one cell",
    }
    if not given.item:
        calls[keywords(layout="onehot")] = "a column for each item"
        calls[keywords(layout="attributes")] = "each cell is the item column=value"
    if source.cells_are_text and not given.named_columns:
        calls[keywords(layout="lines")] = "no header, and a basket on each line"
        headless = keywords(basket="column1", item="column2", header=False)
        calls[headless] = "a row for each item, no header"
    fault = f"Cannot tell how {source.description} holds its baskets."
    offers = [joined("  ", ["", call, f"({meaning})"]) for call, meaning in calls.items()]
    return SqlmineError(
        joined("\n", [f"{fault} Its columns: {source.listing()}.", "Pass one of:", *offers])
    )
