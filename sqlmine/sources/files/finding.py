"""From a path, a glob or a folder to the files that hold the rows, and their formats."""

import glob
import shutil
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, listing

_ENDINGS = {
    "parquet": (".parquet", ".pq"),
    "json": (".json", ".jsonl", ".ndjson"),
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "arff": (".arff",),
    "text": (".csv", ".tsv", ".dat"),
}
_BEGINNINGS = {
    "parquet": (b"PAR1",),
    "json": (b"{", b"["),
    "workbook": (b"PK\x03\x04",),
    "arff": (b"@rel", b"@REL"),
}
_IN_A_WORKBOOK = {"[Content_Types].xml", "mimetype"}
_ABOUT_THE_DATA = ("readme", "license", "licence", "citation", "index")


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
        if not (is_finished or format_of(path) == "parquet"):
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


def format_of(path: Path) -> str:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    with path.open("rb") as file:
        beginning = file.read(4)
    by_ending = (format for format, endings in _ENDINGS.items() if ending in endings)
    by_content = (format for format, starts in _BEGINNINGS.items() if beginning.startswith(starts))
    return next(by_ending, None) or next(by_content, "text")


def unzipped(work: Workspace, path: Path) -> Path:
    """The one table in a zip archive. Any other file is given back as it is."""
    with path.open("rb") as file:
        if file.read(4) not in _BEGINNINGS["workbook"]:
            return path
    try:
        with zipfile.ZipFile(path) as archive:
            if _IN_A_WORKBOOK & set(archive.namelist()):
                return path
            members = [name for name in archive.namelist() if _may_be_a_table(name)]
            if len(members) != 1:
                raise SqlmineError(
                    f"{path} holds {len(members)} tables, not one: {listing(members) or 'none'}. "
                    "Unpack it, and name the files to read."
                )
            copy = Path(tempfile.mkdtemp(dir=work.folder), Path(members[0]).name)
            with archive.open(members[0]) as member, copy.open("wb") as target:
                shutil.copyfileobj(member, target)
            return copy
    except (zipfile.BadZipFile, RuntimeError, zlib.error) as error:  # damaged, or has a password
        raise SqlmineError(f"Cannot unpack {path}: {error}.") from error


def _may_be_a_table(member: str) -> bool:
    path = Path(member)
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    is_a_text = path.stem.lower() in _ABOUT_THE_DATA or path.suffix.lower() in (
        ".md",
        ".pdf",
        ".names",
    )
    return not (member.endswith("/") or is_hidden or is_a_text)
