"""top_k, constraints and kinds, alone and together."""

import random
import re

import oracle
import pyarrow as pa
import pytest
import strategies
from helpers import (
    LONG,
    TEXTBOOK,
    found,
    itemsets_of,
    rows,
    run_python,
    segments_of,
    summary,
)
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from sqlmine.pipeline import effort
from sqlmine.pipeline import top_k as rounds

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is frequent")


@pytest.mark.slow
def test_every_combination_is_that_of_brute_force(warehouse, algorithm):
    @strategies.examples(warehouse, 200)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[17, 1, 2, 5, 65, 513]))
        question = data.draw(strategies.questions(baskets))
        warehouse.create_lines(baskets)
        result = sqlmine.mine("lines", warehouse.con, **LONG, algorithm=algorithm, **question)
        assert found(result) == oracle.mine(baskets, **question)
        assert summary(result)["baskets"] == len(baskets)
        counts = oracle.all_counts(baskets)
        measures = rows(result.measures)
        assert len(measures) == len(result.rules)
        for row in measures:
            sides = tuple(row["antecedent"]), tuple(row["consequent"])
            assert row["improvement"] == oracle.improvement(counts, len(baskets), *sides)
        result.drop()
        assert warehouse.objects() == ["lines"]


@given(
    baskets=strategies.baskets(sizes=[2, 5, 17]),
    k=st.integers(1, 200),
    sure=st.sampled_from([0, 1]),
)
@pytest.mark.slow
def test_top_k_is_exact_through_many_rounds_and_ties(algorithm, monkeypatch, baskets, k, sure):
    monkeypatch.setattr(rounds, "_FIRST_ROUND", 2)
    monkeypatch.setattr(rounds, "_MANY_TIES", 2)
    monkeypatch.setattr("sqlmine.pipeline.to_rules.MANY_RULES", 30)
    monkeypatch.setattr(rounds, "MANY_RULES", 1)
    result = sqlmine.mine(baskets, top_k=k, min_confidence=sure, algorithm=algorithm)
    expected = oracle.mine(baskets, top_k=k, min_confidence=sure)[1]
    assert found(result)[1] == expected
    reached = min(counts[0] for counts in expected.values()) if len(expected) == k else 1
    assert summary(result)["min_count"] == reached


@pytest.mark.parametrize(("n", "floor"), [(9, 2), (201, 3), (700, 7), (1001, 10)])
def test_with_no_threshold_it_is_the_small_rules_above_a_floor(algorithm, n, floor):
    baskets = [[*TEXTBOOK[at % 9], f"rare {at % 97}"] for at in range(n)]
    result = sqlmine.mine(baskets, algorithm=algorithm)
    assert found(result) == oracle.mine(baskets, min_count=floor, max_size=3, max_consequent=1)
    assert summary(result).items() >= {"top_k": 100_000, "min_count": floor}.items()
    assert "No threshold was given" in result.describe()


@pytest.mark.parametrize(
    ("given", "caps"),
    [
        ({"max_size": 5}, {"max_size": 5, "max_consequent": 1}),
        ({"max_antecedent": 3}, {"max_size": 4, "max_consequent": 1}),
        ({"max_consequent": 2}, {"max_size": 3}),
        ({"rules": False}, {"top_k": 1000}),
    ],
)
def test_the_callers_caps_win_over_the_default(given, caps):
    baskets = [*TEXTBOOK, *[list("abcde")] * 2]
    assert found(sqlmine.mine(baskets, **given)) == oracle.mine(
        baskets, min_count=2, **given | caps
    )


def test_top_k_copes_with_a_quadrillion_tied_itemsets(algorithm):
    result = sqlmine.mine([range(50), range(50), [0, 1], [99]], top_k=1000, algorithm=algorithm)
    chosen = rows(result.rules)
    assert len(chosen) == 1000
    assert {row["confidence"] for row in chosen} == {1}
    assert {len(row["antecedent"] + row["consequent"]) for row in chosen} == {2}
    assert "the itemsets view stops above that count" in result.describe()


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize("arguments", [{"min_count": 2}, {}, {"min_count": 1, "max_size": 60}])
def test_two_equal_long_baskets_are_one_itemset(kind, arguments):
    result = sqlmine.mine([range(50)] * 2, kind=kind, rules=False, **arguments)
    assert itemsets_of(result) == {tuple(range(50)): 2}


def test_auto_knows_that_before_the_kernels_are_loaded():
    code = "import sqlmine; print(sqlmine.mine([range(50)] * 2, kind='closed', rules=False))"
    assert "1 closed itemsets in at least 2 baskets (fpgrowth)" in run_python(code)


@pytest.mark.slow
def test_closed_itemsets_of_a_few_very_long_baskets_are_their_intersections():
    rng = random.Random(0)
    baskets = [frozenset(rng.sample(range(1000), 500)) for _ in range(10)]
    closed = set()
    for basket in baskets:
        closed |= {basket & other for other in closed} | {basket}
    result = sqlmine.mine(baskets, min_count=1, kind="closed", rules=False)
    assert set(map(frozenset, itemsets_of(result))) == closed - {frozenset()}


def test_one_product_can_be_asked_about_where_everything_is_refused(algorithm):
    baskets = [[f"filler {n}" for n in range(40)], ["tea", "milk"], ["tea"], ["milk", "filler 1"]]
    with pytest.raises(sqlmine.TooManyResults):
        sqlmine.mine(baskets, min_count=1, algorithm=algorithm)
    result = sqlmine.mine(baskets, min_count=1, consequent="tea", algorithm=algorithm)
    assert found(result)[1] == {(("milk",), ("tea",)): (1, 2, 2)}


@pytest.mark.parametrize("argument", ["antecedent", "consequent", "exclude"])
def test_an_item_that_does_not_occur_gets_suggestions(argument):
    with pytest.raises(sqlmine.SqlmineError, match=r"'Milk' does not occur. .*'whole milk'"):
        sqlmine.mine([["whole milk", "tea"]], **{argument: ["Milk"]})
    with pytest.raises(sqlmine.SqlmineError, match=r"'1.5' does not occur"):
        sqlmine.mine([[1, 2]], **{argument: [1.5]})


@pytest.mark.parametrize("rules", [True, False])
@pytest.mark.parametrize("baskets", [[range(28)], [range(12)] * 2 + [range(4)] * 3])
def test_a_refusal_names_a_setting_that_fits(algorithm, baskets, rules):
    arguments = {"min_count": 1, "max_results": 1000, "rules": rules, "algorithm": algorithm}
    with pytest.raises(sqlmine.TooManyResults) as refusal:
        sqlmine.mine(baskets, **arguments)
    name, value = re.search(r"With (\w+)=(\d+) it fits", str(refusal.value)).groups()
    assert len(sqlmine.mine(baskets, **arguments | {name: int(value)}).itemsets) > 10


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"kind": "maximal"}, {"min_count": 4}),
        ({"kind": "closed", "max_size": 2}, {"min_confidence": 0.5}),
        ({}, {"consequent": ["I1"], "top_k": 3}),
        ({"consequent": ["I1", "I5"]}, {"consequent": ["I5"], "min_confidence": 0}),
    ],
)
def test_deriving_keeps_and_narrows_the_question(con, first, then):
    result = sqlmine.mine("lines", con, **LONG, min_count=1, **first, name="shop")
    assert found(result.derive_rules(**then)) == oracle.mine(TEXTBOOK, **first | then)


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"kind": "closed", "rules": False, "algorithm": "fpgrowth"}, {}),
        ({"consequent": ["I1"]}, {"consequent": None}),
        ({"top_k": 2}, {"min_count": 1}),
        ({"min_count": 2}, {"antecedent": ["I6"]}),
    ],
)
def test_deriving_refuses_to_widen_it(first, then):
    with pytest.raises(sqlmine.SqlmineError, match="Mine again"):
        sqlmine.mine(TEXTBOOK, **{"min_count": 1} | first).derive_rules(**then)


def test_after_vast_ties_no_view_is_cut_short_and_deriving_refuses(algorithm):
    result = sqlmine.mine([range(30)] * 100 + [[0, 1]], top_k=1000, algorithm=algorithm)
    assert (len(result.rules), summary(result)["complete_from"]) == (1000, 101)
    above_ties = oracle.mine([[0, 1]] * 101)
    assert itemsets_of(result) == above_ties[0]
    for settings in ({"min_confidence": 0.9}, {"top_k": 3}):
        with pytest.raises(sqlmine.SqlmineError, match=r"exactly 100 baskets.*min_count=101"):
            result.derive_rules(**settings)
    assert found(result.derive_rules(min_count=101)) == above_ties
    assert found(result.derive_rules(top_k=2)) == above_ties


def test_ties_in_one_segment_take_no_rule_from_another(con):
    shops = {"tied": [[f"I{n}" for n in range(30)]] * 3, "usual": TEXTBOOK}
    lines = [
        {"shop": shop, "basket": at, "item": item}
        for shop, baskets in shops.items()
        for at, basket in enumerate(baskets)
        for item in basket
    ]
    result = sqlmine.mine(
        pa.Table.from_pylist(lines), con, by="shop", top_k=1000, min_count=2, name="shop"
    )
    assert segments_of(result, shops)["usual"] == oracle.mine(TEXTBOOK, min_count=2)
    assert segments_of(result, shops)["tied"][0] == {}
    assert [row["complete_from"] for row in rows(result.summary.top(2, "baskets"))] == [2, 4]
    with pytest.raises(sqlmine.SqlmineError, match="exactly 3 baskets of a segment"):
        result.derive_rules()


@pytest.mark.slow
def test_a_filter_that_passes_nothing_ends_the_search(algorithm, monkeypatch):
    monkeypatch.setattr(effort, "_RULES", 20_000)
    rng = random.Random(0)
    baskets = [[item for item in range(11) if rng.random() < 0.9] for _ in range(60)]
    question = {"top_k": 5, "min_lift": 3}
    with pytest.raises(
        sqlmine.TooManyResults, match=r"None is in \d+ baskets.*min_lift.*min_count"
    ):
        sqlmine.mine(baskets, **question, algorithm=algorithm)
    for more in ({"min_count": 2}, {"min_lift": 1.05}):
        result = sqlmine.mine(baskets, **question | more, algorithm=algorithm)
        assert found(result) == oracle.mine(baskets, **question | more)


@pytest.mark.slow
def test_one_giant_basket_is_named_before_its_pairs_are_searched(algorithm):
    rng = random.Random(0)
    baskets = [rng.sample(range(100_000), 5) for _ in range(40_000)] + [range(100_000)]
    with pytest.raises(sqlmine.TooManyResults, match=r"100,000 lines. max_basket_size"):
        sqlmine.mine(baskets, top_k=1000, algorithm=algorithm)
