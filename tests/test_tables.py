"""Sources in the database: names, keys and the types of items."""

import oracle
import pytest
from helpers import LONG, TEXTBOOK, found, itemsets_of, summary

import sqlmine

EXPECTED = oracle.mine(TEXTBOOK, min_count=2)


@pytest.mark.parametrize(
    ("setup", "source"),
    [
        ("create view recent as from lines", "recent"),
        ("create temp table held as from lines", "HELD"),
        ("create schema sales; create table sales.lines as from lines", "sales.lines"),
        ("", "memory.main.lines"),
        ('create table "a.b" as from lines', "a.b"),
        ('create table "a.b" as from lines', 'main."a.b"'),
        ('create table "it\'s ""odd""; --" as from lines', 'it\'s "odd"; --'),
        ("create table selection as from lines", "selection"),
        ("", "select * from lines; -- all of them"),
        ("", "-- why\nWITH l as (from lines) from l -- end"),
        ("", "from lines order by random()"),
        ("set default_order = 'desc'; set integer_division = true", "lines"),
        ("set preserve_insertion_order = false; set default_collation = 'nocase'", "lines"),
    ],
)
def test_ways_to_name_a_source(con, algorithm, setup, source):
    con.execute(setup or "select 1").fetchall()
    assert found(sqlmine.mine(source, con, **LONG, min_count=2, algorithm=algorithm)) == EXPECTED


@pytest.mark.parametrize(
    "keys",
    [
        ["basket - 4"],
        ["(basket - 128)::tinyint"],
        ["basket * 1000000007"],
        ["basket + 9223372036854775000"],
        ["basket - 9223372036854775807 - 1"],
        ["basket::ubigint + 18446744073709551000::ubigint"],
        ["'order ' || basket"],
        ["basket // 3", "date '2026-01-01' + (basket % 3)::integer"],
    ],
)
def test_basket_keys(con, algorithm, keys):
    columns = ", ".join(f'{key} as "key {at}"' for at, key in enumerate(keys))
    con.execute(f"create table keyed as select {columns}, item from lines")
    con.execute("insert into keyed by name select 'I1' as item from range(3)")
    names = [f"KEY {at}" for at in range(len(keys))]
    result = sqlmine.mine("keyed", con, basket=names, item="item", min_count=2, algorithm=algorithm)
    assert found(result) == EXPECTED
    assert summary(result).items() >= {"baskets": 9, "rows_read": 27, "rows_left_out": 3}.items()


@pytest.mark.parametrize("name", [None, "kept"])
@pytest.mark.parametrize(
    "item",
    [
        "n::tinyint",
        "n::hugeint << 100",
        "n / 4",
        "(n / 4)::decimal(5, 2)",
        "n > 1",
        "date '2026-01-01' + n",
        "timestamptz '2026-01-01' + to_hours(n)",
        "to_days(n)",
        "md5(item)::uuid",
        "encode(item)",
        "item::enum('I1', 'I2', 'I3', 'I4', 'I5', 'I6')",
    ],
)
def test_items_keep_their_type_and_come_sorted(con, algorithm, item, name):
    con.execute(
        f"create table typed as select basket, {item} as item "
        "from (select *, item[2]::integer as n from lines)"
    )
    result = sqlmine.mine("typed", con, **LONG, min_count=1, algorithm=algorithm, name=name)
    [item_type] = con.sql("select item from typed").types
    assert str(con.sql(f"select antecedent from {result.rules}").types[0]) == f"{item_type}[]"
    wrong = con.sql(
        f"""with baskets as (select list(item) as held from typed group by basket)
        from {result.itemsets}
        where items <> list_sort(items)
            or count <> (select count(*) from baskets where list_has_all(held, items))"""
    )
    assert len(wrong) == 0
    assert result.itemsets.to_arrow().num_rows == len(result.itemsets) >= 3
    assert result.rules.to_arrow().num_rows == len(result.rules) >= 2


def test_text_is_compared_by_code_point_whatever_the_collation(con, algorithm):
    con.execute("create table cased (basket integer, item varchar collate nocase)")
    con.execute("insert into cased values (1, 'a'), (1, 'B'), (1, 'A')")
    result = sqlmine.mine("cased", con, **LONG, min_count=1, algorithm=algorithm)
    assert itemsets_of(result) == oracle.all_counts([["a", "B", "A"]])


def test_where_decides_the_baskets(con, algorithm):
    where = "lines.basket < 5 and item <> 'I2' -- comment"
    result = sqlmine.mine("lines", con, **LONG, where=where, min_count=1, algorithm=algorithm)
    assert found(result) == oracle.mine([set(basket) - {"I2"} for basket in TEXTBOOK[:5]])


def test_a_random_sample_is_read_once(con, algorithm):
    con.execute(
        "create view coin as select b as basket, 1 as item from range(999) t(b) where random() < .5"
    )
    result = sqlmine.mine("coin", con, **LONG, min_count=1, algorithm=algorithm)
    assert itemsets_of(result) == {(1,): summary(result)["baskets"]}


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [({"min_support": 0.9}, r"0.778 \(7 of 9"), ({"min_count": 1, "where": "false"}, "0 baskets")],
)
def test_nothing_frequent_gives_all_the_columns_and_a_hint(con, algorithm, arguments, hint):
    full = sqlmine.mine("lines", con, **LONG, min_count=2)
    with pytest.warns(sqlmine.SqlmineWarning, match=hint):
        empty = sqlmine.mine("lines", con, **LONG, **arguments, algorithm=algorithm)
    assert empty.rules.to_arrow().schema == full.rules.to_arrow().schema
    assert empty.itemsets.to_arrow().schema == full.itemsets.to_arrow().schema
    assert found(empty) == ({}, {})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"min_support": 0}, r"in \(0, 1\]; got 0\. .*min_count=1"),
        ({"min_support": 5}, "got 5. For 5% pass 0.05; for 5 baskets pass min_count=5"),
        ({"min_support": float("nan")}, "got nan"),
        ({"min_support": "1%"}, "got '1%'. For 1% pass 0.01"),
        ({"min_count": 0.5}, "got 0.5. .*min_support=0.5"),
        ({"min_confidence": 80}, "got 80. For 80% pass 0.8"),
        ({"min_lift": -1}, "min_lift .* got -1"),
        ({"max_size": 0}, "max_size .* got 0"),
        ({"algorithm": "eclat"}, "'fpgrowth'; got 'eclat'"),
        ({"source": "line"}, 'no table, view or file "line". Tables here: lines'),
        ({"source": 5}, "got int"),
        ({"source": "select 1; drop table lines"}, "syntax error"),
        ({"item": "sku"}, 'no column "sku". Its columns: basket, item'),
        ({"where": "price > 1"}, "(?s)price > 1.*Its columns: basket, item"),
        ({"where": "true)) as s; drop table lines; from ((select 1"}, "single SELECT"),
        ({"name": "nowhere.shop"}, 'no schema "nowhere"'),
        ({"con": "missing.duckdb"}, "no database file missing.duckdb"),
    ],
)
def test_wrong_arguments_name_the_value_and_the_remedy(con, arguments, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.mine(**{"source": "lines", "con": con, **LONG, "min_count": 2, **arguments})
    assert len(con.sql("from lines")) == 24
