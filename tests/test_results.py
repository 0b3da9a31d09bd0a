"""Handles, stored results and derived ones."""

import duckdb
import oracle
import pytest
from helpers import LONG, TEXTBOOK, catalog, found, rows, summary

import sqlmine


@pytest.fixture(params=[None, "shop"])
def result(request, con, algorithm):
    return sqlmine.mine("lines", con, **LONG, min_count=2, algorithm=algorithm, name=request.param)


def test_a_handle_gives_the_same_rows_every_way(result):
    top = result.rules.top(3, order_by="Confidence", where="len(consequent) = 1")
    names = ["I4 => I2", "I5 => I1", "I5 => I2"]
    assert len(top) == 3
    assert top.to_pandas()["rule"].tolist() == top.to_polars()["rule"].to_list()
    assert [row["confidence"] for row in rows(top)] == [1, 1, 1]
    assert set(names) < {
        row["rule"] for row in rows(result.rules.top(None, where="confidence = 1"))
    }
    assert result.con.sql(f"from {top}").to_arrow_table() == top.to_arrow()
    assert rows(result.itemsets.top(1)) == [
        {"items": ["I2"], "size": 1, "count": 7, "support": 7 / 9}
    ]
    with pytest.raises(sqlmine.UsageError, match="order_by is one of"):
        result.rules.top(order_by="lift; drop table lines")


def test_drop_removes_the_result_and_nothing_else(con, result):
    con.execute("create table shop_notes as select 1")
    str(result.rules), str(result.rules.top())
    result.drop()
    assert catalog(con) == [("main", "lines"), ("main", "shop_notes")]
    with pytest.raises(sqlmine.SqlmineError, match="was dropped"):
        len(result.rules)


@pytest.mark.parametrize(
    "changes",
    [
        {"min_confidence": 0},
        {"min_lift": 1.2, "max_antecedent": 1},
        {"min_count": 4},
        {"max_size": 2},
    ],
)
def test_derived_rules_equal_a_new_run_and_need_neither_source_nor_parent(con, result, changes):
    con.execute("drop table lines")
    derived = result.derive_rules(**changes)
    result.drop()
    assert found(derived) == oracle.mine(TEXTBOOK, **{"min_count": 2, **changes})
    assert summary(derived).items() >= changes.items()


def test_rules_can_be_derived_in_place_from_itemsets_alone(con):
    result = sqlmine.mine("lines", con, **LONG, min_count=2, rules=False, name="shop")
    assert len(result.rules) == 0
    result.derive_rules(min_confidence=0.5, name="shop", replace=True)
    assert found(result) == oracle.mine(TEXTBOOK, min_count=2, min_confidence=0.5)


@pytest.mark.parametrize("changes", [{"min_count": 1}, {"min_support": 0.1}, {"max_size": 3}])
def test_deriving_refuses_what_needs_more_itemsets(changes):
    with pytest.raises(sqlmine.SqlmineError, match="Mine again"):
        sqlmine.mine(TEXTBOOK, min_count=2, max_size=2).derive_rules(**changes)


@pytest.mark.parametrize(
    ("name", "rules"), [("shop", "shop_rules"), ("s.My 'Shop'", "s.\"My 'Shop'_rules\"")]
)
def test_a_bare_client_reads_the_views_after_a_rename_or_an_attach(db, algorithm, name, rules):
    duckdb.connect(db).execute("create schema s").close()
    sqlmine.mine("lines", db, **LONG, min_count=2, algorithm=algorithm, name=name).close()
    moved = db.rename(db.with_name("other.duckdb"))
    query = "select lift from {} where antecedent = ['I5'] and consequent = ['I1', 'I2']"
    with duckdb.connect(moved, read_only=True) as con:
        assert con.sql(query.format(rules)).fetchall() == [(2.25,)]
    with duckdb.connect() as con:
        con.execute(f"attach '{moved}' as alias (read_only)")
        assert con.sql(query.format(f"alias.{rules}")).fetchall() == [(2.25,)]
        assert len(con.sql(f"from alias.{rules.replace('_rules', '_itemsets')}")) == 13
        assert len(con.sql(f"from alias.{rules.replace('_rules', '_summary')}")) == 1
        assert found(sqlmine.open(f"alias.{name}", con)) == oracle.mine(TEXTBOOK, min_count=2)


def test_open_names_the_results_that_exist(con):
    sqlmine.mine("lines", con, **LONG, min_count=2, name="shop")
    assert sqlmine.list_results(con) == ["shop"]
    with pytest.raises(
        sqlmine.SqlmineError, match=r'no result named "shpo"\. Stored results: shop'
    ):
        sqlmine.open("shpo", con)


def test_a_later_format_is_refused(con):
    sqlmine.mine("lines", con, **LONG, min_count=2, name="shop")
    con.execute("update shop_run_sqlmine set format_version = 99")
    with pytest.raises(sqlmine.SqlmineError, match="Upgrade sqlmine"):
        sqlmine.open("shop", con)


def test_a_name_opens_its_result_and_earlier_answers_outlast_a_replace(con):
    con.execute("create schema s")
    result = sqlmine.mine("lines", con, min_count=2, name="s.shop")
    tested, before = result.significant(alpha=1), len(result.rules)
    sqlmine.mine("lines", con, min_count=4, name=result.name, replace=True)
    assert len(tested) == before > len(sqlmine.open(result.name, con).rules)


def test_a_temporary_result_outlasts_a_rollback_of_the_caller(con, algorithm):
    result = sqlmine.mine(
        "select basket, item[2]::int as item from lines",
        con,
        min_count=2,
        rules=False,
        algorithm=algorithm,
    )
    con.begin()
    assert len(con.sql(f"from {result.itemsets}")) == 13
    con.rollback()
    assert len(result.itemsets) == len(con.sql(f"from {result.itemsets}")) == 13
