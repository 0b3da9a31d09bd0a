"""Spark's shards, executors and catalog."""

import oracle
import pytest
import servers
from helpers import LONG, ROOT, TEXTBOOK, found, itemsets_of, run_python
from test_large import BASKETS

import sqlmine
from sqlmine.miners.fpgrowth import shards


@pytest.mark.parametrize(("min_count", "steps"), [(800, "3 shards"), (5, "shards")])
def test_spark_cuts_what_one_task_cannot_hold(spark, monkeypatch, capsys, min_count, steps):
    monkeypatch.setattr(shards, "_MAX_LINES", 45_000)
    spark.create_lines(BASKETS)
    arguments = {"min_count": min_count, "rules": False}
    result = sqlmine.mine("lines", spark.con, **LONG, **arguments, progress=True)
    assert steps in capsys.readouterr().err
    assert found(result) == oracle.mine(BASKETS, **arguments)


def test_a_spark_frame_stays_cached_and_no_checkpoint_is_left(spark):
    def held():
        return spark.con.sparkContext._jsc.getPersistentRDDs().size()

    frame = spark.con.table("lines").where("basket >= 0").cache()
    frame.count()
    before = held()
    result = sqlmine.mine(frame, min_count=2)
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2)
    assert spark.con.table(str(result.itemsets)).count() == 13
    result.drop()
    assert (frame.storageLevel.useMemory, spark.objects()) == (True, ["lines"])
    assert held() <= before
    assert len(sqlmine.mine(frame, into=":memory:", min_count=2).itemsets) == 13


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


def test_the_command_finds_the_spark_session(spark, cli):
    said = cli("mine", "lines", "--db", "spark://", "--min-count", 2, "--no-rules").stderr
    assert "13 itemsets in at least 2 baskets (fpgrowth)" in said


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


def test_an_older_spark_is_named(spark, monkeypatch):
    monkeypatch.setattr("pyspark.__version__", "3.5.1")
    with pytest.raises(sqlmine.SqlmineError, match=r"Spark 4 or later, and this is 3\.5\.1"):
        sqlmine.mine("lines", spark.con)
