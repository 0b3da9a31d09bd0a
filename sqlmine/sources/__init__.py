"""From whatever the user points at to a row per basket and item."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NoReturn

import pyarrow as pa

from sqlmine.arguments.expressions import Expression
from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Engine
from sqlmine.engines.connections import is_spark_frame
from sqlmine.engines.duckdb import DuckDB
from sqlmine.engines.quoting import as_query
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import joined, message
from sqlmine.sources.files import open_files
from sqlmine.sources.files.finding import find_files
from sqlmine.sources.frames import open_frame
from sqlmine.sources.inference import complete
from sqlmine.sources.layouts import to_lines
from sqlmine.sources.lines import Address, Lines
from sqlmine.sources.memory import open_baskets
from sqlmine.sources.nested import with_nested_fields
from sqlmine.sources.source import Rows, Source
from sqlmine.sources.times import as_events, with_customer_and_time
lazy from sqlmine.sources.remote import Remote

_UPLOAD_BYTES = 256 << 20


def read_lines(work: Workspace, source: object, reading: Reading) -> Lines:
    if opened := _in_database(work, source, reading):
        lines = _lines_of(opened, reading)
        if isinstance(source, str):
            lines = replace(lines, reread=Address(source, reread_remote=bool(work.engine.origin)))
        return lines
    # Files and frames are DuckDB's to read. Another engine gets the lines that come of them.
    local = work if work.engine.reads_files else work.beside(DuckDB.private(), close=True)
    try:
        opened, rest = _outside_database(local, source, reading) or _missing(work, source)
        lines = _lines_of(opened, rest)
    except OSError as error:
        raise SqlmineError(f"Cannot read {error.filename or source}: {error.strerror}.") from error
    if isinstance(source, str | os.PathLike) and source != "-":
        path = str(Path(source).expanduser().absolute())
        lines = replace(lines, reread=Address(path, reread_separator=reading.separator))
    return lines if local is work else _uploaded(lines, local, work)


def _lines_of(source: Source, reading: Reading) -> Lines:
    if not reading.of_events:
        return _lines_in_baskets(source, reading)
    return as_events(source, _lines_in_baskets(source, with_customer_and_time(source, reading)))


def _lines_in_baskets(source: Source, reading: Reading) -> Lines:
    reading = _preferring_columns(source, reading)
    source = with_nested_fields(source, reading)
    notes = list(source.notes)
    lines = to_lines(source, complete(source, reading))
    inferred = lines.reading
    if inferred.label and not reading.label and source.work.rows("sources/lacks_id", lines=lines):
        note = f'Some lines have no "{inferred.item}", so "{inferred.label}" was read as the item.'
        source.notes = [*notes, note]
        return to_lines(source, complete(source, replace(reading, item=inferred.label)))
    return lines


def _preferring_columns(source: Source, reading: Reading) -> Reading:
    """The command line takes `a=b` for a named expression, but it may be a column's title."""
    if not reading.expressions:
        return reading
    titles = {title.replace(" ", ""): title for title in source.titles.values()}

    def meant(name: str) -> str:
        whole = f"{name}={name.sql}" if isinstance(name, Expression) else None
        return titles.get(whole.replace(" ", ""), name) if whole else name

    by, values = (list(map(meant, names or ())) for names in (reading.by, reading.values))
    return replace(reading, by=by, values=values)


def _in_database(work: Workspace, source: object, reading: Reading) -> Source | None:
    reader = work.engine.origin or work.engine
    if work.engine.origin:
        reader.require_idle()
    if is_spark_frame(source):
        if not (isinstance(reader, Engine) and reader.takes_spark_frames):
            raise UsageError("This result is not in Spark. Pass frame.toArrow() instead.")
        spark = work if reader is work.engine else work.beside(reader)
        description, rows = "the frame", Rows(spark.expose("frame", source), rescannable=False)
    elif not isinstance(source, str):
        return None
    elif query := as_query(source):
        description, rows = masked(query), Rows(f"(\n{query}\n)", rescannable=False)
    elif found := reader.find_table(source, reading.where):
        description, rows = source, Rows(found[0], rescannable=not found[1])
    else:
        return None
    if reader is not work.engine:
        return Remote(work, description, rows.relation, reader, reading)
    opened = Source(work, description, rows)
    opened.in_database = True
    return opened


def _outside_database(
    work: Workspace, source: object, reading: Reading
) -> tuple[Source, Reading] | None:
    if isinstance(source, str | os.PathLike):
        paths = find_files(work, os.fspath(source))
        return open_files(work, os.fspath(source), paths, reading) if paths else None
    if frame := open_frame(work, source):
        return frame, reading
    if isinstance(source, Iterable):
        names_columns = reading.named_columns or reading.expressions or reading.of_events
        if names_columns or reading.layout not in (None, "lines", "list"):
            raise UsageError(
                "An iterable has no columns: each element is a basket. For rows of a table, pass "
                "a pandas, Polars or Arrow frame."
            )
        return open_baskets(work, source), replace(reading, layout="lines")
    raise UsageError(
        "source is a table's name, a SELECT, a path, a frame or an iterable of baskets; "
        f"got {type(source).__name__}."
    )


def _missing(work: Workspace, source: object) -> NoReturn:
    if "://" in str(source):  # it may hold a password
        raise UsageError(
            message("The source is a table or a local file, not a URL. Pass a database as `con`.")
        )
    hint = (work.engine.origin or work.engine).table_hint()
    raise SqlmineError(joined(" ", [f'There is no table, view or file "{source}".', hint]))


def _uploaded(lines: Lines, local: Workspace, work: Workspace) -> Lines:
    work.progress.show("Sending the lines to the database")
    select = f"select * from {lines.relation} as lines"
    empty = local.engine.arrow(f"{select} limit 0")
    table = local.engine.stream(
        select,
        lambda batches: work.load("lines", chain([empty], map(pa.table, batches)), _UPLOAD_BYTES),
    )
    [item] = work.engine.columns(f"select item from {table}")
    return replace(lines, relation=table.name, item=item, stable=True)
