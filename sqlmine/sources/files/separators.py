"""Finds the character between the cells of a text file."""

import re
from collections import Counter

from sqlmine.arguments.reading import Reading
from sqlmine.sources.files.decoding import SEPARATORS
from sqlmine.sources.source import plain

_ONE_COLUMN = "\x1f"
_QUOTED = "\x01"  # stands for a cell in quotes


def find_separator(lines: list[str], reading: Reading) -> str:
    """The caller's, or the character that splits the most lines, and then the most evenly."""
    given, names = reading.separator, list(map(plain, reading.named_columns))
    unquoted = re.sub(r'"(?:[^"\n]|"")*"', _QUOTED, "".join(lines)).split("\n")
    # With an item column, the caller's may be the one inside its cells. The header tells.
    may_be_in_cells = reading.layout == "list" or (reading.item and reading.layout is None)
    if given and not may_be_in_cells:
        return given
    if re.fullmatch(rf"[\d \n{_QUOTED}]*", "\n".join(unquoted)) and _are_spaced(unquoted):
        return " "
    candidates = SEPARATORS
    if names and reading.layout != "lines":
        # What the header does not hold does not part columns, however common it is below.
        headers = [line for line in lines if all(name in plain(line) for name in names)]
        headers = list(filter(str.strip, unquoted if reading.header is False else headers[:1]))
        if given and reading.layout != "list" and headers and all(given in h for h in headers):
            return given
        candidates = "".join(mark for mark in SEPARATORS if any(mark in h for h in headers))
        candidates = candidates or (_ONE_COLUMN if headers else SEPARATORS)

    def merit(separator: str) -> tuple[int, int, bool]:
        counts = Counter(line.count(separator) for line in unquoted)
        del counts[0]
        # In a tie, commas are likelier to be decimal marks than the others are to be text.
        return counts.total(), max(counts.values(), default=0), separator in ";\t"

    return max(candidates, key=merit)


def _are_spaced(lines: list[str]) -> bool:
    """Numbers are; cells in quotes are if some line has several."""
    return any(" " in line.strip() for line in lines) or not any(_QUOTED in line for line in lines)
