"""What exports of orders do: fields on an order's first line alone, and returns among the sales."""

import re
from itertools import pairwise

from sqlmine.engines.base import Column
from sqlmine.errors import listing
from sqlmine.runtime.messages import keywords, message
from sqlmine.sources.source import Continuation, Source, plain

_QUANTITY = re.compile(r"(\w+ ?){0,2}(quantity|qty)( \w+)?|units|menge|anzahl|quantité|cantidad")


def find_continuation(
    source: Source, keys: list[Column], item: Column, fields: list[Column]
) -> Continuation | None:
    """Whether the first rows show orders that continue below their first line, as merged cells do.

    `fields` are the columns that each line needs if they turn out to be the order's.
    """
    if not (source.has_row_order and keys):
        return None
    rows = list(zip(*map(source.sample, keys), strict=True))
    no_key = (None,) * len(keys)
    fills_keys = stands_once([None if key == no_key else key for key in rows], source.sample(item))
    if fills_keys:
        is_first = [key != no_key for key in rows]
    else:
        is_first = [above != key or key == no_key for above, key in pairwise([no_key, *rows])]

    def only_on_first_lines(column: Column) -> bool:
        pairs = zip(is_first, source.sample(column), strict=True)
        return all(cell is None for first, cell in pairs if not first)

    def on_every_first_line(column: Column) -> bool:
        return [cell is not None for cell in source.sample(column)] == is_first

    fields = [field for field in fields if field != item and only_on_first_lines(field)]
    # A rare field of a line could be on first lines by chance. One that all orders have cannot.
    is_export = fills_keys or (
        bool(fields)
        and 1 < sum(is_first) < len(rows)
        and any(map(on_every_first_line, source.columns))
    )
    if not is_export:
        return None
    continuation = Continuation(keys, [field for field in fields if field not in keys], fills_keys)
    filled = [*(keys if fills_keys else []), *continuation.fields]
    titles = listing([f'"{source.titles[column]}"' for column in filled])
    source.notes.append(f"Filled in {titles} below each order's first line, the only one with it.")
    return continuation


def stands_once(keys: list[object], items: list[object]) -> bool:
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
