"""What exports of orders do: fields on an order's first line alone, and returns among the sales."""

import re
from itertools import compress, pairwise

from sqlmine.engines.base import Column
from sqlmine.errors import listing
from sqlmine.runtime.messages import keywords, message
from sqlmine.sources import long
from sqlmine.sources.source import Continuation, Source, own_columns, plain
from sqlmine.sources.titles import names_basket, names_customer

_QUANTITY = re.compile(r"(\w+ ?){0,2}(quantity|qty)( \w+)?|units|menge|anzahl|quantité|cantidad")


def find_continuation(
    source: Source, keys: list[Column], item: Column, fields: list[Column]
) -> Continuation | None:
    """Whether the first rows show orders that continue below their first line, as merged cells do.

    `fields` are the columns that each line needs if they turn out to be the order's.
    """
    if not (source.has_row_order and keys):
        return None
    wanted = [column for column in own_columns(keys, fields) if column != item]
    if not any(None in source.sample(column) for column in wanted):
        return None
    for order in _order_keys(source, keys, item):
        if continuation := _continuation(source, order, keys, item, wanted):
            filled = [
                *continuation.spanning,
                *(order if continuation.fills_keys else []),
                *continuation.fields,
            ]
            titles = listing([f'"{source.titles[column]}"' for column in filled])
            source.notes.append(
                f"Filled in {titles} below each order's first line, the only one with it."
            )
            return continuation
    return None


def _order_keys(source: Source, keys: list[Column], item: Column) -> list[list[Column]]:
    """What may tell one order from the next. A basket can be more, such as a customer."""
    named = [column for column in long.named(source, names_basket) if column != item]
    lacks_a_key = [None in row for row in zip(*map(source.sample, keys), strict=True)]
    for column in (*named, *keys[1:][-1:]):
        if any(compress(lacks_a_key, _changes(source.sample(column)))):
            return [[column]]  # a row without its key starts an order, and so continues none
    others = [c for c in source.columns if c != item and long.comes_in_runs(source, c)]
    return [keys, *([column] for column in own_columns(named, others) if column not in keys)]


def _changes(cells: list[object]) -> list[bool]:
    """For each cell, whether it is filled and differs from the last one that was."""
    filled = [(at, cell) for at, cell in enumerate(cells) if cell is not None]
    changed = {at for (_, above), (at, cell) in pairwise([(-1, None), *filled]) if above != cell}
    return [at in changed for at in range(len(cells))]


def _continuation(
    source: Source, order: list[Column], keys: list[Column], item: Column, wanted: list[Column]
) -> Continuation | None:
    rows = list(zip(*map(source.sample, order), strict=True))
    no_key = (None,) * len(order)
    fills_keys = _stands_once([None if key == no_key else key for key in rows], source.sample(item))
    if fills_keys:
        is_first = [key != no_key for key in rows]
    else:
        is_first = [above != key or key == no_key for above, key in pairwise([no_key, *rows])]

    def only_on_first_lines(column: Column) -> bool:
        pairs = zip(is_first, source.sample(column), strict=True)
        return all(cell is None for first, cell in pairs if not first)

    def on_every_first_line(column: Column) -> bool:
        return [cell is not None for cell in source.sample(column)] == is_first

    def spans_orders(column: Column) -> bool:
        """As a pivot table's outer column does. A customer who is left out may be a guest."""
        cells = source.sample(column)
        values = [str(cell) for cell in cells if cell is not None]
        return (
            source.positions[column] < source.positions[order[0]]
            and cells[0] is not None
            and len(set(values)) == len(values) < sum(is_first)
            and (fills_keys or not names_customer(source.titles[column]))
        )

    fields = [column for column in wanted if column not in order and only_on_first_lines(column)]
    # A line's rare field may be on first lines by chance. A key, or one of all orders, cannot.
    is_export = fills_keys or (
        bool(fields)
        and 1 < sum(is_first) < len(rows)
        and (bool(set(fields) & set(keys)) or any(map(on_every_first_line, source.columns)))
    )
    if not is_export or not (fields or set(order) & set(keys)):
        return None
    spanning = list(filter(spans_orders, fields))
    return Continuation(order, [c for c in fields if c not in spanning], spanning, fills_keys)


def _stands_once(keys: list[object], items: list[object]) -> bool:
    """Whether keys are left out below their first line, and never written twice in a row."""
    continues = any(key is None and item is not None for key, item in zip(keys, items, strict=True))
    repeats = any(above == key and key is not None for above, key in pairwise(keys))
    return continues and keys[0] is not None and not repeats


def quantity_column(source: Source, where: str | None) -> Column | None:
    """One to look for returns in, unless the caller has seen to it or a look would be costly."""
    if source.filters_itself or (source.in_database and not source.is_cheap_to_scan):
        return None
    found = [
        column
        for column, title in source.titles.items()
        if _QUANTITY.fullmatch(plain(title)) and column.kind in ("integer", "number", "text")
    ]
    return found[0] if found and not set(found) & set(source.mentioned(where)) else None


def note_returns(source: Source, rows: str, keys: list[Column], quantity: Column) -> None:
    found = source.work.row("sources/returns", rows=rows, keys=keys, quantity=quantity)
    if found["lines"]:
        name = quantity.name
        is_bare = re.fullmatch(r"[a-z_]+" if source.in_database else r"[A-Za-z_]+", name)
        source.notes.append(
            message(
                "{lines:,} lines in {baskets:,} baskets have a negative {title}, as returns and "
                "cancellations do. {remedy} leaves them out.",
                **found,
                title=source.titles[quantity],
                remedy=keywords(
                    where=f"{name if is_bare else source.work.engine.identifier(name)} > 0"
                ),
            )
        )
