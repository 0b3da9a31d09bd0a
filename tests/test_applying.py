"""recommend, evaluate, baskets and compare, against brute force."""

import datetime
import json
import random

import duckdb
import oracle
import pandas as pd
import pyarrow as pa
import pytest
import strategies
from helpers import LONG, REFERENCE, ROOT, TEXTBOOK, catalog, needs_reference, rows
from hypothesis import strategies as st
from test_features import SHOPS, shop_lines

import sqlmine
from sqlmine.analysis import recommending
from sqlmine.baskets import random_keys

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is frequent", "ignore:No item of others")


def sides(row):
    return tuple(row["antecedent"]), tuple(row["consequent"])


def counted(baskets, left, right):
    counts = oracle.all_counts(baskets)
    return counts[tuple(sorted(left + right))], counts[left], counts[right]


def offers(handle, *keys):
    by_basket = {}
    for row in rows(handle.top(None)):
        offered = by_basket.setdefault(tuple(row[key] for key in keys), [])
        offered.append((row["item"], row["confidence"], row["lift"]))
        assert row["rank"] == len(offered)
    return by_basket


def test_evaluate_and_recommend_on_other_baskets(warehouse, monkeypatch):
    monkeypatch.setattr(recommending, "_PART_BASKETS", 40)

    @strategies.examples(warehouse, 40)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[65, 5, 17, 129]))
        question, n = data.draw(strategies.questions(baskets)), data.draw(st.integers(1, 3))
        others = [basket[1:] for basket in baskets[1:]] + baskets[:1]
        warehouse.create_lines(baskets)
        warehouse.create_lines(others, "others")
        result = sqlmine.mine("lines", warehouse.con, **LONG, **question)
        mined = oracle.mine(baskets, **question)[1]
        evaluated = rows(result.evaluate("others"))
        assert len(evaluated) == len(mined)
        counts = oracle.all_counts(others)
        for row in evaluated:
            left, right = sides(row)
            count = counts[tuple(sorted(left + right))]
            assert (row["count"], row["antecedent_count"], row["consequent_count"]) == (
                count,
                counts[left],
                counts[right],
            )
            assert row["confidence"] == (count / counts[left] if counts[left] else None)
            assert row["mined_confidence"] == mined[left, right][0] / mined[left, right][1]
        least = data.draw(st.sampled_from([0, 1]))
        expected = (oracle.recommend(mined, len(baskets), basket, n, least) for basket in others)
        assert offers(result.recommend("others", n, min_lift=least), "basket") == {
            (at,): best for at, best in enumerate(expected) if best
        }
        result.drop()
        assert warehouse.objects() == ["lines", "others"]


def test_every_call_on_a_stored_result_with_segments(warehouse):
    warehouse.create("shops", shop_lines(SHOPS))
    sqlmine.mine("shops", warehouse.con, **LONG, by="shop", min_count=2, max_size=2, name="shop")
    result = sqlmine.open("shop", warehouse.con)
    mined = {shop: oracle.mine(some, min_count=2, max_size=2)[1] for shop, some in SHOPS.items()}
    again = [
        {name: row[name] for name in result.rules.columns} for row in rows(result.evaluate("shops"))
    ]
    assert sorted(again, key=str) == sorted(rows(result.rules), key=str)

    new = {"north": [["I1"]], "south": [["I1"]], None: [["I1"]], "west": [["I1"]]}
    assert offers(result.recommend(shop_lines(new), min_lift=0), "shop") == {
        (shop,): oracle.recommend(mined[shop], len(SHOPS[shop]), ["I1"], 5, 0) for shop in SHOPS
    }
    lacking = rows(result.baskets("I1", ["I2", "I3"], missing=True).top(None))
    assert {(row["shop"], row["basket"]): row["items"] for row in lacking} == {
        (shop, at): sorted(basket)
        for shop, some in SHOPS.items()
        for at, basket in enumerate(some)
        if "I1" in basket and not {"I2", "I3"} <= set(basket)
    }

    compared = rows(result.compare(None, "south"))
    assert sorted(map(sides, compared)) == sorted({*mined[None], *mined["south"]})
    for row in compared:
        (a, of_a, _), (b, of_b, _) = (counted(SHOPS[shop], *sides(row)) for shop in (None, "south"))
        assert (row["count_a"], row["count_b"], row["in_b"]) == (a, b, sides(row) in mined["south"])
        assert row["difference"] == (b / of_b - a / of_a if of_a and of_b else None)
        tails = (oracle.p_value(of_a + of_b, n, of, a + b) for n, of in ((a, of_a), (b, of_b)))
        assert row["p_value"] == pytest.approx(min(1, 2 * min(tails)))
        assert row["item_not_sold"]


def test_a_real_difference_is_found_and_adjusted():
    shops = {"a": [["x", "y"]] * 40 + [["x"]] * 10, "b": [["x", "y"]] * 3 + [["x"]] * 47}
    lines = shop_lines(shops)
    result = sqlmine.mine(lines, **LONG, by="shop", min_count=10)
    first, second = rows(result.compare("a", "b", source=lines).top())
    assert (first["rule"], first["count_b"], first["in_b"], first["item_not_sold"]) == (
        "x => y",
        3,
        False,
        False,
    )
    assert first["adjusted_p_value"] == pytest.approx(
        4 * oracle.p_value(100, 40, 50, 43), rel=1e-9, abs=0
    )
    assert second["adjusted_p_value"] == 1


@pytest.mark.parametrize(
    "lines",
    [
        f"select order_id as basket, product as item from '{ROOT}/datasets/synthetic_orders.csv'",
        pytest.param(
            f"select Transaction as basket, Item from '{REFERENCE}/data/BreadBasket_DMS.csv'",
            marks=needs_reference,
        ),
    ],
    ids=["synthetic", "bakery"],
)
@pytest.mark.slow
def test_random_halves_seldom_differ(lines):
    con, differing = duckdb.connect(), 0
    con.execute(f"create table lines as {lines}")
    for seed in range(20):
        halves = random.Random(seed).choices([0, 1], k=10_000)
        con.execute(
            "create or replace table halves as select *, ?[basket + 1] as half from lines", [halves]
        )
        result = sqlmine.mine("halves", con, **LONG, by="half", min_count=8)
        compared = result.compare(0, 1)
        assert len(compared) > 300
        differing += len(compared.top(1, where="adjusted_p_value <= 0.05"))
    assert differing <= 1


def test_recommend_takes_lists_frames_and_files(tmp_path):
    numbers = [[int(item[1]) for item in basket] for basket in TEXTBOOK]
    result, mined = sqlmine.mine(numbers, min_count=2), oracle.mine(numbers, min_count=2)[1]
    expected = {(0,): oracle.recommend(mined, 9, [5], 5)}
    (tmp_path / "new.csv").write_text("5\n")
    for source, how in (([5], {}), ([[5], [77]], {}), (tmp_path / "new.csv", {"layout": "lines"})):
        assert offers(result.recommend(source, **how), "basket") == expected
    frame = pa.table({"who": ["a"], "day": [1], "sku": [5.0]})
    keyed = result.recommend(frame, basket=["who", "day"], item="sku")
    assert offers(keyed, "basket_who", "basket_day") == {("a", 1): expected[0,]}


def test_other_data_is_folded_like_the_mined():
    result = sqlmine.mine([["Tea", "milk"], []] * 2, fold_case=True)
    assert [row["item"] for row in rows(result.recommend(["TEA"]))] == ["milk"]


def test_nodes_that_draw_the_same_id_get_new_keys(monkeypatch):
    result = sqlmine.mine(TEXTBOOK, min_count=1)
    monkeypatch.setattr(random_keys, "FIRST_SEED", 1)
    assert all(row["support"] == row["mined_support"] for row in rows(result.evaluate(TEXTBOOK)))


def test_the_mined_baskets_must_be_at_hand_and_unchanged(con):
    with pytest.raises(sqlmine.UsageError, match=r"from a Python iterable\. Pass it as source"):
        sqlmine.mine(TEXTBOOK).baskets("I1", "I2")
    result = sqlmine.mine("lines", con, where="basket > 0")
    assert len(result.baskets("I1", "I2")) == 3
    with pytest.raises(sqlmine.UsageError, match="Mine again with by"):
        result.compare(1, 2)
    con.execute("insert into lines values (99, 'I1')")
    with pytest.raises(sqlmine.SqlmineError, match="9 baskets, not 8"):
        result.baskets("I1", "I2")


def test_the_commands_mirror_the_calls(cli, db):
    with duckdb.connect(db) as con:
        con.execute("create table shops as select *, nullif(basket % 2, 0) as odd from lines")
    cli(
        "mine",
        "shops",
        "--db",
        db,
        "--basket",
        "basket",
        "--item",
        "item",
        "--by",
        "odd",
        "--name",
        "shop",
    )
    with sqlmine.open("shop", db) as result:
        answers = {
            ("recommend", "shops", "-n", 1, "--min-lift", 0, "--fill"): rows(
                result.recommend("shops", 1, min_lift=0, fill=True).top(None)
            ),
            ("backtest", "shops", "--seed", 3): rows(result.backtest("shops", seed=3).top(None)),
            ("highlights", "--top", 3): rows(result.highlights(3)),
            ("evaluate", "shops", "--top", 1): rows(result.evaluate("shops").top(1)),
            ("compare", 1, "NULL"): rows(result.compare(1, None).top(None)),
            ("baskets", "--antecedent", "I1", "--consequent", "I2"): rows(
                result.baskets("I1", "I2").top(None)
            ),
        }
    for (command, *more), expected in answers.items():
        printed = json.loads(cli(command, "shop", *more, "--db", db, "--format", "json").stdout)
        assert (
            [row | {"conviction": 0} for row in printed]
            == [row | {"conviction": 0} for row in expected]
            != []
        )
        assert cli(command, "shop", *more, "--db", db).stdout
    assert 'by odd: "1", "NULL"' in cli("compare", "shop", 1, 2, "--db", db, status=1).stderr


def test_keys_that_went_through_pandas_still_match(warehouse):
    lines = pa.table(
        {"day": [datetime.date(2026, 1, 2)] * 2, "basket": [1, 1], "item": [7, 8], "aisle": [1, 2]}
    )
    warehouse.create("days", lines)
    result = sqlmine.mine("days", warehouse.con, **LONG, by="day", levels="aisle", min_count=1)
    frame = lines.to_pandas(date_as_object=False).astype({"item": float, "aisle": float})
    assert {row["count"] for row in rows(result.evaluate(frame))} == {1}


def test_segments_are_named_as_a_frame_gives_them():
    lines = shop_lines({1: TEXTBOOK, None: TEXTBOOK})
    result = sqlmine.mine(lines, **LONG, by="shop", min_count=4)
    assert len(result.compare(*result.summary.to_pandas()["shop"], source=lines)) == 6


def test_unknown_items_are_pointed_out_and_answers_can_be_freed(con):
    result = sqlmine.mine("lines", con, name="shop", fold_case=True, antecedent="i1")
    before = catalog(con)
    with pytest.warns(sqlmine.SqlmineWarning, match="No item of a Python iterable"):
        answers = [result.recommend(pd.Series(["tea"])), result.baskets("i1", "i2")]
    assert [len(con.sql(f"from {answer}")) for answer in answers] == [0, 4]
    for answer in answers:
        answer.drop()
    assert catalog(con) == before


def test_the_recorded_file_is_found_from_elsewhere_and_never_overwritten(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("tea,milk\ntea,milk,jam\n")
    cli("mine", "a.csv", "--layout", "lines", "--db", "a.duckdb", "--name", "a")
    monkeypatch.chdir(tmp_path.parent)
    asked = [
        "baskets",
        "a",
        "--db",
        tmp_path / "a.duckdb",
        "--antecedent",
        "tea",
        "--consequent",
        "jam",
    ]
    assert "jam, milk, tea" in cli(*asked).stdout
    assert "is the input" in cli(*asked, "--output", tmp_path / "a.csv", status=1).stderr


def test_positions_are_those_of_the_source_whatever_where_leaves(tmp_path):
    frame = pd.DataFrame({"n": range(9), "items": list(map("|".join, TEXTBOOK))})
    frame.to_csv(tmp_path / "a.csv", index=False)
    for source in (frame, tmp_path / "a.csv"):
        result = sqlmine.mine(source, item="items", where="n > 2", min_count=1)
        held = rows(result.baskets("I1", "I2", source=source).top())
        assert [row["basket"] for row in held] == [
            at for at in range(3, 9) if {"I1", "I2"} <= set(TEXTBOOK[at])
        ]


def test_a_file_is_read_again_with_its_separator(tmp_path):
    (tmp_path / "a.txt").write_text("a b:c\na b:c\n")
    assert (
        len(sqlmine.mine(tmp_path / "a.txt", layout="lines", separator=":").baskets("a b", "c"))
        == 2
    )


def test_a_table_of_another_database_is_not_looked_for_beside_the_result(con, db):
    with sqlmine.mine("lines", con, into=db, name="shop") as result:
        assert len(result.baskets("I1", "I2")) == 4
        con.begin()
        with pytest.raises(sqlmine.SqlmineError, match="inside a transaction"):
            result.evaluate("lines")
    with pytest.raises(sqlmine.UsageError, match="in another database"):
        sqlmine.open("shop", db).baskets("I1", "I2")
