"""Results that format 1 stored must open in every later release. Never make the fixtures again."""

import gzip
import subprocess

import duckdb
import oracle
import pytest
import warehouses
from helpers import ROOT, TEXTBOOK, found, rows, segments_of, summary
from test_features import SHOPS

import sqlmine

FROZEN = ROOT / "tests/frozen"


@pytest.fixture(params=["duckdb", "postgres"])
def frozen(request, tmp_path):
    if request.param == "duckdb":
        path = tmp_path / "old.duckdb"
        path.write_bytes(gzip.decompress((FROZEN / "format_1.duckdb.gz").read_bytes()))
        with duckdb.connect(path) as con:
            yield warehouses.DuckDB(con)
        return
    warehouse, url = map(request.getfixturevalue, ("postgres", "postgres_url"))
    warehouse.sql("drop table lines")
    dump = gzip.decompress((FROZEN / "format_1.postgres.sql.gz").read_bytes())
    subprocess.run(["psql", url, "-Xq", "-v", "ON_ERROR_STOP=1"], input=dump, check=True)
    yield warehouse


def test_a_plain_result(frozen):
    assert sqlmine.list_results(frozen.con) == ["full", "plain"]
    result = sqlmine.open("plain", frozen.con)
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2)
    assert summary(result).items() >= {"format_version": 1, "baskets": 9}.items()
    fresh = sqlmine.mine(TEXTBOOK, min_count=2)
    assert sorted(rows(result.measures), key=str) == sorted(rows(fresh.measures), key=str)
    assert rows(result.highlights(3)) == rows(fresh.highlights(3))
    assert rows(result.recommend(["I5"]).top()) == rows(fresh.recommend(["I5"]).top())
    assert found(result.derive_rules(min_count=4)) == oracle.mine(TEXTBOOK, min_count=4)
    assert len(result.baskets("I1", "I2")) == 4
    assert len(sqlmine.open_related("plain", frozen.con)) == len(sqlmine.related(TEXTBOOK))
    again = sqlmine.mine("lines", frozen.con, min_count=4, name="plain", replace=True)
    assert found(again) == oracle.mine(TEXTBOOK, min_count=4)


def test_a_result_with_segments_labels_and_values(frozen, tmp_path):
    result = sqlmine.open("full", frozen.con)
    expected = {shop: oracle.mine(some, min_count=2) for shop, some in SHOPS.items()}
    assert segments_of(result, SHOPS) == segments_of(result.derive_rules(), SHOPS) == expected
    [rule] = rows(result.rules.top(1, where="shop = 'south'"))
    assert (rule["rule"], rule["price_sum"]) == ("Item I1 => Item I7", 2.5)
    assert len(result.compare("north", "south")) == 26
    result.report(tmp_path / "old.html")
    assert "Item I7" in (tmp_path / "old.html").read_text()
    result.drop()
    assert not [name for name in frozen.objects() if name.startswith("full")]
