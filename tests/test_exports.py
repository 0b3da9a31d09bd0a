"""Reports and exports, whose rows lean on those above them or sum them up."""

import json

import oracle
import pandas as pd
import pytest
from helpers import found, item_counts, summary

import sqlmine


def lines(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    ("text", "arguments", "baskets"),
    [
        (  # a line without the item's id
            "Order,SKU,Item / 1,A1,a / 1,,b / 2,A1,a / 2,C1,c",
            {},
            ["ab", "ac"],
        ),
        (  # a guest's order is not that of the customer above
            "customer_id,order_id,item / 7,1,a / ,2,b / 8,3,c / 7,4,d",
            {"basket": "customer_id"},
            ["ad", "c"],
        ),
        (
            "order_id,customer,item / 1,Ann,a / ,,b / 2,,c / ,,d / 3,Bob,e / 4,Bob,f / ,,g",
            {"basket": "customer"},
            ["ab", "efg"],
        ),
        (  # merged cells within merged cells
            "store,order_id,item / N,1,a / ,,b / ,2,c / ,,d / S,1,e / ,,f",
            {"basket": ["store", "order_id"]},
            ["ab", "cd", "ef"],
        ),
        (
            "store,order_id,item / N,1,a / ,,b / ,2,c / ,,d / S,3,e / ,,f",
            {"where": "store = 'N'"},
            ["ab", "cd"],
        ),
        (
            "customer,order_id,item / Ann,1,a / ,,b / ,2,c / Bob,3,d / ,,e",
            {"basket": "customer"},
            ["abc", "de"],
        ),
        (  # Shopify's, by customer
            "Name,Email,Status,item / #1,x@a,paid,a / #1,x@a,,b / #2,y@a,paid,c / #2,y@a,,d / "
            "#3,x@a,void,e / #3,x@a,,f / #4,x@a,paid,g / #4,x@a,,h",
            {"basket": "Email", "where": "Status = 'paid'"},
            ["abgh", "cd"],
        ),
        (
            "order,item,price / 1,a,1 / 1,b,2 / 1 Total,,3 / 2,a,1 / 2 Total,,1 / Grand Total,,4",
            {},
            ["ab", "a"],
        ),
        ("order,a,b / Total,2,1 / 1,1,1 / 2,1,0", {"layout": "onehot"}, ["ab", "a"]),
        (
            "name,a,b,c / Ann,1,1,0 / Bob,1,0,1 / Cy,0,1,0 / Dee,2,2,1",
            {"layout": "onehot"},
            ["ab", "ac", "b", "abc"],
        ),
        ("a,b,c / 1,0,2 / 0,1,1 / 1,1,3 / 0,0,1", {"layout": "onehot"}, ["ac", "bc", "abc", "c"]),
        ("item,order / a,1 / b,1 / # 10 envelope,2 / # a note", {}, ["ab", ["# 10 envelope"]]),
        (
            "@ann,@bob / @bob,@cy,@ann / @bob",
            {},
            [["@ann", "@bob"], ["@bob", "@cy", "@ann"], ["@bob"]],
        ),
    ],
)
def test_the_baskets_are_those_that_the_owner_sees(save, text, arguments, baskets):
    result = sqlmine.mine(save(lines(text)), **arguments, min_count=1)
    assert found(result) == oracle.mine(baskets)
    assert summary(result)["baskets"] == len(baskets)


def test_a_product_that_is_called_total_is_no_subtotal(save):
    text = "order,item / 1,Gel / 1,Gel Total / 2,Gel Total"
    assert item_counts(sqlmine.mine(save(lines(text)), min_count=1)) == {"Gel": 1, "Gel Total": 2}


def test_the_margin_of_a_pivot_of_means_is_no_item():
    sales = pd.DataFrame({"order": [1, 1, 2, 3], "item": list("abab"), "units": [1, 5, 2, 3]})
    pivot = sales.pivot_table("units", "order", "item", margins=True)
    assert item_counts(sqlmine.mine(pivot, layout="onehot", min_count=1)) == {"a": 2, "b": 2}


@pytest.mark.parametrize(
    "text",
    [
        "T1,a,b / T2,b / T3,a,b,c / T3,c / T4,b,a",
        "ale,tea,yam / bun,yam / cod,tea,yam / dip,yam / egg,yam,tea / fig,yam",
    ],
)
def test_a_first_cell_that_may_be_an_id_or_an_item_is_refused(save, text):
    with pytest.raises(sqlmine.SqlmineError, match="looks like a basket id"):
        sqlmine.mine(save(lines(text)), layout="lines")


def test_nested_prices_that_are_text_compare_as_numbers(save):
    order = {"line_items": [{"title": "a", "price": "9.00"}, {"title": "b", "price": "19.00"}]}
    path = save(json.dumps([order]), "orders.json")
    for where in ("line_items.price > 10", "line_items.price > '10'"):
        result = sqlmine.mine(path, item="line_items.title", where=where, min_count=1)
        assert item_counts(result) == {"b": 1}
