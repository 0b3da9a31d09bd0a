"""Rows of text cells: a delimited text file, or a sheet of a workbook."""

import csv
import re
from abc import ABC, abstractmethod
from collections import ChainMap, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.arguments.reading import Reading
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.runtime.arrays import as_arrow
from sqlmine.runtime.messages import message
from sqlmine.sources.files.comments import find_remarks, spmf_names
from sqlmine.sources.files.decoding import (
    NO_BREAK_SPACES,
    SEPARATORS,
    blocks,
    decode,
    edited,
    emptied,
    normalized,
    wrong_encoding,
)
from sqlmine.sources.files.separators import find_separator
from sqlmine.sources.source import SAMPLE_ROWS, exact_globs

BLANKS = " \t\n\u00a0\u3000\ufeff"
MAX_LINE_BYTES = 2**25
_TAIL_BYTES = 1 << 16
_BATCH_RECORDS = 500  # more would live long enough to keep Python's garbage collector busy


class Grid(ABC):
    name: str
    head: list[list[str]]  # the first records, trimmed
    notes: list[str]
    separator = ""
    may_be_padded = True
    is_header_removed = False  # by the caller's count of lines
    has_declared_columns = False  # so that its first record is surely a header
    has_sequences = False  # one on each line, in SPMF's format
    item_names: Mapping[str, str] = MappingProxyType({})  # where the file numbers its items

    @abstractmethod
    def records(self, work: Workspace) -> str:
        """A relation of (record, cells), with records numbered from 0 and cells as an array."""

    @abstractmethod
    def last_record(self) -> list[str]:
        """The last record that is not empty, trimmed."""

    @abstractmethod
    def place(self, record: int) -> str:
        """Where a person finds that record."""

    def regular_cells(self, work: Workspace, header: list[str], start: int) -> str | None:
        """A quicker relation of cell_1, cell_2, ..., which fails unless all rows fit the header."""
        return None

    def check_text(self) -> None:  # noqa: B027
        """Raise the error that names the first line that is not valid text, if one is not."""


class TextFile(Grid):
    def __init__(self, work: Workspace, path: Path, name: str, reading: Reading) -> None:
        self.name, self.notes, self._folder = name, [], work.folder
        self._text = decode(path, name, reading.encoding, work.folder)
        if not reading.encoding and not self._text.encoding.startswith("utf"):
            self.notes.append(
                message(
                    'Inferred `encoding="{text.encoding}"`, in which {name} has the word '
                    "{text.example}. Pass another if that is misspelled.",
                    text=self._text,
                    name=name,
                )
            )
        self._remove_top_lines(reading)
        self._remove_remarks(reading.of_events)
        first = self._first_lines()
        # Excel may name the separator on a line of its own.
        declared = re.fullmatch(r'"?sep=(.)"?\s*', first[0]) if first else None
        self.separator = declared[1] if declared else find_separator(first, reading)
        if len(self.separator) != 1:
            raise SqlmineError(f"A file's separator is one character; got {self.separator!r}.")
        if not self._text.is_ascii and self.separator != " ":
            self._edit(normalized)
        self.may_be_padded = self._text.may_be_padded or self.separator not in SEPARATORS + " "
        with self._reader() as reader:
            self.head = trimmed(islice(reader, SAMPLE_ROWS))
        if declared:
            self.head[0] = []

    @property
    def path(self) -> str:
        return exact_globs([self._text.path])[0]

    def _first_lines(self) -> list[str]:
        with self._lines() as lines:
            return list(islice(lines, SAMPLE_ROWS))

    def _remove_top_lines(self, reading: Reading) -> None:
        """Before they are parsed, since they need not be well formed."""
        count = reading.skipped_lines or 0
        if reading.header is True and reading.layout == "lines":
            first = self._first_lines()[:1]
            count = int(any(re.search(r'[^,;\t| ] *"[^,;\t|"\n]|= *"', line) for line in first))
        if count:
            self._text = emptied(self._text, count, self._folder)
        self.is_header_removed = count > 0 or reading.skipped_lines is not None

    def _remove_remarks(self, takes_sequences: bool) -> None:
        first = self._first_lines()
        remarks = find_remarks(self.name, first, takes_sequences)
        self.has_sequences = bool(remarks and remarks.has_sequences)
        if remarks and remarks.is_spmf:
            self.item_names = dict(ChainMap(*map(spmf_names, blocks(self._text.path))))
        is_due = remarks and (remarks.is_spmf or self._text.may_have_comments)
        if remarks and is_due and self._edit(remarks.remove) and not remarks.is_spmf:
            self.notes.append(
                f"Comments in {self.name}, the lines that start with #, were left out."
            )

    def _edit(self, edit: Callable[[str], str]) -> bool:
        """Go on with an edited copy, unless that would be the same."""
        with self._lines():
            changes = any(edit(block) != block for block in blocks(self._text.path))
            if changes:
                self._text = edited(self._text, edit, self._folder)
        return changes

    def records(self, work: Workspace) -> str:
        if not self._text.has_quotes:
            return work.engine.subquery(
                "sources/files/split_lines", file=self, longest=MAX_LINE_BYTES
            )
        # Python's reader takes ragged rows and quoted line breaks. DuckDB's takes both only on one
        # thread, where it drops every row after an unclosed quote without a word.
        with self._reader() as reader:
            batches = iter(lambda: list(islice(reader, _BATCH_RECORDS)), [])
            arrays = (pa.array(batch, pa.list_(pa.string())) for batch in batches)
            return work.load("records", _numbered(arrays), work.resources.memory // 8).name

    def last_record(self) -> list[str]:
        with self._text.path.open("rb") as file:
            file.seek(max(self._text.path.stat().st_size - _TAIL_BYTES, 0))
            line = file.read().decode(errors="ignore").rstrip(BLANKS + self.separator)
        return trimmed(csv.reader(line.split("\n")[-1:], delimiter=self.separator))[0]

    def place(self, record: int) -> str:
        with self._reader() as reader:
            deque(islice(reader, record), maxlen=0)
            return f"Line {reader.line_num + 1} of {self.name}"

    def regular_cells(self, work: Workspace, header: list[str], start: int) -> str:
        return work.engine.subquery("sources/files/csv", file=self, header=header, start=start)

    def check_text(self) -> None:
        with self._lines() as lines:
            deque(lines, maxlen=0)

    @contextmanager
    def _lines(self) -> Iterator[Iterator[str]]:
        try:
            with self._text.path.open(encoding="utf-8-sig", newline="") as file:
                yield file
        except UnicodeError as error:
            raise wrong_encoding(self._text.path, self.name, "utf-8") from error

    @contextmanager
    def _reader(self) -> Iterator[Any]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
        try:
            with self._lines() as lines:
                yield self._parse(lines)
        except csv.Error as error:
            raise SqlmineError(
                f"Line {self._first_unreadable_line()} of {self.name} has a quote that is not "
                'closed where its cell ends. Close it, or write a quote inside a cell as "".'
            ) from error

    def _parse(self, lines: Iterator[str]) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)

    def _first_unreadable_line(self) -> int:
        line = 1
        with self._lines() as lines, suppress(csv.Error):
            reader = self._parse(lines)
            for _ in reader:
                line = reader.line_num + 1
        return line


class Sheet(Grid):
    def __init__(self, name: str, workbook: Any, sheet: str, reading: Reading) -> None:
        self.name, self.notes = f'sheet "{sheet}" of {name}', []
        self._cells = workbook.load_sheet(
            sheet, header_row=None, skip_rows=0, dtypes="string", eager=True
        )
        self.head = self._some(0)
        if reading.skipped_lines is not None:
            self.head[: reading.skipped_lines] = [[] for _ in self.head[: reading.skipped_lines]]
            self.is_header_removed = True

    def records(self, work: Workspace) -> str:
        numbers = as_arrow(np.arange(self._cells.num_rows))
        sheet = work.expose("sheet", pa.table(self._cells).append_column("record", [numbers]))
        return work.engine.subquery(
            "sources/files/sheet",
            sheet=sheet,
            names=self._cells.column_names,
            spaces=NO_BREAK_SPACES,
        )

    def last_record(self) -> list[str]:
        return next(filter(any, reversed(self._some(max(len(self._cells) - 5, 0)))), [])

    def _some(self, start: int) -> list[list[str]]:
        columns = (column.to_pylist() for column in self._cells.slice(start, SAMPLE_ROWS).columns)
        return trimmed(
            [normalized(cell or "") for cell in row] for row in zip(*columns, strict=True)
        )

    def place(self, record: int) -> str:
        return f"Row {record + 1} of {self.name}"


def trimmed(records: Iterator[list[str]]) -> list[list[str]]:
    return [[cell.strip(BLANKS) for cell in record] for record in records]


def _numbered(arrays: Iterator[pa.Array]) -> Iterator[pa.Table]:
    start = 0
    while some := list(islice(arrays, 200)):
        cells = pa.concat_arrays(some)
        numbers = as_arrow(np.arange(start, start := start + len(cells)))
        yield pa.table([numbers, cells], ["record", "cells"])
