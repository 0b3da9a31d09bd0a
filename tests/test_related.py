"""related() and profile()."""

import json
from functools import partial
from itertools import pairwise, product

import duckdb
import oracle
import pytest
import strategies
from helpers import LONG, ROOT, TEXTBOOK, as_lines, catalog, rows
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
    how = {"n": n, "order_by": order_by, "items": items, "algorithm": algorithm}
    table = sqlmine.related(baskets, significant=False, **how)
    assert rows(table) == partners(baskets, n, order_by, items)


def test_a_stored_table_lives_beside_a_result_of_the_same_name(cli, db):
    arguments = ["lines", "--db", db, "--name", "shop", "--min-count", 2]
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


def in_kinds(baskets):
    lines = as_lines(baskets)
    return lines.append_column("kind", [[(item or 0) % 3 for item in lines["item"].to_pylist()]])


def test_by_default_a_partner_beats_chance_and_basket_size(warehouse):
    warehouse.create_lines(strategies.shoppers(0, 2000, 20, planted=0.3))
    assert pairs_of(sqlmine.related("lines", warehouse.con)) == {(0, 1), (1, 0)}
    assert len(sqlmine.related("lines", warehouse.con, min_count=2)) == 100
    assert len(sqlmine.related("lines", warehouse.con, min_count=9, significant=True)) == 2


def pairs_of(table):
    return {(row["item"], row["related_item"]) for row in rows(table)}


def test_a_table_with_no_significant_pair_says_what_to_do():
    with pytest.warns(sqlmine.SqlmineWarning, match="significant=False"):
        assert len(sqlmine.related(TEXTBOOK)) == 0


def test_across_and_same_split_the_partners(warehouse):
    warehouse.create("lines", in_kinds(strategies.shoppers(0, 200, 9)))
    related = partial(sqlmine.related, "lines", warehouse.con, **LONG, n=9, min_count=2)
    every = pairs_of(related())
    alike = {(one, other) for one, other in every if one % 3 == other % 3}
    assert pairs_of(related(same="kind")) == alike != set()
    assert pairs_of(related(across="kind")) == every - alike


def test_substitutes_are_those_of_brute_force(warehouse):
    @strategies.examples(warehouse, 12)
    def check(data):
        varied = strategies.shoppers(data.draw(st.integers(0, 99)), 90, 8)
        baskets = data.draw(st.just(varied) | strategies.baskets(sizes=[17, 65]))
        counts = oracle.all_counts(baskets)
        items = [key[0] for key in counts if len(key) == 1]
        asked = data.draw(st.sampled_from([None, items[:1]]))
        warehouse.create_lines(baskets)
        how = {"substitutes": True, "min_count": 2, "n": 9, "items": asked}
        table = rows(sqlmine.related("lines", warehouse.con, **how).top(None))
        shortfalls = {}
        for item, other in product(asked or items, items):
            expected = oracle.expected_count(baskets, [item], other)
            shortfall = expected - counts[tuple(sorted({item, other}))]
            if item != other and expected > 2 - 1e-9 and shortfall > 1e-6:
                shortfalls[item, other] = pytest.approx(shortfall)
        found = {(r["item"], r["related_item"]): r["expected_count"] - r["count"] for r in table}
        assert found == shortfalls
        for above, below in pairwise(found):
            assert above[0] != below[0] or found[above] >= found[below] - 1e-5


@pytest.mark.parametrize("customer", [None, "who"])
def test_items_that_never_meet_are_substitutes(warehouse, customer):
    baskets = [
        [item for item in basket if {18, 19} - set(basket) or item != 18 + at % 2]
        for at, basket in enumerate(strategies.shoppers(0, 2000, 20))
    ]
    warehouse.create("lines", as_lines(baskets, who=[at // 2 for at in range(2000)]))
    table = sqlmine.related("lines", warehouse.con, **LONG, substitutes=True, customer=customer)
    assert pairs_of(table) == {(18, 19), (19, 18)}
    assert {row["count"] for row in rows(table)} == {0}


@pytest.mark.parametrize("items", [[1, 2], ["x" * 9000, "y"]])
def test_postgres_finds_an_items_partners_by_an_index(postgres, items):
    postgres.create_lines([items, items, []])
    for _ in range(2):
        sqlmine.related("lines", postgres.con, min_count=2, name="shop", replace=True)
    [(index,)] = postgres.sql("select indexdef from pg_indexes where tablename like 'shop%'")
    assert index.endswith("(item)")
