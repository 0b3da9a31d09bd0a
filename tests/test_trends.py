"""Fixed rules in every segment, and what changed between segments."""

import random

import oracle_of_time
import pytest
from helpers import LONG, TEXTBOOK, as_lines, rows

import sqlmine
from sqlmine.baskets import holders

WEEKS = [1, 1, 1, 2, 2, 2, 2, None, 3]


def counted(baskets, row):
    left, right = set(row["antecedent"]), set(row["consequent"])
    counts = (
        sum(some <= set(basket) for basket in baskets) for some in (left | right, left, right)
    )
    return (*counts, len(baskets))


def in_week(week, is_it=True):
    return [basket for basket, its in zip(TEXTBOOK, WEEKS, strict=True) if (its == week) == is_it]


def check_trend(warehouse):
    warehouse.create("weeks", as_lines(TEXTBOOK, week=WEEKS))
    result = sqlmine.mine("lines", warehouse.con, **LONG, min_count=2, max_size=2)
    trend = result.evaluate("weeks", by={"when": "week + 0"})
    listed = rows(trend)
    assert (
        len({(row["rule"], row["when"]) for row in listed}) == len(listed) == 4 * len(result.rules)
    )
    for row in listed:
        counts = row["count"], row["antecedent_count"], row["consequent_count"], row["baskets"]
        assert counts == counted(in_week(row["when"]), row)
    line = trend.plot("count", n=1, where="antecedent_count >= 0 and rule = 'I2 => I4'").data[0]
    assert (line.name, line.x, line.y) == ("I2 =&gt; I4", (1, 2, 3, None), (1, 1, 0, 0))


def test_a_trend_counts_each_rule_in_each_segment(warehouse):
    check_trend(warehouse)


def test_the_kernels_give_the_same_trend(duck, monkeypatch):
    monkeypatch.setattr(holders, "LEAST_LINES", 0)
    monkeypatch.setattr(holders, "_LEAST_LINES_TO_IMPORT_NUMBA", 0)
    check_trend(duck)


def test_a_plot_keeps_text_as_text_and_needs_segments():
    lines = as_lines([["<b>", "x"]] * 4, shop=["<i>", "<i>", "7", "7"])
    result = sqlmine.mine(lines, **LONG)
    [line] = result.evaluate(lines, by="shop").plot().data
    assert (line.name, line.x) == ("&lt;b&gt; =&gt; x", ("7", "&lt;i&gt;"))
    with pytest.raises(sqlmine.UsageError, match="needs segments"):
        result.evaluate(lines).plot()
    with pytest.raises(sqlmine.UsageError, match='"count" already'):
        result.evaluate(lines, by={"count": "shop"})


def test_one_segment_is_compared_with_the_rest(warehouse):
    warehouse.create("weeks", as_lines(TEXTBOOK, week=WEEKS))
    result = sqlmine.mine("weeks", warehouse.con, **LONG, by="week", min_count=1, max_size=2)
    compared, mined = rows(result.compare(2)), rows(result.rules)
    assert sorted(row["rule"] for row in compared) == sorted({row["rule"] for row in mined})
    for row in compared:
        a, b = (counted(in_week(2, is_it), row) for is_it in (True, False))
        assert (row["count_a"], row["count_b"], row["support_b"]) == (a[0], b[0], b[0] / b[3])
        assert row["in_b"] == any(r["rule"] == row["rule"] and r["week"] != 2 for r in mined)
        assert row["item_not_sold"] == (0 in (*a[1:3], *b[1:3]))
        assert row["affinity_p_value"] == pytest.approx(oracle_of_time.affinity_p_value(a, b))


def seasons(n):
    """Corn sells more in summer, with anything. Buns go with jam only in winter."""
    rng, baskets = random.Random(0), {"summer": [], "winter": []}
    for season, made in baskets.items():
        shares = {"corn": 0.6 if season == "summer" else 0.05, "milk": 0.5, "buns": 0.2, "jam": 0.1}
        for _ in range(n):
            basket = [item for item, share in shares.items() if rng.random() < share]
            has_both = season == "winter" and "buns" in basket and rng.random() < 0.3
            made.append(basket + ["jam"] * has_both)
    lines = as_lines(
        [*baskets["summer"], *baskets["winter"]], season=["summer"] * n + ["winter"] * n
    )
    result = sqlmine.mine(lines, **LONG, by="season", min_count=20, max_size=2)
    return baskets, rows(result.compare("summer", "winter", source=lines).top(None))


def test_a_changed_affinity_comes_before_an_items_season():
    baskets, compared = seasons(1500)
    changed = [row["rule"] for row in compared if row["adjusted_affinity_p_value"] < 0.05]
    assert changed == [row["rule"] for row in compared[:2]]
    assert sorted(changed) == ["buns => jam", "jam => buns"]
    assert min(compared, key=lambda row: row["p_value"])["rule"] == "milk => corn"
    for row in compared:
        exact = oracle_of_time.affinity_p_value(*(counted(some, row) for some in baskets.values()))
        assert row["affinity_p_value"] == pytest.approx(exact, rel=1e-9, abs=0)


def test_a_change_too_sure_for_a_double_has_a_p_value_of_0():
    together, apart = [["a", "b"], []] * 3000, [["a"], ["b"]] * 3000 + [["a", "b"]] * 3000
    lines = as_lines(together + apart, shop=[1] * 6000 + [2] * 9000)
    result = sqlmine.mine(lines, **LONG, by="shop")
    assert [row["affinity_p_value"] for row in rows(result.compare(1, source=lines))] == [0, 0]


@pytest.mark.parametrize("days", [["9", "10", "11"], ["13-12-2025", "01-01-2026", "02-01-2026"]])
def test_segments_that_are_text_come_in_the_order_of_their_meaning(save, days):
    path = save(
        "basket,item,day\n"
        + "".join(f"{n},{item},{day}\n" for n, day in enumerate(days) for item in "ab")
    )
    trend = sqlmine.mine(path, **LONG).evaluate(path, by="day")
    assert [row["day"] for row in rows(trend.top(3))] == list(trend.plot().data[0].x) == days
    with pytest.raises(sqlmine.SqlmineError, match="no rule to draw"):
        trend.plot(where="false")
