"""Sources that are files."""

import glob
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.messages import message
from sqlmine.sources.decoding import decode
from sqlmine.sources.grids import Grid, Sheet, TextFile
from sqlmine.sources.headers import find_header, holds_basket_lines
from sqlmine.sources.json import open_json
from sqlmine.sources.parquet import open_parquet
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import Source
from sqlmine.sources.text_tables import TextTable, basket_lines
from sqlmine.workspace import Workspace

_ENDINGS = {
    "parquet": (".parquet", ".pq"),
    "json": (".json", ".jsonl", ".ndjson"),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "text": (".csv", ".tsv", ".dat"),
}
_BEGINNINGS = {"parquet": (b"PAR1",), "json": (b"{", b"["), "workbook": (b"PK\x03\x04",)}


def find_files(work: Workspace, pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    if path.is_dir():
        return _parts_of_a_table(path)
    if pattern == "-" or path.is_fifo() or path.is_char_device():  # these can be read only once
        copy = work.folder / "input"
        with copy.open("wb") as target:
            shutil.copyfileobj(sys.stdin.buffer if pattern == "-" else path.open("rb"), target)
        return [copy]
    if path.exists():
        return [path]
    matches = glob.glob(str(path), recursive=True)  # noqa: PTH207  (the pattern may be absolute)
    return sorted(filter(_holds_rows, map(Path, matches)))


def _parts_of_a_table(folder: Path) -> list[Path]:
    """The files of a folder that Spark, Hive or Arrow wrote as one table."""
    if (folder / "_delta_log").exists() or any(folder.glob("metadata/*.metadata.json")):
        raise SqlmineError(
            f"{folder} is a Delta or Iceberg table, whose files also hold rows that were deleted. "
            "Mine it through a connection that reads such tables."
        )
    visible = (path for path in folder.rglob("*") if not _is_hidden(path.relative_to(folder)))
    is_finished = (folder / "_SUCCESS").exists()
    files: list[Path] = []
    for path in filter(_holds_rows, visible):
        if not (is_finished or _format(path) == "parquet"):
            files.clear()
            break
        files.append(path)
    if not files:
        raise SqlmineError(f'{folder} is a folder. Name a file, or several: "{folder / "*.csv"}".')
    return sorted(files)


def _is_hidden(path: Path) -> bool:
    """Such as the unfinished parts in `_temporary`. A partition's column may begin like that."""
    return any(part.startswith((".", "_")) and "=" not in part for part in path.parts[:-1])


def _holds_rows(path: Path) -> bool:
    """Not a writer's marker or checksum, such as `_SUCCESS`, nor a spreadsheet's lock file."""
    is_marker = path.name.startswith("_") and not path.suffix
    return path.is_file() and not (is_marker or path.name.startswith((".", "~$")))


def open_files(
    work: Workspace, pattern: str, paths: list[Path], reading: Reading
) -> tuple[Source, Reading]:
    name = "standard input" if pattern == "-" else pattern
    names = {path: str(path) if paths[1:] else name for path in paths}
    formats = {_format(path) for path in paths}
    if len(formats) > 1:
        raise SqlmineError(f"{name} matches {' and '.join(sorted(formats))} files. Narrow it.")
    if formats <= {"parquet", "json"}:
        return _typed_files(work, name, formats.pop(), names, reading), reading
    if formats == {"workbook"}:
        grids = [_sheet(path, names[path], reading) for path in paths]
    else:
        grids = [TextFile(work, path, names[path], reading) for path in paths]
    grids = [grid for grid in grids if any(map(any, grid.head))]
    if not grids:
        raise SqlmineError(f"{name} is empty. Check the export that made it.")
    unknown = reading.layout is None and not reading.named_columns
    if reading.layout == "lines" or (unknown and holds_basket_lines(grids[0])):
        source = basket_lines(work, name, grids, reading.header)
        source.notes += [message('Inferred `layout="lines"`.')] if unknown else []
        reading = replace(reading, layout="lines", separator=None)
    else:
        source = TextTable(work, name, grids, reading)
        if reading.separator == grids[0].separator and reading.layout != "list":
            reading = replace(reading, separator=None)
    source.notes += [note for grid in grids for note in grid.notes][:3]
    return source, reading


def _format(path: Path) -> str:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    with path.open("rb") as file:
        beginning = file.read(4)
    by_ending = (format for format, endings in _ENDINGS.items() if ending in endings)
    by_content = (format for format, starts in _BEGINNINGS.items() if beginning.startswith(starts))
    return next(by_ending, None) or next(by_content, "text")


def _typed_files(
    work: Workspace, name: str, format: str, names: dict[Path, str], reading: Reading
) -> Source:
    try:
        if format == "parquet":
            return open_parquet(work, name, list(names))
        texts = [decode(path, names[path], reading.encoding, work.folder) for path in names]
        return open_json(work, name, [text.path for text in texts])
    except DatabaseError as error:
        raise SqlmineError(f"Cannot read {name} as {format}. {error}") from error


def _sheet(path: Path, name: str, reading: Reading) -> Grid:
    import fastexcel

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
        sheets = [Sheet(name, workbook, title) for title in chosen or titles]
    except fastexcel.FastExcelError as error:
        raise SqlmineError(
            f"Cannot read {name} as a workbook. If it is a zip archive, unpack it first. "
            f"({str(error).splitlines()[0]})"
        ) from error
    filled = [sheet for sheet in sheets if any(map(any, sheet.head))] or sheets[:1]
    fitting = [sheet for sheet in filled if len(filled) == 1 or _has(sheet, reading.named_columns)]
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
        fitting[0].notes.append(f"Read {fitting[0].name}, the only one with those columns.")
    return fitting[0]


def _has(sheet: Sheet, columns: list[str]) -> bool:
    try:
        find_header(sheet, columns)
    except SqlmineError:
        return False
    return True
