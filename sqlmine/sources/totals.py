"""Tells the totals of a report or a pivot table from its data."""

import re
from itertools import starmap, zip_longest
from typing import NamedTuple

from sqlmine.sources.marks import is_number, quantity

_LABEL = re.compile(
    r"((grand|sub)[ -]?)?(tota(ls?|le|al)|sum(me|a)?)( (g[eé]n[eé]ral|geral|complessivo))?:?"
    r"|all|gesamt\w*|razem|итого|合计|合計|总计|總計|総計",
    re.IGNORECASE,
)
_ENOUGH_ROWS = 3  # for sums that match to be no accident
_GROUP_COLUMNS = 5
_ENOUGH_NAMED_ROWS = 10  # the same, where the last row's label is a name like theirs
_SUBTOTAL_END = re.compile(r".+( (?:total|ergebnis))", re.IGNORECASE)


class Subtotals(NamedTuple):
    position: int  # of the cell that marks them, from 0
    ending: str

    def marks(self, row: list[str]) -> bool:
        return any(cell.endswith(self.ending) for cell in row[self.position :][:1])


def is_total_label(text: str) -> bool:
    return _LABEL.fullmatch(text) is not None


def is_total_row(header: list[str], above: list[list[str]], last: list[str]) -> bool:
    """Whether the last row has only a label and numbers, and no row of data could look like it."""
    if last and header[-1:] == last[:1] and is_total_label(last[0]):  # a pivot's corner
        return True
    labels = [cell for cell in last if cell and not is_number(cell)]
    if labels[1:] or not (above and last) or any(labels and labels[0] in row for row in above):
        return False
    pairs = [(cell, tuple(column)) for cell, *column in zip_longest(last, *above, fillvalue="")]
    numbers = [(cell, column) for cell, column in pairs if is_number(cell)]
    if not (labels and is_total_label(labels[0])):
        is_among_names = labels and not any(re.search(r"\d", row[0]) for row in above)
        return (
            not is_number(last[0])
            and len(above) >= (_ENOUGH_NAMED_ROWS if is_among_names else _ENOUGH_ROWS)
            and len(numbers) > 1
            and all(starmap(_is_sum, numbers))
            and any(starmap(_exceeds, numbers))
        )
    label_column = next(column for cell, column in pairs if cell == labels[0])
    return (
        all(re.search(r"\d", cell) for cell in label_column if cell)  # among ids or dates
        or any(not cell and column and all(column) for cell, column in pairs)
        or any(any(column) and not any(map(is_number, column)) for _, column in numbers)
        or any(_is_sum(*pair) and _exceeds(*pair) for pair in numbers)
    )


def find_subtotals(rows: list[list[str]]) -> Subtotals | None:
    """Rows such as `1001 Total`, which Excel puts below each group, and which have gaps."""
    marked = [
        (Subtotals(at, found[1]), row)
        for row in rows
        for at, cell in enumerate(row[:_GROUP_COLUMNS])
        if " " in cell and (found := _SUBTOTAL_END.fullmatch(cell))
    ]
    if len(marked) < 2:
        return None
    mark = marked[0][0]
    groups = {cell + mark.ending for row in rows for cell in row[mark.position :][:1]}
    its_rows = [row for other, row in marked if other == mark]
    words = ([cell for cell in row if cell and not is_number(cell)] for row in its_rows)
    are_totals = all(
        len(cells) == 1 and (cells[0] in groups or is_total_label(cells[0])) for cells in words
    )
    return mark if are_totals and not any(map(all, its_rows)) else None


def _is_sum(cell: str, column: tuple[str, ...]) -> bool:
    """At least the sum, since only the first rows are at hand."""
    total, parts = quantity(cell), list(map(quantity, column))
    return total is not None and None not in parts and total >= sum(filter(None, parts)) * 0.999


def _exceeds(cell: str, column: tuple[str, ...]) -> bool:
    return all((quantity(cell) or 0) > (quantity(part) or 0) for part in column)
