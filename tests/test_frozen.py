"""Results that a format stored must open in every later release. Never make the fixtures again."""

import gzip
import subprocess
import tarfile
import tempfile

import duckdb
import oracle
import pyarrow as pa
import pytest
import warehouses
from helpers import EVENTS, LONG, ROOT, TEXTBOOK, found, rounded, rows, segments_of, summary
from test_features import SHOPS
from test_script import run

import sqlmine

FROZEN = ROOT / "tests/frozen"


def restored(request, tmp_path, format):
    if request.param == "duckdb":
        path = tmp_path / "old.duckdb"
        path.write_bytes(gzip.decompress((FROZEN / f"format_{format}.duckdb.gz").read_bytes()))
        with duckdb.connect(path) as con:
            yield warehouses.DuckDB(con)
        return
    warehouse, url = map(request.getfixturevalue, ("postgres", "postgres_url"))
    warehouse.sql("drop table lines")
    dump = gzip.decompress((FROZEN / f"format_{format}.postgres.sql.gz").read_bytes())
    subprocess.run(["psql", url, "-Xq", "-v", "ON_ERROR_STOP=1"], input=dump, check=True)
    yield warehouse


@pytest.fixture(params=["duckdb", "postgres"])
def frozen(request, tmp_path):
    yield from restored(request, tmp_path, 1)


@pytest.fixture(params=["duckdb", "postgres"])
def frozen_2(request, tmp_path):
    yield from restored(request, tmp_path, 2)


@pytest.fixture(params=["duckdb"])
def frozen_time(request, tmp_path):
    yield from restored(request, tmp_path, "2_time")


def test_a_plain_result(frozen):
    assert sqlmine.list_results(frozen.con) == ["full", "plain"]
    result = sqlmine.open("plain", frozen.con)
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2)
    assert summary(result).items() >= {"format_version": 1, "baskets": 9}.items()
    fresh = sqlmine.mine(TEXTBOOK, min_count=2)
    assert sorted(rows(result.measures), key=str) == sorted(rows(fresh.measures), key=str)
    unknown = {"expected_count": None, "adjusted_lift": None}
    assert rows(result.highlights()) == [row | unknown for row in rows(fresh.highlights())]
    assert rows(result.recommend(["I5"]).top()) == rows(fresh.recommend(["I5"]).top())
    assert found(result.derive_rules(min_count=4)) == oracle.mine(TEXTBOOK, min_count=4)
    assert len(result.baskets("I1", "I2")) == 4
    assert len(sqlmine.open_related("plain", frozen.con)) == len(
        sqlmine.related(TEXTBOOK, min_count=2)
    )
    frozen.sql("create view users_own as select rule, source from plain_rules, plain_summary")
    again = sqlmine.mine("lines", frozen.con, min_count=4, name="plain", replace=True)
    assert len(frozen.sql("select * from users_own")) == len(again.rules)
    assert frozen.sql("select format_version from plain_summary") == [(2,)]
    assert found(again) == oracle.mine(TEXTBOOK, min_count=4)


def test_a_script_replaces_a_result_of_format_1(frozen):
    how = {"min_count": 4, "max_size": 3}
    run(frozen, sqlmine.to_sql("lines", **LONG, **how, name="plain", dialect=frozen.dialect))
    assert found(sqlmine.open("plain", frozen.con)) == oracle.mine(TEXTBOOK, **how)


def test_a_result_with_segments_labels_and_values(frozen, tmp_path):
    result = sqlmine.open("full", frozen.con)
    expected = {shop: oracle.mine(some, min_count=2) for shop, some in SHOPS.items()}
    assert segments_of(result, SHOPS) == segments_of(result.derive_rules(), SHOPS) == expected
    [rule] = rows(result.rules.top(1, where="shop = 'south'"))
    assert (rule["rule"], rule["price_sum"]) == ("Item I1 => Item I7", 2.5)
    [derived] = rows(result.derive_rules().rules.top(1, where="shop = 'south'"))
    assert derived == rule | {"price_consequent": None, "price_excess": None}
    assert len(result.significant(alpha=1)) == len(result.rules)
    assert len(result.compare("north", "south")) == 26
    result.report(tmp_path / "old.html")
    assert "Item I7" in (tmp_path / "old.html").read_text()
    result.drop()
    assert not [name for name in frozen.objects() if name.startswith("full")]


def test_results_of_format_2(frozen_2):
    con, result = frozen_2.con, sqlmine.open("full", frozen_2.con)
    how = {"by": "shop", "customer": "who", "label": "name", "values": {"twice": "2 * price"}}
    fresh = sqlmine.mine("lines", con, **LONG, **how, min_count=5, max_size=3)
    expected = sorted(rounded(fresh.measures), key=str)
    for stored in (result, result.derive_rules()):
        assert sorted(rounded(stored.measures), key=str) == expected != []
    [best] = rows(result.highlights(1))
    assert (best["rule"], best["significant"]) == ("Item 0 => Item 1", True)
    assert 1 < best["adjusted_lift"] < best["lift"]
    assert len(result.compare("north", "south")) > 0
    assert {row["item"] for row in rows(sqlmine.open_related("full", con))} == {0, 1}
    offers = sqlmine.open("plans", con).recommend(pa.table({"age": [500]}))
    assert [row["item"] for row in rows(offers)] == ["plan=paid"]


def test_what_follows_and_sequences_of_format_2(frozen_time):
    con, how = frozen_time.con, {"source": "events", "con": frozen_time.con, **EVENTS}
    after = sqlmine.open_after("shop", con)
    for stored, fresh in (
        (after, sqlmine.after(**how, within=5, min_count=30)),
        (
            sqlmine.open_sequences("shop", con),
            sqlmine.sequences(**how, label="item", max_gap=5, min_count=20),
        ),
    ):
        assert sorted(rounded(stored), key=str) == sorted(rounded(fresh), key=str) != []
    assert [row["rule"] for row in rows(after.highlights())] == ["formula => food"]


def test_results_of_format_2_in_clickhouse(clickhouse):
    dump = gzip.decompress((FROZEN / "format_2.clickhouse.sql.gz").read_bytes()).decode()
    clickhouse.sql("create database frozen")
    for statement in dump.split(";\n")[:-1]:
        clickhouse.con.command(statement)
    check_against_duckdbs_copy("frozen.full", clickhouse.con)


def restore_in_spark(spark, folder, format):
    """The archive has each table's files, and the catalog as statements."""
    with tarfile.open(FROZEN / f"format_{format}.spark.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    for statement in (folder / "catalog.sql").read_text().split(";\n")[:-1]:
        spark.sql(statement.replace("FOLDER", str(folder)))


@pytest.mark.parametrize("by", ["call", pytest.param("script", marks=pytest.mark.exhaustive)])
def test_a_result_of_format_1_in_spark_opens_and_is_replaced(spark, tmp_path, by):
    restore_in_spark(spark, tmp_path, 1)
    result = sqlmine.open("plain", spark.con)
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2)
    how = {"min_count": 4, "max_size": 2}
    if by == "script":
        name = "spark_catalog.default.plain"
        run(spark, sqlmine.to_sql("lines", **LONG, **how, name=name, dialect="spark"))
    else:
        sqlmine.mine("lines", spark.con, **LONG, **how, name="plain", replace=True)
    assert sqlmine.list_results(spark.con) == ["plain"]
    assert summary(result)["format_version"] == 2
    assert "at least 4 baskets" in repr(result)
    assert found(result) == oracle.mine(TEXTBOOK, **how)
    result.drop()
    assert spark.objects() == ["lines"]


@pytest.mark.exhaustive
def test_a_replace_of_format_1_in_spark_is_undone_up_to_its_last_step(spark, tmp_path, monkeypatch):
    restore_in_spark(spark, tmp_path, 1)
    before = spark.objects()

    def interrupt(_, sql):
        if sql.startswith("drop view") and "plain_items_sqlmine" in sql:
            raise KeyboardInterrupt

    monkeypatch.setattr(sqlmine.engines.base.log, "debug", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sqlmine.mine("lines", spark.con, **LONG, min_count=4, name="plain", replace=True)
    assert spark.objects() == before
    result = sqlmine.open("plain", spark.con)
    assert found(result) == found(result.derive_rules()) == oracle.mine(TEXTBOOK, min_count=2)


@pytest.mark.parametrize("format", ["2", "2_parts_view"])
def test_results_of_format_2_in_spark(spark, tmp_path, format):
    restore_in_spark(spark, tmp_path, format)
    check_against_duckdbs_copy("full", spark.con)
    sqlmine.open("full", spark.con).drop()
    sqlmine.open_related("full", spark.con).drop()
    assert spark.objects() == ["lines"]


def check_against_duckdbs_copy(name, con):
    """Each engine mined the lines of DuckDB's fixture in the same way."""
    with tempfile.NamedTemporaryFile(suffix=".duckdb") as copy:
        copy.write(gzip.decompress((FROZEN / "format_2.duckdb.gz").read_bytes()))
        copy.flush()
        with sqlmine.open("full", copy.name) as expected:
            result = sqlmine.open(name, con)
            for view in ("itemsets", "measures"):
                ours, theirs = (rounded(getattr(some, view)) for some in (result, expected))
                assert sorted(ours, key=str) == sorted(theirs, key=str) != []
            assert rounded(result.highlights()) == rounded(expected.highlights())
    assert {row["item"] for row in rows(sqlmine.open_related(name, con))} == {0, 1}
