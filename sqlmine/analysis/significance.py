"""Fisher's exact test for many rules at once, corrected for the size of the search."""

import math
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.engines.base import Function
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.results.contents import Contents
from sqlmine.runtime.arrays import as_arrow, as_numpy

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_TESTS = pa.schema(
    dict.fromkeys(["count", "antecedent_count", "consequent_count", "baskets", "size"], pa.int64())
    | dict.fromkeys(["p_value", "adjusted_p_value"], pa.float64())
)
_SERIES_FROM = 256
_REMAINDERS = np.array(
    [0] + [math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, _SERIES_FROM)]
)


def passed_tests(work: Workspace, rules: str, result: Contents, alpha: float) -> Table:
    """The rules' two-by-two tables whose adjusted p-value is at most alpha."""
    searched = result.summary["distinct_items"], len(result.runs)
    test = Function(partial(_test, *searched, alpha), _TESTS)
    return work.transform(
        "tests", work.engine.render("analysis/significance/two_by_two_tables", rules=rules), test
    )


def significant_rules(work: Workspace, rules: str, result: Contents, alpha: float) -> str:
    tests = passed_tests(work, rules, result, alpha)
    return work.engine.subquery("analysis/significance/passed", rules=rules, tests=tests)


def _test(items: int, segments: int, alpha: float, tables: pa.Table) -> pa.Table:
    columns = [as_numpy(column.combine_chunks(), np.int64) for column in tables.columns]
    count, left, right, baskets, size = columns
    sizes = range(int(size.max(initial=0)) + 1)
    searched = np.array([_log_search_space(items, k) for k in sizes])[size] + math.log(segments)
    # Adjusted values stop at 1, so that alpha=1 lets every rule pass.
    bound = math.log(alpha) - searched if alpha < 1 else np.full(len(size), np.inf)
    log_p = log_p_values(count, left, right, baskets, bound)
    passed = log_p <= bound
    log_p, searched = log_p[passed], searched[passed]
    values = [
        *(column[passed] for column in columns),
        np.exp(log_p),
        np.exp(np.minimum(log_p + searched, 0)),
    ]
    return pa.table(list(map(as_arrow, values)), schema=_TESTS)


def _log_search_space(items: int, size: int) -> float:
    """All rules of that size that could have been found. Each size halves the share of alpha."""
    return math.log(max(math.comb(items, size) * (2**size - 2) * 2 ** max(size - 1, 0), 1))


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
    total, term, rows = np.ones(len(count)), np.ones(len(count)), np.arange(len(count))
    cells = np.array([left - count, right - count, count + 1, n - left - right + count + 1], float)
    while len(rows):
        added = np.zeros(len(rows))
        for _ in range(8):
            term *= cells[0] * cells[1] / (cells[2] * cells[3])
            added += term
            cells[:2] -= 1
            cells[2:] += 1
        total[rows] += added
        going = term > 1e-13
        rows, term, cells = rows[going], term[going], cells[:, going]
    return total
