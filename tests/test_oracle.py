"""Both algorithms against brute force."""

import random

import duckdb
import oracle
import pytest
import strategies
from helpers import LONG, TEXTBOOK, found, rows, summary
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from sqlmine.arguments.settings import Settings
from sqlmine.baskets import random_keys
from sqlmine.baskets.thresholds import with_thresholds
from sqlmine.engines.dialect import Dialect
from sqlmine.miners import apriori
from sqlmine.miners.fpgrowth import growth, miner


@pytest.fixture(params=["fpgrowth", "apriori on words", "apriori on lists", "apriori on a join"])
def way(request, monkeypatch):
    algorithm, _, pairs = request.param.partition(" on ")
    monkeypatch.setattr(apriori, "_LEVELS_AHEAD", -1 if pairs == "words" else 1e30)
    monkeypatch.setattr(apriori, "LONGEST_LIST", 99 if pairs == "lists" else -1)
    return algorithm


def test_itemsets_and_rules_are_those_of_brute_force(warehouse, way):
    @strategies.examples(warehouse, 60)
    def check(data):
        baskets = data.draw(strategies.baskets())
        settings = data.draw(strategies.thresholds(oracle.all_counts(baskets), len(baskets)))
        warehouse.create_lines(baskets)
        result = sqlmine.mine("lines", warehouse.con, **LONG, algorithm=way, **settings)
        assert found(result) == oracle.mine(baskets, **settings)
        assert summary(result)["baskets"] == len(baskets)
        through_view = result.itemsets.top(None, "items", ascending=True).to_arrow()
        assert result.itemsets.to_arrow().schema == through_view.schema
        assert sorted(rows(result.itemsets), key=lambda r: r["items"]) == through_view.to_pylist()
        result.drop()


@pytest.mark.parametrize("max_size", [99, 3])
def test_more_items_in_every_basket_than_can_be_set_aside(way, monkeypatch, max_size):
    monkeypatch.setattr(apriori, "MAX_OPTIONAL", 2)
    monkeypatch.setattr(miner, "MAX_OPTIONAL", 2)
    baskets = [list("abcdefgh"), list("abcdefgz"), list("abcdz"), list("abcdefgh")]
    settings = {"min_count": 1, "max_size": max_size, "min_confidence": 0.9}
    assert found(sqlmine.mine(baskets, algorithm=way, **settings)) == oracle.mine(
        baskets, **settings
    )


def test_textbook_example(algorithm):
    result = sqlmine.mine(TEXTBOOK, min_support=2 / 9, min_confidence=0.5, algorithm=algorithm)
    assert (len(result.itemsets), len(result.rules)) == (13, 16)
    [rule] = rows(result.rules.top(where="antecedent = ['I5'] and consequent = ['I1', 'I2']"))
    assert rule == {
        "antecedent": ["I5"],
        "consequent": ["I1", "I2"],
        "count": 2,
        "antecedent_count": 2,
        "consequent_count": 4,
        "support": 2 / 9,
        "confidence": 1,
        "lift": 2.25,
        "leverage": pytest.approx(10 / 81),
        "conviction": float("inf"),
        "rule": "I5 => I1, I2",
    }


def test_conviction():
    result = sqlmine.mine([["all", "x", "y"], ["all", "x"], ["all"], ["all"]], min_count=1)
    conviction = {row["rule"]: row["conviction"] for row in rows(result.rules)}
    assert conviction["x => all"] is None
    assert conviction["x => y"] == (1 - 1 / 4) / (1 - 1 / 2)


def threshold(baskets, **settings):
    counted = f"(select {baskets}::bigint as baskets)"
    select = with_thresholds(Dialect("duckdb"), counted, Settings(**settings))
    return duckdb.sql(select).fetchall()[0][1]


@given(n=st.integers(1, 2**30), share=st.floats(0, 1), nudge=st.sampled_from([0, 1e-12, -1e-12]))
def test_the_threshold_is_the_smallest_count_that_reaches_the_support(n, share, nudge):
    support = min(max(round(n * share), 1) / n + nudge, 1)
    count = threshold(n, min_support=support)
    assert (count - 1) / n < support <= count / n


def test_the_stricter_threshold_holds():
    assert threshold(0, min_support=0.5) == 1
    assert threshold(10, min_support=0.5, min_count=3) == 5
    assert threshold(10, min_support=0.5, min_count=7) == 7


def test_itemsets_that_draw_the_same_id_get_new_keys(monkeypatch, caplog):
    # With this seed the item of code 1 has the key 0, so it leaves every id unchanged.
    monkeypatch.setattr(random_keys, "FIRST_SEED", 1)
    with caplog.at_level("DEBUG", "sqlmine.sql"):
        result = sqlmine.mine(TEXTBOOK, min_count=1)
    assert caplog.text.count("distinct_ids") == 2
    assert found(result) == oracle.mine(TEXTBOOK)


def test_the_kernels_are_compiled():
    sqlmine.mine(TEXTBOOK, min_count=1, algorithm="fpgrowth")
    assert len(growth.grow.signatures) == 1


def test_apriori_over_merged_baskets_is_that_of_brute_force(warehouse, monkeypatch):
    monkeypatch.setattr(apriori, "_LEAST_MERGED_BASKETS", 0)
    monkeypatch.setattr(apriori, "_LEAST_SAVING", 0)
    monkeypatch.setattr(apriori, "_PAIR_COST", 1e9)  # so that the data counts as dense
    rng = random.Random(0)
    baskets = [[item for item in range(11) if rng.random() < 0.2 + item / 16] for _ in range(3000)]
    warehouse.create_lines(baskets)
    how = {"min_count": 400, "max_size": 4, "rules": False}
    result = sqlmine.mine("lines", warehouse.con, **LONG, **how, algorithm="apriori")
    assert found(result) == oracle.mine(baskets, **how)
