"""What every engine does alike."""

import datetime
import json

import oracle
import pyarrow as pa
import pytest
from helpers import LONG, ROOT, TEXTBOOK, found, itemsets_of, rounded, rows, summary

import sqlmine

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)


def in_order(handle):
    return sorted(rows(handle), key=str)


def test_a_stored_result_answers_as_it_does_in_duckdb(warehouse, tmp_path):
    settings = {"basket": "order_id", "item": "product", "min_count": 25, "max_size": 3}
    path = ROOT / "datasets/synthetic_orders.csv"
    sqlmine.mine(path, warehouse.con, **settings, name="shop")
    result, expected = sqlmine.open("shop", warehouse.con), sqlmine.mine(path, **settings)
    assert in_order(result.measures) == in_order(expected.measures)
    assert in_order(result.significant()) == in_order(expected.significant())
    assert rounded(result.highlights()) == rounded(expected.highlights())
    assert rows(result.rules.top(3, where="count > 30")) == rows(
        expected.rules.top(3, where="count > 30")
    )
    assert found(result.derive_rules(top_k=5)) == found(expected.derive_rules(top_k=5))
    result.rules.write(tmp_path / "rules.json")
    assert len(json.loads((tmp_path / "rules.json").read_text())) == len(expected.rules)
    assert sqlmine.list_results(warehouse.con) == ["shop"]


def test_replace_keeps_a_users_view_and_drop_removes_only_the_result(warehouse):
    def mine(**arguments):
        return sqlmine.mine("lines", warehouse.con, max_size=2, name="shop", **arguments)

    mine(min_count=7)
    warehouse.sql("create view mine as select * from shop_itemsets")
    before = len(warehouse.objects())
    with pytest.raises(sqlmine.SqlmineError, match="replace=True"):
        mine(min_count=2)
    with pytest.raises(sqlmine.TooManyResults):
        mine(min_count=1, max_results=3, replace=True)
    assert warehouse.sql("select items from mine") == [(["I2"],)]
    result = mine(min_count=2, replace=True)
    assert warehouse.sql("select count(*) from mine") == [(11,)]
    assert len(warehouse.objects()) == before
    warehouse.sql("drop view mine")
    result.drop()
    assert warehouse.objects() == ["lines"]
    warehouse.sql("create view shop_rules as select 42 as answer")
    with pytest.raises(sqlmine.SqlmineError, match="not made by sqlmine"):
        mine(min_count=2, replace=True)


def test_awkward_names_and_items_are_data(warehouse):
    items = ["it's", 'a "b"', "back\\slash", "${env:HOME}", "100%s", "a;\nb", "B", "é", "𝄞", "ﬁ"]
    columns = ["Order `ID`", "select", 'the "item" ' + "é" * 40]
    table = pa.table([[1] * 10 + [2] * 10, ["x"] * 20, items * 2], columns)
    name = "Order Lines" if warehouse.dialect == "spark" else "it's \"" + "long " * 14
    warehouse.create(name, table)
    arguments = {"min_count": 2, "max_size": 2, "exclude": items[:1], "consequent": items[1:5]}
    result = sqlmine.mine(name, warehouse.con, basket=columns[:2], item=columns[2], **arguments)
    assert found(result) == oracle.mine([items] * 2, **arguments)
    assert summary(result)["consequent"] == items[1:5]


def test_every_layout(warehouse):
    items = sorted({item for basket in TEXTBOOK for item in basket})
    flags = [(False, True), (0, 2), (None, 1.5), ("no", "Yes"), ("0", "1,5"), ("", "x")]
    table = {
        item: [yes if item in basket else no for basket in [*TEXTBOOK, []]]
        for item, (no, yes) in zip(items, flags, strict=True)
    }
    spellings = [" | ".join, str, lambda basket: "{" + ",".join(basket) + "}"]
    table["cell"] = [spellings[at % 3](basket) for at, basket in enumerate(TEXTBOOK)] + [None]
    table["array"] = [*TEXTBOOK, []]
    warehouse.create("wide", pa.table(table))
    for how in (
        {"layout": "onehot", "columns": items},
        {"item": "cell", "separator": "|"},
        {"item": "array", "max_basket_size": 4},
    ):
        result = sqlmine.mine("wide", warehouse.con, **how, min_count=2, rules=False)
        assert (itemsets_of(result), summary(result)["baskets"]) == (EXPECTED[0], 10)
    with pytest.raises(sqlmine.SqlmineError, match=r'column "cell" .* neither yes'):
        sqlmine.mine("wide", warehouse.con, layout="onehot", columns=["I4", "cell"])


def test_attributes_and_letter_case(warehouse):
    table = {"age": [18.0, 20, 30, float("nan"), 41], "who": ["É", "é", "é", None, "b"]}
    warehouse.create("people", pa.table(table))
    how = {"layout": "attributes", "bins": 2, "fold_case": True, "min_count": 1, "max_size": 1}
    assert itemsets_of(sqlmine.mine("people", warehouse.con, **how, rules=False)) == {
        ("age=under 30",): 2,
        ("age=30 or more",): 2,
        ("who=é",): 3,
        ("who=b",): 1,
    }


def test_items_keep_their_type(warehouse):
    days = [datetime.date(2026, 1, day) for day in (10, 9)]
    warehouse.create_lines([days, days[:1]])
    result = sqlmine.mine("lines", warehouse.con, **LONG, min_count=1, consequent="2026-01-09")
    assert found(result) == oracle.mine([days, days[:1]], consequent=days[1:])
    with pytest.raises(sqlmine.SqlmineError, match="'soon' does not occur"):
        sqlmine.mine("lines", warehouse.con, **LONG, exclude=["2026-01-09", "soon"])


def test_related_and_profile(warehouse):
    partners = sqlmine.related("lines", warehouse.con, min_count=2, name="shop")
    assert in_order(partners) == in_order(sqlmine.related(TEXTBOOK, min_count=2))
    partners.drop()
    ours, expected = sqlmine.profile("lines", warehouse.con), sqlmine.profile(TEXTBOOK)
    for part in ("sizes", "top_items", "supports"):
        assert getattr(ours, part).to_pylist() == getattr(expected, part).to_pylist()
    assert warehouse.objects() == ["lines"]


def test_top_k_through_ties(warehouse, monkeypatch):
    monkeypatch.setattr(sqlmine.pipeline.top_k, "_FIRST_ROUND", 2)
    monkeypatch.setattr(sqlmine.pipeline.top_k, "_MANY_TIES", 2)
    baskets = [list("abcde")] * 2 + [["a", "z"]] * 3
    result = sqlmine.mine(baskets, warehouse.con, top_k=6)
    assert found(result)[1] == oracle.mine(baskets, top_k=6)[1]


def test_into_only_reads(warehouse, tmp_path):
    arguments = {"where": "item <> 'I6'", "min_count": 2, "name": "shop"}
    sqlmine.mine("lines", warehouse.con, into=tmp_path / "a.duckdb", **arguments).close()
    assert warehouse.objects() == ["lines"]
    assert found(sqlmine.open("shop", tmp_path / "a.duckdb")) == EXPECTED


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "line"}, 'no table, view or file "line"'),
        ({"where": "price > 1"}, "(?s)price > 1.*Its columns: basket, item"),
        ({"where": "true); drop table lines; select (1"}, "not a condition"),
        ({"name": "nowhere.shop"}, 'no schema "nowhere"'),
    ],
)
def test_mistakes_are_named(warehouse, arguments, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.mine(**{"source": "lines", "con": warehouse.con, **LONG, **arguments})
    assert warehouse.objects() == ["lines"]
