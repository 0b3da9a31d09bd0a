"""Labels wherever items are named; sums by consequent; named expressions."""

import datetime
import json
import random
import sqlite3

import pytest
import strategies
from helpers import LONG, as_lines, rows, rules_of
from hypothesis import strategies as st

import sqlmine

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is frequent")
NAMES = {1: "tea", 2: "tea", 3: "milk", 4: "3"}


def named_lines():
    lines = as_lines([[1, 3], [1, 3], [2, 3], [2, 3], [2, 4], [2, 4], [4]])
    return lines.append_column("name", [[NAMES[item] for item in lines["item"].to_pylist()]])


def test_a_printed_label_names_its_item_everywhere(warehouse):
    warehouse.create("lines", named_lines())
    how = {"source": "lines", "con": warehouse.con, **LONG, "label": "name", "min_count": 2}
    result = sqlmine.mine(**how, name="shop")
    assert {row["rule"] for row in rows(result.rules)} >= {"tea (1) => milk", "tea (2) => 3"}
    assert set(rules_of(sqlmine.mine(**how, consequent="tea (1)"))) == {((3,), (1,))}
    assert set(rules_of(sqlmine.mine(**how, antecedent="milk", exclude="tea (1)"))) == {
        ((3,), (2,))
    }
    assert set(rules_of(result.derive_rules(antecedent="tea", consequent="3"))) == {
        ((1,), (3,)),  # a shared label names all its items, and an id wins over a label
        ((2,), (3,)),
    }
    assert len(result.baskets("tea (2)", "milk")) == 2
    assert [row["label"] for row in rows(result.recommend(["tea (1)"]))] == ["milk"]
    assert {row["item"] for row in rows(sqlmine.related(**how, items="tea"))} == {1, 2}


def test_a_shared_label_is_refused_where_one_item_is_needed():
    result = sqlmine.mine(lines := named_lines(), **LONG, label="name")
    for call in (lambda: result.recommend(["tea"]), lambda: result.baskets("tea", 3, source=lines)):
        with pytest.raises(sqlmine.SqlmineError, match=r"Name one of 'tea \(1\)', 'tea \(2\)'"):
            call()
    with pytest.raises(sqlmine.SqlmineError, match="Did you mean 'milk'"):
        sqlmine.mine(lines, **LONG, label="name", consequent="Milk")


def test_the_consequents_part_is_that_of_brute_force(warehouse):
    @strategies.examples(warehouse, 12)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[5, 65]))
        lines, rng = as_lines(baskets), random.Random(data.draw(st.integers(0, 99)))
        prices = [1.5] + [rng.choice([None, 0.25, 2.0, -1.0]) for _ in range(len(lines) - 1)]
        warehouse.create("lines", lines := lines.append_column("price", [prices]))
        how = {"values": {"twice": "2 * price"}, "min_count": 2, "max_size": 4}
        result = sqlmine.mine("lines", warehouse.con, **LONG, **how, name="shop", replace=True)
        sold = [line for line in lines.to_pylist() if line["price"]]
        for row in rows(result.rules) + rows(result.derive_rules(min_confidence=0).rules):
            items = {*row["antecedent"], *row["consequent"]}
            held = [line for line in sold if items <= set(baskets[line["basket"]])]
            part = sum(2 * line["price"] for line in held if line["item"] in row["consequent"])
            assert row["twice_sum"] == sum(2 * s["price"] for s in held if s["item"] in items)
            assert row["twice_consequent"] == part
            assert row["twice_excess"] == pytest.approx(part * (1 - 1 / row["lift"]))


SALES = "order_id;product;day;quantity;price\n" + "".join(
    f"{order};{product};{day};2;{price}\n"
    for order, day in enumerate(["30.03.2026", "31.03.2026", "06.04.2026", "07.04.2026"])
    for product, price in (("gin", "10,5"), ("tonic", "1,25"))
)


def test_expressions_read_a_file_as_it_spells_numbers_and_dates(cli, save, tmp_path):
    path, db = save(SALES), tmp_path / "shop.duckdb"
    flags = ["--by", "week=date_trunc('week', day)", "--values", "price = quantity * price"]
    done = cli("mine", path, *flags, "--db", db, "--name", "shop", "--order-by", "price_sum")
    assert done.stdout.count("=>") == 2  # one for each week's bundle
    printed = json.loads(cli("rules", "shop", "--db", db, "--format", "json").stdout)
    assert [(row["week"][:10], row["price_sum"], row["price_consequent"]) for row in printed] == [
        (week, 47, part) for part in (5, 42) for week in ("2026-03-30", "2026-04-06")
    ]
    with sqlmine.open("shop", db) as result:
        assert len(result.baskets("gin", "tonic")) == len(result.evaluate(path)) == 4


def test_segments_by_an_expression(warehouse):
    days = [datetime.date(2026, month, 1) for month in (1, 2, 7, 8)]
    warehouse.create("lines", as_lines([["a", "b"]] * 4, day=days, shop=list("xxxx")))
    half = {"half": "case when extract(month from day) < 7 then 'H1' else 'H2' end"}
    result = sqlmine.mine("lines", warehouse.con, **LONG, by=["shop", half], min_count=2)
    assert result.rules.columns[:2] == ["shop", "half"]
    assert len(result.compare(("x", "H1"), ("x", "H2"))) == 2


def test_expressions_on_other_connections_and_nested_fields(save):
    con = sqlite3.connect(":memory:")
    con.execute("create table lines as select 1 basket, 'a' item, 3 price union select 1, 'b', 4")
    nested = save('[{"id": 1, "l": [{"t": "a", "p": 3}, {"t": "b", "p": 4}]}]', "orders.json")
    for result in (
        sqlmine.mine("lines", con, **LONG, values={"twice": "2 * price"}, min_count=1),
        sqlmine.mine(nested, basket="id", item="l.t", values={"twice": "2 * l.p"}, min_count=1),
    ):
        assert [row["twice_sum"] for row in rows(result.rules)] == [14, 14]


def test_a_column_of_that_very_name_wins(cli, save):
    path = save("basket,item,a=b\n1,x,1\n1,y,2\n")
    done = cli("mine", path, "--values", "a=b", "--min-count", 1, "--format", "json")
    assert json.loads(done.stdout)[0]["a=b_sum"] == 3


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"x": "nothing * 2"}, r'(?s)"x" is to be.*Its columns: order_id'),
        ({"x": "product"}, 'values are numbers, and "x"'),
        ({"x": 2}, "names with their SQL"),
        ("x=price", 'no column "x=price"'),  # in Python, only a mapping is SQL
    ],
)
def test_a_wrong_expression_is_refused(save, values, said):
    with pytest.raises(sqlmine.SqlmineError, match=said):
        sqlmine.mine(save(SALES), values=values)


@pytest.mark.parametrize("by", ["product='gin'", "price>=2"])
def test_a_condition_is_not_taken_for_a_named_constant(cli, save, by):
    status, said = (2, "--where") if "'" in by else (1, "needs a name")
    assert said in cli("mine", save(SALES), "--by", by, status=status).stderr
