"""The arguments that say what to mine, checked before any work starts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from sqlmine.arguments.checks import (
    check_choice,
    check_confidence,
    check_count,
    check_lift,
    check_support,
)
from sqlmine.arguments.reading import Reading
from sqlmine.errors import UsageError
from sqlmine.runtime.messages import message

ALGORITHMS = ("auto", "apriori", "fpgrowth")
KINDS = ("frequent", "closed", "maximal")
DEFAULT_RULES, DEFAULT_ITEMSETS = 100_000, 1000
_LEAST_RULES_OF_A_SEGMENT = 100
_DEFAULT_MAX_SIZE = 3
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
    min_customers: int | None = None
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
        if self.min_lift is not None:
            check_lift(self.min_lift)
        caps = ("max_size", "max_antecedent", "max_consequent")
        for name in ("min_count", "top_k", "min_customers", *caps):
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

    def with_default_search(self, segments: int) -> Self:
        """What to find where the caller gave neither a threshold nor top_k."""
        if not self.rules:
            return replace(self, top_k=min(DEFAULT_ITEMSETS, self.max_results))
        top_k = max(DEFAULT_RULES // max(segments, 1), _LEAST_RULES_OF_A_SEGMENT)
        max_consequent = self.max_consequent or 1
        both_sides = (self.max_antecedent or 1) + max_consequent
        return replace(
            self,
            top_k=min(top_k, self.max_results),
            max_size=self.max_size or max(_DEFAULT_MAX_SIZE, both_sides),
            max_consequent=max_consequent,
        )

    def as_summary(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        return cls(**{field.name: summary[field.name] for field in fields(cls)})


def check_customers(reading: Reading, settings: Settings) -> None:
    if settings.min_customers and not reading.customer:
        raise UsageError(message("`min_customers` needs the column of customers. Pass `customer`."))


def check_top_k(settings: Settings) -> None:
    if settings.top_k and settings.top_k > settings.max_results:
        raise UsageError(message("`top_k` is at most `max_results`; got {k:,}.", k=settings.top_k))


def _as_texts(name: str, items: Items) -> list[str] | None:
    """Items as text, which SQL casts to the item column's type. The CLI has only text anyway."""
    if items is None:
        return None
    several = isinstance(items, Iterable) and not isinstance(items, str | bytes)
    texts = list(dict.fromkeys(map(str, items if several else [items])))
    if not texts and name != "exclude":
        raise UsageError(f"{name} is a list of one item or more; got none. Leave it out for all.")
    return texts or None
