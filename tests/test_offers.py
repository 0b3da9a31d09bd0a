"""Filled recommendations, and backtest."""

import hashlib

import oracle
import pytest
import strategies
from helpers import LONG, TEXTBOOK, as_lines, rows
from hypothesis import strategies as st
from test_applying import offers

import sqlmine

pytestmark = pytest.mark.filterwarnings(
    "ignore:Nothing is frequent", "ignore:No item of", "ignore:The best sellers"
)


def lists(baskets, basket, n):
    """What each method offers: [(item, confidence, lift)]."""
    itemsets, rules = oracle.mine(baskets, min_count=2, max_size=3)
    singles = sorted((-count, items[0]) for items, count in itemsets.items() if len(items) == 1)
    by_rules = oracle.recommend(rules, len(baskets), basket, n)

    def filled(so_far):
        taken = {*basket, *(offer[0] for offer in so_far)}
        return (so_far + [(item, None, None) for _, item in singles if item not in taken])[:n]

    return {"rules": by_rules, "rules and popular": filled(by_rules), "popular": filled([])}


def test_filled_lists_and_hit_rates_are_those_of_brute_force(warehouse):
    @strategies.examples(warehouse, 16)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[5, 17, 65]))
        n, seed = data.draw(st.integers(1, 4)), data.draw(st.integers(0, 9))
        known = sorted({item for basket in baskets for item in basket})
        others = [basket[1:] for basket in baskets[:20]] + [known]
        warehouse.create_lines(baskets)
        warehouse.create_lines(others, "others")
        result = sqlmine.mine("lines", warehouse.con, min_count=2, max_size=3)
        expected = (lists(baskets, basket, n)["rules and popular"] for basket in others)
        assert offers(result.recommend("others", n, fill=True), "basket") == {
            (at,): best for at, best in enumerate(expected) if best
        }
        trials = []
        for at, basket in enumerate(map(set, others)):
            if len(basket) > 1:
                draws = {hashlib.md5(f"{seed}|{at}|{i}".encode()).hexdigest(): i for i in basket}
                hidden = draws[min(draws)]
                trials.append((hidden, lists(baskets, basket - {hidden}, n)))
        scores = rows(result.backtest("others", n, seed)) if trials else []
        assert len(scores) == 3 * bool(trials)
        for row in scores:
            offered = [[offer[0] for offer in made[row["method"]]] for _, made in trials]
            hits = sum(trial[0] in some for trial, some in zip(trials, offered, strict=True))
            assert row == {
                "method": row["method"],
                "baskets": len(trials),
                "hit_rate": hits / len(trials),
                "served": sum(map(bool, offered)) / len(trials),
                "items_offered": len({item for some in offered for item in some}),
            }


def test_each_segment_is_filled_with_its_own_best_sellers():
    lines = as_lines([["a"], ["a"], ["b"], ["b"]], shop=list("nnss"))
    result = sqlmine.mine(lines, **LONG, by="shop")
    filled = result.recommend(as_lines([["x"], ["x"], ["x"]], shop=list("nsw")), 10**9, fill=True)
    assert [(row["shop"], row["item"], row["rule"]) for row in rows(filled.top(None))] == [
        ("n", "a", None),
        ("s", "b", None),
    ]


def test_ancestors_are_neither_hidden_nor_offered():
    lines = as_lines([["gin", "nuts"], ["rum", "figs"]] * 10)
    kinds = {"gin": "white", "rum": "dark", "nuts": "salty", "figs": "sweet"}
    lines = lines.append_column("kind", [[kinds[item] for item in lines["item"].to_pylist()]])
    result = sqlmine.mine(lines, **LONG, levels="kind")
    [by_rules] = rows(result.backtest(lines, 2).top(1, where="method = 'rules'"))
    assert (by_rules["baskets"], by_rules["hit_rate"], by_rules["items_offered"]) == (20, 1, 4)


def test_an_excluded_item_is_never_hidden():
    result = sqlmine.mine([["gin", "tonic", "bag"], ["milk", "bag"]] * 20, exclude="bag")
    [row] = rows(
        result.backtest([["gin", "tonic", "bag"], ["milk", "bag"]] * 20, 1).top(1, "hit_rate")
    )
    assert (row["baskets"], row["hit_rate"]) == (20, 1)


def test_a_backtest_needs_a_basket_of_two_items():
    with pytest.raises(sqlmine.SqlmineError, match="has two items"):
        sqlmine.mine(TEXTBOOK).backtest([["I1"], ["I2", "I2"]])
