"""SQL that mines with no Python, run by the engines' own tools."""

import subprocess
from types import SimpleNamespace

import duckdb
import oracle
import psycopg
import pyarrow as pa
import pytest
import strategies
from helpers import LONG, ROOT, TEXTBOOK, found, rounded, rows, summary

import sqlmine
from sqlmine.baskets import random_keys


def run(warehouse, text):
    if warehouse.dialect == "bigquery":
        warehouse.script(text)
    elif warehouse.dialect in ("spark", "clickhouse"):
        for statement in filter(str.strip, text.split(";\n")):
            warehouse.sql(statement)
    elif warehouse.dialect == "postgres":
        info = warehouse.con.info
        psql = ["psql", "-h", info.host, info.dbname, info.user, "-Xq", "-v", "ON_ERROR_STOP=1"]
        done = subprocess.run(psql, input=text, text=True, capture_output=True)
        if done.returncode:
            raise psycopg.Error(done.stderr)
    else:
        warehouse.con.cursor().execute(text).fetchall()


def test_a_script_counts_anew_each_time_and_stores_a_whole_result(warehouse):
    settings = {"min_support": 0.2, "max_size": 3, "min_confidence": 0.5, "exclude": ["I4"]}
    text = sqlmine.to_sql(
        "lines", **LONG, where="basket < 99", dialect=warehouse.dialect, name="shop", **settings
    )
    for baskets in (TEXTBOOK, [*TEXTBOOK, ["a", "B"], ["a", "B"], ["a", "B", "I1"], []]):
        warehouse.create_lines(baskets)
        run(warehouse, text)
        result = sqlmine.open("shop", warehouse.con)
        assert found(result) == oracle.mine(baskets, **settings)
    expected = sqlmine.mine(baskets, **settings)
    assert sorted(rows(result.measures), key=str) == sorted(rows(expected.measures), key=str)
    assert summary(result).items() >= {"baskets": 13, "min_count": 3, "rows_left_out": 0}.items()
    result.drop()
    assert warehouse.objects() == ["lines"]


@pytest.mark.parametrize("engine", ["duck", "postgres"])
def test_the_select_is_that_of_brute_force(request, engine):
    warehouse = request.getfixturevalue(engine)

    @strategies.examples(warehouse, 24)
    def check(data):
        baskets = data.draw(strategies.baskets())
        settings = data.draw(strategies.thresholds(oracle.all_counts(baskets), len(baskets)))
        settings["max_size"] = max(settings.get("max_size", 4), 2)
        warehouse.create_lines(baskets)
        text = sqlmine.to_sql("lines", **LONG, dialect=warehouse.dialect, select=True, **settings)
        rules = {(tuple(row[0]), tuple(row[1])): row[2:5] for row in warehouse.sql(text)}
        assert rules == oracle.mine(baskets, **settings)[1]


def test_a_script_spares_a_users_object(warehouse):
    warehouse.sql("create view mined_rules as select 42 as answer")
    text = sqlmine.to_sql("lines", **LONG, dialect=warehouse.dialect, min_count=2, max_size=2)
    refusal = "UNRESOLVED_COLUMN" if warehouse.dialect == "spark" else "mined_rules exists and was"
    with pytest.raises(Exception, match=refusal):
        run(warehouse, text)
    assert warehouse.sql("select * from mined_rules") == [(42,)]


def test_a_script_spares_a_users_object_in_another_catalog(duck):
    duck.sql("attach ':memory:' as lake; create view lake.shop_rules as select 42")
    with pytest.raises(duckdb.Error, match="shop_rules exists"):
        run(duck, sqlmine.to_sql("lines", **LONG, min_count=2, max_size=2, name="LAKE.shop"))


def test_a_script_stops_if_two_itemsets_draw_the_same_id(con, monkeypatch):
    monkeypatch.setattr(random_keys, "FIRST_SEED", 1)
    with pytest.raises(duckdb.Error, match="drew the same id"):
        con.sql(sqlmine.to_sql("lines", **LONG, min_count=2, max_size=2, select=True)).fetchall()


def order_lines(baskets=60):
    """With a store that is NULL, a name that two items share, and one that looks like a number."""
    lines = duckdb.sql(f"""
        select order_id::bigint as basket, (product_id % 7)::bigint as item,
            ['Tea', 'v1.0', 'Tea', null, 'it''s', 'é', 'Z'][item + 1] as name,
            nullif(order_id % 3, 0)::bigint as store, 'c' || item % 3 as category,
            case when item > 0 then price::double end as price
        from '{ROOT / "datasets/synthetic_orders.csv"}' where order_id <= {baskets}""")
    return pa.table(lines)


FEATURES = {"label": "name", "across": "category", "min_count": 3}
OF_RULES = FEATURES | {"by": "store", "values": {"twice": "2 * price"}, "max_size": 3}
OF_PARTNERS = FEATURES | {"n": 2, "order_by": "lift"}


def in_order(handle):
    return sorted(rounded(handle), key=str)


def test_a_script_has_the_segments_labels_and_values_of_mine(warehouse):
    warehouse.create("lines", order_lines())
    run(warehouse, sqlmine.to_sql("lines", **LONG, **OF_RULES, dialect=warehouse.dialect))
    result = sqlmine.open("mined", warehouse.con)
    expected = sqlmine.mine(order_lines(), **LONG, **OF_RULES)
    assert in_order(result.measures) == in_order(expected.measures) != []
    assert in_order(result.itemsets) == in_order(expected.itemsets)
    shown = ["store", "baskets", "min_count", "rows_read", "distinct_items", "complete_from"]
    ours, theirs = (
        some.summary.to_arrow().select(shown).to_pylist() for some in (result, expected)
    )
    assert sorted(ours, key=str) == sorted(theirs, key=str)


@pytest.mark.parametrize("engine", ["duck", "postgres", "clickhouse"])
def test_a_script_excludes_by_label(request, engine):
    warehouse, columns = request.getfixturevalue(engine), {"name": ["tea ", "jam", "bun"] * 2}
    warehouse.create(
        "lines", pa.table({"basket": [1] * 3 + [2] * 3, "item": [7, 8, 9] * 2} | columns)
    )
    how = {**LONG, "label": "name", "exclude": ["tea"], "min_count": 2, "max_size": 2}
    run(warehouse, sqlmine.to_sql("lines", **how, dialect=warehouse.dialect))
    for result in (
        sqlmine.open("mined", warehouse.con),
        sqlmine.mine("lines", warehouse.con, **how),
    ):
        assert sorted(row["rule"] for row in rows(result.rules)) == ["bun => jam", "jam => bun"]


def test_a_script_stores_the_table_of_related(warehouse):
    warehouse.create("lines", order_lines())
    how = {**LONG, **OF_PARTNERS, "related": True, "dialect": warehouse.dialect}
    for _ in range(1 if warehouse.dialect == "spark" else 2):
        run(warehouse, sqlmine.to_sql("lines", **how))
    partners = sqlmine.open_related("mined", warehouse.con)
    assert (
        in_order(partners) == in_order(sqlmine.related(order_lines(), **LONG, **OF_PARTNERS)) != []
    )
    if warehouse.dialect != "spark":
        with pytest.raises(Exception, match="no basket with an item"):
            run(warehouse, sqlmine.to_sql("lines", **how, where="false"))
    partners.drop()
    assert [name for name in warehouse.objects() if not name.startswith("sqlmine_")] == ["lines"]


@pytest.mark.slow
@pytest.mark.xdist_group("zetasql")  # it takes long to start
def test_a_script_for_bigquery_gives_the_rules_of_brute_force(bigquery):
    @strategies.examples(bigquery, 30)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[5, 17, 65]))
        settings = data.draw(strategies.thresholds(oracle.all_counts(baskets), len(baskets)))
        settings["max_size"] = 3
        bigquery.create_lines(baskets)
        run(bigquery, sqlmine.to_sql("lines", **LONG, dialect="bigquery", **settings))
        rules = {
            (tuple(r[0]), tuple(r[1])): r[2:5] for r in bigquery.sql("select * from mined_rules")
        }
        assert rules == oracle.mine(baskets, **settings)[1]

    assert not [name for name in bigquery.objects() if name.startswith("sqlmine_")]


@pytest.mark.slow
@pytest.mark.xdist_group("zetasql")  # it takes long to start
def test_a_script_for_bigquery_has_every_feature_and_spares_a_users_view(bigquery):
    def in_bigquery(name):
        table = pa.Table.from_pylist(bigquery.records(name))
        return in_order(SimpleNamespace(to_arrow=lambda: table))

    lines, how = order_lines(24), {**LONG, "dialect": "bigquery"}
    bigquery.create("lines", lines)
    run(bigquery, sqlmine.to_sql("lines", **how, **OF_RULES))
    assert (
        in_bigquery("mined_measures")
        == in_order(sqlmine.mine(lines, **LONG, **OF_RULES).measures)
        != []
    )
    run(bigquery, sqlmine.to_sql("lines", **how, **OF_PARTNERS, related=True))
    assert (
        in_bigquery("mined_related")
        == in_order(sqlmine.related(lines, **LONG, **OF_PARTNERS))
        != []
    )
    bigquery.sql("create view own_related as select 42 as answer")
    with pytest.raises(Exception, match="Unrecognized name: item"):
        run(bigquery, sqlmine.to_sql("lines", **how, min_count=9, related=True, name="own"))
    assert bigquery.records("own_related") == [{"answer": 42}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"min_count": None}, "Pass min_support or min_count"),
        ({"max_size": 40}, "from 2 to 12"),
        ({"dialect": "mysql"}, "'postgres'"),
        ({"dialect": "spark", "select": True}, "not for Spark"),
        ({"dialect": "bigquery", "select": True}, "not for BigQuery"),
        ({"related": True, "by": "store"}, "by is for rules"),
        ({"n": 3}, "n needs related=True"),
        ({"by": "count"}, 'column "count" already'),
    ],
)
def test_what_a_script_cannot_do_is_refused(arguments, message):
    with pytest.raises(sqlmine.UsageError, match=message):
        sqlmine.to_sql("lines", **{**LONG, "min_count": 2, "max_size": 2, **arguments})


def test_a_postgres_script_never_converts_items_to_the_stored_type(postgres):
    def script_for(item, name="mined"):
        source = f"select basket, {item} as item from lines"
        return sqlmine.to_sql(
            source, **LONG, dialect="postgres", min_count=2, max_size=2, name=name
        )

    run(postgres, script_for("ascii(right(item, 1))"))
    with pytest.raises(psycopg.Error, match="other columns or types"):
        run(postgres, script_for("ascii(right(item, 1)) / 2.0"))
    with pytest.raises(sqlmine.SqlmineError, match="63 bytes"):
        script_for("item", "x" * 50)
