"""Writes rows as a workbook, in which text stays text."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import count, repeat
from pathlib import Path
from typing import Any

import pyarrow as pa

from sqlmine.errors import SqlmineError

MAX_ROWS = 2**20 - 1  # below the header
_MAX_CHARACTERS = 32_767


def check_fits(rows: int) -> None:
    if rows > MAX_ROWS:
        raise SqlmineError(
            f"A sheet holds {MAX_ROWS:,} rows, and there are {rows:,}. Write CSV or Parquet, or "
            "keep fewer rows with top."
        )


def write_sheet(batches: Iterator[pa.RecordBatch], names: list[str], path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, _write_text)
        sheet.add_write_handler(float, _write_number)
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
    is_markup = text.startswith("<r>") and text.endswith("</r>")  # it would go in unescaped
    return sheet.write_string(row, column, text + " " if is_markup else text, *style)


def _write_number(sheet: Any, row: int, column: int, number: float, *style: Any) -> Any:
    if math.isfinite(number):
        return sheet.write_number(row, column, number, *style)
    return sheet.write_string(row, column, str(number).replace("inf", "Infinity"), *style)
