"""The arguments that say what to mine, checked before any work starts."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

from sqlmine.errors import UsageError, wrong_value
from sqlmine.messages import message

ALGORITHMS = ("auto", "apriori", "fpgrowth")
KINDS = ("frequent", "closed", "maximal")
DEFAULT_TOP_K = 1000
MAX_RESULTS = 50_000_000
MIN_CONFIDENCE = 0.1

Items = Any  # an item, or a collection of them; in Settings, a list of their texts


@dataclass(frozen=True)
class Arguments:
    """A group of keyword arguments that travel together."""

    @classmethod
    def pick(cls, arguments: Mapping[str, Any]) -> Self:
        names = {field.name for field in fields(cls)}
        return cls(**{name: value for name, value in arguments.items() if name in names})


@dataclass(frozen=True)
class Settings(Arguments):
    min_support: float | None = None
    min_count: int | None = None
    top_k: int | None = None
    min_confidence: float = MIN_CONFIDENCE
    min_lift: float | None = None
    max_size: int | None = None
    max_antecedent: int | None = None
    max_consequent: int | None = None
    antecedent: Items = None
    consequent: Items = None
    exclude: Items = None
    kind: str = "frequent"
    rules: bool = True
    algorithm: str = "auto"
    max_results: int = MAX_RESULTS

    def __post_init__(self) -> None:
        if self.min_support is not None:
            _check_support(self.min_support)
        _check_confidence(self.min_confidence)
        if self.min_lift is not None and not _between(self.min_lift, 0, math.inf):
            remedy = "Pass 1 to keep the rules that do as well as chance."
            raise wrong_value("min_lift", "a number, 0 or more", self.min_lift, remedy)
        for name in ("min_count", "top_k", "max_size", "max_antecedent", "max_consequent"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))
        check_count("max_results", self.max_results)
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("kind", self.kind, KINDS)
        for name in ("antecedent", "consequent", "exclude"):
            object.__setattr__(self, name, _as_texts(name, getattr(self, name)))
        check_choice("rules", self.rules, (True, False))

    @property
    def has_threshold(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    def threshold(self, baskets: int) -> int:
        """The smallest count that is frequent among so many baskets."""
        count = self.min_count or 1
        if self.min_support is not None and baskets:
            # The product can round either way, so judge by the division that the views show.
            near = math.ceil(self.min_support * baskets)
            reaching = (c for c in (near - 1, near, near + 1) if c / baskets >= self.min_support)
            count = max(count, next(reaching))
        return int(count)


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
        fraction = name == "min_count" and _between(value, 0, 1) and value
        as_support = message("For a share of the baskets pass `min_support={share}`.", share=value)
        remedy = as_support if fraction else ""
        raise wrong_value(name, "a whole number from 1 to 1e18", value, remedy)


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise wrong_value(name, f"one of {', '.join(map(repr, choices))}", value)


def _as_texts(name: str, items: Items) -> list[str] | None:
    """Items as text, which SQL casts to the item column's type. The CLI has only text anyway."""
    if items is None:
        return None
    several = isinstance(items, Iterable) and not isinstance(items, str | bytes)
    texts = list(dict.fromkeys(map(str, items if several else [items])))
    if not texts and name != "exclude":
        raise UsageError(f"{name} is a list of one item or more; got none. Leave it out for all.")
    return texts or None


def _between(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def _check_support(support: float) -> None:
    if _between(support, 0, 1) and support > 0:
        return
    remedy = message("For 1% pass 0.01; to keep every itemset pass `min_count=1`.")
    if _between(support, 1, 100):
        remedy = message(
            "For {percent:g}% pass {share:g}; for {count} baskets pass `min_count={count}`.",
            percent=support,
            share=support / 100,
            count=math.ceil(support),
        )
    elif _between(support, 100, 1e18):
        remedy = message("For a number of baskets pass `min_count={n}`.", n=math.ceil(support))
    raise wrong_value("min_support", "a fraction in (0, 1]", support, remedy)


def _check_confidence(confidence: float) -> None:
    if not _between(confidence, 0, 1):
        percent = confidence if _between(confidence, 1, 100) else 50
        remedy = f"For {percent:g}% pass {percent / 100:g}."
        raise wrong_value("min_confidence", "a fraction in [0, 1]", confidence, remedy)
