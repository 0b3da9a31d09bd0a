"""What a run must not destroy, and values that must come out as they went in."""

import datetime
import json
import stat

import duckdb
import openpyxl
import oracle
import polars
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from helpers import LONG, TEXTBOOK, found, itemsets_of, rows, summary
from test_script import run

import sqlmine

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)


@pytest.mark.filterwarnings("ignore:Nothing is frequent")
def test_an_empty_feed_replaces_no_result(warehouse):
    con, settings = warehouse.con, {**LONG, "min_count": 2, "max_size": 2, "name": "shop"}
    sqlmine.mine("lines", con, **settings, where="false", rules=False)
    sqlmine.mine("lines", con, **settings, replace=True)
    partners = len(sqlmine.related("lines", con, min_count=2, name="shop"))
    for call in (sqlmine.mine, sqlmine.related):
        with pytest.raises(sqlmine.SqlmineError, match=r"no basket.*left as it is"):
            call("lines", con, **LONG, where="false", name="shop", replace=True)
    script = sqlmine.to_sql("lines", **settings, where="false", dialect=warehouse.dialect)
    with pytest.raises(Exception, match=r"no basket.*left as it is"):
        run(warehouse, script)
    assert found(sqlmine.open("shop", con)) == oracle.mine(TEXTBOOK, min_count=2, max_size=2)
    assert len(sqlmine.open_related("shop", con)) == partners > 0


def test_nor_does_a_feed_whose_items_are_all_missing(cli, db):
    replace = ["--db", db, "--name", "shop", "--replace", "--basket", "basket", "--item", "item"]
    cli("mine", "lines", *replace)
    cli("mine", "select basket, null::text as item from lines", *replace, status=1)
    assert "I1" in cli("rules", "shop", "--db", db).stdout


@pytest.fixture
def orders(con, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    con.execute("copy lines to 'orders.csv'").fetchall()
    with duckdb.connect("views.duckdb") as views:
        views.execute("create view raw as from 'orders.csv'; create view lines as from raw")
    return tmp_path / "orders.csv"


@pytest.mark.parametrize(
    "source",
    [
        ["select * from 'orders.csv'"],
        ["from orders.csv"],
        ["select * /* last week's */ from './orders.csv' -- it's all"],
        ['from "./orders.csv"'],
        ["from read_csv(['ord*.csv'])"],
        ["from read_csv('.' || '/orders.csv')"],
        ["lines", "--db", "views.duckdb"],
    ],
)
def test_an_output_never_overwrites_a_file_that_sql_reads(cli, orders, source):
    before = orders.read_bytes()
    for command in ("mine", "related"):
        assert "is the input" in cli(command, *source, "--output", orders, status=1).stderr
    assert orders.read_bytes() == before
    for _ in ("new", "again"):
        cli("mine", *source, "--where", "item <> '*'", "--output", "rules.csv")


def test_nor_one_that_a_lazy_frame_reads(orders):
    for source in (
        duckdb.read_csv(orders),
        polars.scan_csv(orders),
        ds.dataset(orders, format="csv"),
    ):
        with pytest.raises(sqlmine.SqlmineError, match="is the input"):
            sqlmine.mine(source).rules.write(orders)


def test_a_folder_may_share_the_tables_name(cli, db, orders):
    orders.with_name("lines").mkdir()
    for _ in ("new", "again"):
        cli("mine", "lines", "--db", db, "--output", "lines/rules.csv")


def test_nor_does_a_call_from_python(orders):
    with sqlmine.mine("orders.csv", "shop.duckdb", name="shop") as result:
        for write in (result.rules.write, result.highlights().top().write, result.report):
            with pytest.raises(sqlmine.SqlmineError, match="is the input"):
                write(orders)
        with pytest.raises(sqlmine.SqlmineError, match="is the input"):
            result.report("shop.duckdb")


@pytest.mark.parametrize("name", ["rules.csv", "rules.xlsx", "report.html"])
def test_a_file_that_is_written_again_keeps_its_permissions(tmp_path, name):
    path, result = tmp_path / name, sqlmine.mine(TEXTBOOK)
    path.touch(0o600)
    (result.report if name == "report.html" else result.rules.write)(path)
    assert (stat.S_IMODE(path.stat().st_mode), list(tmp_path.iterdir())) == (0o600, [path])
    assert path.stat().st_size


@pytest.mark.parametrize("ids", [[10**18 + n for n in range(4)], ["<r>a</r>", "<r>b</r>"]])
def test_a_workbook_keeps_ids_apart(tmp_path, ids):
    sqlmine.related([ids, ids, []], min_count=2).write(tmp_path / "a.xlsx")
    _, *cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert {row[0] for row in cells} == set(map(str, ids))
    assert {row[3] for row in cells} == {2}


def test_pandas_keeps_long_ids_beside_a_null():
    stores = [2**60, 2**60 + 1, None]
    lines = pa.table({"store": stores, "basket": [1] * 3, "item": ["a"] * 3})
    frame = sqlmine.mine(lines, by="store", min_count=1).itemsets.to_pandas()
    assert sorted(frame["store"].dropna()) == stores[:2]


@pytest.mark.parametrize(
    ("type_", "texts"),
    [
        ("uhugeint", [str(2**128 - 2), str(2**128 - 1)]),
        ("hugeint", [str(2**127 - 2), str(2**127 - 1)]),
        ("bignum", ["1" * 50, "2" * 50]),
        ("bit", ["01", "1"]),
        ("timetz", ["12:00:00+02", "12:00:00+01"]),
        ("date", ["2026-01-01", "infinity"]),
    ],
)
def test_items_of_types_that_arrow_lacks_keep_their_value(con, tmp_path, algorithm, type_, texts):
    source = f"select 1 as basket, unnest({texts})::{type_} as item"
    result = sqlmine.mine(source, con, min_count=1, algorithm=algorithm)
    assert list(map(str, rows(result.itemsets.top(1, "size"))[0]["items"])) == texts
    result.itemsets.top(1, "size").write(tmp_path / "a.json")
    assert list(map(str, json.loads((tmp_path / "a.json").read_text())[0]["items"])) == texts


@pytest.mark.parametrize("lazily", [False, True])
@pytest.mark.parametrize("first", [1, 2**126])
def test_polars_integers_of_128_bits(first, lazily):
    columns = {"basket": [2**100, 2**100, 2**100 + 1], "item": [first, first + 1, first]}
    frame = polars.DataFrame(columns, schema=dict.fromkeys(columns, polars.Int128))
    counts = itemsets_of(sqlmine.mine(frame.lazy() if lazily else frame, min_count=1))
    assert {tuple(map(int, items)): n for items, n in counts.items()} == {
        (first,): 2,
        (first + 1,): 1,
        (first, first + 1): 1,
    }


@pytest.mark.parametrize(
    "items",
    [
        ["1-2-3", "01-02-03"],
        ["10:00:00", "10:00:00.0"],
        ["00000000-0000-0000-0000-00000000000a", "00000000-0000-0000-0000-00000000000A"],
        [20260101000000000001, 20260101000000000002],
    ],
)
def test_json_values_stay_as_they_are_written(tmp_path, items):
    orders = [20260101000000000001, 20260101000000000002]
    long = [{"order_id": o, "item": i, "price": 1.5} for o, i in zip(orders, items, strict=True)]
    arrays = [[item] for item in items]
    for content in (long * 2, arrays, [{"items": array} for array in arrays]):
        (tmp_path / "a.json").write_text(json.dumps(content))
        result = sqlmine.mine(tmp_path / "a.json", min_count=1)
        assert found(result) == oracle.mine([[str(item)] for item in items])
        assert summary(result)["baskets"] == 2


def test_folder_names_add_columns_and_replace_none(tmp_path):
    for store, day in (("007", "2026-01-01"), ("7", "2026-01-02")):
        folder = tmp_path / f"item=x/store={store}/day={day}/year=2026"
        folder.mkdir(parents=True)
        pq.write_table(pa.table({"basket": [1, 1], "item": ["a", store]}), folder / "0.parquet")
    where = "year > 2025 and month(day) = 1"
    result = sqlmine.mine(tmp_path, **LONG, by=["store", "day"], where=where, min_count=1)
    assert sorted((row["store"], row["day"], row["rule"]) for row in rows(result.rules))[::2] == [
        ("007", datetime.date(2026, 1, 1), "007 => a"),
        ("7", datetime.date(2026, 1, 2), "7 => a"),
    ]


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_a_folder_that_spark_wrote(spark, tmp_path, format):
    folder = tmp_path / "lines"
    spark.con.table("lines").repartition(3).write.save(str(folder), format, header=True)
    assert (folder / "_SUCCESS").exists()
    for source in (folder, folder / "*"):
        assert found(sqlmine.mine(source, **LONG, min_count=2)) == EXPECTED
    (folder / "_delta_log").mkdir()
    with pytest.raises(sqlmine.SqlmineError, match="rows that were deleted"):
        sqlmine.mine(folder)


def test_a_script_stops_where_a_collation_would_merge_items(con):
    con.execute("create table cased (basket int, item text collate nocase)")
    con.execute("insert into cased values (1, 'tea'), (2, 'Tea')").fetchall()
    with pytest.raises(duckdb.Error, match="ignores letter case"):
        con.execute(sqlmine.to_sql("cased", **LONG, min_count=1, max_size=2)).fetchall()
