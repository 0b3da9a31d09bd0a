"""Parquet files, with the columns that their folders' names add."""

import re
from datetime import date
from pathlib import Path
from urllib.parse import unquote

from sqlmine.engines.quoting import Sql
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.source import Rows, Source, exact_globs, original_titles

_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def open_parquet(work: Workspace, name: str, paths: list[Path]) -> Source:
    """A folder `store=7` adds a column, unless the files have one of that name."""
    sql, files = work.engine, exact_globs(paths)
    own = sql.columns(sql.render("sources/files/parquet", paths=files, partitions={}))
    taken = {column.name.lower() for column in own}
    by_file = [_partitions(path) for path in paths]
    partitions = {
        key: _typed(work, [of_file[key] for of_file in by_file])
        for key in by_file[0]
        if key.lower() not in taken and all(key in of_file for of_file in by_file)
    }
    relation = sql.subquery("sources/files/parquet", paths=files, partitions=partitions)
    titles = [column.name for column in own]
    titles = original_titles(work, titles, sql.render("sources/files/parquet_keys", paths=files))
    return Source(work, name, Rows(relation, rescannable=True), [*titles, *partitions])


def _partitions(path: Path) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in path.absolute().parent.parts)
    return {
        key: None if value in _NO_VALUE else unquote(value)
        for key, equals, value in pairs
        if key and equals
    }


def _typed(work: Workspace, texts: list[str | None]) -> Sql:
    """An array of integers or dates if that keeps every value's spelling, and else of text."""
    array, values = work.engine.literal(texts), set(filter(None, texts))
    if all(re.fullmatch(r"0|-?[1-9]\d{0,17}", text) for text in values) and "" not in texts:
        return Sql(f"cast({array} as bigint[])")
    if all(map(_is_date, values)) and "" not in texts:
        return Sql(f"cast({array} as date[])")
    return Sql(array)


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
