"""Highlights: their numbers, their choice, and that noise gives none."""

import random
from collections import Counter

import numpy as np
import oracle
import pyarrow as pa
import pytest
import strategies
from helpers import LONG, REFERENCE, TEXTBOOK, as_lines, needs_reference, rounded, rows
from hypothesis import given
from hypothesis import strategies as st
from test_script import run

import sqlmine
from datasets.generate import PLANTED, order_lines
from sqlmine.analysis.picking import pick

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is frequent")


def items_of(row):
    return frozenset(row["antecedent"] + row["consequent"])


def significant_sets(result):
    return [items_of(row) for row in rows(result.highlights(100)) if row["significant"]]


def check_expectation(row, baskets):
    expected = oracle.expected_count(baskets, row["antecedent"], *row["consequent"])
    assert row["expected_count"] == pytest.approx(expected)
    assert row["adjusted_lift"] == pytest.approx(row["count"] / expected)


def test_expected_counts_are_those_of_brute_force(warehouse, algorithm):
    @strategies.examples(warehouse, 16)
    def check(data):
        seed, items = data.draw(st.integers(0, 99)), data.draw(st.sampled_from([5, 45]))
        varied = strategies.shoppers(seed, 130, items, planted=0.9)
        baskets = data.draw(st.just(varied) | strategies.baskets(sizes=[17, 65]))
        shops = {"north": baskets, "south": baskets[::2] + [[]] * 9}
        names = [shop for shop, some in shops.items() for _ in some]
        warehouse.create("shops", as_lines([*shops["north"], *shops["south"]], shop=names))
        how = {"by": "shop", "min_count": 4, "max_size": 3, "algorithm": algorithm}
        result = sqlmine.mine("shops", warehouse.con, **LONG, **how, name="shop", replace=True)
        columns = ["shop", "rank", "antecedent", "consequent", "count"]
        columns += ["expected_count", "adjusted_lift"]
        view = warehouse.sql(f"select {', '.join(columns)} from shop_highlights")
        stored = [dict(zip(columns, row, strict=True)) for row in view]
        for row in stored + rows(result.highlights()):
            check_expectation(row, shops[row["shop"]])
        for shop in {row["shop"] for row in rows(result.rules)}:
            ranks = sorted(row["rank"] for row in stored if row["shop"] == shop)
            assert ranks == list(range(1, len(ranks) + 1)) != []


@pytest.mark.parametrize("asked", [{"exclude": 5}, {"consequent": 1}, {"max_basket_size": 9}])
def test_sizes_are_those_of_the_baskets_that_were_mined(asked):
    baskets = strategies.shoppers(0, 600, 12, planted=0.8)
    highlights = rows(sqlmine.mine(baskets, **asked).highlights())
    mined = [set(basket) - {asked.get("exclude")} for basket in baskets]
    mined = [basket for basket in mined if len(basket) <= asked.get("max_basket_size", 99)]
    assert items_of(highlights[0]) == {0, 1}
    for row in highlights:
        check_expectation(row, mined)


def test_highlights_describe_the_source_as_it_was_mined(warehouse):
    warehouse.create_lines(baskets := strategies.shoppers(0, 300, 8, planted=0.9))
    result = sqlmine.mine("lines", warehouse.con, min_count=10, max_size=2)
    warehouse.create_lines(TEXTBOOK)
    check_expectation(rows(result.highlights())[0], baskets)
    result.drop()
    assert warehouse.objects() == ["lines"]


def test_without_baskets_lift_stands_in(con):
    result = sqlmine.mine(strategies.shoppers(0, 600, 12, planted=0.8), con)
    for derived in (result.derive_rules(), result.derive_rules(name="derived")):
        [first] = rows(derived.highlights(1))
        assert (first["expected_count"], first["adjusted_lift"]) == (None, None)
        assert (items_of(first), first["significant"]) == ({0, 1}, True)


def test_the_view_has_the_highlights_until_a_script_replaces_the_result(warehouse):
    warehouse.create_lines(baskets := strategies.shoppers(0, 300, 8, planted=0.9))
    how = {**LONG, "min_count": 10, "max_size": 2}
    result = sqlmine.mine("lines", warehouse.con, **how, name="shop")
    assert rounded(result.highlights()) == rounded(
        sqlmine.mine(as_lines(baskets), **how).highlights()
    )
    ranked = warehouse.sql("select rule from shop_highlights order by rank")
    assert ranked == [(row["rule"],) for row in rows(result.highlights())]
    run(warehouse, sqlmine.to_sql("lines", **how, name="shop", dialect=warehouse.dialect))
    assert "shop_highlights" not in warehouse.objects()
    assert rows(result.highlights(1))[0]["expected_count"] is None
    sqlmine.mine("lines", warehouse.con, **how, rules=False, name="shop", replace=True)
    assert warehouse.sql("select * from shop_highlights") == []
    result.drop()
    assert warehouse.objects() == ["lines"]


@pytest.mark.slow
def test_basket_size_alone_makes_no_highlight():
    results = (sqlmine.mine(strategies.shoppers(seed, 2000, 20)) for seed in range(20))
    assert sum(bool(significant_sets(result)) for result in results) <= 1
    result = sqlmine.mine(strategies.shoppers(0, 2000, 20, planted=0.3))
    assert significant_sets(result) == [{0, 1}]
    assert len(result.significant()) > 1000  # against plain chance, nearly everything is


@pytest.mark.slow
def test_habits_alone_make_no_highlight():
    def mined(seed, planted=0, **customer):
        who, baskets = zip(*strategies.habits(seed, planted=planted), strict=True)
        return sqlmine.mine(as_lines(baskets, who=who), **LONG, **customer)

    assert sum(bool(significant_sets(mined(seed, customer="who"))) for seed in range(20)) <= 1
    assert significant_sets(mined(0, planted=0.02, customer="who")) == [{100, 101}]
    assert len(significant_sets(mined(0))) > 20


def test_planted_patterns_lead_and_each_says_something_new():
    orders = pa.concat_tables(order_lines(10_000))
    result = sqlmine.mine(orders, basket="order_id", item="product", min_count=5)
    highlights = rows(result.highlights(100))
    assert rows(result.highlights(3)) == highlights[:3]
    sets = list(map(items_of, highlights))
    assert all(any(items <= set(pattern) for items in sets) for pattern in PLANTED)
    assert all(any(items <= set(pattern) for pattern in PLANTED) for items in sets)
    assert max(Counter(item for items in sets for item in items).values()) == 2
    improvements = {row["rule"]: row["improvement"] for row in rows(result.measures)}
    assert all(improvements[row["rule"]] > 0 for row in highlights)


def test_a_rule_that_only_two_items_together_give_is_found():
    rng = random.Random(0)
    flips = [(rng.random() < 0.5, rng.random() < 0.5) for _ in range(500)]
    baskets = [[f"a={a}", f"b={b}", f"same={a == b}"] for a, b in flips]
    assert {len(items) for items in significant_sets(sqlmine.mine(baskets))} == {3}


def test_items_that_always_come_together_fill_one_place():
    rng = random.Random(0)
    bundles = [list("abcde"), list("xy")]
    noise = strategies.shoppers(0, 900, 20)
    baskets = [[*rng.choice([*bundles, [], [], []]), *map(str, others)] for others in noise]
    assert sorted(map(sorted, significant_sets(sqlmine.mine(baskets)))) == [["a", "b"], ["x", "y"]]


@given(st.lists(st.frozensets(st.integers(-2, 9).filter(bool), min_size=1, max_size=4), min_size=1))
def test_picking_in_rounds_is_picking_one_by_one(itemsets):
    taken, expected = [], []
    for items in itemsets:
        own = {item for item in items if item > 0}
        is_new = items not in taken and all(len(own & other) < 2 for other in taken)
        expected.append(is_new and all(sum(item in other for other in taken) < 2 for item in own))
        taken += [items] * expected[-1]
    padded = np.array([sorted([*items, 0, 0, 0][:4]) for items in itemsets])
    assert pick(padded).tolist() == expected


@needs_reference
def test_groceries_opens_with_what_a_grocer_knows():
    sets = significant_sets(sqlmine.mine(REFERENCE / "data/groceries.csv"))[:20]
    assert len(sets) == 20
    for pair in ("liquor|bottled beer", "flour|sugar", "Instant food products|hamburger meat"):
        assert set(pair.split("|")) in sets


@needs_reference
def test_the_item_asked_about_has_all_its_single_causes_first(cli):
    done = cli("mine", REFERENCE / "data/titanic_raw.csv", "--consequent", "Survived=Yes")
    header, _, *lines = done.stdout.splitlines()
    causes = [line.split(" => ")[0] for line in lines]
    assert causes[:4] == ["Sex=Female", "Class=1st", "Age=Child", "Class=1st, Sex=Female"]
    assert "base_rate" in header
    assert "32.3%" in lines[0]
