"""Weka's ARFF files, dense and sparse, as a table under a header of their attributes."""

import re
from itertools import takewhile
from pathlib import Path

from sqlmine.arguments.reading import Reading
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.files.decoding import decode, normalized
from sqlmine.sources.files.grids import MAX_LINE_BYTES, Grid
from sqlmine.sources.source import SAMPLE_ROWS, exact_globs

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_FIRST_VALUE = re.compile(rf"{{\s*({_QUOTED}|[^,}}]*)")


class Arff(Grid):
    has_declared_columns = True
    separator = ","

    def __init__(self, work: Workspace, path: Path, name: str, reading: Reading) -> None:
        self.name, self.notes = name, []
        text = decode(path, name, reading.encoding, work.folder)
        with text.path.open(encoding="utf-8-sig") as file:
            above = list(takewhile(lambda line: line.strip().lower() != "@data", file))
        attributes = [found for line in above if (found := _ATTRIBUTE.match(line.strip()))]
        if not attributes or any(found[2].lower().startswith("relational") for found in attributes):
            raise SqlmineError(f"{name} is no flat ARFF table, with @attribute lines above @data.")
        titles = [normalized(_unquoted(found[1])) for found in attributes]
        self._table = work.store(
            "sources/files/arff",
            path=exact_globs([text.path])[0],
            start=len(above) + 1,
            longest=MAX_LINE_BYTES,
            quoted=_QUOTED,
            unlisted=[_unlisted(found[2]) for found in attributes],
        )
        for row in work.rows("sources/files/arff_misfit", records=self._table):
            raise SqlmineError(
                f"{self._line(row['line'])} does not fit the {len(titles)} attributes. Mend it."
            )
        first = work.engine.rows(f"select * from {self._table} order by record limit {SAMPLE_ROWS}")
        self.head = [titles, *([cell or "" for cell in row["cells"]] for row in first)]
        self._work = work

    def records(self, work: Workspace) -> str:
        return f"(select record, cells from {self._table})"

    def last_record(self) -> list[str]:
        return []  # the format has no row of totals

    def place(self, record: int) -> str:
        found = self._work.engine.rows(f"select line from {self._table} where record = {record}")
        return self._line(found[0]["line"]) if found else self.name

    def _line(self, number: int) -> str:
        return f"Line {number} of {self.name}"


def _unlisted(type_: str) -> str:
    """What a sparse row means by leaving an attribute out: 0, or the first value of a set."""
    first = _FIRST_VALUE.match(type_)
    return _unquoted(first[1].strip()) if first else "0"


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text
