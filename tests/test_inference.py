"""What is read without being told, what is left out, and what an error offers."""

import json
import random
import re
import uuid

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import TEXTBOOK, found, item_counts, rows, summary

import sqlmine

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)
LINES = pd.DataFrame(
    [(500 + at, item) for at, basket in enumerate(TEXTBOOK) for item in basket],
    columns=["Kunde", "Ware"],
)
PIVOT = pd.crosstab(LINES.Kunde, LINES.Ware)
WITH_TOTALS = pd.crosstab(LINES.Kunde, LINES.Ware, margins=True)


def read(source, **arguments):
    result = sqlmine.mine(source, **arguments, min_count=2)
    return found(result), summary(result)["baskets"]


@pytest.mark.parametrize("first", ["{}", "T-{:03}", "2026-01-01 10:0{}"])
def test_a_first_cell_that_differs_on_every_line_is_its_id(save, first):
    path = save("".join(f"{first.format(at)},{','.join(b)}\n" for at, b in enumerate(TEXTBOOK)))
    assert read(path) == read(path, layout="lines") == (EXPECTED, 9)
    assert rows(sqlmine.mine(path).baskets("I5", "I3"))[0]["basket"] == first.format(7)
    kept = sqlmine.mine(path, layout="lines", basket="", min_count=1)
    assert first.format(0) in item_counts(kept)
    assert len(kept.baskets(first.format(0), "I1")) == 1


def test_first_items_that_differ_by_chance_stay_items_and_few_that_count_up_are_refused(save):
    rng = random.Random(0)
    baskets = [[str(rng.randrange(10**4)) for _ in range(1 + at % 4)] for at in range(30)]
    result = sqlmine.mine(save("\n".join(map(" ".join, baskets))), min_count=1)
    assert found(result) == oracle.mine(baskets)
    with pytest.raises(sqlmine.SqlmineError, match="counts up"):
        sqlmine.mine(save("1 2\n2 3 4\n3 4\n"))


@pytest.mark.parametrize(
    "make",
    [
        lambda: PIVOT,
        lambda: PIVOT.reset_index(),
        lambda: PIVOT.reset_index().iloc[:, ::-1],
        lambda: PIVOT.set_axis(list("abcdefghi")).reset_index(names="Wer"),
        lambda: (PIVOT * 3).reset_index(),
        lambda: PIVOT.assign(Anzahl=PIVOT.sum(axis=1)),
        lambda: WITH_TOTALS,
        lambda: WITH_TOTALS > 0,
        lambda: WITH_TOTALS.rename(index={"All": "Gesamtergebnis"}, columns={"All": "Summe"}),
    ],
)
@pytest.mark.parametrize("layout", [None, "onehot"])
def test_ids_and_totals_are_no_items(save, make, layout):
    frame = make()
    in_arrow = pa.Table.from_pandas(frame.rename(index=str).reset_index(names="row label"))
    for source in (frame, save(frame.to_csv()), in_arrow):
        assert read(source, layout=layout) == (EXPECTED, 9)


@pytest.mark.parametrize(
    ("text", "baskets"),
    [
        ("customer,item\nAnn,tea\nAnn,jam\nTotal,tea\n", 2),
        ("customer,item\nAnn,17\nAnn,12\nTotal,17\n", 2),
        ("customer,item,price\nAnn,tea,1\nAnn,jam,2\nTotal,tea,3\n", 2),
        ("customer,item,price\nAnn,tea,1\nAnn,jam,2\nTotal,,$3.00\n", 1),
        ("customer,item\nAnn,tea\nAnn,jam\nTOTAL:,2\n", 1),
    ],
)
def test_a_last_row_is_a_total_only_if_it_looks_like_one(save, text, baskets):
    assert summary(sqlmine.mine(save(text), basket="customer", min_count=1))["baskets"] == baskets


@pytest.mark.parametrize("make", [pa.table, pl.DataFrame, pl.LazyFrame, pd.DataFrame])
def test_nan_is_missing_in_every_frame(make):
    lines = make({"order": [1.0, 1.0, np.nan, 2.0, 2.0], "item": [7.0, np.nan, 7.0, 7.0, np.nan]})
    lists = make({"items": [[7.0, np.nan], [np.nan, 7.0]]})
    assert read(lines) == read(lists) == (({(7.0,): 2}, {}), 2)


def test_sets_and_uuids_in_frames():
    ids = [uuid.UUID(int=1), uuid.UUID(int=2)]
    expected = oracle.mine([list(map(str, ids))] * 2), 2
    lines = {"order": [ids[0], ids[0], ids[1], ids[1]], "item": ids * 2}
    sets = pl.DataFrame([pl.Series("items", [frozenset(ids)] * 2, pl.Object)])
    for source in (
        pd.DataFrame(lines),
        pl.DataFrame(lines),
        pd.DataFrame({"a": [set(ids)] * 2}),
        sets,
    ):
        assert read(source) == expected


@pytest.mark.parametrize(
    "write",
    [
        lambda items: str(np.array(items)),
        lambda items: repr(np.array(items, dtype=object)),
        lambda items: str(list(np.array(items))),
        lambda items: str(tuple(items)),
        lambda items: str(set(items)),
        lambda items: str(frozenset(items)),
        lambda items: f"c({str(items)[1:-1]})" if items else "character(0)",
    ],
)
@pytest.mark.parametrize("items", [["a b", "it's", "x, y", "é"], [1, 20, 300]])
def test_lists_as_programs_write_them(request, write, items):
    baskets = [items, items[:1], [], items[1:] * 20]
    cells = pa.table({"items": list(map(write, baskets))})
    expected = oracle.mine([list(map(str, basket)) for basket in baskets], min_count=2)
    assert read(cells) == (expected, 4)
    postgres = request.getfixturevalue("postgres")
    postgres.create("cells", cells)
    assert read("cells", con=postgres.con) == (expected, 4)


def order_export(blank_keys):
    text = "Name,Store,Status,Lineitem name,Discount\n"
    for at, basket in enumerate(TEXTBOOK):
        order = f"#{at},{'AB'[at % 2]},{'paid' if at else 'void'}"
        below = ",," if blank_keys else f"#{at},,"
        text += "".join(f"{below if n else order},{item},\n" for n, item in enumerate(basket))
    return text


@pytest.mark.parametrize("blank_keys", [False, True])
@pytest.mark.parametrize("as_frame", [False, True])
def test_fields_on_an_orders_first_line_hold_for_all_its_lines(save, blank_keys, as_frame):
    path = save(order_export(blank_keys))
    source = pd.read_csv(path) if as_frame else path
    result = sqlmine.mine(source, basket="Name", by="Store", where="Status = 'paid'", min_count=1)
    for store, baskets in (("A", TEXTBOOK[2::2]), ("B", TEXTBOOK[1::2])):
        assert found(result, lambda row, store=store: row["Store"] == store) == oracle.mine(baskets)
    assert "Filled in" in result.describe()


def test_gaps_that_prove_no_such_export_are_not_filled(save):
    path = save("order,item,coupon\n1,a,X\n1,b,\n,c,\n2,a,\n2,b,\n")
    result = sqlmine.mine(path, where="coupon is null", min_count=1)
    assert item_counts(result) == {"a": 1, "b": 2}


def test_fields_of_nested_orders(warehouse):
    orders = [
        {"id": at, "shop": {"name": "AB"[at % 2]}, "lines": [{"sku": i, "n": 1} for i in basket]}
        for at, basket in enumerate([*TEXTBOOK, []])
    ]
    orders[0]["lines"].append({"sku": "returned", "n": -1})
    source = pa.Table.from_pylist(orders)
    if warehouse.dialect == "postgres":
        warehouse.sql("create type sold as (sku text, n int); create type shop as (name text)")
        warehouse.create("flat", pa.Table.from_pandas(LINES))
        source = """select "Kunde" - 500 as id, row(chr(65 + "Kunde"::int % 2))::shop as shop,
            array_agg(row("Ware", 1)::sold) as lines from flat group by "Kunde\""""
    elif warehouse.dialect == "spark":
        source = warehouse.con.createDataFrame(source)
    how = {"item": "lines.sku", "by": "shop.name", "values": "lines.n", "where": "(lines).n > 0"}
    result = sqlmine.mine(source, warehouse.con, **how, min_count=2, max_size=2)
    of_b = found(result, lambda row: row["shop.name"] == "B")
    assert of_b == oracle.mine(TEXTBOOK[1::2], min_count=2, max_size=2)
    assert all(row["lines.n_sum"] == 2 * row["count"] for row in rows(result.rules))


def test_orders_inside_a_wrapper_and_a_column_of_that_very_name(save):
    orders = [{"lines": [{"sku": item} for item in basket]} for basket in TEXTBOOK]
    path = save(json.dumps({"orders": orders}), "orders.json")
    assert read(path, item="orders.lines.sku") == (EXPECTED, 9)
    with pytest.raises(sqlmine.SqlmineError, match=r'one of:\n  item="orders\.lines\.sku"  .*$'):
        sqlmine.mine(path)
    with pytest.raises(sqlmine.SqlmineError, match=r'no field "orders\.lines\.name"'):
        sqlmine.mine(path, item="orders.lines.name")
    both = pa.table({"lines": [[{"sku": "x"}]] * 9, "lines.sku": TEXTBOOK})
    assert read(both, item="lines.sku") == (EXPECTED, 9)


def test_an_arff_file_of_attributes_dense_and_sparse(save):
    text = """% people
@RELATION people
@ATTRIBUTE 'home town' {'New York, NY', 'O\\'Fallon'}
@attribute age numeric
@DATA
'O\\'Fallon', 30, {2}
% a comment
?,30
{1 30}
{0 "O'Fallon"}
"""
    counts = item_counts(sqlmine.mine(save(text, "a.arff"), min_count=1))
    assert counts == {"home town=O'Fallon": 2, "home town=New York, NY": 1, "age=30": 3, "age=0": 1}
    with pytest.raises(sqlmine.SqlmineError, match=r"Line 11 .* does not fit the 2 attributes"):
        sqlmine.mine(save(text + "a,1,2\n", "a.arff"))


def test_skipped_lines_are_skipped_again_by_later_calls(save, cli, tmp_path):
    path = save('Shop "North,I1\nDay,I2\n' + "\n".join(map(",".join, TEXTBOOK)))
    cli(
        "mine",
        "--header",
        2,
        path,
        "--min-count",
        2,
        "--db",
        tmp_path / "a.duckdb",
        "--name",
        "shop",
    )
    with sqlmine.open("shop", tmp_path / "a.duckdb") as result:
        assert (found(result), len(result.baskets("I1", "I2"))) == (EXPECTED, 4)
    assert (
        "10 baskets"
        in cli("mine", "--header", save("a\n" + "x,y\nx\n" * 5), "--layout", "lines").stderr
    )


@pytest.mark.parametrize(("top", "repeats"), [("Exported,2026-03-01", 1), ("Till,4", 20)])
def test_lines_about_the_export_are_not_taken_for_baskets(save, top, repeats):
    path = save(f"Store,North\n{top}\n" + "\n".join(map(",".join, TEXTBOOK[:8] * repeats)))
    with pytest.raises(sqlmine.SqlmineError, match=r"Line 2 .* not a basket.*header=2"):
        sqlmine.mine(path)


def test_an_id_and_a_name_are_the_item_and_its_label_and_returns_are_pointed_out(save):
    path = save(
        "InvoiceNo,StockCode,Description,Qty,Empty Order\n1,a,Tea,1,\n1,b,Jam,2,\nC2,a,Tea,-1,\n"
    )
    result = sqlmine.mine(path, min_count=1)
    assert {row["rule"] for row in rows(result.rules)} == {"Jam => Tea", "Tea => Jam"}
    where = re.search(r'1 lines in 1 baskets .* where="(.*)"', result.describe())[1]
    assert summary(sqlmine.mine(path, where=where, min_count=1))["baskets"] == 1


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        (
            "Member,Date,Product\n7,01-01-2026,a\n7,01-01-2026,b\n8,01-01-2026,b\n7,02-01-2026,b\n",
            ['basket=["Member", "Date"], item="Product"', 'basket="Member", item="Product"'],
        ),
        ("1,milk\n1,tea\n2,milk\n", ['basket="column1", item="column2", header=False']),
        ("tea jam\nmilk\ntea milk\n", ['layout="lines", separator=" "']),
        ("Name,Receipt,Product,Note\n#1,,a,\n#1,,b,x\n#2,,a,\n", ['basket="Name", item="Product"']),
    ],
)
def test_an_error_offers_the_readings_that_fit_and_each_runs(save, text, calls):
    path = save(text)
    with pytest.raises(sqlmine.SqlmineError) as refusal:
        sqlmine.mine(path)
    offered = re.findall(r"^  (.*?)  \(", str(refusal.value), re.MULTILINE)
    assert [call for call in offered if "attributes" not in call] == calls
    for call in offered:
        assert len(sqlmine.mine(path, min_count=1, **eval(f"dict({call})")).rules)
