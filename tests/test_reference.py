"""Counts on public data, against those of independent miners."""

import csv
import json

import pytest
from helpers import REFERENCE, as_flags, itemsets_of, needs_reference, rows, rules_of, summary

import sqlmine

pytestmark = needs_reference


def expected(name, label):
    path = REFERENCE / "expected" / name
    if not path.exists():
        return []
    with path.open() as file:
        cases = json.load(file) if path.suffix == ".json" else list(csv.DictReader(file))
    return [pytest.param(case, id=label.format(**case)) for case in cases]


@pytest.mark.parametrize("case", expected("fimi.csv", "{file} {min_count}"))
@pytest.mark.slow
def test_fimi_counts(case, algorithm):
    path, count = REFERENCE / "data" / case["file"], int(case["min_count"])
    for kind in ("frequent", "closed", "maximal"):
        result = sqlmine.mine(path, min_count=count, kind=kind, rules=False, algorithm=algorithm)
        assert len(result.itemsets) == int(case[kind])


def test_measures_are_those_of_arules():
    settings = {"min_support": 0.006, "min_confidence": 0.25, "max_consequent": 1}
    result = sqlmine.mine(REFERENCE / "data/groceries.csv", **settings)
    p_values = {row["rule"]: row["p_value"] for row in rows(result.significant(alpha=1))}
    ours = {row["rule"]: row for row in rows(result.measures)}
    with (REFERENCE / "expected/groceries_measures.csv").open() as file:
        theirs = list(csv.DictReader(file))
    assert len(ours) == len(theirs) == 463
    for row in theirs:
        sides = (sorted(json.loads(row.pop(side))) for side in ("antecedent", "consequent"))
        rule = " => ".join(map(", ".join, sides))
        assert p_values[rule] == pytest.approx(float(row.pop("p_value")), rel=1e-6, abs=0)
        wanted = {name: float(value) for name, value in row.items()}
        assert {name: ours[rule][name] for name in row} == pytest.approx(wanted, rel=0, abs=1e-9)
    assert sum(row["improvement"] <= 0 for row in ours.values()) == 18


@pytest.mark.parametrize("case", expected("files.json", "{file}"))
def test_business_files(case, algorithm):
    path = REFERENCE / "data" / case["file"]
    result = sqlmine.mine(path, **case["arguments"], algorithm=algorithm)
    assert summary(result)["baskets"] == case["baskets"]
    assert (len(result.itemsets), len(result.rules)) == (case["itemsets"], case["rules"])
    assert len(result.derive_rules(max_consequent=1).rules) == case["rules_with_one_consequent"]


@pytest.mark.parametrize("case", expected("files.json", "{file}"))
def test_business_files_through_the_command(case, cli):
    flags = as_flags(case["arguments"])
    said = cli("mine", REFERENCE / "data" / case["file"], *flags).stderr
    for count in ("baskets", "itemsets", "rules"):
        assert f"{case[count]:,} {count}" in said


@pytest.mark.parametrize(
    ("file", "layout", "baskets"),
    [
        ("basket_analysis_onehot.csv", "onehot", 999),
        ("BreadBasket_DMS.csv", "long", 9531),
        ("GoodsOrder_gbk.csv", "long", 9835),
        ("adult_baskets.csv.gz", "lines", 48842),
    ],
)
def test_real_files_need_no_arguments(file, layout, baskets):
    row = summary(sqlmine.mine(REFERENCE / "data" / file))
    assert (row["layout"], row["baskets"], row["top_k"]) == (layout, baskets, 100_000)


def test_wholesale_invoices_are_pointed_out():
    path = REFERENCE / "data/online_retail.csv.gz"
    arguments = {"basket": "InvoiceNo", "item": "StockCode", "min_support": 0.05}
    assert "% of all pairs" in sqlmine.mine(path, **arguments).describe()
    assert "% of all pairs" not in sqlmine.mine(path, **arguments, max_basket_size=100).describe()


@pytest.mark.filterwarnings("ignore:Nothing is frequent")
@pytest.mark.parametrize("case", expected("edge_cases.json", "{case}"))
def test_edge_cases(case, warehouse, algorithm):
    baskets = [group["items"] for group in case["baskets"] for _ in range(group["times"])]
    result = sqlmine.mine(baskets, warehouse.con, **case["arguments"], algorithm=algorithm)
    assert summary(result)["baskets"] == case["n"]
    assert itemsets_of(result) == {tuple(items): count for items, count in case["itemsets"]}
    assert {sides: counts[0] for sides, counts in rules_of(result).items()} == {
        (tuple(left), tuple(right)): count for left, right, count in case["rules"]
    }


@pytest.mark.parametrize(
    ("file", "inferred"),
    [
        ("online_retail.csv.gz", 'basket="InvoiceNo", item="StockCode", label="Description"'),
        ("Superstore.xlsx", 'basket="Order ID", item="Product ID", label="Product Name"'),
        ("titanic_raw.csv", 'layout="attributes"'),
    ],
)
def test_well_known_files_say_what_was_inferred(file, inferred):
    assert (
        inferred
        in sqlmine.mine(REFERENCE / "data" / file, min_support=0.002, max_size=1).describe()
    )


def test_a_basket_of_member_and_date_is_offered():
    with pytest.raises(
        sqlmine.SqlmineError, match=r'basket=\["Member_number", "Date"\], item="itemD'
    ):
        sqlmine.mine(REFERENCE / "data/Groceries_dataset.csv")
