"""Sources that are files."""

from dataclasses import replace
from pathlib import Path

from sqlmine.arguments.reading import Reading
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.sources.files.arff import Arff
from sqlmine.sources.files.basket_lines import open_basket_lines
from sqlmine.sources.files.decoding import decode
from sqlmine.sources.files.finding import format_of, unzipped
from sqlmine.sources.files.grids import Grid, TextFile
from sqlmine.sources.files.headers import holds_basket_lines
from sqlmine.sources.files.json import open_json
from sqlmine.sources.files.parquet import open_parquet
from sqlmine.sources.files.sequence_lines import open_sequence_lines
from sqlmine.sources.files.text_tables import TextTable
from sqlmine.sources.files.workbooks import open_sheet
from sqlmine.sources.source import Source, plain


def open_files(
    work: Workspace, pattern: str, paths: list[Path], reading: Reading
) -> tuple[Source, Reading]:
    """The files as one source, and the reading with what they have settled of it."""
    name = "standard input" if pattern == "-" else pattern
    names = {unzipped(work, path): str(path) if paths[1:] else name for path in paths}
    formats = set(map(format_of, names))
    if len(formats) > 1:
        raise SqlmineError(f"{name} matches {' and '.join(sorted(formats))} files. Narrow it.")
    [format] = formats
    if format in ("parquet", "json"):
        return _typed_files(work, name, format, names, reading), reading
    grids = [_grid(work, format, path, names[path], reading) for path in names]
    grids = [grid for grid in grids if any(map(any, grid.head))]
    if not grids:
        raise SqlmineError(f"{name} is empty. Check the export that made it.")
    titles_target = reading.target and plain(reading.target) in map(plain, grids[0].head[0])
    unknown = not (reading.layout or reading.named_columns or reading.expressions or titles_target)
    if grids[0].has_sequences:
        source, reading = open_sequence_lines(work, name, grids, reading)
    elif format != "arff" and (
        reading.layout == "lines"
        or (unknown and not reading.of_events and holds_basket_lines(grids[0]))
    ):
        source, reading = open_basket_lines(work, name, grids, reading)
    else:
        source = TextTable(work, name, grids, reading)
        if reading.separator == grids[0].separator and reading.layout != "list":
            reading = replace(reading, separator=None)
    source.notes += [note for grid in grids for note in grid.notes][:3]
    return source, reading


def _grid(work: Workspace, format: str, path: Path, name: str, reading: Reading) -> Grid:
    if format == "workbook":
        return open_sheet(path, name, reading)
    return (Arff if format == "arff" else TextFile)(work, path, name, reading)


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
