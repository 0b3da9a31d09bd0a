"""`customer`: its columns, and that one shopper never makes a finding."""

import random
from collections import Counter

import oracle
import pytest
import strategies
from helpers import LONG, as_lines, rounded, rows, rules_of, summary
from hypothesis import strategies as st

import sqlmine

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is frequent")


def test_customers_are_those_of_brute_force(warehouse, algorithm):
    @strategies.examples(warehouse, 20)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[5, 65, 200]))
        rng, least = random.Random(data.draw(st.integers(0, 99))), data.draw(st.integers(1, 5))
        who = ["Ann"] + [rng.choice(["Ann"] * 5 + ["ann", "Bo", None]) for _ in baskets[1:]]
        warehouse.create("lines", as_lines(baskets, who=who))
        how = {"min_count": 2, "max_size": 3}
        asked = {**LONG, **how, "customer": "who", "algorithm": algorithm}
        result = sqlmine.mine("lines", warehouse.con, **asked, name="shop", replace=True)

        def buyers(items):
            holders = (at for at, basket in enumerate(baskets) if set(items) <= set(basket))
            return Counter(who[at] or at for at in holders)

        for row in rows(result.rules):
            counts = buyers(row["antecedent"] + row["consequent"])
            assert row["customers"] == len(counts)
            assert row["top_customer_share"] == max(counts.values()) / row["count"]
        how["top_k"] = data.draw(st.sampled_from([None, 3]))
        expected = oracle.mine(baskets, **how, crosses=lambda a, c: len(buyers(a + c)) >= least)[1]
        assert rules_of(result.derive_rules(**how, min_customers=least)) == expected
        assert (
            rules_of(sqlmine.mine("lines", warehouse.con, **asked | how, min_customers=least))
            == expected
        )


@pytest.fixture
def one_fan():
    """Many buy gin with tonic. One buys figs with ink every day, and only in the north."""
    rng = random.Random(0)
    baskets = [rng.sample("abcdefgh", 2) for _ in range(1200)]
    baskets += [["gin", "tonic"]] * 60 + [["figs"], ["ink"]] * 20 + [["figs", "ink"]] * 4
    who = [at % 300 for at in range(len(baskets))] + [999] * 100
    shop = [["north", "south"][at % 2] for at in range(len(baskets))] + ["north"] * 100
    shop[1260:1300] = ["north", "north", "south", "south"] * 10
    return as_lines(baskets + [["figs", "ink"]] * 100, member_id=who, shop=shop)


def test_one_shopper_makes_nothing_significant(warehouse, one_fan):
    warehouse.create("lines", one_fan)

    def findings(**customer):
        how = {"source": "lines", "con": warehouse.con, **LONG, **customer}
        result = sqlmine.mine(**how, min_count=10, max_size=2)
        shops = sqlmine.mine(**how, by="shop", min_count=10, max_size=2)
        differing = shops.compare("north", "south").top(None, where="adjusted_p_value <= 0.05")
        found = [rows(handle) for handle in (result.significant(), result.highlights(), differing)]
        partners = {row["item"] for row in rows(sqlmine.related(**how))}
        return [
            {item for row in some for item in row["antecedent"] + row["consequent"]}
            for some in found
        ] + [partners]

    everything, of_many = {"gin", "tonic", "figs", "ink"}, {"gin", "tonic"}
    assert findings() == [everything, everything, {"figs", "ink"}, everything]
    assert findings(customer="member_id") == [of_many, of_many, set(), of_many]


def test_a_difference_of_many_customers_stays_significant():
    rng = random.Random(0)
    who = [rng.randrange(200) for _ in range(3000)]
    shop = [rng.choice("ab") for _ in who]
    baskets = [["gin", "tonic"][: 1 + (rng.random() < {"a": 0.3, "b": 0.6}[s])] for s in shop]
    lines = as_lines(baskets, who=who, shop=shop)
    result = sqlmine.mine(lines, **LONG, by="shop", customer="who", min_count=5)
    assert rows(result.compare("a", "b", source=lines).top(1))[0]["adjusted_p_value"] < 1e-12


def test_customers_who_come_once_change_no_test(one_fan):
    lines = one_fan.append_column("own", one_fan["basket"])
    plain, own = (sqlmine.mine(lines, **LONG, by="shop", customer=c) for c in (None, "own"))
    for call in (lambda r: r.significant(), lambda r: r.compare("north", "south", source=lines)):
        p_values = [sorted(row["p_value"] for row in rounded(call(r))) for r in (plain, own)]
        assert p_values[0] == p_values[1] != []


def test_a_note_suggests_a_column_that_looks_like_a_customer(one_fan):
    assert 'customer="member_id"' in sqlmine.mine(one_fan, **LONG).describe()
    assert 'customer="member_id"' in " ".join(sqlmine.related(one_fan, **LONG).notes)
    for given in ({"customer": "member_id"}, {"basket": "member_id"}):
        assert "customer=" not in sqlmine.mine(one_fan, **LONG | given).describe()


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("who,items\nA,gin|tonic\nA,gin|tonic\n,gin|tonic\n", {"layout": "list", "item": "items"}),
        ("who,gin,tonic\nA,1,1\nA,1,1\n,1,1\n", {"layout": "onehot"}),
        ("who,drink,mixer\nA,gin,tonic\nA,gin,tonic\n,gin,tonic\n", {"layout": "attributes"}),
        ("basket,item,who\n1,a,A\n1,b,\n2,a,\n2,b,A\n3,a,\n3,b,\n", LONG),
    ],
)
def test_every_layout_has_customers(save, text, how):
    result = sqlmine.mine(save(text), **how, customer="who")
    assert [(row["count"], row["customers"]) for row in rows(result.rules)] == [(3, 2)] * 2
    assert summary(result)["customer"] == "who"


def test_min_customers_needs_a_customer(one_fan):
    with pytest.raises(sqlmine.UsageError, match="Pass customer"):
        sqlmine.mine(one_fan, min_customers=2)
    with pytest.raises(sqlmine.SqlmineError, match="needs customer"):
        sqlmine.mine(one_fan, **LONG).derive_rules(min_customers=2)


def test_a_mark_is_no_customer_and_a_placeholder_is_pointed_out():
    marked, zero = (
        sqlmine.mine(as_lines([["a", "b"]] * 200, who=[who] * 200), **LONG, customer="who")
        for who in ("NA", "0")
    )
    assert rows(marked.rules)[0]["customers"] == 200
    assert "The customer '0' has 200 of the baskets" in zero.describe()
