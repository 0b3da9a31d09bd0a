"""From whatever the user points at to a row per basket and item."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace

from sqlmine.errors import SqlmineError, UsageError
from sqlmine.sources.files import find_files, open_files
from sqlmine.sources.layouts import Lines, to_lines
from sqlmine.sources.memory import open_baskets
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import Source
from sqlmine.workspace import Workspace

_QUERY = re.compile(r"(\s|\(|--.*\n|/\*(?s:.*?)\*/)*(select|with|from)[\s(*]", re.IGNORECASE)


def read_lines(work: Workspace, source: object, reading: Reading) -> Lines:
    return to_lines(work, *_open(work, source, reading))


def _open(work: Workspace, source: object, reading: Reading) -> tuple[Source, Reading]:
    if isinstance(source, str):
        if _QUERY.match(source):
            query = re.sub(r";(\s|--.*)*$", "", source.strip())
            return _in_database(work, query, f"(\n{query}\n)", rescannable=False), reading
        if found := work.engine.find_table(source):
            table, may_be_view = found
            return _in_database(work, source, table, rescannable=not may_be_view), reading
    if isinstance(source, str | os.PathLike):
        if paths := find_files(os.fspath(source)):
            return open_files(work, os.fspath(source), paths, reading)
        tables = ", ".join(sorted(work.engine.objects(work.engine.schema([])))[:30])
        remedy = f"Tables here: {tables}." if tables else "For a table, pass its database as con."
        raise SqlmineError(f'There is no table, view or file "{source}". {remedy}')
    if isinstance(source, Iterable):
        return open_baskets(work, source), replace(reading, layout="lines")
    raise UsageError(
        "source is a table's name, a SELECT, a path or an iterable of baskets; "
        f"got {type(source).__name__}."
    )


def _in_database(work: Workspace, description: str, relation: str, rescannable: bool) -> Source:
    columns = work.engine.columns(f"select * from {relation} as source")
    return Source(description, relation, columns, rescannable)
