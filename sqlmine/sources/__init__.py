"""From whatever the user points at to a row per basket and item."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace

from sqlmine.errors import SqlmineError, UsageError
from sqlmine.sources.files import find_files, open_files
from sqlmine.sources.frames import open_frame
from sqlmine.sources.inference import complete
from sqlmine.sources.layouts import to_lines
from sqlmine.sources.lines import Lines
from sqlmine.sources.memory import open_baskets
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import Rows, Source, listing
from sqlmine.workspace import Workspace

_QUERY = re.compile(r"(\s|\(|--.*\n|/\*(?s:.*?)\*/)*(select|with|from)[\s(*]", re.IGNORECASE)


def read_lines(work: Workspace, source: object, reading: Reading) -> Lines:
    try:
        opened, reading = _open(work, source, reading)
        return to_lines(opened, complete(opened, reading))
    except OSError as error:
        raise SqlmineError(f"Cannot read {error.filename or source}: {error.strerror}.") from error


def _open(work: Workspace, source: object, reading: Reading) -> tuple[Source, Reading]:
    if isinstance(source, str):
        if _QUERY.match(source):
            query = re.sub(r";(\s|--.*)*$", "", source.strip())
            return Source(work, query, Rows(f"(\n{query}\n)", rescannable=False)), reading
        if found := work.engine.find_table(source):
            table, may_be_view = found
            opened = Source(work, source, Rows(table, rescannable=not may_be_view))
            opened.shared = True
            return opened, reading
    if isinstance(source, str | os.PathLike):
        if paths := find_files(work, os.fspath(source)):
            return open_files(work, os.fspath(source), paths, reading)
        tables = listing(sorted(work.engine.objects(work.engine.schema([]))))
        remedy = f"Tables here: {tables}." if tables else "For a table, pass its database as con."
        raise SqlmineError(f'There is no table, view or file "{source}". {remedy}')
    if frame := open_frame(work, source):
        return frame, reading
    if isinstance(source, Iterable):
        if reading.named_columns or reading.layout not in (None, "lines", "list"):
            raise UsageError(
                "An iterable has no columns: each element is a basket. For rows of a table, pass "
                "a pandas, Polars or Arrow frame."
            )
        return open_baskets(work, source), replace(reading, layout="lines")
    raise UsageError(
        "source is a table's name, a SELECT, a path, a frame or an iterable of baskets; "
        f"got {type(source).__name__}."
    )
