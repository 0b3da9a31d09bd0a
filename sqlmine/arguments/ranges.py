"""The ranges that the numbers of an attribute fall into. A result stores them."""

import json
from typing import NamedTuple


class Range(NamedTuple):
    name: str  # of the item, after `column=`
    lowest: float | None  # None where the range has no end
    below: float | None


# For each column of numbers. A number that is in no range is an item of its own.
Ranges = dict[str, list[Range]]


def ranges_as_text(ranges: Ranges | None) -> str | None:
    return None if ranges is None else json.dumps(ranges, ensure_ascii=False)


def ranges_from_text(text: str | None) -> Ranges | None:
    if text is None:
        return None
    return {column: [Range(*one) for one in some] for column, some in json.loads(text).items()}
