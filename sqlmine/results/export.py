"""Writes rows to a file, whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa

from sqlmine.engines.base import Engine
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.results.sheets import check_fits, write_sheet

_ROWS = "exported_rows"
FORMATS = ("csv", "json", "parquet", "xlsx")


def check_target(path: Path, format: str | None) -> str:
    """The format to write, which by default is the path's ending."""
    format = format or path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise UsageError(f"Cannot tell the format of {path}. End its name in one of {endings}.")
    check_path(path)
    return format


def check_path(path: Path) -> Path:
    if not path.absolute().parent.is_dir():
        raise SqlmineError(f"There is no folder {path.parent}. Create it, or write elsewhere.")
    if path.exists() and not path.is_file():
        raise SqlmineError(f"{path} is not a regular file. Give the name of a file to write.")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside the target, which takes its place in one step once it is whole."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".sqlmine-", dir=path.parent) as folder:
        draft = Path(folder, "draft")
        yield draft
        draft.replace(path)


def export(engine: Engine, select: str, path: Path, format: str | None) -> None:
    format = check_target(path, format)
    if format == "xlsx":
        check_fits(engine.count(f"(\n{select}\n)"))
    with replacing(path) as draft, closing(DuckDB.private()) as writer:
        engine.stream(select, lambda reader: _copy(writer, reader, draft, format))


def _copy(writer: Engine, reader: Iterator[pa.RecordBatch], path: Path, format: str) -> None:
    """A private DuckDB does the writing, so that every engine's rows come out the same."""
    writer.expose(_ROWS, reader)
    columns = writer.columns(f"select * from {_ROWS}")
    sql = writer.render(f"export/{format}", rows=_ROWS, columns=columns, path=path)
    if format == "xlsx":
        writer.stream(
            sql, partial(write_sheet, names=[column.name for column in columns], path=path)
        )
    else:
        writer.rows(sql)
