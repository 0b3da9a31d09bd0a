"""Checks of single arguments. Each error gives the value at fault and the remedy."""

import math
import re
from collections.abc import Collection, Mapping
from numbers import Integral, Real

from sqlmine.errors import wrong_value
from sqlmine.runtime.messages import message


def parse_memory(limit: str | int | None) -> int | None:
    """Bytes, from a number of them or from text such as `2GB` or `512 MiB`."""
    if limit is None:
        return None
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?\s*", str(limit).lower())
    size = 0
    if match:
        power = " kmgt".index(match[2] or " ")
        size = int(float(match[1]) * (1024 if match[3] else 1000) ** power)
    if size < 10**6:
        raise wrong_value("memory_limit", 'a size such as "2GB", at least 1MB', limit)
    return size


def check_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= 10**18:
        fraction = name == "min_count" and is_between(value, 0, 1) and value
        as_support = message("For a share of the baskets pass `min_support={share}`.", share=value)
        remedy = as_support if fraction else ""
        raise wrong_value(name, "a whole number from 1 to 1e18", value, remedy)


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise wrong_value(name, f"one of {', '.join(map(repr, choices))}", value)


def is_between(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def check_support(support: float) -> None:
    if is_between(support, 0, 1) and support > 0:
        return
    remedy = message("For 1% pass 0.01; to keep every itemset pass `min_count=1`.")
    if is_between(support, 1, 100):
        remedy = message(
            "For {percent:g}% pass {share:g}; for {count} baskets pass `min_count={count}`.",
            percent=support,
            share=support / 100,
            count=math.ceil(support),
        )
    elif is_between(support, 100, 1e18):
        remedy = message("For a number of baskets pass `min_count={n}`.", n=math.ceil(support))
    raise wrong_value("min_support", "a fraction in (0, 1]", support, remedy)


def check_confidence(confidence: float) -> None:
    if not is_between(confidence, 0, 1):
        percent = confidence if is_between(confidence, 1, 100) else 50
        remedy = f"For {percent:g}% pass {percent / 100:g}."
        raise wrong_value("min_confidence", "a fraction in [0, 1]", confidence, remedy)


def check_lift(lift: float) -> None:
    if not is_between(lift, 0, math.inf):
        remedy = "Pass 1 to keep the rules that do as well as chance."
        raise wrong_value("min_lift", "a number, 0 or more", lift, remedy)


def check_keywords(given: Mapping[str, object], allowed: type) -> None:
    if unknown := set(given) - set(allowed.__annotations__):
        raise TypeError(f"Got an unexpected keyword argument {min(unknown)!r}")
