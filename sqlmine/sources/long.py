"""Tables with a column of items: which columns could be the item, and which the basket."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.sources.marks import is_date
from sqlmine.sources.source import Source, plain
from sqlmine.sources.titles import names_basket, names_item, names_item_id, names_item_name

_SOME_CELLS = 0.3
_WRITTEN_LIST = re.compile(
    r"(?s)\[.*\]|\{.*\}|(c|list|set|frozenset|tuple|array)\(.*\)|\(['\"].*\)"
)


def filled_columns(source: Source) -> list[Column]:
    return [column for column in source.columns if _may_be_filled(source, column)]


def named(source: Source, fits: Callable[[str], bool]) -> list[Column]:
    return [c for c, title in source.titles.items() if fits(title) and _may_be_filled(source, c)]


def _may_be_filled(source: Source, column: Column) -> bool:
    """An empty column is never inferred or offered. Without rows, only the titles can tell."""
    cells = source.sample(column)
    return not cells or any(cell is not None for cell in cells)


def taken_columns(source: Source, given: Reading) -> list[Column]:
    """Those that the caller gave another role than the item."""
    return [source.column(name) for name in (*given.basket_columns, *given.other_columns)]


def item_candidates(source: Source, given: Reading) -> list[Column]:
    taken = taken_columns(source, given)
    arrays = [c for c in source.columns if c.kind == "list" and c not in taken]
    return arrays or [column for column in named(source, names_item) if column not in taken]


def id_and_name(source: Source, candidates: list[Column]) -> tuple[Column, Column] | None:
    """Where the candidates are just an item's id and its name."""
    ids, names = (
        [column for column in candidates if fits(source.titles[column])]
        for fits in (names_item_id, names_item_name)
    )
    return (ids[0], names[0]) if len(ids) == len(names) == 1 and len(candidates) == 2 else None


def basket_candidates(source: Source, item: Column | None) -> list[Column]:
    """Those that are named like a basket; else a column `id` that an order's lines share."""
    found = [column for column in named(source, names_basket) if column != item]
    ids = named(source, lambda title: plain(title) == "id")
    return found or [column for column in ids if column != item and comes_in_runs(source, column)]


def comes_in_runs(source: Source, column: Column) -> bool:
    """Whether several rows share a value, and those that do stand together, as an order's lines."""
    cells = source.sample(column)
    runs = [value for value, _ in groupby(str(cell) for cell in cells if cell is not None)]
    return cells[:1] != [None] and 1 < len(runs) == len(set(runs)) < len(cells)


def holds_dates(source: Source, column: Column) -> bool:
    cells = [str(cell) for cell in source.sample(column) if cell is not None]
    return bool(cells) and all(map(is_date, cells))


def never_repeats(source: Source, column: Column) -> bool:
    """In the whole source, which may be sorted by item."""
    cells = source.sample(column)
    if source.distinct_in_sample(column) < len(cells) or None in cells:
        return False
    rows = source.rows([column], None).relation
    return not source.work.row("sources/repeats", rows=rows, column=column)["repeats"]


def holds_lists(source: Source, column: Column) -> bool:
    cells = [cell for cell in source.sample(column) if isinstance(cell, str)]
    written = sum(bool(_WRITTEN_LIST.fullmatch(cell)) for cell in cells)
    is_separated = inner_separator(source, column, _SOME_CELLS) is not None
    return column.kind == "list" or is_separated or written > _SOME_CELLS * len(cells)


def inner_separator(source: Source, column: Column, share: float = 0) -> str | None:
    """The separator that the most cells hold, if more than that share of them do."""
    cells = [cell for cell in source.sample(column) if isinstance(cell, str)]
    counts = {mark: sum(mark in cell for cell in cells) for mark in "|;,"}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > share * len(cells) else None


def text_fields(source: Source, column: Column) -> list[str]:
    """Those of a column of structs, or of lists of structs, as `column.field`."""
    if column.kind not in ("list", "nested"):
        return []

    def below(value: object, path: str) -> Iterator[str]:
        if isinstance(value, dict):
            yield from (name for key in value for name in below(value[key], f"{path}.{key}"))
        elif isinstance(value, list):
            yield from (name for element in value[:1] for name in below(element, path))
        elif isinstance(value, str) and path != source.titles[column]:
            yield path

    return list(
        dict.fromkeys(below(list(filter(None, source.sample(column))), source.titles[column]))
    )
