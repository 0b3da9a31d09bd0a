"""PostgreSQL as it is really run: in old encodings, behind pools, and under change capture."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import oracle
import psycopg
import pytest
import servers
import warehouses
from helpers import LONG, TEXTBOOK, found, itemsets_of, rows
from psycopg.pq import TransactionStatus
from test_script import run

import sqlmine
from sqlmine.engines.postgres import connecting

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)


def mine(con, source="lines", **arguments):
    return sqlmine.mine(source, con, **LONG, **{"min_count": 2, **arguments})


@pytest.mark.parametrize(
    ("database", "client"),
    [("LATIN1", None), ("SQL_ASCII", None), ("WIN1252", None), ("UTF8", "LATIN1")],
)
def test_text_means_the_same_in_any_encoding(postgres_cluster, tmp_path, database, client):
    url, name = postgres_cluster[0], f"in_{database.lower()}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(
            f"create database {name} encoding '{database}' locale 'C' locale_provider libc "
            "template template0"
        )
    url = url.replace("/postgres?", f"/{name}?")
    items = ["Käse", "voilà", "ÿ" if database == "LATIN1" else "€"]
    with psycopg.connect(url, autocommit=True, client_encoding="utf8") as writer:
        writer.execute('create table "Einkäufe" (basket int, item text, city text)')
        lines = [(at, i, city) for at, city in enumerate(["Köln", "Ulm", "Ulm"]) for i in items]
        writer.cursor().executemany('insert into "Einkäufe" values (%s, %s, %s)', lines)
    question = {"source": "Einkäufe", "where": "city <> 'Köln'", "min_count": 1}
    expected = oracle.mine([items] * 2)
    with psycopg.connect(url, client_encoding=client) as con:
        con.execute("select 1")
        before = con.info.parameter_status("client_encoding")
        for how in ({"algorithm": "apriori"}, {"name": "Süd"}, {"into": ":memory:"}):
            assert found(mine(con, **question, **how)) == expected
        in_a_cell = "select 1 as basket, 'Käse| voilà' as item"
        listed = mine(con, in_a_cell, separator="|", min_count=1)
        assert itemsets_of(listed) == oracle.mine([items[:2]])[0]
        with pytest.raises(sqlmine.SqlmineError, match='column "größe" does not exist'):
            mine(con, "Einkäufe", where="größe > 1")
        assert con.info.parameter_status("client_encoding") == before
        script = sqlmine.to_sql(**question, **LONG, dialect="postgres", max_size=3)
        run(warehouses.Postgres(con), script)
    with sqlmine.open("mined", url) as scripted:
        assert found(scripted) == expected
        scripted.report(tmp_path / "report.html")
    assert "Käse" in (tmp_path / "report.html").read_text()


def test_results_can_be_stored_under_a_publication(postgres, postgres_url, postgres_cluster):
    mine(postgres.con, name="old", min_count=4)
    for part in ("items", "itemsets", "rules", "run"):  # as the first release made them
        postgres.sql(f"alter table old_{part}_sqlmine replica identity default")
    with psycopg.connect(postgres_cluster[0], dbname=postgres.con.info.dbname) as admin:
        admin.execute("create publication changes for all tables")
    for name in ("old", "new", "new"):
        assert found(mine(postgres.con, name=name, replace=True)) == EXPECTED
        assert len(
            sqlmine.related("lines", postgres.con, min_count=2, name=name, replace=True)
        ) == len(sqlmine.related(TEXTBOOK, min_count=2))
        run(postgres, sqlmine.to_sql("lines", **LONG, dialect="postgres", min_count=2, max_size=3))
    assert found(sqlmine.open("mined", postgres.con)) == EXPECTED


def temporary_tables(postgres):
    return postgres.sql("select count(*) from pg_class where relpersistence = 't'")[0][0]


@pytest.fixture
def pool(postgres, postgres_url, request):
    with servers.pgbouncer(postgres_url, request.param) as url:
        yield url


@pytest.mark.parametrize("pool", ["transaction"], indirect=True)
def test_runs_behind_a_busy_transaction_pool_work_and_leave_nothing(pool, postgres):
    def by_url(name):
        with mine(pool, name=name, algorithm="apriori") as result:
            assert len(rows(result.highlights(3))) == 3
            return found(result)

    def by_connection(name):
        with psycopg.connect(pool, autocommit=True) as con:
            return found(mine(con, name=name, algorithm="apriori"))

    with ThreadPoolExecutor(4) as threads:
        runs = [threads.submit(by_url, name) for name in (None, "a", None, "b")]
        runs += [threads.submit(by_connection, name) for name in "cde"]
    assert [done.result() for done in runs] == [EXPECTED] * 7
    assert sqlmine.list_results(postgres.con) == list("abcde")
    with psycopg.connect(pool) as con:
        for _ in ("idle", "in a transaction"):
            with pytest.raises(sqlmine.SqlmineError, match=r"transaction mode.*URL"):
                mine(con)
            con.execute("select 1")
    assert temporary_tables(postgres) == 0


@pytest.mark.parametrize("pool", ["session"], indirect=True)
@pytest.mark.parametrize("others", [0, 2])
def test_a_session_pool_is_as_good_as_the_server_even_when_full(pool, others):
    with ExitStack() as clients:
        cons = [clients.enter_context(psycopg.connect(pool)) for _ in range(others + 1)]
        for con in cons:
            con.execute("select 1").connection.commit()
        assert found(mine(cons[0])) == EXPECTED
        assert cons[0].info.transaction_status == TransactionStatus.IDLE


def test_a_server_too_old_to_work_in_is_read(postgres, postgres_url, monkeypatch, tmp_path):
    monkeypatch.setattr(connecting, "OLDEST_ENGINE", 10**7)
    postgres.sql("alter table lines add valid_until date default 'infinity'")
    assert found(sqlmine.mine("lines", postgres_url, min_count=2)) == EXPECTED
    with pytest.raises(sqlmine.UsageError, match="into="):
        mine(postgres_url, name="shop")
    with psycopg.connect(postgres_url) as con:
        assert found(mine(con, name="shop", into=tmp_path / "a.duckdb")) == EXPECTED
        assert con.info.transaction_status == TransactionStatus.IDLE


@pytest.mark.parametrize("explores_first", [False, True])
def test_a_named_result_lasts_if_the_caller_had_only_read(postgres, postgres_url, explores_first):
    con = psycopg.connect(postgres_url)
    con.execute("select count(*) from lines")
    if explores_first:
        con.execute("set local application_name = 'exploring'")
        con.execute(f"select * from {mine(con).highlights()}")
        assert con.info.parameter_status("application_name") == "exploring"
    mine(con, name="shop")
    con.execute("select 1")
    sqlmine.related("lines", con, min_count=2, name="shop")
    con.execute("select 1")
    sqlmine.open("shop", con).derive_rules(name="gone").drop()
    con.close()
    assert sqlmine.list_results(postgres.con) == ["shop"]
    assert found(sqlmine.open("shop", postgres.con)) == EXPECTED
    assert len(sqlmine.open_related("shop", postgres.con)) == len(
        sqlmine.related(TEXTBOOK, min_count=2)
    )


@pytest.mark.parametrize(
    "work",
    [
        "insert into lines values (99, 'new')",
        "grant select on lines to public",
        "select * from lines for update",
        "declare stores cursor for select 1",
        "a block",
        "an explicit begin",
    ],
)
def test_a_transaction_that_the_caller_works_in_stays_theirs(postgres, postgres_url, work):
    con = psycopg.connect(postgres_url, autocommit=work == "an explicit begin")
    with ExitStack() as block:
        if work == "a block":
            block.enter_context(con.transaction(force_rollback=True))
        con.execute("begin" if con.autocommit else "select 1")
        mine(con)
        con.execute("select 1" if work.startswith("a") else work)
        mine(con, name="shop")
        assert con.info.transaction_status == TransactionStatus.INTRANS
    con.close()
    assert postgres.objects() == ["lines"]


@pytest.mark.parametrize(
    ("odd", "usual", "text"),
    [
        ("'NaN'::numeric", "1", "NaN"),
        ("'NaN'::numeric(5, 2)", "1::numeric(5, 2)", "NaN"),
        ("'infinity'::date", "current_date", "infinity"),
        ("'-infinity'::timestamptz", "now()", "-infinity"),
    ],
)
def test_values_that_arrow_lacks_arrive_as_text(postgres, tmp_path, odd, usual, text):
    postgres.sql(
        f"create table odd as select *, case when basket < 5 then {odd} else {usual} end as until "
        "from lines"
    )
    assert found(sqlmine.mine("odd", postgres.con, min_count=2)) == EXPECTED
    for into in (None, ":memory:"):
        result = mine(postgres.con, "odd", by="until", into=into)
        of_odd = found(result, lambda row: row["until"] == text)
        assert of_odd == oracle.mine(TEXTBOOK[:5], min_count=2)
        assert "2 segments" in result.describe()
        result.rules.write(tmp_path / "rules.csv")
        assert (tmp_path / "rules.csv").read_text().count(f"{text},") == len(of_odd[1])


@pytest.mark.parametrize("type_", ["citext", "char(6)"])
def test_a_script_takes_text_as_mine_does_and_a_select_refuses(postgres, type_):
    postgres.sql("create extension citext")
    postgres.create_lines([["Tea", "jam"], ["tea", "jam"], ["tea", "TEA"]])
    postgres.sql(f"alter table lines alter item type {type_}")
    settings = {"min_count": 1, "max_size": 2, "exclude": ["TEA"]}
    expected = found(mine(postgres.con, **settings, name="mined"))
    assert expected == oracle.mine([["Tea", "jam"], ["tea", "jam"], ["tea"]])
    run(postgres, sqlmine.to_sql("lines", **LONG, **settings, dialect="postgres"))
    assert found(sqlmine.open("mined", postgres.con)) == expected
    with pytest.raises(psycopg.Error, match="Cast it to plain text"):
        postgres.sql(sqlmine.to_sql("lines", **LONG, **settings, dialect="postgres", select=True))


def test_that_commit_keeps_the_role_and_the_tenant_of_the_transaction(postgres, postgres_cluster):
    owner = postgres.con.info.user
    postgres.sql("create policy own on lines using (item = current_setting('shop.tenant'))")
    with psycopg.connect(postgres_cluster[0], dbname=postgres.con.info.dbname) as con:
        con.execute(f"set local role {owner}; set local shop.tenant = 'I1'")
        mine(con, name="shop")
        assert sqlmine.list_results(postgres.con) == ["shop"]
        state = con.execute("select current_user::text, current_setting('shop.tenant')")
        assert state.fetchone() == (owner, "I1")
