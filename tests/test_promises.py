"""What holds when a run fails, is refused or is interrupted."""

import itertools
import signal
import subprocess
import sys
import time

import duckdb
import oracle
import pytest
from helpers import LONG, ROOT, TEXTBOOK, catalog, found, run_python

import sqlmine
from sqlmine.engines.duckdb import DuckDB


def mine(con, **arguments):
    return sqlmine.mine("lines", con, **LONG, **{"min_count": 2, "name": "shop", **arguments})


@pytest.mark.slow
def test_ctrl_c_at_any_statement_leaves_one_whole_result_and_no_scratch(
    con, algorithm, monkeypatch
):
    old, new = ({"min_count": count, "max_size": 2} for count in (4, 2))
    mine(con, **old)
    before, run = catalog(con), DuckDB._run
    for stop_at in itertools.count():
        statements = itertools.count()

        def interrupted(engine, sql, action, statements=statements, stop_at=stop_at):
            if next(statements) == stop_at:
                raise KeyboardInterrupt
            return run(engine, sql, action)

        with monkeypatch.context() as patch:
            patch.setattr(DuckDB, "_run", interrupted)
            try:
                mine(con, **new, algorithm=algorithm, replace=True)
                break
            except KeyboardInterrupt:
                pass
        assert catalog(con) == before
        assert found(sqlmine.open("shop", con)) == oracle.mine(TEXTBOOK, **old)
    assert stop_at > 20
    assert catalog(con) == before
    assert found(sqlmine.open("shop", con)) == oracle.mine(TEXTBOOK, **new)


def test_a_result_is_only_replaced_on_request_and_users_views_follow_it(con):
    mine(con, min_count=7)
    con.execute("create view mine as select * from shop_itemsets")
    with pytest.raises(sqlmine.SqlmineError, match="replace=True"):
        mine(con, name="SHOP")
    mine(con, replace=True)
    assert len(con.sql("from mine")) == 13


@pytest.mark.parametrize("creation", ["table SHOP_itemsets", "view shop_items_sqlmine"])
def test_a_users_object_is_never_replaced(con, creation):
    con.execute(f"create {creation} as select 42")
    with pytest.raises(sqlmine.SqlmineError, match="not made by sqlmine"):
        mine(con, replace=True)
    assert con.sql(f"from {creation.split()[1]}").fetchall() == [(42,)]


def test_a_view_that_a_user_put_in_place_of_ours_survives_replace_and_drop(con):
    result = mine(con)
    con.execute("create or replace view shop_rules as select 42")
    with pytest.raises(sqlmine.SqlmineError, match="not made by sqlmine"):
        mine(con, replace=True)
    result.drop()
    assert catalog(con) == [("main", "lines"), ("main", "shop_rules")]


def test_an_open_transaction_is_refused_and_keeps_its_work(con):
    result = mine(con)
    con.execute("begin; insert into lines values (99, 'new')")
    for call in (lambda: mine(con, name=None), result.drop, result.derive_rules):
        with pytest.raises(sqlmine.SqlmineError, match="inside a transaction"):
            call()
    con.commit()
    assert len(con.sql("from lines where basket = 99")) == 1


def test_settings_are_left_as_found(con, algorithm):
    settings = con.sql("select name, value from duckdb_settings()")
    before = settings.fetchall()
    mine(con, algorithm=algorithm).close()
    assert settings.fetchall() == before


def test_rows_that_others_write_meanwhile_are_not_half_counted(con, algorithm, monkeypatch):
    other, store = con.cursor(), DuckDB.store

    def store_and_write(*arguments):
        rows = store(*arguments)
        other.execute("insert into lines values (100, 'I1'), (0, 'I4')")
        return rows

    monkeypatch.setattr(DuckDB, "store", store_and_write)
    assert found(mine(con, algorithm=algorithm)) == oracle.mine(TEXTBOOK, min_count=2)


def test_a_read_only_database_is_mined_into_temporary_views(db, algorithm):
    with duckdb.connect(db, read_only=True) as con:
        result = mine(con, name=None, algorithm=algorithm)
        assert len(con.sql(f"from {result.itemsets}")) == 13
        assert len(mine(db, name=None).itemsets) == 13
        with pytest.raises(sqlmine.SqlmineError, match=r"read-only\. Leave name out"):
            mine(con)


@pytest.mark.parametrize(
    ("baskets", "arguments"),
    [
        ([range(28)], {}),
        ([range(28), [99]], {}),
        ([range(3000)] * 2, {}),
        ([range(50_000), [1, 2], [1, 2]], {}),
        ([range(900), [-1]], {"max_size": 3}),
        ([range(20)], {}),  # a million itemsets, but billions of rules
    ],
)
@pytest.mark.slow
def test_an_explosion_is_refused_with_advice(con, algorithm, baskets, arguments):
    with pytest.raises(sqlmine.TooManyResults, match=r"50,000,000.*Raise min_.*max_size"):
        sqlmine.mine(baskets, con, min_count=1, algorithm=algorithm, **arguments)
    assert catalog(con) == [("main", "lines")]


@pytest.mark.parametrize(
    "arguments",
    [{"rules": False}, {"rules": False, "max_size": 2}, {}, {"min_lift": 1.1, "max_antecedent": 2}],
)
def test_max_results_is_exact(algorithm, arguments):
    full = sqlmine.mine(TEXTBOOK, min_count=1, **arguments)
    needed = max(len(full.itemsets), len(full.rules))
    arguments = {**arguments, "min_count": 1, "algorithm": algorithm}
    assert found(sqlmine.mine(TEXTBOOK, max_results=needed, **arguments)) == found(full)
    with pytest.raises(sqlmine.TooManyResults):
        sqlmine.mine(TEXTBOOK, max_results=needed - 1, **arguments)


ENDLESS = """
import signal, sys, duckdb, sqlmine
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
con = duckdb.connect().execute("set enable_progress_bar = false")
con.execute("create table lines as select b as basket, i as item "
            "from range(100000) as b(b), range(120) as i(i) where hash(b, i) // 7 % 2 = 0")
try:
    sqlmine.mine("lines", con, basket="basket", item="item", min_support=0.01,
                 algorithm=sys.argv[1], progress=True, max_results=10**12)
except KeyboardInterrupt:
    print(con.sql("select table_name from information_schema.tables").fetchall())
"""


def test_a_real_ctrl_c_stops_a_run_that_would_take_hours(algorithm):
    command = [sys.executable, "-c", ENDLESS, algorithm]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:
        try:
            next(line for line in process.stderr if "level 3" in line or "FP-Growth:" in line)
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "[('lines',)]\n"
        finally:
            process.kill()


def test_the_core_needs_neither_pandas_nor_polars():
    code = """
import pydoc, sys, sqlmine
assert not {"numba", "plotly", "pyarrow.compute", "rich"} & set(sys.modules)  # for a quick start
for algorithm in ("apriori", "fpgrowth"):
    result = sqlmine.mine("datasets/textbook.csv", min_count=2, algorithm=algorithm)
    result.itemsets.to_arrow(), result.rules.to_arrow()
pydoc.render_doc(sqlmine)
print({"pandas", "polars"} & set(sys.modules))
"""
    assert run_python(code) == "set()\n"
