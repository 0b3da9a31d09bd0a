"""SQL that mines with no Python, run by the engines' own tools."""

import os
import subprocess

import duckdb
import oracle
import psycopg
import pytest
import servers
import strategies
from helpers import LONG, TEXTBOOK, found, rows, summary

import sqlmine
from sqlmine.baskets import random_keys


def run(warehouse, text):
    if warehouse.dialect == "spark":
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


@pytest.fixture
def dbt():
    return servers.program("dbt", "run: make .venv/dbt")


def test_the_select_is_a_dbt_model(dbt, cli, db, tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    output = f"{{type: duckdb, path: '{db}'}}"
    (tmp_path / "profiles.yml").write_text(f"shop: {{target: dev, outputs: {{dev: {output}}}}}")
    (tmp_path / "models/orders.sql").write_text("select * from lines")
    flags = ["--basket", "basket", "--item", "item", "--min-count", 2, "--max-size", 3, "--select"]
    model = cli("sql", "select * from {{ ref('orders') }}", *flags).stdout
    (tmp_path / "models/rules.sql").write_text("{{ config(materialized='table') }}\n" + model)
    quiet = os.environ | {"DO_NOT_TRACK": "1"}
    subprocess.run([dbt, "run"], cwd=tmp_path, env=quiet, check=True)
    with duckdb.connect(db) as con:
        assert len(con.sql("from rules")) == len(oracle.mine(TEXTBOOK, min_count=2)[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"min_count": None}, "Pass min_support or min_count"),
        ({"max_size": 40}, "from 2 to 12"),
        ({"dialect": "mysql"}, "'postgres'"),
        ({"dialect": "spark", "select": True}, "not for Spark"),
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
