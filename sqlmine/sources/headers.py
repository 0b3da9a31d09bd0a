"""Tells from a file's first records whether it is a table, and where its header is."""

import re
from collections import Counter
from itertools import takewhile

from sqlmine.errors import SqlmineError
from sqlmine.messages import message
from sqlmine.sources.grids import Grid
from sqlmine.sources.reading import NO, YES
from sqlmine.sources.source import missing_column, plain

_TITLE_ROWS = 10  # the most filled rows that are taken to be a title
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计):?", re.IGNORECASE)
_HEADER_WORD = re.compile(
    r"(item|product|article|basket|transaction|order|invoice|column|tid|id)(s|\(s\))?"
    r" ?(id|no|name|number|list|\d+)?"
)


def find_header(grid: Grid, names: list[str]) -> int:
    """The first record that has these names; with no names, the first that is no title."""
    widths = [_filled(record) for record in grid.head]
    usual = max(sorted(filter(None, widths))[len(list(filter(None, widths))) * 9 // 10], 1)
    widest = next(at for at, width in enumerate(widths) if width * 2 > usual)
    wanted = set(map(plain, names))
    if not wanted:
        return widest
    for at, record in enumerate(grid.head):
        if wanted <= set(map(plain, record)):
            return at
    titles = [cell for cell in grid.head[widest] if cell]
    missing = next(name for name in names if plain(name) not in map(plain, titles))
    raise missing_column(grid.name, missing, titles)


def holds_basket_lines(grid: Grid) -> bool:
    """Whether the only sensible reading is a basket on each line."""
    records = [record for record in grid.head if any(record)]
    if grid.separator == " ":
        return True
    # The first rows may be a title and a header, which say nothing about the others.
    above = list(takewhile(lambda record: not _recurs(record, records), records[:_TITLE_ROWS]))
    body = records[len(above) :] or records
    widths = [_filled(record) for record in body]
    left_packed = sum(all(record[:width]) for record, width in zip(body, widths, strict=True))
    if len(set(widths)) == 1 or left_packed < 0.9 * len(body):
        return False
    # A table's columns keep to their own values, or to yes and no; an item turns up anywhere.
    placed = {(cell, at) for record in body for at, cell in enumerate(record) if cell}
    words = Counter(cell for cell, _ in placed if not _NUMBER.fullmatch(cell))
    if words and not any(n > 1 and word.lower() not in YES + NO for word, n in words.items()):
        return False
    spanning = [record for record in above if any(record[max(widths) - 1 :])]
    return all(map(_numbers_columns, spanning))


def total_row(grid: Grid) -> list[str] | None:
    """The last record, if it is a report's total."""
    last = grid.last_record()
    label = next(filter(None, last), "")
    elsewhere = any(record != last and label in record for record in grid.head)
    return last if _TOTAL.fullmatch(label) and not elsewhere else None


def first_basket(grid: Grid, header: bool | None) -> int:
    """The record at which a file of basket lines starts, past any title and header."""
    filled = [at for at, record in enumerate(grid.head) if any(record)]
    if header is False or (header is None and grid.separator == " "):
        return filled[0]
    records = [grid.head[at] for at in filled]
    start, certain = filled[0], False
    for at in filled[: min(_TITLE_ROWS, len(filled) - 1)]:
        record = grid.head[at]
        if _recurs(record, records):
            break
        names = [_HEADER_WORD.fullmatch(plain(cell)) for cell in record if cell]
        if _numbers_columns(record) or (all(names) and not re.search(r"\d", "".join(record))):
            start, certain = (
                at + 1,
                _numbers_columns(record) and _filled(record) >= max(map(_filled, records)),
            )
            break
        # A title is set off by an empty row. Where baskets are too, that says nothing.
        if not any(grid.head[at + 1]) and filled[-1] - filled[0] < 1.5 * len(filled):
            start = at + 1
    if header or certain:
        return max(start, filled[0] + 1)
    if start > filled[0]:
        raise SqlmineError(
            message(
                "{place} looks like a title or a header, not a basket: {cells}. Pass "
                "`header=True` to start below it, or `header=False` to mine it as a basket.",
                place=grid.place(start - 1),
                cells=", ".join(filter(None, grid.head[start - 1]))[:80],
            )
        )
    return start


def _filled(record: list[str]) -> int:
    return len(record) - record.count("")


def _recurs(record: list[str], records: list[list[str]]) -> bool:
    """Whether another record has one of its cells, as a header's cells would not."""
    cells = set(record) - {""}
    return any(other is not record and not cells.isdisjoint(other) for other in records)


def _numbers_columns(record: list[str]) -> bool:
    """Whether it counts the columns, like `item 1, item 2, item 3` or `0, 1, 2`."""
    cells = [plain(cell) for cell in record if cell]
    first = re.fullmatch(r"((?:item|product|article|col|column|v|x)? ?)([01])", cells[0])
    return (
        len(cells) > 1
        and first is not None
        and cells == [f"{first[1]}{number}" for number, _ in enumerate(cells, int(first[2]))]
    )
