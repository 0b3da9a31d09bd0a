"""by, label, values, levels and across, against brute force."""

import itertools
import json

import oracle
import pyarrow as pa
import pytest
import strategies
from helpers import LONG, REFERENCE, TEXTBOOK, found, needs_reference, rows, segments_of, summary
from hypothesis import strategies as st

import sqlmine
from sqlmine.miners.fpgrowth import shards

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is frequent")

SHOPS = {"north": TEXTBOOK, None: TEXTBOOK[3:], "south": [["I1", "I7"]] * 2}


def shop_lines(shops):
    """Basket ids repeat from shop to shop."""
    return pa.Table.from_pylist(
        [
            {"shop": shop, "basket": at, "item": item, "price": at + place / 4}
            for shop, baskets in shops.items()
            for at, basket in enumerate(baskets)
            for place, item in enumerate(basket or [None])
        ]
    )


def test_by_equals_separate_runs(warehouse, algorithm):
    @strategies.examples(warehouse, 60)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[17, 5, 65, 129]))
        question = data.draw(strategies.questions(baskets))
        shops = {"a": baskets[::2], None: baskets[1::4], "b": baskets[3::4]}
        warehouse.create("shops", shop_lines(shops))
        result = sqlmine.mine(
            "shops", warehouse.con, **LONG, by="shop", algorithm=algorithm, **question
        )
        expected = {shop: oracle.mine(some, **question) for shop, some in shops.items()}
        assert segments_of(result, shops) == expected
        sizes = {row["shop"]: row["baskets"] for row in rows(result.summary)}
        assert sizes == {shop: len(some) for shop, some in shops.items()}
        for row in rows(result.measures):
            some, sides = shops[row["shop"]], (tuple(row["antecedent"]), tuple(row["consequent"]))
            assert row["support"] == row["count"] / len(some)
            assert row["improvement"] == oracle.improvement(
                oracle.all_counts(some), len(some), *sides
            )
        result.drop()
        assert warehouse.objects() == ["lines", "shops"]


def test_a_stored_result_with_everything(warehouse):
    lines = shop_lines(SHOPS)
    names = [f"Item {item[1]}" for item in lines["item"].to_pylist()]
    lines = lines.append_column("name", [names]).append_column("aisle", lines["item"])
    warehouse.create("shops", lines)
    features = {"by": "shop", "label": "name", "values": "price", "across": "aisle"}
    sqlmine.mine("shops", warehouse.con, **LONG, **features, min_count=1, max_size=3, name="all")
    result = sqlmine.open("all", warehouse.con)
    assert [view.columns[0] for view in (result.itemsets, result.rules, result.summary)] == [
        "shop"
    ] * 3
    derived = result.derive_rules(min_support=0.3, top_k=4)
    assert segments_of(derived, SHOPS) == {
        shop: oracle.mine(some, min_support=0.3, top_k=4) for shop, some in SHOPS.items()
    }
    [rule] = rows(derived.rules.top(1, where="shop = 'south'"))
    assert (rule["rule"], rule["price_sum"]) == ("Item 1 => Item 7", 2.5)
    [tested] = rows(result.significant(alpha=1).top(1, where="shop is null", order_by="count"))
    counts = (tested[name] for name in ("count", "antecedent_count", "consequent_count"))
    assert tested["p_value"] == pytest.approx(oracle.p_value(6, *counts))
    assert result.highlights(2).columns[0] == "shop"


def test_the_correction_counts_the_segments():
    shops = dict.fromkeys("abc", [["x", "y"]] * 30 + [["z"]] * 30)
    [rule, *_] = rows(sqlmine.mine(shop_lines(shops), **LONG, by="shop", min_count=2).significant())
    assert rule["adjusted_p_value"] == pytest.approx(
        rule["p_value"] * 3 * 3 * 2 * 2, rel=1e-9, abs=0
    )


def test_by_in_other_layouts_and_over_several_columns(monkeypatch):
    monkeypatch.setattr(shards, "_MAX_LINES", 20)
    table = pa.table({"shop": list("aabbbbbbb"), "year": [1] * 5 + [2] * 4, "items": TEXTBOOK})
    flags = {f"I{n}": [f"I{n}" in basket for basket in TEXTBOOK] for n in range(1, 7)}
    for source in (table, pa.table({"shop": table["shop"], "year": table["year"], **flags})):
        result = sqlmine.mine(source, by=["shop", "year"], min_count=1, algorithm="fpgrowth")
        assert [
            (row["shop"], row["year"], row["rows_read"])
            for row in rows(result.summary.top(3, "rows_read"))
        ] == [
            ("b", 2, 4),
            ("b", 1, 3),
            ("a", 1, 2),
        ]
        last = rows(result.itemsets.top(None, where="year = 2"))
        assert {tuple(row["items"]): row["count"] for row in last} == oracle.all_counts(
            TEXTBOOK[5:]
        )


def test_a_source_with_no_rows_has_no_segment(con):
    result = sqlmine.mine(
        "select *, 1 as shop from lines where false", con, **LONG, by="shop", name="a"
    )
    assert (found(result), summary(result)["baskets"]) == (({}, {}), 0)


@pytest.mark.parametrize("name", ["Lift", "source", "price_sum"])
def test_a_by_column_named_like_an_output_column_is_refused(name):
    with pytest.raises(sqlmine.UsageError, match=f'column "{name}" already'):
        sqlmine.mine(shop_lines(SHOPS), **LONG, by=name, values="price")


def test_a_refusal_names_the_segments_that_cause_it(algorithm):
    shops = {"large": [[1, 2]] * 200, "small": [[1, 2]], "kiosk": [list(range(40)), [1]]}
    arguments = {**LONG, "by": "shop", "min_support": 0.01, "algorithm": algorithm}
    with pytest.raises(
        sqlmine.TooManyResults, match=r"it: shop kiosk \(1 of 2 baskets\)\. min_count"
    ):
        sqlmine.mine(shop_lines(shops), **arguments)
    assert len(sqlmine.mine(shop_lines(shops), **arguments, min_count=2).rules) == 2


@needs_reference
@pytest.mark.slow
def test_online_retail_by_country():
    path = REFERENCE / "data/online_retail.csv.gz"
    arguments = {"basket": "InvoiceNo", "item": "StockCode", "by": "Country", "min_support": 0.01}
    with pytest.raises(sqlmine.TooManyResults, match="Country Australia"):
        sqlmine.mine(path, **arguments)
    result = sqlmine.mine(path, **arguments, min_count=10, label="Description")
    assert "in 38 segments by Country" in result.describe()


def test_labels_are_the_commonest_and_never_merge_items(cli, tmp_path):
    lines = ["1,7,tea", "1,8,tea", "2,7,tee", "2,9,", "3,7,tea", "3,9,"]
    path = tmp_path / "a.csv"
    path.write_text("\n".join(["basket,item,name", *lines]))
    result = sqlmine.mine(path, **LONG, label="name", min_count=1, antecedent="7")
    assert {row["rule"]: row["consequent"] for row in rows(result.rules)} == {
        "tea (7) => tea (8)": ["8"],
        "tea (7) => 9": ["9"],
    }
    flags = ["--item", "item", "--label", "name", "--min-count", 1]
    assert "tea (7), 9" in cli("mine", path, *flags, "--no-rules").stdout
    partners = json.loads(cli("related", path, *flags, "--min-lift", 0, "--format", "json").stdout)
    assert (partners[0]["label"], partners[0]["related_label"]) == ("tea (7)", "9")


def test_values_are_summed_over_the_rules_own_lines(warehouse):
    @strategies.examples(warehouse, 30)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[65, 2, 17, 129]))
        question = data.draw(strategies.questions(baskets)) | {"rules": True}
        lines = shop_lines({"a": baskets})
        warehouse.create("shops", lines)
        result = sqlmine.mine("shops", warehouse.con, **LONG, values=["price"], **question)
        assert found(result) == oracle.mine(baskets, **question)
        for rule in rows(result.rules.top(30)):
            items = {*rule["antecedent"], *rule["consequent"]}
            assert rule["price_sum"] == sum(
                line["price"]
                for line in lines.to_pylist()
                if line["item"] in items and items <= set(baskets[line["basket"]])
            )


def test_values_in_a_file_are_numbers_as_it_spells_them(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("basket;item;net;gross\n1;a;1.000,5;5 €\n1;b;2,25;\n1;b;;\n")
    flags = ["--basket", "basket", "--item", "item", "--min-count", 1, "--values"]
    assert "1,002.75" in cli("mine", path, *flags, "net", "--order-by", "net_sum").stdout
    assert "5.00" in cli("mine", path, *flags, "gross", "--order-by", "gross_sum").stdout


def test_levels_and_across(warehouse, algorithm):
    def family(item):
        return [str(item), f"aisle={item // 2}", *([f"floor={item // 4}"] if item >= 0 else [])]

    families = list(map(family, range(-2, 6)))
    kin = {frozenset(pair) for line in families for pair in itertools.combinations(line, 2)}

    @strategies.examples(warehouse, 25)
    def check(data):
        baskets = data.draw(strategies.baskets([17, 2, 65], strategies.ALPHABETS[:1]))
        baskets = [basket[:4] for basket in baskets if basket]
        full = [[name for item in basket for name in family(item)] for basket in baskets]
        question = data.draw(strategies.questions(full))
        across = (
            data.draw(st.sampled_from(["aisle", None])) if question.get("rules", True) else None
        )
        lines = [
            {
                "basket": at,
                "item": item,
                "aisle": item // 2,
                "floor": item // 4 if item >= 0 else None,
            }
            for at, basket in enumerate(baskets)
            for item in basket
        ]
        warehouse.create(
            "shops",
            pa.Table.from_pylist(lines).cast(pa.schema(dict.fromkeys(lines[0], pa.int64()))),
        )
        result = sqlmine.mine(
            "shops",
            warehouse.con,
            **LONG,
            levels=["aisle", "floor"],
            across=across,
            algorithm=algorithm,
            **question,
        )

        def aisles(side):
            return {line["aisle"] for line in lines if set(side) & set(family(line["item"]))}

        assert (
            found(result)[1]
            == oracle.mine(
                full,
                **question,
                allowed=lambda items: not any(pair <= set(items) for pair in kin),
                crosses=lambda left, right: not (across and aisles(left) & aisles(right)),
            )[1]
        )
        assert not any(pair <= set(items) for items in found(result)[0] for pair in kin)
        assert summary(result)["rows_read"] == len(lines)


def test_ancestors_do_not_multiply_the_search(algorithm):
    lines = [
        {"basket": left_out, "item": item, "a": item, "b": item, "c": item}
        for left_out in range(6)
        for item in range(6)
        if item != left_out
    ]
    arguments = {"levels": list("abc"), "min_count": 1, "rules": False, "algorithm": algorithm}
    # With an item's own ancestors there would be six million.
    result = sqlmine.mine(pa.Table.from_pylist(lines), **LONG, **arguments, max_results=12_000)
    assert len(result.itemsets) == 5**6 - 4**6 - 1


def test_details_need_the_long_layout():
    with pytest.raises(sqlmine.UsageError, match='has layout="list"'):
        sqlmine.mine(pa.table({"items": TEXTBOOK, "price": range(9)}), values="price")


def test_a_value_that_is_no_number_is_missing():
    lines = pa.table({"basket": [1, 1], "item": ["a", "b"], "net": [2, float("nan")]})
    assert {
        row["net_sum"] for row in rows(sqlmine.mine(lines, values="net", min_count=1).rules)
    } == {2}


def test_highlights_name_a_rule_once_however_many_segments_share_it():
    lines = shop_lines(dict.fromkeys("abcdefgh", [["x", "y"]] * 30 + [["v", "w"]] * 40))
    result = sqlmine.mine(lines, **LONG, by="shop", min_count=2)
    assert [row["rule"] for row in rows(result.highlights())] == ["x => y", "v => w"]


def test_ancestors_are_folded_too():
    lines = pa.table(
        {"basket": [1, 1, 2, 2], "item": list("abcb"), "aisle": ["Dairy", "x", "dairy", "x"]}
    )
    result = sqlmine.mine(lines, **LONG, levels="aisle", fold_case=True, min_count=2)
    assert found(result)[0]["aisle=Dairy", "b"] == 2


def test_values_of_no_rows_give_an_empty_result(tmp_path, con):
    (tmp_path / "a.csv").write_text("basket,item,net\n1,a,2\n")
    arguments = {**LONG, "values": "net", "where": "basket > 99"}
    remote = {"source": "select *, 1 as net from lines", "con": con, "into": ":memory:"}
    for source in ({"source": tmp_path / "a.csv"}, remote):
        assert len(sqlmine.mine(**source, **arguments).rules) == 0


def test_top_k_copes_with_a_segment_of_ties_and_says_so():
    lines = shop_lines({"a": TEXTBOOK, "b": [list(map(str, range(50)))] * 2})
    result = sqlmine.mine(lines, **LONG, by="shop", top_k=1000, min_count=2)
    assert len(result.rules) == 24 + 1000
    assert "In some segments: Too many itemsets are in exactly 2 baskets" in result.describe()


@pytest.mark.filterwarnings("ignore:Nothing is frequent")
def test_top_k_of_many_segments_at_once_equals_separate_runs(duck, algorithm):
    @strategies.examples(duck, 15)
    def check(data):
        words = strategies.baskets(sizes=[2, 17, 65], alphabets=strategies.ALPHABETS[1:])
        shops = {shop: data.draw(words) for shop in "abcde"}
        optional = {"min_lift": st.just(1), "kind": st.just("closed"), "rules": st.just(False)}
        asked = data.draw(
            st.fixed_dictionaries({"top_k": st.sampled_from([1, 8, 50])}, optional=optional)
        )
        result = sqlmine.mine(shop_lines(shops), **LONG, by="shop", **asked, algorithm=algorithm)
        assert segments_of(result, shops) == {s: oracle.mine(shops[s], **asked) for s in shops}
