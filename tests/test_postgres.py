"""The promises, where other sessions read and write meanwhile."""

import itertools
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import oracle
import psycopg
import pytest
from helpers import LONG, TEXTBOOK, found, itemsets_of, rows
from psycopg.pq import TransactionStatus
from psycopg.rows import dict_row

import sqlmine
from sqlmine.engines import base
from sqlmine.engines.postgres import engine

OLD, NEW = ({"min_count": count, "max_size": 2} for count in (4, 2))


def mine(con, source="lines", **arguments):
    return sqlmine.mine(source, con, **LONG, **{"min_count": 2, "name": "shop", **arguments})


@pytest.fixture
def other(postgres, postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as con:
        con.execute("set lock_timeout = '20s'")
        yield con


@pytest.fixture
def reader_url(postgres, postgres_url, postgres_cluster):
    """A role that may read `lines`, and nothing else."""
    database = postgres.con.info.dbname
    with psycopg.connect(postgres_cluster[0], autocommit=True) as admin:
        admin.execute(f"create role reader_{database} login")
    postgres.sql(f"revoke temp on database {database} from public")
    postgres.sql(f"grant select on lines to reader_{database}")
    return postgres_url.replace("://", "://reader_")


def test_psql_reads_the_views_of_the_command(postgres, postgres_url, cli):
    cli("mine", "lines", "--db", postgres_url, "--min-count", 2, "--name", "shop")
    query = "select lift from shop_rules where antecedent = array['I5'] and consequent = '{I1,I2}'"
    assert subprocess.check_output(["psql", postgres_url, "-XAtc", query], text=True) == "2.25\n"
    printed = cli("rules", "shop", "--db", postgres_url, "--format", "json").stdout
    assert len(json.loads(printed)) == len(oracle.mine(TEXTBOOK, min_count=2)[1])


def test_the_callers_transaction_and_settings_survive(postgres, postgres_url, other, algorithm):
    with psycopg.connect(postgres_url, row_factory=dict_row) as con:
        mine(con, algorithm=algorithm, **OLD)
        assert con.info.transaction_status == TransactionStatus.IDLE
        con.execute("set local work_mem = '1MB'; insert into lines values (99, 'new')")
        settings = con.execute("show all").fetchall()
        for mistake in ({"where": "1 / (basket - 3) > 0"}, {"where": "nope"}, {"max_results": 2}):
            with pytest.raises(sqlmine.SqlmineError):
                mine(con, algorithm=algorithm, replace=True, **mistake)
        result = mine(con, algorithm=algorithm, replace=True)
        assert found(result) == oracle.mine([*TEXTBOOK, ["new"]], min_count=2)
        assert con.execute("show all").fetchall() == settings
        assert found(sqlmine.open("shop", other)) == oracle.mine(TEXTBOOK, **OLD)
    assert postgres.sql("select count(*) from lines where basket = 99") == [(1,)]
    assert len(sqlmine.open("shop", other).itemsets) == 13


def test_a_dashboard_neither_blocks_a_replace_nor_sees_half_of_it(postgres, other):
    mine(postgres.con, **OLD)
    postgres.sql("set lock_timeout = '5s'")
    with other.transaction():
        other.execute("set transaction isolation level repeatable read")
        before = other.execute("table shop_rules").fetchall()
        mine(postgres.con, **NEW, replace=True)
        assert other.execute("table shop_rules").fetchall() == before
        assert found(sqlmine.open("shop", other)) == oracle.mine(TEXTBOOK, **OLD)
    assert found(sqlmine.open("shop", other)) == oracle.mine(TEXTBOOK, **NEW)


def test_grants_survive_even_a_change_of_type_and_users_views_are_never_dropped(
    postgres, reader_url
):
    mine(postgres.con)
    postgres.sql(f"grant select on shop_rules to reader_{postgres.con.info.dbname}")
    postgres.sql("create view mine as table shop_rules")
    numbers = "select basket, right(item, 1)::integer as item from lines"
    with pytest.raises(sqlmine.SqlmineError, match="view mine depends on"):
        mine(postgres.con, numbers, replace=True)
    assert found(sqlmine.open("shop", postgres.con)) == oracle.mine(TEXTBOOK, min_count=2)
    postgres.sql("drop view mine")
    for source, first in ((numbers, 1), ("lines", "I1"), ("lines", "I1")):
        mine(postgres.con, source, replace=True)
        with psycopg.connect(reader_url) as reader:
            assert reader.execute("select min(antecedent) from shop_rules").fetchone() == ([first],)


def test_a_role_that_may_only_read_is_told_about_into(reader_url, postgres_url, algorithm):
    read_only = f"{postgres_url}&options=-cdefault_transaction_read_only%3Don"
    for url in (reader_url, read_only):
        with pytest.raises(sqlmine.SqlmineError, match=r"may only read.*into="):
            mine(url, name=None)
        with mine(url, into=":memory:", algorithm=algorithm) as result:
            assert found(result) == oracle.mine(TEXTBOOK, min_count=2)


def test_runs_at_once_do_not_mix(postgres, postgres_url):
    def run(settings):
        mine(postgres_url, **settings, replace=True, algorithm="apriori").close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [OLD, NEW] * 4))
    assert found(sqlmine.open("shop", postgres.con)) in [
        oracle.mine(TEXTBOOK, **settings) for settings in (OLD, NEW)
    ]


@pytest.mark.parametrize("mishap", ["lost connection", "ctrl-c"])
def test_a_mishap_at_any_statement_leaves_the_old_result_whole(
    postgres, postgres_url, monkeypatch, mishap
):
    mine(postgres.con, **OLD)
    before, debug = postgres.objects(), base.log.debug
    for stop_at in itertools.count(0, 3):
        statements = itertools.count()
        con = psycopg.connect(postgres_url) if mishap == "lost connection" else postgres.con

        def strike(*message, con=con, statements=statements, stop_at=stop_at):
            if next(statements) == stop_at:
                if mishap == "ctrl-c":
                    raise KeyboardInterrupt
                postgres.sql(f"select pg_terminate_backend({con.info.backend_pid}, 5000)")
            debug(*message)

        with monkeypatch.context() as patch:
            patch.setattr(base.log, "debug", strike)
            try:
                mine(con, **NEW, algorithm="fpgrowth", replace=True)
                break
            except KeyboardInterrupt:
                pass
            except sqlmine.SqlmineError as error:
                assert "connection to PostgreSQL failed" in str(error)
        assert postgres.objects() == before
        assert found(sqlmine.open("shop", postgres.con)) == oracle.mine(TEXTBOOK, **OLD)
    assert stop_at > 20
    assert found(sqlmine.open("shop", postgres.con)) == oracle.mine(TEXTBOOK, **NEW)


def test_rows_that_others_write_meanwhile_are_not_half_counted(
    postgres, other, algorithm, monkeypatch
):
    store = engine.Postgres.store

    def store_and_write(*arguments):
        rows = store(*arguments)
        other.execute("insert into lines values (100, 'I1'), (0, 'I4')")
        return rows

    monkeypatch.setattr(engine.Postgres, "store", store_and_write)
    assert found(mine(postgres.con, algorithm=algorithm)) == oracle.mine(TEXTBOOK, min_count=2)


def test_names_keep_their_case_and_are_never_cut(postgres):
    postgres.sql('create schema "My Sales"')
    for name, count in (('My Sales.It\'s "x"', 2), ("Shop", 4), ("shop", 7), ("é" * 23, 2)):
        mine(postgres.con, "LINES", name=name, min_count=count)
    assert postgres.sql('select min_count from "Shop_summary"') == [(4,)]
    with pytest.raises(sqlmine.SqlmineError, match=r"63 bytes\. Choose a name that is 1 shorter"):
        mine(postgres.con, name="é" * 23 + "x")


@pytest.mark.parametrize(
    "item",
    [
        "n::smallint",
        "n * 10000000000",
        "n / 4.0",
        "(n / 4.0)::numeric(5, 2)",
        "n > 1",
        "timestamptz '2026-01-01' + n * interval '1 hour'",
        "md5(item)::uuid",
        "item::bytea",
        "item::char(5)",
        "item::grade",
    ],
)
def test_items_of_each_type_reach_arrow(postgres, item):
    postgres.sql("create type grade as enum ('I6', 'I5', 'I4', 'I3', 'I2', 'I1')")
    source = f"select basket, {item} as item from (select *, right(item, 1)::int as n from lines) l"
    result = mine(postgres.con, source, min_count=1, algorithm="fpgrowth", name=None)
    counts = postgres.sql(f"select count(distinct basket) from ({source}) as typed group by item")
    singles = [count for items, count in itemsets_of(result).items() if len(items) == 1]
    assert sorted(singles) == sorted(count for (count,) in counts)
    assert all(row["antecedent"] == sorted(row["antecedent"]) for row in rows(result.rules))


@pytest.mark.parametrize("password", ["s3cret", "s3cret%zz", "x@s3cret", "s3cret/x"])
def test_a_password_is_never_printed(cli, tmp_path, password):
    socket = f"?host={tmp_path}"
    for url in (
        f"postgresql://me:{password}@/shop{socket}",
        f"postgres:///shop{socket}&password={password}",
        f"nodialect://me:{password}@/shop",
    ):
        assert "s3cret" not in cli("mine", "lines", "--db", url, status=1).output
    for start in ("jdbc:postgresql://", " postgresql://", "postgresql:/"):
        assert "s3cret" not in cli("list", "--db", f"{start}me:{password}@/shop", status=2).output


def test_enums_as_segments_and_real_and_money_as_values(postgres):
    postgres.sql("create type side as enum ('odd', 'even')")
    source = """select *, (enum_range(null::side))[basket % 2 + 1] as side,
        (case item when 'I1' then 2 ^ 24 else 1 end)::real as weight, 1.5::money as price
        from lines"""
    result = mine(postgres.con, source, by="side", values=["weight", "price"], min_count=1)
    [rule] = rows(result.rules.top(1, where="rule = 'I4 => I1'"))
    assert (rule["weight_sum"], rule["price_sum"]) == (2**24 + 1, 3)
    assert len(result.compare("odd", "even")) > 10
