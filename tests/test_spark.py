"""Spark's shards, executors and catalog."""

import re
import signal
import subprocess
import sys

import oracle
import pytest
import servers
import strategies
from helpers import LONG, ROOT, TEXTBOOK, as_lines, found, itemsets_of, rounded, rows, run_python
from test_large import BASKETS
from test_script import run

import sqlmine
from sqlmine.engines.sharing import shared_by
from sqlmine.miners.fpgrowth import shards


def stored_objects(spark):
    return [table for table in spark.con.catalog.listTables() if not table.isTemporary]


@pytest.mark.parametrize(("min_count", "steps"), [(800, "3 shards"), (5, "shards")])
def test_spark_cuts_what_one_task_cannot_hold(spark, monkeypatch, capsys, min_count, steps):
    monkeypatch.setattr(shards, "_MAX_LINES", 45_000)
    spark.create_lines(BASKETS)
    arguments = {"min_count": min_count, "rules": False}
    result = sqlmine.mine("lines", spark.con, **LONG, **arguments, progress=True)
    assert steps in capsys.readouterr().err
    assert found(result) == oracle.mine(BASKETS, **arguments)


@pytest.mark.parametrize("spark", ["classic", "connect"], indirect=True)
def test_a_spark_frame_stays_cached_and_no_view_is_left(spark):
    frame = spark.con.table("lines").where("basket >= 0").cache()
    result = sqlmine.mine(frame, min_count=2, rules=False)
    assert spark.con.table(str(result.itemsets)).count() == 13
    assert not stored_objects(spark)
    result.drop()
    assert (frame.storageLevel.useMemory, spark.objects()) == (True, ["lines"])
    assert len(sqlmine.mine(frame, into=":memory:", min_count=2).itemsets) == 13


@pytest.mark.parametrize("spark", ["connect"], indirect=True)
def test_where_checkpoints_are_refused_scratch_is_tables_that_are_dropped(spark, monkeypatch):
    from pyspark.errors import AnalysisException

    def refuse(*_, **__):
        raise AnalysisException("[NOT_SUPPORTED_WITH_SERVERLESS]")

    for name in ("localCheckpoint", "checkpoint", "persist"):
        monkeypatch.setattr(type(spark.con.range(1)), name, refuse)
    monkeypatch.setattr(shared_by(spark.con), "remembered", {})
    for name, day in (("old", "2020-01-01"), ("new", "2999-01-01")):
        spark.sql(
            f"create table sqlmine_{name} (n int) comment 'Scratch of sqlmine, made on {day}'"
        )
    result = sqlmine.mine("lines", spark.con, **LONG, min_count=2)
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2)
    assert len(stored_objects(spark)) > 1
    result.drop()
    assert spark.objects() == ["lines", "sqlmine_new"]

    def interrupt(_, sql):
        if "One row per item that may be" in sql:
            raise KeyboardInterrupt

    monkeypatch.setattr(sqlmine.engines.base.log, "debug", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sqlmine.mine("lines", spark.con, **LONG, min_count=2)
    assert spark.objects() == ["lines", "sqlmine_new"]


def test_the_engine_calls_nothing_private_of_pysparks():
    code = "".join(path.read_text() for path in ROOT.glob("sqlmine/engines/spark/*.py"))
    assert "localCheckpoint" in code
    assert not re.findall(r"\._j\w+|\._sc\b|pyspark\.sql\.(?:connect|pandas)", code)


def test_a_replace_that_fails_in_spark_is_undone(spark, monkeypatch):
    old = {"min_count": 4, "rules": False}
    sqlmine.mine("lines", spark.con, **old, name="shop")
    before, failed = spark.objects(), []

    def fail_once(_, sql):
        if sql.startswith("alter view") and "shop_summary" in sql and not failed:
            failed.append(sql)
            raise KeyboardInterrupt

    monkeypatch.setattr(sqlmine.engines.base.log, "debug", fail_once)
    with pytest.raises(KeyboardInterrupt):
        sqlmine.mine(
            "lines", spark.con, **old, label="item", item="item", name="shop", replace=True
        )
    assert spark.objects() == before
    assert itemsets_of(sqlmine.open("shop", spark.con)) == oracle.mine(TEXTBOOK, **old)[0]
    with pytest.raises(sqlmine.SqlmineError, match="only letters, digits and underscores"):
        sqlmine.mine("lines", spark.con, name="my shop")


def test_one_statement_switches_every_view_also_to_a_large_result(spark, monkeypatch):
    from sqlmine.engines.spark import publishing

    how = {**LONG, "max_size": 2, "name": "shop", "replace": True}
    first = sqlmine.mine("lines", spark.con, **how, min_count=7)
    seen = []

    def look(_, sql):
        if sql.startswith("alter view") and len(seen) < 2:
            views = ("summary where min_count = 4", "itemsets", "rules", "measures")
            counts = ", ".join(f"(select count(*) from shop_{view})" for view in views)
            seen.extend(spark.sql(f"select {counts}"))

    monkeypatch.setattr(sqlmine.engines.base.log, "debug", look)
    monkeypatch.setattr(publishing, "_MOST_ROWS_IN_ONE_TABLE", 0)
    sqlmine.mine("lines", spark.con, **how, min_count=4)
    itemsets, rules = expected = oracle.mine(TEXTBOOK, min_count=4, max_size=2)
    assert seen == [(0, 1, 0, 0), (1, len(itemsets), len(rules), len(rules))]
    assert found(first) == expected
    assert sum(table.tableType != "VIEW" for table in stored_objects(spark)) == 5
    first.drop()
    assert spark.objects() == ["lines"]


@pytest.mark.exhaustive
def test_a_script_that_stops_while_it_stores_leaves_a_whole_result(spark):
    def script(min_count):
        how = {"min_count": min_count, "max_size": 2}
        return sqlmine.to_sql("lines", **LONG, **how, dialect="spark"), oracle.mine(TEXTBOOK, **how)

    (first, old), (second, new) = script(4), script(2)
    run(spark, first)
    for last_words, expected in (("sqlmine_00000001`;", old), ("sqlmine_00000000`;", new)):
        run(spark, second[: second.index(last_words) + len(last_words)] + "\n")
        assert found(sqlmine.open("mined", spark.con)) == expected
    run(spark, first)
    assert found(sqlmine.open("mined", spark.con)) == old


def test_the_command_finds_the_spark_session(spark, cli):
    said = cli("mine", "lines", "--db", "spark://", "--min-count", 2, "--no-rules").stderr
    assert "13 itemsets in at least 2 baskets (fpgrowth)" in said


def test_the_command_reaches_a_connect_server_by_its_url(spark, spark_sessions):
    port = spark_sessions["classic"].conf.get("spark.connect.grpc.binding.port")
    source = "select id % 3 as basket, id % 2 as item from range(6)"
    command = ["mine", source, "--db", f"sc://127.0.0.1:{port}", "--min-count", "3", "--no-rules"]
    done = subprocess.run(
        [sys.executable, "-m", "sqlmine", *command], capture_output=True, text=True, timeout=200
    )
    assert "3 itemsets in at least 3 baskets (fpgrowth)" in done.stderr


def test_a_small_run_takes_few_statements(spark, caplog):
    with caplog.at_level("DEBUG", "sqlmine.sql"):
        sqlmine.mine("lines", spark.con, **LONG, min_support=0.2, max_consequent=1)
    assert 0 < len(caplog.messages) <= 6
    caplog.clear()
    with caplog.at_level("DEBUG", "sqlmine.sql"):
        sqlmine.mine("lines", spark.con, **LONG, min_support=0.2, max_consequent=1, name="shop")
    assert 0 < len(caplog.messages) <= 14


def shops():
    """Customers in two shops, one with a pair that beats chance. Some baskets have no item."""
    baskets = [*strategies.shoppers(0, 300, 8, planted=0.9), [], [0, 1], [0, 1], [2]]
    numbers = range(len(baskets))
    shop = ["north" if at < 301 else "south" for at in numbers]
    return as_lines(baskets, shop=shop, shopper=[at // 2 % 150 for at in numbers])


@pytest.mark.parametrize(("memory", "is_in_one_task"), [(None, True), ("100MB", False)])
def test_highlights_are_duckdbs_in_one_task_and_in_sql(spark, caplog, memory, is_in_one_task):
    spark.create("shops", shops())
    how = {**LONG, "by": "shop", "customer": "shopper" if is_in_one_task else None}
    how |= {"min_count": 2, "max_size": 2}
    result = sqlmine.mine("shops", spark.con, **how, memory_limit=memory)
    with caplog.at_level("DEBUG", "sqlmine.sql"):
        highlights = rounded(result.highlights())
    assert (len(caplog.messages) <= 6) == is_in_one_task
    assert highlights == rounded(sqlmine.mine(shops(), **how).highlights()) != []


@pytest.mark.parametrize(
    ("memory", "is_in_one_task"),
    [(None, True), pytest.param("100MB", False, marks=pytest.mark.exhaustive)],
)
def test_improvement_is_that_of_brute_force_in_one_task_and_in_sql(
    spark, caplog, memory, is_in_one_task
):
    """Most simpler rules fall short of this confidence, so they are not in the result."""
    how = {"min_count": 1, "min_confidence": 0.9}
    result = sqlmine.mine("lines", spark.con, **LONG, **how, memory_limit=memory)
    with caplog.at_level("DEBUG", "sqlmine.sql"):
        measures = rows(result.measures)
    assert (len(caplog.messages) <= 2) == is_in_one_task
    counts = oracle.all_counts(TEXTBOOK)
    assert {
        (tuple(r["antecedent"]), tuple(r["consequent"])): r["improvement"] for r in measures
    } == {
        sides: oracle.improvement(counts, len(TEXTBOOK), *sides)
        for sides in oracle.mine(TEXTBOOK, **how)[1]
    }


@pytest.mark.exhaustive
def test_one_task_takes_sparks_word_on_which_keys_are_equal(spark):
    lines = as_lines(strategies.shoppers(0, 300, 8, planted=0.9))
    spark.create("plain", lines)
    key = "concat(if(item % 2 = 0, 'a', 'A'), basket) collate utf8_lcase"
    how = {**LONG, "min_count": 10, "max_size": 2}
    result = sqlmine.mine(f"select {key} as basket, item from plain", spark.con, **how)
    assert rounded(result.highlights()) == rounded(sqlmine.mine(lines, **how).highlights())


@pytest.mark.exhaustive
@pytest.mark.parametrize("how", [{"min_count": 99}, {"min_count": 2, "min_lift": 99}])
@pytest.mark.filterwarnings("ignore:Nothing is frequent")
def test_one_task_finds_no_highlight_among_no_rules(spark, how):
    assert len(sqlmine.mine("lines", spark.con, **LONG, **how).highlights()) == 0


CLUSTER = """
import os, sys
sys.path.insert(0, "tests")
import oracle, servers, sqlmine
from helpers import LONG, TEXTBOOK, found

os.environ["PYSPARK_PYTHON"] = sys.executable
settings = {"spark.sql.shuffle.partitions": 2, "spark.executor.memory": "512m"}
with servers.spark("local-cluster[2,1,512]", **settings) as spark:
    spark.sparkContext.setCheckpointDir(sys.argv[1])
    lines = [(at, item) for at, basket in enumerate(TEXTBOOK) for item in basket]
    frame = spark.createDataFrame(lines, "basket long, item string").cache()
    result = sqlmine.mine(frame, **LONG, min_count=2, rules=False, algorithm="fpgrowth")
    assert frame.storageLevel.useMemory
    print(found(result) == oracle.mine(TEXTBOOK, min_count=2, rules=False))
    result.drop()
print(sys.modules["sqlmine.miners.fpgrowth.growth"].grow.signatures)
"""


@pytest.fixture
def java():
    servers.require_spark()


@pytest.mark.slow
@pytest.mark.exhaustive
def test_the_kernel_runs_in_separate_executors_and_not_in_the_driver(java, tmp_path):
    import pyspark

    # Workers keep their files under SPARK_HOME.
    home = tmp_path / "home"
    home.mkdir()
    for part in (ROOT / pyspark.__file__).parent.iterdir():
        (home / part.name).symlink_to(part)
    printed = run_python(CLUSTER, tmp_path, SPARK_HOME=str(home), SPARK_SCALA_VERSION="2.13")
    assert printed.split() == ["True", "[]"]
    assert not list(tmp_path.glob("*/rdd-*"))


TERMINATED = """
import logging, os, signal, sys
import sqlmine
from pyspark.sql import SparkSession

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
settings = {"spark.sql.warehouse.dir": sys.argv[1], "spark.ui.enabled": "false"}
spark = SparkSession.builder.remote("local[2]").config(map=settings).getOrCreate()
spark.conf.set("spark.sqlmine.scratchSchema", "default")

def terminate(_, sql):
    if "One row per item. Repeats" in sql:
        print(len(os.listdir(sys.argv[1])), flush=True)
        signal.raise_signal(signal.SIGTERM)

logging.getLogger("sqlmine.sql").debug = terminate
sqlmine.mine("select 1 as basket, 1 as item", spark, basket="basket", item="item")
"""


@pytest.mark.slow
@pytest.mark.exhaustive
def test_sigterm_drops_the_scratch_tables_of_a_local_connect_server(java, tmp_path):
    command = [sys.executable, "-c", TERMINATED, tmp_path]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=300)
    assert (done.returncode, done.stdout.split()) == (-signal.SIGTERM, ["1"])
    assert not list(tmp_path.iterdir())


def test_an_older_spark_is_named(spark, monkeypatch):
    monkeypatch.setattr("pyspark.__version__", "3.5.1")
    with pytest.raises(sqlmine.SqlmineError, match=r"Spark 4 or later, and this is 3\.5\.1"):
        sqlmine.mine("lines", spark.con)
