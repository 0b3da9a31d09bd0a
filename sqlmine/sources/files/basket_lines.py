"""Files with a basket on each line."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import comb

import pyarrow as pa

from sqlmine.arguments.reading import FIRST_CELL, Reading
from sqlmine.engines.quoting import union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.messages import message
from sqlmine.sources.files.grids import Grid
from sqlmine.sources.files.headers import first_basket
from sqlmine.sources.marks import padding_mark
from sqlmine.sources.source import Rows, Source

# So many pairs of lines would share their first item, if those were like the other items.
_EXPECTED_REPEATS = 5
_FEW_LINES = 3
_MANY_LINES = 20  # fewer can start with different words just because each line is sorted
_WITH_QUANTITY = re.compile(r"(.*?) *= *\d+(\.\d+)?")


def open_basket_lines(
    work: Workspace, name: str, grids: list[Grid], reading: Reading
) -> tuple[Source, Reading]:
    starts = {grid: first_basket(grid, reading.header) for grid in grids}
    notes: list[str] = [] if reading.layout else [message('Inferred `layout="lines"`.')]
    if reading.skipped_lines is not None:
        notes.append(f"The first {reading.skipped_lines} lines were skipped.")
    for grid, start in starts.items():
        if reading.header is None and any(map(any, grid.head[:start])):
            notes.append(f"{grid.place(start - 1)} was taken as a header.")
    lines = [record for record in grids[0].head[starts[grids[0]] :] if any(record)]
    if padding := padding_mark(lines):
        notes.append(f"{padding} pads the shorter lines, and is no item.")
    lines = [[cell for cell in line if cell not in ("", padding)] for line in lines]
    inner_separator = _inner_separator(lines, reading)
    has_ids = bool(reading.basket_columns)
    if not (has_ids or reading.keeps_first_cell) and _starts_with_ids(name, lines):
        has_ids = True
        notes.append(
            message(
                "The first cell differs on every line, so it was read as the basket's id. "
                '`layout="lines", basket=""` keeps it as an item.'
            )
        )
    if has_quantities := name.lower().endswith(".basket") or _has_quantities(lines):
        notes.append("Cells such as milk=2 were read as an item and its quantity.")

    selects = [
        work.engine.render(
            "sources/files/lines",
            records=grid.records(work),
            start=start,
            trim=grid.may_be_padded or bool(inner_separator),
            inner_separator=inner_separator,
            has_ids=has_ids,
            padding=padding,
            has_quantities=has_quantities,
            names=item_names(work, grid),
        )
        for grid, start in starts.items()
    ]
    try:
        table = work.store_copy("baskets", union_all(selects))
    except DatabaseError:
        for grid in grids:
            grid.check_text()
        raise
    source = Source(work, name, Rows(table.name, rescannable=True))
    source.notes = notes
    source.if_single_items = None if reading.separator else _no_separator(name, lines)
    basket = FIRST_CELL if has_ids else reading.basket
    return source, replace(reading, layout="lines", separator=None, basket=basket)


def _inner_separator(lines: list[list[str]], reading: Reading) -> str | None:
    """Where each line is one cell in quotes, the separator inside it."""
    if any(len(line) > 1 for line in lines):
        return None
    counts = {
        mark: sum(mark in "".join(line) for line in lines) for mark in reading.separator or ",;|\t"
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _no_separator(name: str, lines: list[list[str]]) -> SqlmineError:
    """No separator was found if every line turns out to be one item."""
    marks = Counter(mark for line in lines for mark in set(re.findall(r"\W", "".join(line))))
    return SqlmineError(
        message(
            "No separator was found in {name}, so each whole line would be one item. Name the one "
            'between the items, such as `separator="{mark}"`.',
            name=name,
            mark=max(marks, key=marks.__getitem__, default=","),
        )
    )


def _starts_with_ids(name: str, lines: list[list[str]]) -> bool:
    """Whether the first cells all differ, and items would not. A near miss is refused."""
    firsts = Counter(line[0] for line in lines if line)
    others = Counter(cell for line in lines for cell in line[1:])
    if len(firsts) < max(_FEW_LINES, firsts.total() / 2) or others.total() < 2:
        return False
    repeats = _equal_pairs(firsts)
    expected = comb(firsts.total(), 2) * _equal_pairs(others) / comb(others.total(), 2)
    forms = set(map(_form, firsts))
    has_own_form = len(forms) == 1 and forms.isdisjoint(map(_form, others))
    differ_too_much = expected >= _EXPECTED_REPEATS * (repeats + 1)
    if repeats:
        if (has_own_form or differ_too_much) and firsts.keys().isdisjoint(others):
            raise _id_or_item(name, f"seldom repeats, though {firsts.most_common(1)[0][0]} does")
        return False
    numbers = [re.sub(r"\D", "", cell) for cell in firsts]
    if differ_too_much and not any(numbers) and len(firsts) < _MANY_LINES:
        raise _id_or_item(name, "differs on every line")
    if has_own_form or differ_too_much:
        return True
    if all(numbers) and all(int(b) == int(a) + 1 for a, b in pairwise(numbers)):
        raise _id_or_item(name, "counts up")
    return False


def _equal_pairs(cells: Counter[str]) -> int:
    return sum(comb(times, 2) for times in cells.values())


def _id_or_item(name: str, sign: str) -> SqlmineError:
    return SqlmineError(
        message(
            "The first cell of {name} {sign}, and so looks like a basket id. Pass "
            '`layout="lines", basket="column1"` if it is one, or `layout="lines", basket=""` '
            "if it is an item.",
            name=name,
            sign=sign,
        )
    )


def _form(cell: str) -> str:
    """T1 and T20 have one form."""
    return re.sub(r"\d+", "0", cell)


def _has_quantities(lines: list[list[str]]) -> bool:
    """In `age=30` the number belongs to the item. In `milk=2` it does not, if `milk` occurs too."""
    cells = {cell for line in lines for cell in line}
    return any(found[1] in cells for cell in cells if (found := _WITH_QUANTITY.fullmatch(cell)))


def item_names(work: Workspace, grid: Grid) -> str | None:
    """A relation of number and name, where the file numbers its items."""
    if not grid.item_names:
        return None
    columns = {"number": list(grid.item_names), "name": list(grid.item_names.values())}
    return work.expose("names", pa.table(columns))
