"""`within` and `max_gap`: a length of time, or a number where the times are numbers."""

import math
import re
from datetime import timedelta
from fractions import Fraction
from numbers import Number
from typing import NamedTuple

import numpy as np

from sqlmine.errors import wrong_value

SpanArgument = timedelta | str | float | None

_SECONDS: dict[str, Fraction | int] = {
    "ms|millisecond": Fraction(1, 1000),
    "s|sec|second": 1,
    "min|minute": 60,
    "h|hr|hour": 3600,
    "d|day": 86_400,
    "w|week": 604_800,
}
_WRITTEN = re.compile(r"\s*(\d*\.?\d+)\s*([a-z]*)\s*")


class Span(NamedTuple):
    argument: str  # its name, for errors
    amount: Fraction  # in seconds, if it is a duration
    is_duration: bool


def parse_span(argument: str, given: object) -> Span | None:
    if given is None:
        return None
    amount, is_duration = _amount(given)
    if amount <= 0:
        raise wrong_value(
            argument,
            'above 0: a length of time such as "14d" or "30min", or a number for numbers',
            given,
            "The units are ms, s, min, h, d and w.",
        )
    return Span(argument, amount, is_duration)


def _amount(given: object) -> tuple[Fraction, bool]:
    """0 for what is no span at all."""
    if isinstance(given, np.timedelta64):
        given = given.astype("timedelta64[us]").item()
    if isinstance(given, timedelta):
        return Fraction(given // timedelta(microseconds=1), 10**6), True
    if isinstance(given, Number) and not isinstance(given, bool | complex):
        # By its digits, so that 0.1 is a tenth.
        return Fraction(str(given) if math.isfinite(float(str(given))) else 0), False
    if isinstance(given, str) and (written := _WRITTEN.fullmatch(given.lower())):
        number, unit = Fraction(written[1]), written[2]
        for names, seconds in _SECONDS.items():
            if re.fullmatch(f"({names})s?", unit):
                return number * seconds, True
        return Fraction(0) if unit else number, False
    return Fraction(0), False
