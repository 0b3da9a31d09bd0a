"""related() and profile()."""

import json

import duckdb
import oracle
import pytest
import strategies
from helpers import LONG, ROOT, TEXTBOOK, catalog, rows
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from sqlmine.analysis import yields
from sqlmine.api import profiling


def partners(baskets, n, order_by, items):
    total, counts, table = len(baskets), oracle.all_counts(baskets), []
    for item in sorted(items or (key[0] for key in counts if len(key) == 1)):
        candidates = []
        for key, count in counts.items():
            if len(key) == 2 and item in key and count >= 2:
                [other] = set(key) - {item}
                chance = counts[(item,)] * counts[(other,)]
                row = {"item": item, "related_item": other, "count": count}
                row |= {"confidence": count / counts[(item,)], "lift": count * total / chance}
                row["leverage"] = (count * total - chance) / total**2
                candidates += [row] * (row["lift"] > 1)
        candidates.sort(key=lambda row: (-row[order_by], -row["count"], row["related_item"]))
        table += [row | {"rank": rank} for rank, row in enumerate(candidates[:n], 1)]
    return table


@given(
    baskets=strategies.baskets(),
    n=st.integers(1, 4),
    order_by=st.sampled_from(["leverage", "lift", "confidence", "count"]),
    one_item=st.booleans(),
)
def test_partners_are_those_of_brute_force(algorithm, baskets, n, order_by, one_item):
    items = baskets[0][:1] if one_item else None
    table = sqlmine.related(baskets, n=n, order_by=order_by, items=items, algorithm=algorithm)
    assert rows(table) == partners(baskets, n, order_by, items)


def test_a_stored_table_lives_beside_a_result_of_the_same_name(cli, db):
    arguments = ["lines", "--db", db, "--name", "shop"]
    cli("mine", *arguments)
    printed = json.loads(cli("related", *arguments, "-n", 2, "--format", "json").stdout)
    assert printed == partners(TEXTBOOK, 2, "leverage", None)
    assert "--replace" in cli("related", *arguments, status=1).stderr
    cli("drop", "shop", "--db", db)
    with duckdb.connect(db) as con:
        assert con.sql("from shop_related").to_arrow_table().to_pylist() == printed
    cli("drop", "shop", "--related", "--db", db)
    with duckdb.connect(db) as con:
        assert catalog(con) == [("main", "lines")]


@given(baskets=strategies.baskets(), exact=st.sampled_from([5, 300_000]))
def test_a_profile_is_exact_where_it_says_so(monkeypatch, baskets, exact):
    for module in (profiling, yields):
        monkeypatch.setattr(module, "EXACT_ITEMSETS", exact)
    profile, counts = sqlmine.profile(baskets), oracle.all_counts(baskets)
    assert profile.baskets == len(baskets)
    sizes = [row["size"] for row in profile.sizes.to_pylist() for _ in range(row["baskets"])]
    assert sizes == sorted(len(set(basket)) for basket in baskets)
    top = {(row["item"],): row["count"] for row in profile.top_items.to_pylist()}
    assert top == {key: count for key, count in counts.items() if len(key) == 1}
    for level in profile.supports.to_pylist():
        actual = sum(count / len(baskets) >= level["min_support"] for count in counts.values())
        assert level["itemsets"] == actual if level["exact"] else exact == 5


def test_a_profile_never_explodes():
    levels = sqlmine.profile([range(60)] * 2 + [[0, 1]] * 8).supports.to_pylist()
    by_count = {level["min_count"]: (level["itemsets"], level["exact"]) for level in levels}
    assert by_count[5] == (3, True)
    assert by_count[2] == (pytest.approx(2**60), False)


def test_profile_leaves_nothing_and_prints_both_ways(con, cli):
    assert "min_support=0.2" in repr(sqlmine.profile("lines", con, **LONG))
    assert catalog(con) == [("main", "lines")]
    done = cli("profile", ROOT / "datasets/textbook.csv")
    assert "9 baskets and 6 items; half hold up to 2 items" in done.stderr
    assert ["0.2", "2", "13", "exact"] in [line.split() for line in done.stdout.splitlines()]
    as_json = json.loads(cli("profile", ROOT / "datasets/textbook.csv", "--format", "json").stdout)
    assert as_json["top_items"][0] == {"item": "I2", "count": 7, "support": 7 / 9}
