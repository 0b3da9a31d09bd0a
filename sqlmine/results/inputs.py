"""Keeps an output from overwriting a file that the result was made from."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sqlmine.engines.base import Engine, Reader
from sqlmine.errors import SqlmineError

_STRING_OR_NAME = re.compile(r"""'((?:[^']|'')*)'|"((?:[^"]|"")*)"|\$\$(.*?)\$\$|([\w.]+)""")


def check_not_input(
    output: Path, inputs: Iterable[object], readers: Iterable[Reader | None] = ()
) -> None:
    """The inputs are paths, globs, tables' names and SQL. Anything else is passed over."""
    if not output.exists():
        return
    texts = [os.fspath(given) for given in inputs if isinstance(given, str | os.PathLike)]
    definitions: dict[str, str] = {}
    for engine in readers:
        if isinstance(engine, Engine):
            texts += engine.files()
            definitions |= engine.definitions()
    in_folder = any(_is_same(folder, text) for text in texts for folder in output.resolve().parents)
    if in_folder or any(_may_mean(output, word) for word in _words(texts, definitions)):
        raise SqlmineError(f"{output} is the input. Write to another file.")


def _words(texts: list[str], definitions: Mapping[str, str]) -> Iterator[str]:
    """The texts, their strings and names, and those of the views and macros that they name."""
    unread, undefined = list(texts), dict(definitions)
    while unread:
        text = unread.pop()
        words = ["".join(groups).replace("''", "'") for groups in _STRING_OR_NAME.findall(text)]
        yield from (text, *words)
        names = {word.rpartition(".")[2].lower() for word in (text, *words)}
        unread += [undefined.pop(name) for name in names & set(undefined)]


def _may_mean(output: Path, word: str) -> bool:
    pattern = os.path.expanduser(word.removeprefix("file://"))  # noqa: PTH111  (it may be no path)
    is_glob = "\0" not in word and re.search(r"[./]", word) and re.search(r"[*?\[]", word)
    matches = glob.glob(pattern, recursive=True) if is_glob else []  # noqa: PTH207
    # SQL may put a path together from a folder and a name.
    is_its_name = word.lstrip("/") == output.name and not os.path.exists(word)  # noqa: PTH110
    return is_its_name or any(_is_same(output, path) for path in (pattern, *matches))


def _is_same(path: Path, other: str) -> bool:
    try:
        return bool(other) and path.samefile(Path(other).expanduser())
    except (OSError, ValueError, RuntimeError):  # it is no file
        return False
