"""Tells from a file's first records whether it is a table, and where its header is."""

import re
from collections import Counter
from itertools import takewhile

from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import keywords, message
from sqlmine.sources.files.grids import Grid
from sqlmine.sources.marks import NO, YES, is_date, padding_mark, quantity
from sqlmine.sources.source import missing_column, plain
from sqlmine.sources.totals import is_total_label, is_total_row

_TITLE_ROWS = 10  # the most filled rows that are taken to be a title
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_FEW_ROWS = 3
_MANY_LINES = 100
_WIDE_ROW = 0.9  # the quantile of the rows' widths that stands for the table's
_HEADER_WIDTH = 0.5  # a row with no more than this share of that width is a title
_LEFT_PACKED = 0.9  # the share of basket lines that must have no gap between their cells
_SPACED_LINES_PER_BASKET = 1.5  # with so many, most baskets have an empty line below them
# The types of columns in the files of Orange, the data-mining tool.
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|time")
_HEADER_WORD = re.compile(
    r"(item|product|article|basket|transaction|order|invoice|column|tid|id)(s|\(s\))?"
    r" ?(id|no|name|number|list|\d+)?"
)


def find_header(grid: Grid, names: list[str]) -> int:
    """The first record that has these names; with no names, the first that is no title."""
    widths = sorted(filter(None, map(_filled, grid.head)))
    usual = widths[int(len(widths) * _WIDE_ROW)]
    widest = next(
        at
        for at, record in enumerate(grid.head)
        # The column of a frame's index has no title.
        if _filled(record) > _HEADER_WIDTH * usual
        or (record[:1] == [""] and 0 < _filled(record) == usual - 1)
    )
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
    records = without_padding([record for record in grid.head if any(record)])
    if grid.separator == " ":
        return not _is_long_table(records)
    # The first rows may be a title and a header, which say nothing about the others.
    above = list(takewhile(lambda record: not _recurs(record, records), records[:_TITLE_ROWS]))
    body = records[len(above) :] or records
    widths = [_filled(record) for record in body]
    left_packed = sum(all(record[:width]) for record, width in zip(body, widths, strict=True))
    if len(set(widths)) == 1 or left_packed < _LEFT_PACKED * len(body):
        return False
    # A table's columns keep to their own values, or to yes and no; an item turns up anywhere.
    placed = {(cell, at) for record in body for at, cell in enumerate(record) if cell}
    words = Counter(cell for cell, _ in placed if not _NUMBER.fullmatch(cell))
    if words and not any(n > 1 and word.lower() not in YES + NO for word, n in words.items()):
        return False
    spanning = [record for record in above if any(record[max(widths) - 1 :])]
    return all(map(numbers_columns, spanning))


def total_row(grid: Grid, header_at: int) -> list[str] | None:
    """The last record or the first, if it is a report's total."""
    last, header = grid.last_record(), grid.head[header_at] if header_at >= 0 else []
    rows = [record for record in grid.head[header_at + 1 :] if any(record)]
    above = rows[:-1] if rows[-1:] == [last] else rows
    if is_total_row(header, above, last):
        return last
    starts_with_total = rows and is_total_label(rows[0][0])
    return rows[0] if starts_with_total and is_total_row(header, rows[1:], rows[0]) else None


def first_row_of_data(grid: Grid, header_at: int) -> int:
    """Below the header, rows may still describe the columns: by their types, or by their units."""
    start = header_at + 1
    filled = [at for at, record in enumerate(grid.head) if at >= start and any(record)]
    if header_at < 0 or len(filled) < _FEW_ROWS or grid.has_declared_columns:
        return start
    first, *rows = (grid.head[at] for at in filled)
    if all(map(_ORANGE_TYPE.fullmatch, first)) and not _recurs(first, rows[1:]):
        return filled[0] + 2  # Orange's tables go on with a row of flags
    ids = [row[0] for row in rows]
    has_ids = len(set(ids)) == len(ids) and all(re.search(r"\d", cell) for cell in ids)
    says_nothing = not any(re.search(r"\d", cell) or cell.lower() in YES for cell in first)
    are_quantities = all(
        quantity(cell) is not None for row in rows[:_TITLE_ROWS] for cell in row[1:]
    )
    return filled[0] + 1 if has_ids and says_nothing and are_quantities else start


def first_basket(grid: Grid, header: bool | int | None) -> int:
    """The record at which a file of basket lines starts, past any title and header."""
    filled = [at for at, record in enumerate(grid.head) if any(record)]
    if grid.is_header_removed or header is False or (header is None and grid.separator == " "):
        return filled[0]
    records = [grid.head[at] for at in filled]
    start, certain = filled[0], False
    for at in filled[: min(_TITLE_ROWS, len(filled) - 1)]:
        record = grid.head[at]
        if _recurs(record, records):
            break
        names = [_HEADER_WORD.fullmatch(plain(cell)) for cell in record if cell]
        if numbers_columns(record) or (all(names) and not re.search(r"\d", "".join(record))):
            start, certain = (
                at + 1,
                numbers_columns(record) and _filled(record) >= max(map(_filled, records)),
            )
            break
        # A title is set off by an empty row. Where baskets are too, that says nothing.
        is_double_spaced = filled[-1] - filled[0] >= _SPACED_LINES_PER_BASKET * len(filled)
        if not any(grid.head[at + 1]) and not is_double_spaced:
            start = at + 1
    if start == filled[0] and header is None:
        start = filled[_lines_unlike_baskets(records)]
    if header or certain:
        return max(start, filled[0] + 1)
    if start > filled[0]:
        raise SqlmineError(
            message(
                "{place} looks like a title or a header, not a basket: {cells}. Pass "
                "{skip} to start below it, or `header=False` to mine it as a basket.",
                skip=keywords(header=True if start == filled[0] + 1 else start),
                place=grid.place(start - 1),
                cells=", ".join(filter(None, grid.head[start - 1]))[:80],
            )
        )
    return start


def _lines_unlike_baskets(records: list[list[str]]) -> int:
    """How many lines at the top share no cell with another, if the file shows that baskets do."""
    uses = Counter(cell for record in records for cell in set(record) if cell)
    alone = [all(uses[cell] < 2 for cell in record) for record in records]
    count = len(list(takewhile(bool, alone)))
    if count > _TITLE_ROWS or count == len(records):
        return 0
    top, rest = (
        [cell for record in some for cell in record] for some in (records[:count], records[count:])
    )
    is_dated = any(map(is_date, top)) and not any(map(is_date, rest))
    return count if is_dated or (len(records) >= _MANY_LINES and not any(alone[count:])) else 0


def without_padding(records: list[list[str]]) -> list[list[str]]:
    mark = padding_mark(records)
    return [["" if cell == mark else cell for cell in row] for row in records] if mark else records


def _is_long_table(records: list[list[str]]) -> bool:
    """A number that repeats and a word on every line, as R writes baskets in single format."""
    if len(records) < _FEW_ROWS or any(_filled(record) != 2 for record in records):
        return False
    firsts, seconds = ({record[at] for record in records} for at in (0, 1))
    is_numbered = any(map(str.isdigit, firsts)) and not any(map(str.isdigit, seconds))
    return is_numbered and len(firsts) < len(records)


def _filled(record: list[str]) -> int:
    return len(record) - record.count("")


def _recurs(record: list[str], records: list[list[str]]) -> bool:
    """Whether another record has one of its cells, as a header's cells would not."""
    cells = set(record) - {""}
    return any(other is not record and not cells.isdisjoint(other) for other in records)


def numbers_columns(record: list[str]) -> bool:
    """Whether it counts the columns, like `item 1, item 2, item 3` or `0, 1, 2`."""
    cells = [plain(cell) for cell in record if cell]
    first = re.fullmatch(r"((?:item|product|article|col|column|v|x)? ?)([01])", cells[0])
    return (
        len(cells) > 1
        and first is not None
        and cells == [f"{first[1]}{number}" for number, _ in enumerate(cells, int(first[2]))]
    )
