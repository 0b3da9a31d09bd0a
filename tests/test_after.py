"""What is bought next, against brute force."""

import random

import oracle_of_time
import pytest
import strategies
from helpers import EVENTS, ROOT, catalog, rows
from hypothesis import strategies as st
from strategies import as_events
from test_oracle import way  # noqa: F401

import sqlmine
from sqlmine.miners.fpgrowth import loading, shards

pytestmark = pytest.mark.filterwarnings("ignore::sqlmine.SqlmineWarning")
COUNTS = ("count", "antecedent_count", "consequent_count", "support", "customers")


def found(handle):
    listed = rows(handle)
    by_sides = {
        (tuple(row["antecedent"]), tuple(row["consequent"])): tuple(map(row.get, COUNTS))
        for row in listed
    }
    assert len(by_sides) == len(listed)
    return by_sides


def check_against_brute_force(warehouse, algorithm, examples):
    @strategies.examples(warehouse, examples)
    def check(data):
        lines, unit = data.draw(strategies.timed_lines())
        spare, *items = sorted({item for *key, item in lines if None not in (*key, item)})
        some = st.lists(st.sampled_from(items), min_size=1, max_size=2)
        optional = {
            "within": st.sampled_from([1, 2, 2.5, 4]).map(lambda units: units * unit),
            "repeats": st.booleans(),
            "min_confidence": st.sampled_from([0, 0.5]),
            "min_customers": st.just(2),
            "max_antecedent": st.sampled_from([1, 3]),
            "top_k": st.sampled_from([1, 7]),
            "antecedent": some,
            "consequent": some,
            "exclude": st.just([spare]),
        }
        asked = data.draw(
            st.fixed_dictionaries({"min_count": st.integers(1, 2)}, optional=optional)
        )
        warehouse.create("events", as_events(lines))
        result = sqlmine.after("events", warehouse.con, **EVENTS, **asked, algorithm=algorithm)
        if hasattr(unit, "days") and unit.days and "within" in asked:  # a date would drop the hours
            lines = [(who, at and at.toordinal(), item) for who, at, item in lines]
            asked["within"] /= unit
        assert found(result) == oracle_of_time.after(lines, **asked)
        result.drop()


def test_rules_are_those_of_brute_force(warehouse, algorithm):
    check_against_brute_force(warehouse, algorithm, 70)


def test_each_way_of_counting_pairs_keeps_later_items_apart(duck, way):  # noqa: F811
    check_against_brute_force(duck, way, 20)


@pytest.mark.parametrize("form", ["tree", "bits", "rows", "shards"])
def test_each_form_of_the_first_tree_keeps_later_items_apart(form, monkeypatch):
    monkeypatch.setattr(loading, "MOST_NODES", 9 if form == "tree" else 0)
    monkeypatch.setattr(loading, "LEAST_DENSITY", 0 if form == "bits" else 9)
    monkeypatch.setattr(shards, "_MAX_LINES", 2000 if form == "shards" else 10**6)
    rng = random.Random(0)
    lines = [(rng.randrange(30), rng.randrange(20), rng.randrange(14)) for _ in range(1200)]
    how = {"within": 3, "min_count": 2, "max_antecedent": 3}
    result = sqlmine.after(as_events(lines), **EVENTS, **how, algorithm="fpgrowth")
    assert found(result) == oracle_of_time.after(lines, **how)


def new_parents(seed=0):
    """Formula is followed by food. One family buys ink a day after figs, all year."""
    rng, lines = random.Random(seed), []
    for who in range(60):
        for day in rng.sample(range(200), 12):
            lines += [(who, day, f"item {rng.randrange(12)}") for _ in range(rng.randint(1, 4))]
        day = rng.randrange(190)
        lines += [(who, day, "formula"), (who, day + rng.randint(1, 5), "food")] * (who < 40)
    lines += [(99, day, "figs" if day % 2 else "ink") for day in range(200)]
    return as_events(lines)


def test_highlights_beat_chance_and_rest_on_many_customers(warehouse):
    warehouse.create("events", new_parents())
    before = warehouse.objects()
    how = {**EVENTS, "within": 5, "min_count": 10, "max_antecedent": 1}
    sqlmine.after("events", warehouse.con, **how, name="shop")
    assert warehouse.sql("select rank, rule from shop_after_best") == [(1, "formula => food")]
    assert warehouse.sql("select customers from shop_after where rule = 'figs => ink'") == [(1,)]
    stored = sqlmine.open_after("shop", warehouse.con)
    [best] = rows(stored.highlights())
    assert (best["count"], best["customers"], best["significant"]) == (40, 40, True)
    stored.drop()
    assert warehouse.objects() == before


def test_a_temporary_result_has_the_same_highlights_and_the_columns_of_rules(con):
    before = con.sql("show all tables").fetchall()
    result = sqlmine.after(new_parents(), con, **EVENTS, within=5)
    assert [row["rule"] for row in rows(result.highlights())] == ["formula => food"]
    assert result.highlights(1).columns[:2] == ["rank", "antecedent"]
    assert result.columns == [
        *sqlmine.mine([[1, 2]] * 2).rules.columns,
        "customers",
        "top_customer_share",
    ]
    result.drop()
    assert con.sql("show all tables").fetchall() == before


def test_the_command_leads_with_the_planted_follow_up(cli, tmp_path):
    orders, db = ROOT / "datasets/synthetic_customers.csv", tmp_path / "shop.duckdb"
    how = ["--item", "product_id", "--label", "product", "--within", "14d", "--db", db]
    done = cli("after", orders, *how, "--name", "shop")
    assert done.stdout.splitlines()[2].split()[:3] == ["charcoal", "=>", "sausages"]
    assert 'Inferred --customer "customer_id" --time "day"' in done.stderr
    assert "--replace" in cli("after", orders, *how, "--name", "shop", status=1).stderr
    assert "--after" in cli("drop", "shop", "--db", db, status=1).stderr
    cli("drop", "shop", "--after", "--db", db)
    assert (
        "top_customer_share"
        in cli("after", orders, *how, "--name", "shop", "--format", "csv").stdout
    )


@pytest.mark.parametrize("call", [sqlmine.after, sqlmine.sequences])
def test_an_empty_feed_replaces_nothing(con, call):
    stored = len(call(new_parents(), con, **EVENTS, name="shop"))
    with pytest.raises(sqlmine.SqlmineError, match="left as it is"):
        call(new_parents(), con, **EVENTS, where="who < 0", name="shop", replace=True)
    assert con.sql(f"select count(*) from shop_{call.__name__}").fetchall() == [(stored,)] != [(0,)]


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ({"within": 500}, "Shorten within"),
        ({"within": 0.5}, "Pass a longer within"),
        ({"where": "who < 0"}, "no line with a customer"),
    ],
)
def test_an_empty_result_names_its_cause(how, said):
    with pytest.warns(sqlmine.SqlmineWarning, match=said):
        assert not len(sqlmine.after(new_parents(), **EVENTS, **how))


@pytest.mark.parametrize("call", [sqlmine.after, sqlmine.sequences])
def test_ctrl_c_at_any_statement_leaves_no_scratch(con, call, algorithm, monkeypatch):
    events, before, sent = new_parents().slice(0, 300), catalog(con), []

    def interrupt(_, sql):
        sent.append(sql)
        if len(sent) == last:
            raise KeyboardInterrupt

    monkeypatch.setattr(sqlmine.engines.base.log, "debug", interrupt)
    for last in (4, 9, 14):
        sent.clear()
        with pytest.raises(KeyboardInterrupt):
            call(events, con, **EVENTS, algorithm=algorithm, name="shop")
        assert catalog(con) == before, last
