"""Writes rows as a workbook, in which text stays text."""

import math
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from itertools import count, repeat
from pathlib import Path
from typing import Any

import pyarrow as pa
lazy import xlsxwriter

from sqlmine.errors import SqlmineError

MAX_ROWS = 2**20 - 1  # below the header
_MAX_CHARACTERS = 32_767
_DIGITS = 15


def check_fits(rows: int) -> None:
    if rows > MAX_ROWS:
        raise SqlmineError(
            f"A sheet holds {MAX_ROWS:,} rows, and there are {rows:,}. Write CSV or Parquet, or "
            "keep fewer rows with top."
        )


def write_sheet(batches: Iterator[pa.RecordBatch], names: list[str], path: Path) -> None:
    # Its own temporary files go beside the draft, and so are removed with it.
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    with xlsxwriter.Workbook(path, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, _write_text)
        sheet.add_write_handler(float, _write_number)
        sheet.add_write_handler(int, _write_exactly)
        sheet.add_write_handler(Decimal, _write_exactly)
        sheet.write_row(0, 0, names, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(names) - 1, 18)
        written = 0
        for batch in batches:
            rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
            deque(map(sheet.write_row, count(written + 1), repeat(0), rows), maxlen=0)
            written += len(batch)
        sheet.autofilter(0, 0, written, len(names) - 1)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    """Left to itself, XlsxWriter makes formulas and links of text that looks like them."""
    if len(text) > _MAX_CHARACTERS:
        raise SqlmineError(
            f"A cell holds {_MAX_CHARACTERS:,} characters, and one in row {row:,} has "
            f"{len(text):,}. Write CSV or Parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # whole, it would go in as markup
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text, *style)


def _write_exactly(sheet: Any, row: int, column: int, number: int | Decimal, *style: Any) -> Any:
    """A number with more digits than a spreadsheet keeps, such as a long id, becomes text."""
    if abs(number) < 10**_DIGITS and Decimal(f"{number:.{_DIGITS}g}") == number:
        return sheet.write_number(row, column, number, *style)
    return sheet.write_string(row, column, f"{Decimal(number):f}", *style)


def _write_number(sheet: Any, row: int, column: int, number: float, *style: Any) -> Any:
    if math.isfinite(number):
        return sheet.write_number(row, column, number, *style)
    return sheet.write_string(row, column, str(number).replace("inf", "Infinity"), *style)
