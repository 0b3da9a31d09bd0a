"""Connections that are only read, on real drivers."""

import sqlite3
from contextlib import closing

import adbc_driver_postgresql.dbapi
import adbc_driver_sqlite.dbapi
import oracle
import psycopg2.extras
import pytest
import sqlalchemy
import sqlalchemy.orm
from helpers import LONG, TEXTBOOK, found, itemsets_of, summary

import sqlmine
from sqlmine.engines import drivers
from sqlmine.sources import remote

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)


@pytest.fixture
def sqlite(tmp_path):
    path = tmp_path / "shop.sqlite"
    with closing(sqlite3.connect(path)) as con, con:
        con.execute('create table "order" (basket, item, "odd %s one")')
        lines = [(at, item, at or "x") for at, basket in enumerate(TEXTBOOK) for item in basket]
        con.executemany('insert into "order" values (?, ?, ?)', lines)
    return path


def engine(path):
    return sqlalchemy.create_engine(f"sqlite:///{path}")


@pytest.mark.parametrize(
    "connect",
    [
        sqlite3.connect,
        lambda path: adbc_driver_sqlite.dbapi.connect(str(path)),
        engine,
        lambda path: engine(path).connect(),
        lambda path: sqlalchemy.orm.Session(engine(path)),
        lambda path: f"sqlite:///{path}",
    ],
)
def test_each_driver_is_read_into_duckdb(sqlite, connect, monkeypatch):
    monkeypatch.setattr(drivers, "_FETCHED_ROWS", 5)
    monkeypatch.setattr(drivers, "_BATCH_ROWS", 10)
    monkeypatch.setattr(remote, "_HELD_BYTES", 100)
    con = connect(sqlite)
    assert found(sqlmine.mine("order", con, min_count=2)) == EXPECTED
    # glob and typeof are SQLite's, so the condition has to run there.
    where = "item glob 'I[1-5]' and item like 'I%' and typeof(basket) = 'integer' -- why"
    for source in ("order", 'select * from "order";'):
        result = sqlmine.mine(source, con, **LONG, where=where, min_count=2)
        assert (found(result), summary(result)["rows_read"]) == (EXPECTED, 23)
    with pytest.warns(sqlmine.SqlmineWarning, match="0 baskets"):
        sqlmine.mine("order", con, **LONG, where="0")
    with pytest.raises(sqlmine.SqlmineError, match=r"(?s)not a condition.*Its columns: basket"):
        sqlmine.mine("order", con, **LONG, where="price > 1")
    with pytest.raises(sqlmine.SqlmineError, match=r"(?s)no table, view or file.*says: .*orders"):
        sqlmine.mine("orders", con)
    getattr(con, "close", bool)()


@pytest.mark.parametrize("batch", [1, 100])
def test_types_may_widen_between_batches_but_not_mix(monkeypatch, batch):
    monkeypatch.setattr(drivers, "_FETCHED_ROWS", batch)
    monkeypatch.setattr(drivers, "_BATCH_ROWS", batch)
    con = sqlite3.connect(":memory:")
    con.row_factory = sqlite3.Row
    con.execute("create table lines (basket, item)")
    con.execute("insert into lines values (1, null), (1, 2), (2, 2.5)")
    assert itemsets_of(sqlmine.mine("lines", con, **LONG, min_count=1)) == {(2,): 1, (2.5,): 1}
    con.execute("insert into lines values (3, '2')")
    with pytest.raises(sqlmine.SqlmineError, match='"item" mixes values'):
        sqlmine.mine("lines", con, **LONG)
    assert con.in_transaction


@pytest.mark.parametrize("driver", ["psycopg2", "adbc", "sqlalchemy"])
def test_an_error_of_ours_spares_a_postgres_transaction(postgres, postgres_url, driver):
    if driver == "sqlalchemy":
        con = sqlalchemy.create_engine(postgres_url.replace(":", "+psycopg:", 1)).connect()
        execute = con.exec_driver_sql
    else:
        con = (
            psycopg2.connect(postgres_url, cursor_factory=psycopg2.extras.RealDictCursor)
            if driver == "psycopg2"
            else adbc_driver_postgresql.dbapi.connect(postgres_url)
        )
        execute = con.cursor().execute
    with closing(con):
        earlier = sqlmine.mine("lines", con)
        execute("insert into lines values (0, 'I1')")
        if driver == "adbc":
            with pytest.raises(sqlmine.SqlmineError, match="uncommitted changes"):
                earlier.evaluate("no such table")
            con.commit()
        with pytest.raises(sqlmine.SqlmineError, match="not a condition"):
            sqlmine.mine("lines", con, where="nope")
        assert found(sqlmine.mine("public.LINES", con, min_count=2)) == EXPECTED
        con.commit()
    assert postgres.sql("select count(*) from lines") == [(25,)]


def test_a_named_result_needs_into(cli, sqlite, tmp_path):
    arguments = ["mine", "order", "--min-count", 2, "--name", "shop", "--db"]
    assert f"sqlite:///{sqlite}" in cli(*arguments, sqlite, status=1).stderr
    assert "--into" in cli(*arguments, f"sqlite:///{sqlite}", status=2).stderr
    cli(*arguments, f"sqlite:///{sqlite}", "--into", tmp_path / "a.duckdb")
    assert found(sqlmine.open("shop", tmp_path / "a.duckdb")) == EXPECTED


def test_equal_numbers_of_any_scale_are_one_key(postgres, postgres_url):
    source = "select round(basket * 10.0, right(item, 1)::int % 3) as basket, item from lines"
    for connect in (adbc_driver_postgresql.dbapi.connect, psycopg2.connect, str):
        con = connect(postgres_url)
        assert found(sqlmine.mine(source, con, into=":memory:", min_count=2)) == EXPECTED
        assert getattr(con, "status", 1) == psycopg2.extensions.STATUS_READY
        getattr(con, "close", bool)()


def test_a_connection_that_is_only_read_holds_no_result(sqlite, tmp_path):
    with pytest.raises(sqlmine.UsageError, match="only read"):
        sqlmine.open("shop", f"sqlite:///{sqlite}")
    with pytest.raises(sqlmine.SqlmineError, match="no database file"):
        sqlmine.mine("lines", f"sqlite:///{tmp_path}/typo.sqlite")
