"""Keeps an output from overwriting a file that the result was made from."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import duckdb

from sqlmine.engines.base import Engine, Reader
from sqlmine.engines.connections import comes_from
from sqlmine.errors import SqlmineError

# Between any two quotes of a kind, since one in a comment would put a scanner out of step.
_WORDS = (r"(?='((?:[^']|'')*)')", r'(?="([^"]*)")', r"\$\$(.*?)\$\$", r"[\w.]+")


def check_not_input(
    output: Path, inputs: Iterable[object], readers: Iterable[Reader | None] = ()
) -> None:
    """The inputs are paths, globs, tables' names and SQL. Anything else is passed over."""
    if not output.exists():
        return
    texts = list(filter(None, map(as_text, inputs)))
    definitions: dict[str, str] = {}
    for engine in readers:
        if isinstance(engine, Engine):
            texts += engine.files()
            definitions |= engine.definitions()
    # A folder as the source is given by its absolute path; a table may share a folder's name.
    folders = [text for text in texts if Path(text).is_absolute()]
    in_folder = any(
        _is_same(folder, text) for text in folders for folder in output.resolve().parents
    )
    if in_folder or any(_may_mean(output, word) for word in _words(texts, definitions)):
        raise SqlmineError(f"{output} is the input. Write to another file.")


def as_text(source: object) -> str | None:
    """Text that names the files which a source reads. A frame in memory reads none."""
    if isinstance(source, str | os.PathLike):
        return str(os.fspath(source))
    if isinstance(source, duckdb.DuckDBPyRelation):
        return source.sql_query() or source.explain()
    if comes_from(source, "polars") and hasattr(source, "explain"):
        scans = re.findall(
            r"SCAN \[(.*?)(?:, \.\.\. .*)?\]$", source.explain(optimized=False), re.M
        )
        return " ".join(f"'{path}'" for path in scans)
    files = getattr(source, "files", []) if comes_from(source, "pyarrow") else []
    return " ".join(f"'{path}'" for path in files) or None


def _words(texts: list[str], definitions: Mapping[str, str]) -> Iterator[str]:
    """The texts, their strings and names, and those of the views and macros that they name."""
    unread, undefined = list(texts), dict(definitions)
    while unread:
        text = unread.pop()
        words = [word.replace("''", "'") for kind in _WORDS for word in re.findall(kind, text)]
        yield from (text, *words)
        names = {word.rpartition(".")[2].lower() for word in (text, *words)}
        unread += [undefined.pop(name) for name in names & set(undefined)]


def _may_mean(output: Path, word: str) -> bool:
    pattern = os.path.expanduser(word.removeprefix("file://"))  # noqa: PTH111  (it may be no path)
    is_glob = re.search(r"[./]", word) and re.search(r"[*?\[]", word) and _may_be_a_path(word)
    matches = glob.glob(pattern, recursive=True) if is_glob else []  # noqa: PTH207
    # SQL may put a path together from a folder and a name.
    is_its_name = word.lstrip("/") == output.name and not os.path.exists(word)  # noqa: PTH110
    return is_its_name or any(_is_same(output, path) for path in (pattern, *matches))


def _may_be_a_path(word: str) -> bool:
    """Not the SQL between two strings, in which a comment's `/**` would search the whole disk."""
    return not re.search(r"[\0\n]|^/\*|\*/$", word)


def _is_same(path: Path, other: str) -> bool:
    try:
        return bool(other) and path.samefile(Path(other).expanduser())
    except OSError, ValueError, RuntimeError:  # it is no file
        return False
