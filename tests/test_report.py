"""The report in a real browser, the charts, and what a notebook shows."""

import csv
import json
import math
import re
from collections import defaultdict
from itertools import product

import pyarrow as pa
import pytest
from helpers import LONG, ROOT, TEXTBOOK, as_lines, rows
from playwright.sync_api import expect
from test_features import shop_lines

import sqlmine
from datasets.generate import order_lines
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
    trouble, contexts, path = [], [], tmp_path / "report.html"

    def show(result, title=None, **device):
        result.report(path, title=title)
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda asked: asked.url == path.as_uri() or trouble.append(asked.url))
        page.goto(path.as_uri())
        page.set_default_timeout(10_000)
        return page

    yield show
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(scope="module")
def shop():
    columns = {"item": "product_id", "label": "product", "customer": "customer_id"}
    orders = ORDERS | {"source": ROOT / "datasets/synthetic_customers.csv"}
    return sqlmine.mine(**orders, **columns, values="price")


def table(page):
    return page.eval_on_selector_all(
        "tbody tr", "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def listed(page):
    return int(page.inner_text("#status").split()[0].replace(",", ""))


def pick(page, picker, text):
    page.fill(f"#{picker}", text)
    page.keyboard.press("Enter")


def traces(page, chart):
    return page.evaluate(f"document.getElementById('{chart}').data")


def is_in_view(page, selector):
    return 0 <= page.locator(selector).first.bounding_box()["y"] < page.viewport_size["height"]


def centre(page, selector):
    page.locator(selector).first.evaluate("part => part.scrollIntoView({block: 'center'})")
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_on_a_chart(page, chart, x, y):
    """Plotly knows what is clicked only once it shows its label."""
    page.mouse.move(x + 1, y)
    page.wait_for_timeout(100)
    page.mouse.move(x, y)
    page.wait_for_selector(f"#{chart} .hovertext")
    page.mouse.click(x, y)


def test_each_side_has_a_picker_and_all_parts_follow_it(show, shop):
    page = show(shop)
    assert (
        page.locator("#highlights li")
        .first.inner_text()
        .startswith(
            "Of 78 baskets with ketchup, 55% also have ground beef: 6.7 times the usual rate in "
            "baskets of their size. 41 customers. Sum of price: 205.54."
        )
    )
    assert (listed(page), len(table(page))) == (len(shop.rules), 20)
    pick(page, "right", "PASTA")
    page.fill("#lift", "3")
    where = "rule like '%=> %pasta%' and lift >= 3"
    expected = rows(shop.rules.top(None, "price_sum", where))
    bundles = rows(shop.rules.top(None, "price_sum", where, bundles=True))
    page.click("th button:text-is('Sum of price')")
    assert [line[-2] for line in table(page)] == [f"{x['price_sum']:.2f}" for x in bundles[:20]]
    assert listed(page) == len(traces(page, "scatter")[0]["x"]) == len(expected) > len(bundles)
    *lines, nodes = traces(page, "network")
    names = {code: name for (code, _), name in zip(nodes["customdata"], nodes["text"], strict=True)}
    assert {"pasta", "parmesan"} <= {names[code] for line in lines for code in line["meta"]}
    assert "yeast" not in {names[code] for line in lines for code in line["meta"]}
    assert 0 < sum(lift is not None for line in traces(page, "heat")[0]["z"] for lift in line) < 30


def test_a_picker_finds_whole_items_by_name_or_id(show):
    names = {7: "Crème brûlée", 8: "orange juice", 9: "sour cream", 10: "Smørrebrød", 11: "Rare"}
    lines = as_lines([[7, 8, 9, 10]] * 5 + [[11]] * 3)
    lines = lines.append_column("name", [list(map(names.get, lines["item"].to_pylist()))])
    page = show(sqlmine.mine(lines, **LONG, label="name", min_count=2))
    for typed, offered in {"creme BRU": 7, "8": 8, "smorre": 10, "ice cream": None}.items():
        page.fill("#left", typed)
        offers = page.locator("#left-options [role=option]").all_inner_texts()
        assert [text.startswith(names[offered]) for text in offers] == [True] * bool(offered)
    assert "No item in this file has that name" in page.inner_text("#left-options")
    pick(page, "left", "rare")
    assert "The search found no rule with Rare on the left." in page.inner_text("#extent")


def test_the_state_is_the_address(show, shop):
    page = show(shop)
    everything = table(page)
    page.click("#highlights button >> nth=0")
    assert [line[:2] for line in table(page)][:1] == [["ketchup", "ground beef"]]
    assert is_in_view(page, "tbody tr")
    page.fill("#count", "40")
    page.reload()
    assert (listed(page), page.input_value("#count")) == (1, "40")
    page.go_back()
    expect(page.locator("#count")).to_have_value("")
    assert listed(page) > 1
    page.go_back()
    page.wait_for_selector("#left-picked button", state="detached")
    assert table(page) == everything
    page.goto(page.url.partition("#")[0] + "#left=nonsense&segment=__proto__&box=1&sort=x&lift=z")
    assert table(page) == everything


def test_headings_sort_by_keyboard_and_show_the_first_row(show, shop):
    page = show(shop)
    page.click("#more")
    assert len(table(page)) == 220
    page.locator("th button:text-is('Lift')").evaluate(
        "button => button.focus({preventScroll: true})"
    )
    page.locator("tbody tr").last.scroll_into_view_if_needed()
    for direction, ascending in (("descending", False), ("ascending", True)):
        page.keyboard.press("Enter")
        assert page.inner_text(f"th[aria-sort={direction}]") == "Lift"
        [best] = rows(shop.rules.top(1, "lift", ascending=ascending))
        assert table(page)[0][6] == f"{best['lift']:.2f}"
        assert is_in_view(page, "tbody tr")


def test_the_charts_change_the_table(show):
    result = sqlmine.mine(**ORDERS, item="product")
    page = show(result)
    click_on_a_chart(page, "network", *centre(page, "#network .point"))
    item = page.inner_text("#either-picked button")
    assert listed(page) == len(
        result.rules.top(None, where=f"'{item}' in antecedent || consequent")
    )
    assert is_in_view(page, "tbody tr")
    page.click("#clear")
    x, y = centre(page, "#heat .nsewdrag")
    click_on_a_chart(page, "heat", x + 10, y - 60)
    page.wait_for_selector("#either-picked button >> nth=1")
    assert listed(page) > 0
    page.click("#clear")
    x, y = centre(page, "#scatter .nsewdrag")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y - 170, steps=5)
    page.mouse.up()
    page.wait_for_selector("#status:has-text('in the box')")
    assert 0 < listed(page) < 100
    assert min(int(line[4].rstrip("%")) for line in table(page)) >= 45
    page.mouse.dblclick(*centre(page, "#scatter .nsewdrag"), delay=30)
    page.wait_for_selector("#status:has-text('in the box')", state="detached")
    assert listed(page) == len(result.rules)


def test_the_chosen_rules_can_be_saved_copied_and_printed(show, shop):
    page = show(shop, permissions=["clipboard-read", "clipboard-write"])
    pick(page, "right", "milk")
    expected = rows(shop.rules.top(None, "leverage", "'1' in consequent"))
    with page.expect_download() as saving:
        page.click("#download")
    saved = list(csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines()))
    assert len(saved) == len(expected) > 100
    for title, column in {
        "Customers": "customers",
        "Lift": "lift",
        "Extra price": "price_excess",
    }.items():
        found = sorted(float(line[title]) for line in saved)
        assert found == pytest.approx(sorted(row[column] for row in expected), abs=1e-6)
    page.click("#copy")
    page.wait_for_selector("#copy:has-text('Copied')")
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert list(csv.DictReader(copied, delimiter="\t")) == saved
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(table(page)) == len(expected)
    assert page.locator("#network .main-svg").first.bounding_box()["width"] < 700


def test_names_are_text_whatever_they_hold(show):
    result = sqlmine.mine(
        shop_lines({ODD[0]: [ODD] * 40 + [["z"]] * 400, "b": [["y", "=z"]] * 2, "c": [["y"]]}),
        **LONG,
        by="shop",
        min_count=2,
    )
    page = show(result, title=ODD[1])
    assert page.title() == page.inner_text("h1") == ODD[1]
    page.click("#more")
    assert {line[1] for line in table(page)} > set(ODD)
    drawn = page.locator("#network .textpoint, #heat .ytick").all_text_contents()
    assert {text[:25] for text in drawn if text} == {text[:25] for text in ODD}
    pick(page, "left", "<img")
    assert (page.inner_text("#left-picked"), page.locator("a, img").count()) == (ODD[1], 0)
    page.click("#clear")
    page.select_option("#segment", label="b")
    assert sorted(line[:3] for line in table(page)) == [["b", "=z", "y"], ["b", "y", "=z"]]
    assert page.locator("#heat .ytick", has_text=re.compile(".")).all_text_contents() == ["=z", "y"]
    with page.expect_download() as saving:
        page.click("#download")
    assert '"b","\'=z","y"' in saving.value.path().read_text()
    page.select_option("#segment", label="c (no rules)")
    assert "No rule was found in c. It has 1 basket" in page.inner_text("#extent")
    for shown in (result, result.rules, result.itemsets, result.summary):
        assert "&lt;" in shown._repr_html_()
        assert not re.search("<(script|img|a|!)", shown._repr_html_())


def embedded(path):
    return json.loads(re.search('application/json">(.*?)</script>', path.read_text())[1])


def test_past_the_limit_each_item_has_its_best_rules_and_says_how_many(show, shop, monkeypatch):
    monkeypatch.setattr("sqlmine.output.report.page.MOST_RULES", 400)
    page = show(shop)
    assert f"400 of the {len(shop.rules):,} rules" in page.inner_text("#extent")
    for item, number in (("ham", 14), ("milk", 1)):
        page.click("#clear", force=True)
        pick(page, "right", item)
        own = rows(shop.rules.top(None, "confidence", f"'{number}' in consequent"))
        assert f"{len(own)} rules with {item} on the right" in page.inner_text("#extent")
        page.evaluate("location.hash += '&sort=-confidence'")
        page.wait_for_selector("th[aria-sort=descending]:has-text('Confidence')")
        assert table(page)[0][5] == f"{own[0]['confidence']:.0%}"
    assert f"has {listed(page)} of the {len(own)} rules with milk" in page.inner_text("#extent")
    for measure, column in (("count", 2), ("lift", 6)):
        page.evaluate(f"location.hash = 'sort=-{measure}'")
        expect(page.locator("#status")).to_have_text("400 of 400 rules in this file")
        page.reload()
        best = rows(shop.rules.top(1, measure))[0][measure]
        assert float(table(page)[0][column]) == pytest.approx(best, abs=0.01)


@pytest.mark.parametrize("turns", [1, 3, 5])
def test_an_excerpt_has_the_best_rules_of_each_item_on_each_side(shop, turns):
    def best(rules):
        measures = defaultdict(list)
        for rule, side, measure in product(
            rules.to_pylist(), ("antecedent", "consequent"), ("extra", "confidence")
        ):
            for code in rule[side]:
                measures[code, side, measure].append(rule[measure])
        return {key: sorted(values)[-turns:] for key, values in measures.items()}

    with shop._working(leaves_objects=False) as working:
        whole = excerpt.fetch(*working, len(shop.rules))
        with_rules = sum(item["on_left"] + item["on_right"] > 0 for item in whole.items.to_pylist())
        some = excerpt.fetch(*working, 4 * with_rules * turns)
    assert len(some.rules) < len(whole.rules)
    assert best(some.rules) == best(whole.rules)


def test_a_default_result_fits_whole_and_no_file_passes_its_size(tmp_path, monkeypatch):
    lines = pa.concat_tables(order_lines(30_000, products=600, mean_size=14, customers=3000))
    how = {"basket": "order_id", "item": "product", "customer": "customer_id", "values": "price"}
    result, path = sqlmine.mine(lines, **how), tmp_path / "report.html"
    result.report(path)
    assert len(embedded(path)["rules"]["count"]) == len(result.rules) == 100_000
    assert 6 * 10**6 < path.stat().st_size < 10**7
    monkeypatch.setattr("sqlmine.output.report.page.MOST_BYTES", 6 * 10**6)
    result.report(path)
    assert 5.8 * 10**6 < path.stat().st_size <= 6 * 10**6


def test_on_a_phone_a_rule_fits_and_a_swipe_over_a_chart_scrolls(show, shop):
    page = show(shop, viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    last = page.locator("tbody td").nth(len(table(page)[0]) - 1).bounding_box()
    assert last["x"] + last["width"] < 390
    touch = page.context.new_cdp_session(page)
    for chart in ("scatter", "heat", "network"):
        _, y = centre(page, f"#{chart}")
        before = page.evaluate("scrollY")
        for kind, down in (("touchStart", 0), ("touchMove", 60), ("touchMove", 160)):
            point = {"x": 200, "y": y + down}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        page.wait_for_timeout(500)  # a finger that rests ends the swipe without a fling
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function("before => scrollY < before - 80", arg=before)
        assert listed(page) == len(shop.rules)


def test_with_no_scripts_there_are_highlights_a_table_and_plain_notes(show, save):
    lines = [
        f"{n},{item},{-1 if n == 3 else 1}" for n in range(9) for item in ("tea", "Tea", "jam")
    ]
    path = save("\n".join(["order id,product,quantity", *lines]))
    page = show(sqlmine.mine(path, top_k=2, exclude=["Tea"]), java_script_enabled=False)
    assert page.locator("#highlights li").count() == 1
    assert page.locator("tbody tr").first.inner_text().split()[2:] == ["9", "100%", "1.00", "0"]
    assert not page.is_visible("#filters")
    header = page.inner_text("header")
    assert "3 lines in 1 baskets have a negative quantity" in header
    assert (
        "all but the 2 commonest rules; rules with a confidence under 10%; the items Tea" in header
    )
    assert not re.search("[_=]|Inferred", header)


def test_no_rules(show, tmp_path):
    assert "No rule was found" in show(sqlmine.mine([[1], [2]], min_count=1)).inner_text("body")
    written = (tmp_path / "report.html").read_text()
    with pytest.raises(sqlmine.SqlmineError, match="derive_rules"):
        sqlmine.mine(TEXTBOOK, rules=False).report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text() == written


def test_the_charts_show_the_rules_own_numbers(warehouse, monkeypatch):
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
    assert scatter.layout.coloraxis == heat_map.layout.coloraxis
    monkeypatch.setattr("sqlmine.output.report.charts.DOTS", 11)
    assert len(result.plot().scatter.data[0].y) == 11


def test_the_command_writes_the_same_page(cli, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("mine", "lines", "--db", db, "--name", "shop", "--min-count", 4)
    cli("report", "shop", "--db", db)
    assert embedded(tmp_path / "shop.html")["rules"]["count"] == [4] * 6
    assert "is the input" in cli("report", "shop", "--db", db, "--output", db, status=1).stderr


def test_a_notebook_shows_the_first_rows_in_their_order():
    result = sqlmine.mine(TEXTBOOK, min_count=2)
    assert "No rule is significant" in result._repr_html_()
    assert "10 of 24 rows" in result.rules._repr_html_()
    shown = result.rules.top(2, "confidence", ascending=True)._repr_html_()
    assert re.findall(r">([\d.]+)%<", shown)[1::2] == ["28.6", "28.6"]
