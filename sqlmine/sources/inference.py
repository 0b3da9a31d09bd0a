"""Fills in the layout and the columns, where only one reading is sensible."""

from dataclasses import replace

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError, listing
from sqlmine.runtime.messages import keywords, message
from sqlmine.sources import long
from sqlmine.sources.marks import quantity
from sqlmine.sources.offers import unclear
from sqlmine.sources.source import Source
from sqlmine.sources.titles import names_numbered_item
from sqlmine.sources.wide import Wide

_FLAG_VALUES = 2  # so many columns can well be named 0 and 1


def complete(source: Source, given: Reading) -> Reading:
    if given.layout == "lines":
        return _lines(source, given)
    if not given.item and given.layout in (None, "onehot", "attributes"):
        wide, layout = Wide(source, given), "attributes" if given.target else given.layout
        if layout is None and not given.detail_columns:
            layout = "onehot" if wide.is_onehot else None
            layout = layout or ("attributes" if not given.basket and wide.is_attributes else None)
        if layout:
            return _with_item_columns(source, wide, replace(given, layout=layout), given)
    numbered = [title for title in source.titles.values() if names_numbered_item(title)]
    if (
        given.layout in (None, "list")
        and not (given.item or given.item_columns)
        and len(numbered) > 1
    ):
        source.notes.append(f"Each of the columns {listing(numbered)} was read as an item.")
        return replace(given, layout="list", columns=numbered)
    if given.item_columns and given.layout == "list":
        return given
    if given.item_columns:
        raise unclear(source, given)
    reading = _with_item_column(source, given)
    _note(source, given, reading)
    return reading


def _lines(source: Source, given: Reading) -> Reading:
    kinds = [column.kind for column in source.columns]
    if kinds[len(given.basket_columns) :] != ["list"]:
        raise SqlmineError(
            message(
                '`layout="lines"` is for files with a basket on each line. For a column that '
                'holds a basket in each cell, pass `layout="list"`.'
            )
        )
    return given


def _with_item_column(source: Source, given: Reading) -> Reading:
    item, label = (source.column(given.item), None) if given.item else _item(source, given)
    if long.text_fields(source, item):
        raise unclear(source, given)
    keys = list(map(source.column, given.basket_columns))
    if not (keys or source.has_positions):
        keys = _basket(source, item)
    layout = given.layout
    # Without a key that repeats, each row must be a whole basket.
    is_row_a_basket = not (given.basket or source.has_positions) and (
        not keys or long.never_repeats(source, keys[0])
    )
    is_list = given.separator or (is_row_a_basket and long.holds_lists(source, item))
    if item.kind == "list" or (layout is None and is_list):
        layout = "list"
    elif layout != "list" and is_row_a_basket and not (keys and layout):
        raise unclear(source, given)
    source.check_header([item, *keys])
    reading = replace(given, layout=layout or "long", item=source.titles[item])
    if layout == "list":
        return _as_list(source, reading, item)
    basket = [source.titles[key] for key in keys] or None
    return replace(reading, basket=basket, label=source.titles[label] if label else given.label)


def _as_list(source: Source, reading: Reading, item: Column) -> Reading:
    if item.kind == "list" or reading.separator:
        return reading
    separator = long.inner_separator(source, item)
    if not (separator or long.holds_lists(source, item)):
        source.if_single_items = SqlmineError(
            message(
                'No separator was found in the column "{title}", so each whole cell would be one '
                'item. Name the one between the items, such as `separator=" "`.',
                title=reading.item,
            )
        )
    return replace(reading, separator=separator or ",")


def _item(source: Source, given: Reading) -> tuple[Column, Column | None]:
    """The column of items, and that of their names if they are ids."""
    candidates = long.item_candidates(source, given)
    if len(candidates) == 1:
        return candidates[0], None
    if not given.label and (pair := long.id_and_name(source, candidates)):
        return pair
    taken = long.taken_columns(source, given)
    left = [column for column in long.filled_columns(source) if column not in taken]
    # The one column that is left will do, unless its title may be a line of data.
    if len(left) == 1 and (given.basket or not source.cells_are_text):
        return left[0], None
    raise unclear(source, given)


def _basket(source: Source, item: Column) -> list[Column]:
    candidates = long.basket_candidates(source, item)
    if len(candidates) != 1:
        candidates = [column for column in long.filled_columns(source) if column != item]
    return candidates if len(candidates) == 1 else []


def _with_item_columns(source: Source, wide: Wide, reading: Reading, given: Reading) -> Reading:
    columns = wide.onehot_columns if reading.layout == "onehot" else wide.attribute_columns
    if reading.target:
        target = source.column(reading.target)
        columns = list(dict.fromkeys([*columns, target]))
        reading = replace(reading, target=source.titles[target])
    if not columns:
        raise SqlmineError(f"{source.description} has no column of items: {source.listing()}.")
    # Titles that are all 0 or 1 suggest a missing header. Other numbers may be items' names.
    flag_titles = all(quantity(source.titles[column]) in (0, 1) for column in columns)
    if reading.layout == "attributes" or (flag_titles and len(columns) > _FLAG_VALUES):
        source.check_header(columns)
    _note(source, given, reading)
    used = {*columns, *wide.keys}
    others = [f'"{title}"' for column, title in source.titles.items() if column not in used]
    if others and not given.item_columns:
        source.notes.append(f"Left out as an index, an id or a total: {listing(others)}.")
    return replace(reading, columns=[source.titles[column] for column in columns])


def _note(source: Source, given: Reading, reading: Reading) -> None:
    values = {
        name: getattr(reading, name)
        for name in ("basket", "item", "label", "separator")
        if getattr(reading, name) and not getattr(given, name)
    }
    if "basket" in values:
        values["basket"] = reading.basket_columns[0]
    if given.layout is None and (values or reading.layout != "long"):
        values = {"layout": reading.layout} | values
    if values:
        source.notes.append(message("Inferred {call}.", call=keywords(**values)))
