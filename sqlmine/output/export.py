"""Writes rows to a file, whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import pyarrow as pa

from sqlmine.engines.base import Engine
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.output.sheets import check_fits, write_sheet
from sqlmine.runtime.folders import temporary_folder

_ACCESS_LIST = "system.posix_acl_access"
_ROWS = "exported_rows"
_TEMPLATES = {
    "csv": "output/export/csv",
    "json": "output/export/json",
    "parquet": "output/export/parquet",
    "xlsx": "output/export/xlsx",
}
FORMATS = tuple(_TEMPLATES)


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
    if path.exists() and not os.access(path, os.W_OK):
        raise SqlmineError(f"{path} is read-only. Allow writing to it, or write elsewhere.")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside the target, which takes its place in one step once it is whole."""
    path = path.resolve()
    with temporary_folder(path.parent) as folder:
        draft = folder / "draft"
        yield draft
        if path.exists():
            _copy_access(path, draft)
        draft.replace(path)


def _copy_access(earlier: Path, draft: Path) -> None:
    """So that no one can read the new file who could not read the one that it replaces."""
    was = earlier.stat()
    mode = stat.S_IMODE(was.st_mode)
    if sys.platform != "win32":
        with suppress(OSError):  # only root may give a file away
            os.chown(draft, was.st_uid, -1)
        try:
            os.chown(draft, -1, was.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG
    draft.chmod(mode)
    if sys.platform == "linux":
        with suppress(OSError):  # it has none
            os.setxattr(draft, _ACCESS_LIST, os.getxattr(earlier, _ACCESS_LIST))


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
    sql = writer.render(_TEMPLATES[format], rows=_ROWS, columns=columns, path=path)
    if format == "xlsx":
        writer.stream(
            sql, partial(write_sheet, names=[column.name for column in columns], path=path)
        )
    else:
        writer.rows(sql)
