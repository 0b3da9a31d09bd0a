"""The layout in which each cell becomes an item: `colour=red`, or `age=18 to under 35`."""

import math
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal
from itertools import pairwise
from sys import float_info

from sqlmine.arguments.features import numbered
from sqlmine.arguments.ranges import Range, Ranges
from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.engines.quoting import union_all
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.cell_types import best_fit, misfit_error
from sqlmine.sources.keys import Keys
from sqlmine.sources.marks import NO_OUTCOME
from sqlmine.sources.source import Rows, Source, plain

_LEEWAY = 0.05  # a bound may move past this share of a range's rows, to reach a rounder number
_WERE_NUMBERS = "It held numbers when it was mined. Mend it."


def read_attributes(source: Source, reading: Reading, keys: Keys) -> tuple[Rows, Reading]:
    """The lines, and the reading with the ranges that gave them."""
    work, columns = source.work, list(map(source.column, reading.item_columns))
    cells = dict(zip(columns, numbered("cell", len(columns)), strict=True))
    target = source.column(reading.target) if reading.target else None
    rows = source.rows(keys.columns, reading.where, columns).relation
    table = work.store(
        "sources/attributes/keyed",
        rows=rows,
        keys=keys,
        cells=cells,
        marked=target if target and target.kind == "text" and not source.in_database else None,
        marks=NO_OUTCOME,
    )
    ranges: Ranges = {}
    mined = {plain(title): some for title, some in (reading.ranges or {}).items()}
    selects = []
    for given, (column, cell) in zip(reading.item_columns, cells.items(), strict=True):
        has_numbers, spelling = False, None
        if reading.ranges is None or plain(given) in mined:
            has_ranges = bool(mined.get(plain(given)))
            has_numbers, spelling = _numbers_of(source, rows, column, has_ranges)
        item = {"rows": table, "keys": keys, "cell": cell, "prefix": f"{given}="}
        if not has_numbers:
            selects.append(work.engine.render("sources/attributes/of_words", **item))
            continue
        numbers = work.store(
            "sources/attributes/numbers",
            rows=table,
            cell=cell,
            spelling=spelling,
            target_cell=cells[target] if target else None,
        )
        ranges[given] = (
            _even_ranges(work, numbers, reading.bins)
            if reading.ranges is None
            else mined[plain(given)]
        )
        selects.append(
            work.engine.render(
                "sources/attributes/of_numbers", numbers=numbers, ranges=ranges[given], **item
            )
        )
    return Rows(union_all(selects), rescannable=False), replace(reading, ranges=ranges)


def _numbers_of(
    source: Source, rows: str, column: Column, has_ranges: bool
) -> tuple[bool, str | None]:
    """Whether to read a column as numbers and, if they are text, how they are spelled."""
    if column.kind in ("integer", "number"):
        return True, None
    if source.cells_are_text or (has_ranges and source.work.engine.reads_files):
        fit = best_fit(source, rows, column, "number")
        if fit.misfit is not None and has_ranges:
            raise misfit_error(source, column, fit, "number", _WERE_NUMBERS)
        return fit.misfit is None, fit.spelling
    if has_ranges:
        raise SqlmineError(f'"{source.titles[column]}" is {column.type}. {_WERE_NUMBERS}')
    return False, None


def _even_ranges(work: Workspace, numbers: Table, bins: int) -> list[Range]:
    """Of about equal numbers of rows. A column with few distinct numbers needs none."""
    gaps = work.rows("sources/attributes/gaps", numbers=numbers, bins=bins, leeway=_LEEWAY)
    if not gaps:
        return []
    bounds = sorted({_roundest(gap["above"], gap["at_most"]) for gap in gaps if gap["is_a_gap"]})
    return [
        Range(_name(lowest, below), lowest, below)
        for lowest, below in pairwise([None, *bounds, None])
    ]


def _roundest(above: float, at_most: float) -> float:
    """The number with the fewest digits that is above one number, and at most the other."""
    if above < 0 <= at_most:
        return 0.0
    if math.isinf(at_most):
        at_most = min(10 * above + 1, float_info.max)
    highest = Decimal(repr(at_most))
    steps = (Decimal(1).scaleb(highest.adjusted() - digits) for digits in range(float_info.dig))
    rounded = (float(highest.quantize(step, ROUND_FLOOR)) for step in steps)
    return next((number for number in rounded if number > above), at_most)


def _name(lowest: float | None, below: float | None) -> str:
    low, high = (_spelled(number or 0) for number in (lowest, below))
    if lowest is None:
        return "any" if below is None else f"under {high}"
    return f"{low} or more" if below is None else f"{low} to under {high}"


def _spelled(number: float) -> str:
    """Without an exponent, unless that takes very many zeros."""
    digits = Decimal(repr(number)).normalize()
    return f"{digits:f}" if abs(digits.adjusted()) <= float_info.dig else repr(number)
