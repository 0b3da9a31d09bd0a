"""Fisher's exact test for many rules at once, corrected for the size of the search."""

import math
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.engines.base import Function
from sqlmine.engines.workspace import Workspace
from sqlmine.results.contents import Contents
from sqlmine.runtime.arrays import as_arrow, numbers

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ALPHA = 0.05
# All that a rule's test depends on. Rules that agree in these share one.
_COUNTS = ["count", "antecedent_count", "consequent_count", "baskets", "size"]
_TESTED = pa.schema(
    dict.fromkeys(_COUNTS, pa.int64()) | dict.fromkeys(["repeats", "expected_count"], pa.float64())
)
_TESTS = pa.schema([*_TESTED, ("p_value", pa.float64()), ("adjusted_p_value", pa.float64())])
_SERIES_FROM = 256
_REMAINDERS = np.array(
    [0] + [math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, _SERIES_FROM)]
)


class SearchSpace(NamedTuple):
    """All rules that could have been found. Correcting only for those that were finds noise."""

    items: int
    segments: int = 1

    @classmethod
    def of(cls, result: Contents) -> Self:
        return cls(result.summary["distinct_items"], len(result.runs))

    def log_rules(self, size: int) -> float:
        """Those of that size. Each size halves the share of alpha."""
        rules = math.comb(self.items, size) * (2**size - 2) * 2 ** max(size - 1, 0)
        return math.log(max(rules, 1) * self.segments)

    def least_count(self, size: int, baskets: int) -> int:
        """No rarer rule can be significant: a count's chance is at least 1 / C(baskets, count)."""
        needed, count = self.log_rules(size) - math.log(ALPHA), 1
        while count < baskets // 2 and math.log(math.comb(baskets, count)) < needed:
            count += 1
        return count


def passing(work: Workspace, rules: str, space: SearchSpace, alpha: float = ALPHA) -> str:
    """The rules whose adjusted p-value is at most alpha. They have the columns of `_TESTED`."""
    distinct = f"select distinct {', '.join(_TESTED.names)} from {rules} as rules"
    tests = work.transform("tests", distinct, Function(partial(_passing, space, alpha), _TESTS))
    return work.engine.subquery(
        "analysis/significance/passed", rules=rules, tests=tests, columns=_TESTED.names
    )


def significant_rules(work: Workspace, result: Contents, alpha: float) -> str:
    sql, features = work.engine, result.features
    rules = sql.subquery(
        "analysis/significance/to_test", rules=result.parts.rules, features=features
    )
    passed = passing(work, rules, SearchSpace.of(result), alpha)
    return sql.render("analysis/significance/shown", rules=passed, features=features)


def _passing(space: SearchSpace, alpha: float, rules: pa.Table) -> pa.Table:
    p_values, adjusted = both_p_values(rules, space, alpha)
    passed = np.flatnonzero(adjusted <= alpha)
    columns = [*map(partial(numbers, rules), _TESTED.names), p_values, adjusted]
    return pa.table([as_arrow(column[passed]) for column in columns], schema=_TESTS)


def both_p_values(rules: pa.Table, space: SearchSpace, alpha: float = 1) -> tuple[Floats, Floats]:
    """Each rule's own and its adjusted one. Those of a rule that fails may be too high."""
    size = numbers(rules, "size")
    searched = np.array(list(map(space.log_rules, range(int(size.max(initial=0)) + 1))))[size]
    bound = math.log(alpha) - searched if alpha < 1 else np.inf
    log_p = log_p_values_above(rules, numbers(rules, "expected_count"), bound)
    return np.exp(np.minimum(log_p, 0)), np.exp(np.minimum(log_p + searched, 0))


def log_p_values_above(rules: pa.Table, expected: Floats, bound: Floats | float) -> Floats:
    """Of each rule's count, against independence or `expected`, whichever is harder to beat."""
    count, left, right, baskets = (numbers(rules, name) for name in _COUNTS[:4])
    # As if the consequent were as common everywhere as it is expected to be with the antecedent.
    right = np.clip(np.rint(expected * baskets / left), right, baskets)
    # Baskets that count as one shrink the whole table. It is rounded against the rule.
    repeats = numbers(rules, "repeats")
    left, right, baskets = (np.ceil(n / repeats).astype(np.int64) for n in (left, right, baskets))
    count = np.maximum((count / repeats).astype(np.int64), left + right - baskets)
    return log_p_values(count, left, right, baskets, np.broadcast_to(bound, len(count)))


def log_p_values(
    count: Integers, left: Integers, right: Integers, n: Integers, bound: Floats
) -> Floats:
    """The log of the chance of so many shared baskets or more; inf where surely above the bound."""
    log_p = np.full(len(count), np.inf)
    positive = count * n > left * right
    first = _log_chance(count, left, right, n)
    upper = np.flatnonzero(positive & (first <= bound))
    log_p[upper] = first[upper] + np.log(_tail(count[upper], left[upper], right[upper], n[upper]))
    # At or below chance the p-value is over a quarter, and is quickest summed from the other side.
    lower = np.flatnonzero(~positive & (bound > math.log(0.25)))
    others = left[lower] - count[lower]
    fewer = np.exp(first[lower]) * (_tail(others, left[lower], (n - right)[lower], n[lower]) - 1)
    log_p[lower] = np.log1p(-fewer)
    return log_p


def _log_chance(count: Integers, left: Integers, right: Integers, n: Integers) -> Floats:
    """The log of the hypergeometric probability of exactly this count.

    Differences of log-factorials would lose seven digits at a billion baskets. So their large
    parts are taken together, as each cell's deviance from what is expected of it.
    """
    excess = (count * n - left * right) / np.maximum(n, 1)
    total = _remainder(left) + _remainder(n - left) + _remainder(right) + _remainder(n - right)
    total -= _remainder(n)
    cells = count, left - count, right - count, n - left - right + count
    for cell, sign in zip(cells, (1, -1, -1, 1), strict=True):
        with np.errstate(divide="ignore", invalid="ignore"):
            deviance = -cell * np.log1p(-sign * excess / cell)
        total -= _remainder(cell) + np.where(cell > 0, deviance, 0)
    return total


def _remainder(n: Integers) -> Floats:
    """log(n!) - (n log n - n)"""
    large = np.maximum(n, _SERIES_FROM).astype(np.float64)
    series = np.log(2 * np.pi * large) / 2 + 1 / (12 * large)
    return np.where(n < _SERIES_FROM, _REMAINDERS[np.minimum(n, _SERIES_FROM - 1)], series)


def _tail(count: Integers, left: Integers, right: Integers, n: Integers) -> Floats:
    """The chance of this count or more, as a multiple of the chance of exactly this count."""
    growing = np.array([count, n - left - right + count], float)
    return relative_tail(growing, np.array([left - count, right - count], float))


def relative_tail(growing: Floats, shrinking: Floats) -> Floats:
    """The chance of a table and of all beyond it, as a multiple of the chance of the table itself.

    Each argument has a row for each of the cells that gain 1, or lose 1, from one table to the
    next. A table's chance goes with 1 over the product of its cells' factorials. A sum that would
    overflow is infinite.
    """
    growing, shrinking = growing + 1, shrinking.copy()
    rows = np.arange(growing.shape[1])
    total, term = np.ones(len(rows)), np.ones(len(rows))
    while len(rows):
        added = np.zeros(len(rows))
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(8):
                term *= shrinking.prod(axis=0) / growing.prod(axis=0)
                added += term
                shrinking -= 1
                growing += 1
            total[rows] += added
        going = (term > 1e-13) & np.isfinite(term)
        rows, term = rows[going], term[going]
        growing, shrinking = growing[:, going], shrinking[:, going]
    return np.where(np.isfinite(total), total, np.inf)
