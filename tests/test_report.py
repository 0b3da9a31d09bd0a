"""The report in a real browser, the charts, and what a notebook shows."""

import json
import math
import re

import pytest
from helpers import LONG, ROOT, TEXTBOOK, rows
from test_features import shop_lines

import sqlmine
from sqlmine.output.report import excerpt

ORDERS = {"source": ROOT / "datasets/synthetic_orders.csv", "basket": "order_id", "min_count": 8}
ODD = [
    "</script><script>console.error('ran')</script>",
    "<img src=x onerror=console.error(1)>",
    '<a href="x">link</a> &amp; %{x}',
    "<!-- $5 or $6",
]


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's report, which may neither log an error nor ask for anything."""
    page, trouble, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda asked: asked.url == path.as_uri() or trouble.append(asked.url))

    def show(result, **arguments):
        result.report(path, **arguments)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def table(page):
    return [line.split("\t") for line in page.locator("tbody tr").all_inner_texts()]


def listed(page):
    return int(page.locator("#status").inner_text().split()[0].replace(",", ""))


def test_the_filters_change_the_table_and_the_charts(show):
    result = sqlmine.mine(**ORDERS, item="product_id", label="product", values="price")
    page = show(result)
    sentence = (
        "Of 94 baskets with yeast, 55% also have flour: "
        "6.0 times the usual rate in baskets of their size."
    )
    assert page.locator("#highlights li").first.inner_text() == sentence
    assert (listed(page), len(table(page))) == (len(result.rules), 100)
    page.fill("#search", "YEAST")
    page.fill("#lift", "5")
    page.fill("#confidence", "50")
    where = "rule like '%yeast%' and lift >= 5 and confidence >= 0.5"
    expected = rows(result.rules.top(None, "price_sum", where))
    bundles = rows(result.rules.top(None, "price_sum", where, bundles=True))
    page.click("th:has-text('Sum of price')")
    assert [line[-1] for line in table(page)] == [f"{row['price_sum']:.2f}" for row in bundles]
    lit = page.evaluate("document.getElementById('scatter').data[0].selectedpoints")
    assert len(lit) == len(expected) > len(bundles) > 3
    page.click("text=Clear")
    page.wait_for_selector("tbody tr:nth-child(100)")
    page.click("th:has-text('Lift')")
    page.click("#more")
    assert len(table(page)) == 600


def test_the_charts_change_the_table(show):
    result = sqlmine.mine(**ORDERS, item="product")
    page = show(result)

    def centre(selector):
        page.locator(selector).first.scroll_into_view_if_needed()
        box = page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    page.mouse.click(*centre("#network .point"), delay=100)
    item = page.locator("#status", has_text="with").inner_text().split(" with ")[1]
    assert listed(page) == len(
        result.rules.top(None, where=f"'{item}' in antecedent || consequent")
    )
    x, y = centre("#heat .nsewdrag")
    page.mouse.click(x + 10, y - 30, delay=100)
    assert page.locator("#status", has_text=re.compile("with .+, ")).count() == 1
    page.click("text=Clear")
    x, y = centre("#scatter .nsewdrag")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y - 170, steps=5)
    page.mouse.up()
    page.wait_for_selector("#status:has-text('in the box')")
    assert 0 < listed(page) < 100
    assert min(int(line[4].rstrip("%")) for line in table(page)) >= 45


def test_names_are_text_whatever_they_hold(show):
    result = sqlmine.mine(
        shop_lines({ODD[0]: [ODD] * 40 + [["z"]] * 400, "b": [["y", "z"]] * 2}),
        **LONG,
        by="shop",
        min_count=2,
    )
    page = show(result, title=ODD[1])
    assert page.title() == page.locator("h1").inner_text() == ODD[1]
    assert {line[1] for line in table(page)} > set(ODD)
    drawn = page.locator("#network .textpoint, #heat .ytick").all_text_contents()
    assert {text[:25] for text in drawn if text} == {text[:25] for text in ODD}
    assert page.locator("a, img").count() == 0
    page.select_option("#segment", label="b")
    assert sorted(line[:3] for line in table(page)) == [["b", "y", "z"], ["b", "z", "y"]]
    assert page.locator("#heat .ytick", has_text=re.compile(".")).all_text_contents() == ["y", "z"]
    for shown in (result, result.rules, result.itemsets, result.summary):
        assert "&lt;" in shown._repr_html_()
        assert not re.search("<(script|img|a|!)", shown._repr_html_())


def test_a_large_result_says_how_much_is_shown_and_fits_a_phone(show, tmp_path):
    page = show(
        result := sqlmine.mine([[f"{n} " + "長" * 500 for n in range(10)]] * 2, min_count=1)
    )
    assert f"{excerpt.RULES:,} of the {len(result.rules):,} rules" in page.inner_text("#extent")
    assert "No rule is significant" in page.inner_text("body")
    assert (tmp_path / "report.html").stat().st_size < 10**7
    page.set_viewport_size({"width": 380, "height": 800})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_no_rules(show, tmp_path):
    assert "No rule reaches" in show(sqlmine.mine([[1], [2]], min_count=1)).inner_text("body")
    written = (tmp_path / "report.html").read_text()
    with pytest.raises(sqlmine.SqlmineError, match="derive_rules"):
        sqlmine.mine(TEXTBOOK, rules=False).report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text() == written


def test_the_charts_show_the_rules_own_numbers(warehouse):
    baskets = TEXTBOOK * 40
    warehouse.create("shops", shop_lines({"a": baskets, "b": [["x", "y"]] * 50}))
    result = sqlmine.mine("shops", warehouse.con, **LONG, by="shop", min_count=80, max_size=2)
    scatter, network, heat_map = result.plot("a")
    expected = rows(result.rules.top(None, where="shop = 'a'"))
    assert sorted(scatter.data[0].y) == sorted(round(row["confidence"], 4) for row in expected)
    assert network.data[-1].text == ("I1", "I5")
    at = list(heat_map.layout.yaxis.ticktext).index
    assert math.exp(heat_map.data[0].z[at("I5")][at("I1")]) == pytest.approx(1.5, rel=1e-3)
    assert heat_map.data[0].z[at("I4")][at("I5")] is None


def test_the_command_writes_the_same_page(cli, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("mine", "lines", "--db", db, "--name", "shop", "--min-count", 4)
    cli("report", "shop", "--db", db)
    data = re.search('application/json">(.*?)</script>', (tmp_path / "shop.html").read_text())
    assert json.loads(data[1])["rules"]["count"] == [4] * 6
    assert "is the input" in cli("report", "shop", "--db", db, "--output", db, status=1).stderr


def test_a_notebook_shows_the_first_rows_in_their_order():
    result = sqlmine.mine(TEXTBOOK, min_count=2)
    assert "No rule is significant" in result._repr_html_()
    assert "10 of 24 rows" in result.rules._repr_html_()
    shown = result.rules.top(2, "confidence", ascending=True)._repr_html_()
    assert re.findall(r">([\d.]+)%<", shown)[1::2] == ["28.6", "28.6"]
