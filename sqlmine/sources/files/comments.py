"""Lines of a text file that are about its data: comments, and SPMF's metadata."""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from sqlmine.errors import SqlmineError
from sqlmine.sources.files.decoding import SEPARATORS

# `#1001` is an order's id, and `#sql` a tag. A lone quote belongs to a cell of several lines.
_COMMENT = r'#(?![^\s#])[^"\n]*(?:"[^"\n]*"[^"\n]*)*'
_SPMF_METADATA = r"[@%#].*"
_SPMF_NAME = re.compile(r"^@ITEM=(\d+)=(.*)$", re.MULTILINE)
_SPMF_UTILITIES = r"(?<=\d) *:[-\d. ]+:[-\d. ]+"


class Remarks(NamedTuple):
    """What to take out of a file. Its line ends stay, so that lines keep their numbers."""

    pattern: re.Pattern[str]
    is_spmf: bool
    has_sequences: bool = False

    @property
    def remove(self) -> Callable[[str], str]:
        return lambda block: self.pattern.sub("", block)


def find_remarks(name: str, first_lines: list[str], takes_sequences: bool) -> Remarks | None:
    lines = [line.strip() for line in first_lines if line.strip()]
    data = [line for line in lines if not re.fullmatch(_SPMF_METADATA, line)]
    if data and all(re.fullmatch(r"[-\d<> ]* -1( -2)?", line) for line in data):
        if takes_sequences:
            return Remarks(re.compile(f"^{_SPMF_METADATA}", re.MULTILINE), True, has_sequences=True)
        raise SqlmineError(
            f"{name} holds sequences in SPMF's format, in which -1 ends an event, and not baskets. "
            "Mine it with sequences, or write each basket on a line of its own without -1 and -2."
        )
    is_spmf = all(re.fullmatch(rf"[\d ]+({_SPMF_UTILITIES})?", line) for line in data)
    is_spmf &= bool(data) or all(re.fullmatch(r"@[A-Z_]+(=.*)?|[%#].*", line) for line in lines)
    has_utilities = any(":" in line and " " in line for line in data)
    if is_spmf and (
        has_utilities or any(line[0] in "@%" or data for line in set(lines) - set(data))
    ):
        return Remarks(re.compile(f"^{_SPMF_METADATA}|{_SPMF_UTILITIES}$", re.MULTILINE), True)
    marked = [line for line in lines if line.startswith("#")]
    if 2 * len(marked) > len(lines) and lines[: len(marked)] != marked:  # the data starts so
        return None
    body = [line for line in lines if not line.startswith("#")]
    # A run of such lines at the top is comments even without a space, if no cell below has a #.
    top = list(takewhile(lambda line: line.startswith("#"), lines))
    others = [line for line in lines[len(top) :] if not re.fullmatch(_COMMENT, line)]
    header = top[-1:] if top and _fits_as_header(top[-1], body) else []
    if any("#" in line for line in others):
        top = [line for line in top if re.fullmatch(_COMMENT, line)]
    patterns = [_unless_a_row(body) + _COMMENT, *map(re.escape, top)]
    exception = f"(?!{re.escape(header[0])} *$)" if header else ""
    pattern = re.compile(f"^{exception}(?:{'|'.join(patterns)}) *$", re.MULTILINE)
    return Remarks(pattern, is_spmf=False) if body else None


def _unless_a_row(body: list[str]) -> str:
    """Where a table's first column is words, `# 10 envelope,2` is a row like the others."""
    for mark, count in _separators_per_row(body).items():
        if count and not all(re.search(r"\d", row.split(mark)[0]) for row in body[1:]):
            cell = rf"[^{re.escape(mark)}\n]*"
            return f"(?!{cell}(?:{re.escape(mark)}{cell}){{{count}}}$)"
    return ""


def _fits_as_header(line: str, body: list[str]) -> bool:
    """As `# of orders,item` does, which has as many cells as the rows."""
    return any(0 < line.count(mark) == count for mark, count in _separators_per_row(body).items())


def _separators_per_row(body: list[str]) -> dict[str, int]:
    """The marks that every row has equally often outside quotes, and how often."""
    unquoted = [re.sub(r'"[^"]*"', "", row) for row in body]
    counts = {mark: {row.count(mark) for row in unquoted} for mark in SEPARATORS}
    return {mark: min(seen) for mark, seen in counts.items() if len(seen) == 1}


def spmf_names(block: str) -> dict[str, str]:
    """What lines such as `@ITEM=7=tea` call each number."""
    return {number: name.strip() for number, name in _SPMF_NAME.findall(block)}
