"""What a run must not leave behind: secrets, tables, files and locks."""

import gzip
import os
import signal
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import duckdb
import oracle
import pytest
from helpers import LONG, ROOT, TEXTBOOK, catalog, found, rows, run_python, summary

import sqlmine

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)
SECRETS = [
    "postgresql://me:s3cret@db/shop",
    "postgresql://me:s3/cret@s3cret@db/shop",
    "host=db password=s3cret user=me",
    "host=db password=x&s3cret;s3cret user=me",
    "host=db password=' || 's3cret",
    "x' || hmac(concat('a', md5('b')), 's3cret') || 'y",
    "host=db password = ''my s3cret'' user=me",
    "Server=db;Pwd={a;s3cret};",
    "md:shop?motherduck_token=s3cret",
    "https://files/a.csv?X-Amz-Signature=s3cret&sig=s3cret",
    "s3://files/a.csv?s3_secret_access_key=s3cret",
]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_in_sql_is_not_stored_printed_or_mailed(db, cli, tmp_path, secret):
    with duckdb.connect(db) as con:
        con.execute("create macro hmac(text, key) as md5(text || key)")
    source = f"select * from lines where item <> '{secret}'"
    with sqlmine.mine(source, db, min_count=2, name="shop") as result:
        assert len(result.baskets("I1", "I2")) == 4
        result.derive_rules(name="derived").report(tmp_path / "shop.html")
        said = [result.describe(), (tmp_path / "shop.html").read_text()]
    said.append(cli("mine", source, "--db", db, "--show-sql").output)
    said.append(cli("mine", source, "--db", db, "--item", "absent", status=1).output)
    where = f"nope = '{secret}' and \"it's\""
    said.append(cli("mine", "lines", "--db", db, "--where", where, status=1).output)
    assert [text for text in said if "s3cret" in text] == []
    assert b"s3cret" not in db.read_bytes()
    with sqlmine.open("shop", db) as result:
        with pytest.raises(sqlmine.UsageError, match="Pass it as source"):
            result.baskets("I1", "I2")
        assert len(result.baskets("I1", "I2", source=source)) == 4


def test_a_script_stores_no_secret(con):
    source = f"select * from lines where item <> '{SECRETS[0]}'"
    where = f"item <> '{SECRETS[2]}'"
    con.execute(sqlmine.to_sql(source, **LONG, where=where, min_count=2, max_size=2)).fetchall()
    assert "s3cret" not in str(con.sql("from mined_run_sqlmine").fetchall())


def test_a_token_in_a_databases_name_is_in_no_error(tmp_path):
    path = tmp_path / "absent" / "md:shop?motherduck_token=s3cret"
    for arguments in ({}, {"name": "shop"}):
        with pytest.raises(sqlmine.SqlmineError) as refusal:
            sqlmine.mine("lines", path, **arguments)
        assert "s3cret" not in "".join(traceback.format_exception(refusal.value))


def test_ordinary_sql_is_stored_as_it_is(con):
    con.execute(
        "alter table lines add has_token int; alter table lines add signature_required bool"
    )
    where = "has_token = 1 or signature_required = true or item not in ('a@b://c', '/?key=tea')"
    assert summary(sqlmine.mine("lines", con, **LONG, where=where))["where"] == where


@pytest.mark.parametrize("source", ["{}/orders.csv", "{}/*.csv", "from '{}/orders.csv'"])
def test_a_report_names_a_file_without_its_folders(tmp_path, source):
    folder = tmp_path / "jane doe"
    folder.mkdir()
    (folder / "orders.csv").write_text("order,item\n1,a\n1,b\n2,a\n2,b\nTotal,\n")
    sqlmine.mine(source.format(folder)).report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert source.format("").replace("/", "").replace("'", "&#39;") in page
    assert "jane doe" not in page


def test_what_nothing_refers_to_is_dropped_by_the_next_call(warehouse):
    def mine():
        return sqlmine.mine("lines", warehouse.con, min_count=4, max_size=2)

    result = mine()
    alone = warehouse.objects()
    for _ in range(2):
        result.recommend(["I1"])
    best = mine().rules.top(1)
    assert len(warehouse.objects()) == 2 * len(alone) - 1
    assert len(rows(best)) == 1
    del best
    result.drop()
    assert warehouse.objects() == ["lines"]


def test_a_name_in_sql_lasts_without_its_handle(con):
    result = sqlmine.mine("lines", con, min_count=2)
    names = [str(result.highlights(2)), str(sqlmine.mine("lines", con, min_count=2).itemsets)]
    pending = con.execute("select 42")
    del result
    assert pending.fetchall() == [(42,)]
    sqlmine.mine("lines", con).drop()
    assert [len(con.sql(f"from {name}")) for name in names] == [2, 13]


def test_dropping_a_result_drops_its_named_answers(con):
    result = sqlmine.mine("lines", con, min_count=2)
    str(result.recommend(["I1"]))
    result.drop()
    assert catalog(con) == [("main", "lines")]


def test_a_connection_that_is_let_go_closes(db):
    sqlmine.mine("lines", duckdb.connect(db))
    run_python("import duckdb, sys; duckdb.connect(sys.argv[1])", db)


@pytest.mark.parametrize("engine", ["duck", "postgres"])
def test_threads_on_one_connection_take_turns(request, engine, algorithm):
    warehouse = request.getfixturevalue(engine)

    def run(number):
        name = f"shop_{number}" if number % 2 else None
        result = sqlmine.mine("lines", warehouse.con, min_count=2, algorithm=algorithm, name=name)
        answer = found(result), len(result.highlights(2))
        result.drop()
        return answer

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(run, range(6))) == [(EXPECTED, 2)] * 6
    assert warehouse.objects() == ["lines"]
    if engine == "postgres":
        assert not warehouse.con.info.transaction_status


PAUSED = """
import sys, time, sqlmine
from sqlmine.engines.duckdb import DuckDB

def pause(*_):
    print("unzipped", flush=True)
    time.sleep(60)

DuckDB.store = pause
sqlmine.mine(sys.argv[1])
"""


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_no_copy_of_the_data_outlasts_a_signal(tmp_path, monkeypatch, ending):
    def copies():
        return list(temporary.glob("sqlmine-*"))

    source, temporary = tmp_path / "a.csv.gz", tmp_path / "temporary"
    source.write_bytes(gzip.compress((ROOT / "datasets/textbook.csv").read_bytes()))
    temporary.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    number = getattr(signal, ending)
    with subprocess.Popen(
        [sys.executable, "-c", PAUSED, source],
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # nohup ignores it
    ) as process:
        process.stdout.readline()
        while_alive = copies()
        sqlmine.mine(TEXTBOOK).close()
        assert copies() == while_alive != []
        process.send_signal(number)
    assert process.returncode == -number
    if ending == "SIGKILL":
        sqlmine.mine(TEXTBOOK).close()
    assert copies() == []
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


READER = """
import duckdb, sys
con = duckdb.connect(sys.argv[1], read_only=True)
print(len(con.sql("from lines")), flush=True)
sys.stdin.read(int(sys.argv[2]))
"""


def test_a_file_that_is_only_read_stays_open_to_other_readers(db):
    sqlmine.mine("lines", db, min_count=2, name="shop").close()
    with sqlmine.mine("lines", db), sqlmine.open("shop", db) as stored:
        stored.highlights()
        assert run_python(READER, db, 0) == "24\n"


def test_such_a_file_is_opened_for_writing_when_a_call_needs_it(db):
    temporary = sqlmine.mine("lines", db, min_count=2)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", READER, db, "1"], **pipes) as reader:
        reader.stdout.readline()
        with pytest.raises(sqlmine.SqlmineError, match=r"Cannot write to the database.*lock"):
            temporary.derive_rules(name="derived")
    with sqlmine.mine("lines", db, min_count=2, name="shop") as named, temporary:
        assert found(temporary.derive_rules(name="derived")) == found(named) == EXPECTED
        assert len(temporary.baskets("I1", "I2")) == 4
    with sqlmine.open("shop", db) as named:
        named.drop()
    assert sqlmine.list_results(db) == ["derived"]


def test_the_callers_read_only_connection_stays_so(db):
    with duckdb.connect(db, read_only=True) as con, sqlmine.mine("lines", db):
        with pytest.raises(sqlmine.SqlmineError, match="Close the other connection"):
            sqlmine.mine("lines", db, name="shop")
        with pytest.raises(duckdb.Error, match="read-only"):
            con.execute("create table other as select 1")
