"""What people write in a cell to say yes, no or nothing, and how a number looks there."""

import re
from numbers import Number

MISSING = (
    "na",
    "n/a",
    "#n/a",
    "#na",
    "<na>",
    "nan",
    "nat",
    "null",
    "none",
    "nil",
    "\\n",
    "-",
    "?",
    ".",
)
# Of those, the marks that are no value of a target. "none" may well be an outcome.
NO_OUTCOME = tuple(mark for mark in MISSING if mark not in ("none", "nil", "-"))
YES = ("true", "t", "yes", "y", "x", "wahr", "vrai")
NO = ("false", "f", "no", "n", "falsch", "faux", "", *MISSING)

_PLAIN_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_AMOUNT = re.compile(r"[-+(]?([^\w\s.,#]|[A-Z]{3} )? ?-?\d[\d.,' ]*( ?[^\w\s.,]| [A-Z]{3})?\)?")
_DATE = re.compile(r"\d{1,4}[-./]\w{1,3}[-./]\d{1,4}\b.*")


def is_number(text: str) -> bool:
    """Also with thousands separators or a currency."""
    return _AMOUNT.fullmatch(text) is not None


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def quantity(cell: object) -> float | None:
    """What a one-hot cell says, or None if it is no such cell."""
    if cell is None or isinstance(cell, Number):
        return 0.0 if cell != cell else float(cell or 0)  # type: ignore[arg-type]
    text = str(cell).strip().lower()
    if text in YES + NO:
        return float(text in YES)
    return float(text.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(text) else None


def padding_mark(records: list[list[str]]) -> str | None:
    """A mark for a missing value that fills short rows up to one length, and is nowhere else."""
    marks = {record[-1] for record in records if record and record[-1].lower() in MISSING}
    if len(marks) != 1 or len(set(map(len, records))) != 1:
        return None
    [mark] = marks
    ends = (record[record.index(mark) :] for record in records if mark in record)
    return mark if all(set(end) == {mark} for end in ends) else None
