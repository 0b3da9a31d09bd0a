"""Connections that are only read, on real drivers."""

import sqlite3
from contextlib import closing

import adbc_driver_postgresql.dbapi
import adbc_driver_sqlite.dbapi
import oracle
import pg8000.dbapi
import psycopg2.extras
import pymysql
import pytest
import servers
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


def on_postgres(driver, url):
    """A connection, and a function that runs SQL on it."""
    if driver.startswith("sqlalchemy"):
        options = {"isolation_level": "AUTOCOMMIT"} if "autocommit" in driver else {}
        pool = sqlalchemy.create_engine(url.replace(":", "+psycopg2:", 1), **options)
        if "raw" not in driver:
            con = sqlalchemy.orm.Session(pool) if "session" in driver else pool.connect()
            return con, lambda sql: con.execute(sqlalchemy.text(sql))
        con = pool.raw_connection()
    elif driver == "pg8000":
        server = psycopg2.extensions.parse_dsn(url)
        socket = f"{server['host']}/.s.PGSQL.5432"
        con = pg8000.dbapi.connect(server["user"], database=server["dbname"], unix_sock=socket)
    else:
        con = (psycopg2 if driver == "psycopg2" else adbc_driver_postgresql.dbapi).connect(url)
    return con, con.cursor().execute


@pytest.mark.parametrize(
    "driver",
    [
        "psycopg2",
        "pg8000",
        "adbc",
        "sqlalchemy",
        "sqlalchemy session",
        "sqlalchemy autocommit",
        "sqlalchemy raw",
    ],
)
def test_a_transaction_that_sqlmine_began_is_ended(postgres, postgres_url, driver):
    waiting = """select count(*) from pg_stat_activity
        where datname = current_database() and state like 'idle in transaction%'"""
    con, execute = on_postgres(driver, postgres_url)
    with closing(con):
        assert found(sqlmine.mine("lines", con, min_count=2)) == EXPECTED
        assert postgres.sql(waiting) == [(0,)]
        with pytest.raises(sqlmine.SqlmineError, match="not a condition"):
            sqlmine.mine("lines", con, where="nope")
        assert postgres.sql(waiting) == [(0,)]
        if driver != "adbc":
            execute("insert into lines values (99, 'I1')")
            assert summary(sqlmine.mine("lines", con))["baskets"] == 10
            con.commit()
            assert postgres.sql("select count(*) from lines where basket = 99") == [(1,)]


@pytest.fixture(scope="module")
def mariadb_socket():
    with servers.mariadb() as socket:
        yield socket


@pytest.fixture
def mariadb(mariadb_socket):
    """A cursor of someone else, and a connection as PyMySQL makes it by default."""
    with pymysql.connect(unix_socket=mariadb_socket, autocommit=True) as other:
        cursor = other.cursor()
        for sql in ("create or replace database shop", "use shop", "set lock_wait_timeout = 2"):
            cursor.execute(sql)
        cursor.execute("create table lines_ (basket bigint unsigned, item varchar(9))")
        lines = [(at, item) for at, basket in enumerate(TEXTBOOK) for item in basket]
        cursor.executemany("insert into lines_ values (%s, %s)", lines)
        with pymysql.connect(unix_socket=mariadb_socket, database="shop") as con:
            yield cursor, con


@pytest.mark.xdist_group("mariadb")
def test_mysql_shows_new_rows_to_each_run_and_keeps_the_callers_writes(mariadb):
    other, con = mariadb
    assert found(sqlmine.mine("lines_", con, min_count=2, where="item like 'I%'")) == EXPECTED
    other.execute("alter table lines_ add note text")
    other.execute("insert into lines_ values (98, 'I1', null)")
    with pytest.raises(sqlmine.SqlmineError, match="no table"):
        sqlmine.mine("absent", con)
    assert summary(sqlmine.mine("lines_", con))["baskets"] == 10
    con.cursor().execute("insert into lines_ values (99, 'I1', null)")
    assert summary(sqlmine.mine("lines_", con))["baskets"] == 11
    assert other.execute("select * from lines_ where basket = 99") == 0
    con.commit()
    assert other.execute("select * from lines_ where basket = 99") == 1


@pytest.mark.xdist_group("mariadb")
@pytest.mark.parametrize("batch", [2, 100])
def test_unsigned_64_bit_ids_keep_every_digit(mariadb, monkeypatch, batch):
    monkeypatch.setattr(drivers, "_FETCHED_ROWS", batch)
    monkeypatch.setattr(drivers, "_BATCH_ROWS", batch)
    other, con = mariadb
    baskets = [[1, 2], [2**64 - 1, 2**64 - 2], [2**64 - 1, 1]]
    other.execute("create table ids (basket bigint unsigned, item bigint unsigned)")
    lines = [(2**63 - 1 + at, item) for at, basket in enumerate(baskets) for item in basket]
    other.executemany("insert into ids values (%s, %s)", lines)
    assert found(sqlmine.mine("ids", con, **LONG, min_count=1)) == oracle.mine(baskets)


@pytest.mark.parametrize("columns", [LONG, {}])
def test_every_query_has_the_condition_and_none_needs_limit(sqlite, columns):
    statements = []

    class WithoutLimit(sqlite3.Cursor):
        def execute(self, sql):
            if "limit" in sql:
                raise sqlite3.OperationalError("Incorrect syntax near 'limit'")
            statements.append(sql)
            return super().execute(sql)

    class Connection(sqlite3.Connection):
        def cursor(self):
            return super().cursor(WithoutLimit)

    con = sqlite3.connect(sqlite, factory=Connection)
    assert (
        found(sqlmine.mine("order", con, **columns, where="basket < 99", min_count=2)) == EXPECTED
    )
    scans = [sql for sql in statements if "1 = 0" not in sql]
    assert all("basket < 99" in sql for sql in scans)
    assert len(scans) == (1 if columns else 2)


@pytest.mark.parametrize(
    ("driver", "odd"), [("psycopg2", "'NaN'::numeric"), ("adbc", "'infinity'::date")]
)
def test_an_odd_value_is_a_segment_apart_from_null(postgres, postgres_url, driver, odd):
    con, _ = on_postgres(driver, postgres_url)
    with closing(con):
        source = f"select *, case when basket < 5 then {odd} end as until from lines"
        result = sqlmine.mine(source, con, **LONG, by="until", min_count=2)
    assert sorted(result.summary.to_arrow()["baskets"].to_pylist()) == [4, 5]
