"""Measures, significance and highlights."""

import json
import math
from fractions import Fraction

import numpy as np
import oracle
import pyarrow as pa
import pytest
import strategies
from helpers import LONG, ROOT, rows
from hypothesis import given

import sqlmine
from sqlmine.analysis.significance import log_p_values


def defined(top, bottom):
    return None if top == bottom == 0 else math.inf if bottom == 0 else float(top / bottom)


def expected_measures(n, count, left, right):
    both, a, c = (Fraction(value, n) for value in (count, left, right))
    spread = a * c * (1 - a) * (1 - c)
    chance = a * c + (1 - a) * (1 - c)
    return {
        "jaccard": defined(both, a + c - both),
        "cosine": both / math.sqrt(a * c),
        "kulczynski": float(both / a + both / c) / 2,
        "imbalance": defined(abs(a - c), a + c - both),
        "certainty": defined(both / a - c, 1 - c),
        "zhang": defined(both - a * c, max(both * (1 - a), a * (c - both))),
        "odds_ratio": defined(both * (1 - a - c + both), (a - both) * (c - both)),
        "phi": defined(both - a * c, math.sqrt(spread)),
        "kappa": defined(1 - a - c + 2 * both - chance, 1 - chance),
        "chi_squared": defined(n * (both - a * c) ** 2, spread),
        "lift": defined(both, a * c),
        "leverage": float(both - a * c),
    }


def table_of(row):
    return row["count"], row["antecedent_count"], row["consequent_count"]


@given(baskets=strategies.baskets(sizes=[1, 5, 65, 513]))
def test_measures_and_p_values_are_their_formulas(baskets):
    result = sqlmine.mine(baskets, min_count=1, min_confidence=0, max_size=3, algorithm="fpgrowth")
    n, items = len(baskets), len({item for basket in baskets for item in basket})
    for row in rows(result.measures):
        expected = expected_measures(n, *table_of(row))
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-12)
    tested = rows(result.significant(alpha=1))
    assert len(tested) == len(result.rules)
    for row in tested:
        p, k = oracle.p_value(n, *table_of(row)), len(row["antecedent"] + row["consequent"])
        adjusted = min(1, p * math.comb(items, k) * (2**k - 2) * 2 ** (k - 1))
        assert (row["p_value"], row["adjusted_p_value"]) == pytest.approx((p, adjusted), 1e-9, 0)
    passed = {row["rule"] for row in tested if row["adjusted_p_value"] <= 0.05}
    assert {row["rule"] for row in rows(result.significant())} == passed


def test_measures_at_a_billion_baskets(con):
    result = sqlmine.mine("lines", con, **LONG, min_count=1, name="shop")
    columns = ("count", "antecedent_count", "consequent_count", "baskets")
    con.execute(
        f"update shop_rules_sqlmine set {', '.join(f'{c} = {c} * 111111111' for c in columns)}"
    )
    for row in rows(result.measures):
        expected = expected_measures(999_999_999, *table_of(row))
        assert {name: row[name] for name in expected} == pytest.approx(expected, 1e-12, 1e-15)


@pytest.mark.parametrize("table", [(5, 40, 900), (420, 1000, 3 * 10**8), (280, 1000, 3 * 10**8)])
def test_p_values_at_a_billion_baskets(table):
    [log_p] = log_p_values(*np.array([*table, 10**9])[:, None], np.array([np.inf]))
    assert math.exp(log_p) == pytest.approx(oracle.p_value(10**9, *table), rel=1e-9, abs=0)


@pytest.mark.slow
def test_noise_is_not_significant():
    empty = 0
    for seed in range(20):
        flags = np.random.default_rng(seed).random((40, 2000)) < np.linspace(0.3, 0.01, 40)[:, None]
        noise = pa.table(list(flags), [f"item {n}" for n in range(40)])
        result = sqlmine.mine(noise, min_count=2, max_size=4, algorithm="fpgrowth")
        assert len(result.rules) > 1000
        empty += len(result.significant()) == 0
    assert empty >= 19


def test_where_nothing_is_significant_the_table_says_so(cli):
    textbook = ROOT / "datasets/textbook.csv"
    result = sqlmine.mine(textbook)
    shown = rows(result.highlights(5))
    assert [row["rule"] for row in shown] == ["I1, I2 => I5", "I4 => I2", "I1 => I3"]
    assert shown[0]["leverage"] == max(row["leverage"] for row in rows(result.rules))
    assert not any(row["significant"] for row in shown)
    done = cli("mine", textbook)
    assert "No rule is significant" in done.stderr
    assert shown[0]["rule"] in done.stdout.splitlines()[2]


def test_the_commands_ask_the_same_questions(cli, tmp_path):
    orders, db = ROOT / "datasets/synthetic_orders.csv", ["--db", tmp_path / "shop.duckdb"]
    question = ["--consequent", "tonic", "--exclude", "milk", "--exclude", "bread", "--top-k", 30]
    done = cli(
        "mine", orders, "--item", "product", *question, "--kind", "closed", *db, "--name", "s"
    )
    assert "gin => tonic" in done.stdout.splitlines()[2]
    passed = json.loads(cli("rules", "s", *db, "--significant", "--format", "json").stdout)
    measured = json.loads(cli("measures", "s", *db, "--format", "json").stdout)
    assert 3 <= len(passed) < len(measured) == 30
    assert max(row["adjusted_p_value"] for row in passed) <= 0.05
