"""Chooses the sheet of a workbook."""

from pathlib import Path

lazy import fastexcel

from sqlmine.arguments.reading import Reading
from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import message
from sqlmine.sources.files.grids import Grid, Sheet
from sqlmine.sources.files.headers import find_header
from sqlmine.sources.titles import names_basket, names_item


def open_sheet(path: Path, name: str, reading: Reading) -> Grid:
    try:
        workbook = fastexcel.read_excel(path.read_bytes())
        titles = workbook.sheet_names
        wanted = str(reading.sheet).strip().casefold()
        chosen = [title for title in titles if title.strip().casefold() == wanted]
        chosen = chosen or [title for at, title in enumerate(titles, 1) if str(at) == wanted]
        if reading.sheet is not None and not chosen:
            raise SqlmineError(
                f'{name} has no sheet "{reading.sheet}". Its sheets: {", ".join(titles)}.'
            )
        sheets = [Sheet(name, workbook, title, reading) for title in chosen or titles]
    except fastexcel.FastExcelError as error:
        raise SqlmineError(
            f"Cannot read {name} as a workbook. Save it again. ({str(error).splitlines()[0]})"
        ) from error
    filled = [sheet for sheet in sheets if any(map(any, sheet.head))] or sheets[:1]
    fitting = [sheet for sheet in filled if len(filled) == 1 or _has(sheet, reading.named_columns)]
    why = "those columns"
    if len(fitting) > 1:
        fitting, why = [sheet for sheet in fitting if _has_order_lines(sheet)], "order lines"
    if len(fitting) != 1:
        raise SqlmineError(
            message(
                'Say which sheet of {name} to read, such as `sheet="{first}"`. Its sheets: {all}.',
                name=name,
                first=titles[0],
                all=", ".join(titles),
            )
        )
    if len(filled) > 1:
        fitting[0].notes.append(f"Read {fitting[0].name}, the only one with {why}.")
    return fitting[0]


def _has(sheet: Sheet, columns: list[str]) -> bool:
    try:
        find_header(sheet, columns)
    except SqlmineError:
        return False
    return True


def _has_order_lines(sheet: Sheet) -> bool:
    titles = sheet.head[find_header(sheet, [])]
    return any(map(names_basket, titles)) and any(map(names_item, titles))
