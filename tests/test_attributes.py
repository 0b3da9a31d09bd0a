"""Ranges of numbers, and `target`."""

import gzip
import random
import re

import pandas as pd
import pyarrow as pa
import pytest
from helpers import ROOT, found, item_counts, rows, summary
from hypothesis import given
from hypothesis import strategies as st

import sqlmine

ATTRIBUTES = {"layout": "attributes", "min_count": 1}


def holds(name, number):
    lowest = re.match(r"x=(\S+) (or more|to)", name)
    below = re.search(r"under (\S+)$", name)
    return (not lowest or float(lowest[1]) <= number) and (not below or number < float(below[1]))


@given(st.lists(st.floats(allow_nan=False), min_size=6, unique=True), st.integers(2, 5))
def test_each_number_is_in_the_one_range_that_names_it(numbers, bins):
    result = sqlmine.mine(pa.table({"x": numbers}), **ATTRIBUTES, bins=bins, rules=False)
    counts = item_counts(result)
    assert len(counts) == bins
    assert counts == {name: sum(holds(name, number) for number in numbers) for name in counts}
    assert sum(counts.values()) == len(numbers)


def test_bounds_are_round_and_ranges_about_even():
    rng = random.Random(0)
    table = pa.table({"x": [rng.lognormvariate(5, 1) for _ in range(20_000)]})
    counts = item_counts(sqlmine.mine(table, **ATTRIBUTES, rules=False))
    assert all(
        re.fullmatch(r"[1-9]\d0?", n) for name in counts for n in re.findall(r"[\d.]+", name)
    )
    assert all(4500 <= count <= 5500 for count in counts.values())


def people(seed, n, scale=1):
    rng = random.Random(seed)
    ages = [rng.uniform(18, 80) * scale for _ in range(n)]
    plans = [
        None if at % 5 == 0 else "paid" if age >= 50 else "free" for at, age in enumerate(ages)
    ]
    return pa.table({"age": ages, "town": [rng.choice("ab") for _ in ages], "plan": plans})


def test_stored_ranges_serve_a_hold_out(warehouse):
    warehouse.create("people", people(0, 400))
    warehouse.create("later", later := people(1, 60, scale=2))
    sqlmine.mine("people", warehouse.con, target="plan", bins=2, max_size=2, name="plans")
    result = sqlmine.open("plans", warehouse.con)
    [rule] = rows(result.evaluate("later").top(1, "mined_lift", "rule like '%paid'"))
    [name] = rule["antecedent"]
    labelled = [row for row in later.to_pylist() if row["plan"]]
    older = [row for row in labelled if holds(name.replace("age", "x"), row["age"])]
    assert name.endswith("or more")
    assert (rule["baskets"], rule["antecedent_count"]) == (len(labelled), len(older))
    unlabelled = pa.table({"age": [1e6, -3.0], "town": ["a", "a"]})
    offers = rows(result.recommend(unlabelled, 1).top(None))
    assert [row["item"] for row in offers] == ["plan=paid", "plan=free"]
    rates = {row["method"]: row["hit_rate"] for row in rows(result.backtest("later", 1))}
    assert rates["rules"] > 0.9


def test_a_column_that_no_longer_holds_numbers_is_refused(save):
    result = sqlmine.mine(people(0, 400), target="plan")
    with pytest.raises(sqlmine.SqlmineError, match=r"(?s)Line 3.*'old'.*held numbers"):
        result.evaluate(save("age,town,plan\n30,a,free\nold,a,paid\n"))


def test_a_target_leaves_out_the_rows_without_it(tmp_path):
    table, path = people(0, 400), tmp_path / "people.csv"
    path.write_text(table.to_pandas().to_csv(index=False, na_rep="NA"))
    labelled = sqlmine.mine(
        table.drop_null(), layout="attributes", consequent=["plan=free", "plan=paid"]
    )
    for source in (table, path):
        result = sqlmine.mine(source, target="Plan")
        assert found(result) == found(labelled)
        expected = {"baskets": 320, "rows_read": 400, "rows_left_out": 80, "target": "plan"}
        assert summary(result).items() >= expected.items()
    shares = {row["consequent"][0]: row["base_rate"] for row in rows(result.highlights())}
    assert shares["plan=paid"] == table["plan"].to_pylist().count("paid") / 320
    assert len(result.baskets("town=a", "plan=paid", missing=True)) == sum(
        (row["town"], row["plan"]) == ("a", "free") for row in table.to_pylist()
    )


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"target": "plans"}, 'Did you mean "plan"'),
        ({"target": "plan", "consequent": "town=a"}, "one of plan=free, plan=paid"),
        ({"target": "plan", "item": "town"}, "pass consequent"),
        ({"target": "plan", "where": "plan is null"}, "has no value"),
    ],
)
def test_a_wrong_target_is_refused(given, said):
    with pytest.raises(sqlmine.SqlmineError, match=said):
        sqlmine.mine(people(0, 40), **given)


def test_ranges_of_format_1_keep_their_names(tmp_path):
    path = tmp_path / "old.duckdb"
    path.write_bytes(
        gzip.decompress((ROOT / "tests/frozen/format_1_ranges.duckdb.gz").read_bytes())
    )
    with sqlmine.open("people", path) as result:
        assert len(result.baskets("age=18..30", "plan=free")) == 3
        later = pa.table({"age": [18, 30, 30.5, 99], "plan": ["free"] * 4})
        [rule] = rows(result.evaluate(later).top(1, where="rule = 'age=18..30 => plan=free'"))
        assert rule["count"] == 2


def test_a_hold_out_may_spell_its_values_otherwise(tmp_path):
    days = pd.to_datetime(["2024-01-01", "2024-01-02"] * 20)
    frame = pd.DataFrame({"age": [*range(20)] * 2, "day": days, "churn": [True, False] * 20})
    frame.rename(columns={"age": "Age"}).to_csv(path := tmp_path / "later.csv", index=False)
    result = sqlmine.mine(frame, target="churn")
    counts = [
        {r["rule"]: r["count"] for r in rows(h)} for h in (result.rules, result.evaluate(path))
    ]
    assert counts[0] == counts[1] != {}
    with pytest.warns(sqlmine.SqlmineWarning, match="Pass n=1"):
        assert {row["hit_rate"] for row in rows(result.backtest(path))} == {1}
