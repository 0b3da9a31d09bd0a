"""The arguments that say what to mine, checked before any work starts."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from sqlmine.arguments.checks import (
    check_choice,
    check_confidence,
    check_count,
    check_support,
    is_between,
)
from sqlmine.errors import UsageError, wrong_value

ALGORITHMS = ("auto", "apriori", "fpgrowth")
KINDS = ("frequent", "closed", "maximal")
DEFAULT_TOP_K = 1000
DEFAULT_MIN_COUNT = 2
MAX_RESULTS = 50_000_000
MIN_CONFIDENCE = 0.1

Items = Any  # an item, or a collection of them; in Settings, a list of their texts


@dataclass(frozen=True)
class Settings:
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
            check_support(self.min_support)
        check_confidence(self.min_confidence)
        if self.min_lift is not None and not is_between(self.min_lift, 0, math.inf):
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

    @property
    def is_default_search(self) -> bool:
        return not (self.has_threshold or self.top_k)

    def as_summary(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        return cls(**{field.name: summary[field.name] for field in fields(cls)})


def _as_texts(name: str, items: Items) -> list[str] | None:
    """Items as text, which SQL casts to the item column's type. The CLI has only text anyway."""
    if items is None:
        return None
    several = isinstance(items, Iterable) and not isinstance(items, str | bytes)
    texts = list(dict.fromkeys(map(str, items if several else [items])))
    if not texts and name != "exclude":
        raise UsageError(f"{name} is a list of one item or more; got none. Leave it out for all.")
    return texts or None
