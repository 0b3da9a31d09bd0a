"""The same baskets in every layout and container."""

import csv
import gzip
import json

import duckdb
import numpy as np
import openpyxl
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
import strategies
from helpers import LONG, TEXTBOOK, found, itemsets_of, summary
from hypothesis import given, settings

import sqlmine

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)


def tables(baskets):
    """Each layout as (columns, arguments)."""
    items = sorted({item for basket in baskets for item in basket})
    keys, cells = zip(*((at, item) for at, b in enumerate(baskets) for item in b), strict=True)
    yield {"basket": keys, "item": cells}, LONG
    joined = {"cell": ["|".join(basket) for basket in baskets], "n": list(map(len, baskets))}
    yield joined, {"layout": "list", "item": "cell", "separator": "|"}
    for no, yes in [(False, True), (0, 3), ("No", "YES"), (None, "x")]:
        flags = {item: [yes if item in basket else no for basket in baskets] for item in items}
        yield {"id": range(len(baskets)), **flags}, {"layout": "onehot"}


def containers(columns, folder):
    table = pa.table({name: list(cells) for name, cells in columns.items()})
    records = [table.column_names, *zip(*columns.values(), strict=True)]
    yield from (table, table.to_pandas(), pl.from_arrow(table))
    for name, delimiter, opener in [("a.csv", ";", open), ("a.tsv.gz", "\t", gzip.open)]:
        with opener(folder / name, "wt", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(records)
        yield folder / name
    workbook = openpyxl.Workbook()
    for record in records:
        workbook.active.append(record)
    workbook.save(folder / "a.xlsx")
    yield folder / "a.xlsx"
    pyarrow.parquet.write_table(table, folder / "a.parquet")
    (folder / "a.json").write_text(json.dumps(table.to_pylist()))
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, table.to_pylist())))
    yield from (folder / f"a.{ending}" for ending in ("parquet", "json", "jsonl"))


@settings(max_examples=4)
@given(baskets=strategies.baskets(sizes=[2, 17, 65], alphabets=strategies.ALPHABETS[1:]))
@pytest.mark.slow
def test_every_layout_in_every_container_gives_the_same_rules(tmp_path, baskets):
    baskets = [basket for basket in baskets if basket]
    expected = oracle.mine(baskets, min_count=1, max_size=3)
    with (tmp_path / "lines.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(baskets)
    sources = [(baskets, {}), (pa.table({"cell": baskets}), {}), (pd.Series(baskets), {})]
    sources.append((tmp_path / "lines.csv", {"layout": "lines"}))

    def check(source, arguments):
        result = sqlmine.mine(source, **arguments, min_count=1, max_size=3, algorithm="fpgrowth")
        assert found(result) == expected, (source, arguments)

    for source, arguments in sources:
        check(source, arguments)
    for columns, arguments in tables(baskets):
        for source in containers(columns, tmp_path):
            check(source, arguments)


LINES = pd.DataFrame(
    [(at, item) for at, basket in enumerate(TEXTBOOK) for item in basket], columns=list(LONG)
)
ONEHOT = pd.crosstab(LINES.basket, LINES["item"])


@pytest.mark.parametrize(
    ("make", "inferred"),
    [
        (lambda: LINES, 'layout="long", basket="basket", item="item"'),
        (lambda: LINES.set_index("basket"), 'basket="basket"'),
        (lambda: LINES.assign(odd=[1, "a", {2}] * 8), 'basket="basket"'),
        (lambda: LINES.astype({"item": pd.CategoricalDtype(ONEHOT.columns[::-1])}), "long"),
        (lambda: pl.from_pandas(LINES).lazy(), "long"),
        (lambda: pa.Table.from_pandas(LINES).to_reader(), "long"),
        (lambda: duckdb.connect().from_df(LINES).filter("basket >= 0"), "long"),
        (lambda: pd.DataFrame({"TID": range(9), "bag": list(map(set, TEXTBOOK))}), "list"),
        (lambda: pd.DataFrame({"items": list(map("; ".join, TEXTBOOK))}), 'separator=";"'),
        (lambda: pd.DataFrame({"items": list(map(str, TEXTBOOK))}), "list"),
        (lambda: ONEHOT, 'layout="onehot"'),
        (lambda: ONEHOT.reset_index(names="Unnamed: 0"), '"Unnamed: 0"'),
        (lambda: ONEHOT.reset_index(drop=True).replace(0, np.nan) * 2.5, "onehot"),
        (lambda: ONEHOT.astype(bool).astype(pd.SparseDtype(bool, False)), "onehot"),
        (lambda: ONEHOT.astype(bool).astype(pd.SparseDtype(bool, True)), "onehot"),
        (lambda: ONEHOT.astype(pd.SparseDtype(int, 0)), "onehot"),
    ],
)
def test_a_frame_with_one_sensible_reading_needs_no_arguments(make, inferred):
    result = sqlmine.mine(make(), min_count=2)
    assert found(result) == EXPECTED
    assert inferred in " ".join(summary(result)["notes"])


def test_a_relation_of_the_same_connection_is_read_in_place(con):
    assert found(sqlmine.mine(con.table("lines"), con, min_count=2)) == EXPECTED


def test_onehot_rows_with_no_item_count_and_rows_of_one_key_merge():
    frame = pa.table({"who": list("aabc"), "x": [1, 0, 0, None], "y": [0, 1, -2, float("nan")]})
    result = sqlmine.mine(frame, columns=["x", "y"], layout="onehot", min_count=1)
    assert (summary(result)["baskets"], itemsets_of(result)) == (4, {("x",): 1, ("y",): 1})
    result = sqlmine.mine(frame, basket="who", layout="onehot", min_count=1)
    assert (summary(result)["baskets"], itemsets_of(result)[("x", "y")]) == (3, 1)


def test_a_onehot_file_of_a_thousand_columns(tmp_path):
    flags = np.random.default_rng(0).random((30, 1000)) < 0.02
    pd.DataFrame(flags).add_prefix("p ").to_csv(tmp_path / "wide.csv")
    result = sqlmine.mine(tmp_path / "wide.csv", min_count=1, max_size=1)
    assert itemsets_of(result) == {(f"p {at}",): n for at, n in enumerate(flags.sum(0)) if n}


def test_a_onehot_cell_that_is_no_flag_is_an_error():
    frame = pa.table({"x": ["yes", "no", "no"], "y": ["no", "no", "maybe"]})
    with pytest.raises(sqlmine.SqlmineError, match=r"column .y. .* holds 'maybe'"):
        sqlmine.mine(frame, layout="onehot", min_count=1)


@pytest.mark.parametrize("as_file", [False, True])
def test_attributes_bin_numbers_into_readable_ranges(tmp_path, as_file):
    source = pd.DataFrame(
        {
            "id": range(8),
            "age": [18, 20, 30, 35, 40, 41, 60, 90],
            "price": [0.5, 0.5, 0.5, 0.5, 1.5, 2.5, 3.5, None],
            "floor": [1, 1, 1, 1, 1, 1, 1, 2],
            "zip": ["007", "007", "010", "011", "012", None, None, None],
        }
    )
    if as_file:
        source.to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
        source = tmp_path / "a.csv"
    result = sqlmine.mine(source, layout="attributes", bins=2, min_count=1, max_size=1)
    assert {items[0]: count for items, count in itemsets_of(result).items()} == {
        **{"age=under 40": 4, "age=40 or more": 4, "price=under 1": 4, "price=1 or more": 3},
        **{"floor=1": 7, "floor=2": 1, "zip=007": 2, "zip=010": 1, "zip=011": 1, "zip=012": 1},
    }


def test_letter_case_is_pointed_out_and_folded_on_request():
    baskets = [["Milk", "tea"], ["milk", "MILK"], ["milk", None], ["Éclair"], ["éclair"]]
    apart = sqlmine.mine(baskets, min_count=1)
    assert itemsets_of(apart)[("milk",)] == 2
    assert "'MILK' and 'milk'; 'Éclair' and 'éclair'" in apart.describe()
    folded = sqlmine.mine(baskets, min_count=2, fold_case=True)
    assert itemsets_of(folded) == {("milk",): 3, ("Éclair",): 2}
    assert summary(folded)["notes"] == []


def test_max_basket_size_counts_distinct_items_and_changes_n(con, algorithm):
    con.execute("insert into lines from lines; insert into lines values (null, 'I1')")
    result = sqlmine.mine("lines", con, **LONG, max_basket_size=3, min_count=1, algorithm=algorithm)
    assert found(result) == oracle.mine(TEXTBOOK[:7])
    assert summary(result).items() >= {"baskets": 7, "rows_read": 49, "rows_left_out": 17}.items()


def test_a_few_huge_baskets_are_pointed_out():
    baskets = [[1, 2]] * 200 + [range(100)]
    assert "1 of the 201 baskets" in sqlmine.mine(baskets, min_count=5).describe()
    assert summary(sqlmine.mine([range(40)] * 200, min_count=5, max_size=1))["notes"] == []


@pytest.mark.parametrize("min_count", [1, 99])
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([[1, "a"], [1]], "one type; got int and str"),
        ([["a"], ["a", 1.5]], "one type; got float and str"),
        (["milk", "bread"], "got a str"),
        ([[["a"]]], "single values"),
        (np.eye(3, dtype=bool), "A matrix"),
        (pd.DataFrame({"basket": [1, 1], "item": [1, "a"]}), "mixes values"),
    ],
)
def test_baskets_that_are_not_sets_of_one_type_are_refused(source, message, min_count):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.mine(source, min_count=min_count)
