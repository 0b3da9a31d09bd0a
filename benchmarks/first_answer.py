"""The call with no threshold: how long it takes, and how well its answer holds on other data."""

from pathlib import Path
from typing import Any

import duckdb

from benchmarks import data
from benchmarks.harness import heading, row, target
from benchmarks.interfaces import timed


def _journey(con: Any, item: str, **arguments: Any) -> Any:
    import sqlmine

    return sqlmine.mine("lines", con, basket="basket_id", item=item, progress=False, **arguments)


def default(_: Path | None) -> None:
    con = duckdb.connect().execute("set enable_progress_bar = false")
    con.execute(f"create table lines as from '{data.journey_lines()}'").fetchall()
    heading("The default call and its highlights, on Complete Journey", "Item", "Time")
    timings = {
        item: timed(lambda item=item: _journey(con, item).highlights().to_arrow(), 5)
        for item in ("product_id", "product_type", "product_category")
    }
    for item, timing in timings.items():
        row(item, timing)
    print()
    target("Seconds by product", timings["product_id"].seconds, at_most=2)

    heading(
        "Highlights of half the households, on the others",
        "Item",
        "`customer`",
        "Of 20, those with an adjusted lift above 1.2 there",
    )
    held = {}
    for item in ("product_id", "product_type"):
        for customer in (None, "household_id"):
            held[item, customer] = _holding(con, item, customer)
            row(item, "yes" if customer else "no", str(held[item, customer]))
    print()
    target("Fewest that hold", min(held.values()), at_least=18)

    trained = _journey(con, "product_id", where="week <= 44")
    scores = trained.backtest("lines", where="week > 44").to_arrow().to_pylist()
    heading("`backtest` of weeks 1 to 44 on the later ones", "Method", "Hit rate", "Served")
    for score in scores:
        row(score["method"], f"{score['hit_rate']:.1%}", f"{score['served']:.0%}")
    print()
    rates = {score["method"]: score["hit_rate"] for score in scores}
    target("Rules over best sellers", rates["rules"] / rates["popular"], at_least=2)


def _holding(con: Any, item: str, customer: str | None) -> int:
    """How many highlights have an adjusted lift above 1.2 in the other half, by plain SQL."""
    half = "hash(household_id) % 2"
    highlights = _journey(con, item, customer=customer, where=f"{half} = 0").highlights()
    con.execute(f"""
        create or replace temp table others as
        select list(distinct {item}) filter ({item} is not null) as items
        from lines where {half} = 1 group by basket_id""")
    adjusted_lift = """
        with baskets as (
            select list_has_all(items, $antecedent) as is_asked,
                list_contains(items, $item)::integer as holds,
                len(items) - holds as size
            from others where items is not null
        )
        select sum(holds) filter (is_asked) / sum(chance) filter (is_asked)
        from (
            select *, avg(holds) over (
                partition by if(size < 16, size, floor(4 * log2(size + 1e-9)))) as chance
            from baskets
        )"""
    sides = (highlights.to_arrow()[side].to_pylist() for side in ("antecedent", "consequent"))
    lifts = (
        con.execute(adjusted_lift, {"antecedent": left, "item": right[0]}).fetchone()[0]
        for left, right in zip(*sides, strict=True)
    )
    return sum((lift or 0) > 1.2 for lift in lifts)
