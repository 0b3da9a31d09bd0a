"""top_k, kinds, constraints, significance and bought-together tables."""

from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import duckdb

from benchmarks import data, speed
from benchmarks.harness import agree, heading, row, target
from benchmarks.interfaces import timed

COLUMNS = {"basket": "basket", "item": "item", "progress": False}


def _connect(table: Path) -> Any:
    con = duckdb.connect().execute("set enable_progress_bar = false")
    con.execute(f"create table lines as from '{table}'").fetchall()
    return con


def _mine(con: Any, **arguments: Any) -> Any:
    import sqlmine

    return sqlmine.mine("lines", con, **COLUMNS, **arguments)


def _rules(con: Any, where: str = "true", **arguments: Any) -> int:
    result = _mine(con, **arguments)
    rows = len(con.sql(f"from {result.rules} where {where}").to_arrow_table())
    result.drop()
    return rows


def top_k(folder: Path | None) -> None:
    heading("`top_k`", "Data", "k", "Count reached", "`top_k`", "Given that count", "Ratio")
    ratios = []
    for name, table in {case.name: case.table for case in data.standard_cases(folder)}.items():
        con = _connect(table)
        for k in (1000, 100_000):
            reached = _mine(con, top_k=k).summary.to_arrow()["min_count"][0].as_py()
            ours, told = (
                timed(partial(_rules, con, **how), 5)
                for how in ({"top_k": k}, {"min_count": reached})
            )
            ratios.append(ours.seconds / told.seconds)
            row(name, f"{k:,}", f"{reached:,}", ours, told, ratios[-1])
    print()
    target("Worst case over the right threshold", max(ratios), at_most=2)


def kinds(folder: Path | None) -> None:
    cases = data.standard_cases(folder)
    cases += [data.Case(c.name, c.table, 20_000) for c in cases[-1:] if c.name == "connect"]
    columns = ("Data, minimum count", "Closed", "pyfim", "Ratio", "Maximal", "pyfim", "Ratio")
    heading("Closed and maximal itemsets", *columns)
    ratios: dict[str, list[float]] = {"closed": [], "maximal": []}
    for case in cases:
        cells: list[object] = []
        for kind, so_far in ratios.items():
            ours, peer = speed.sqlmine(case, kind=kind), speed.pyfim(case, target=kind[0])
            agree(f"{case}, {kind}", ours, peer)
            so_far.append(peer.seconds / ours.seconds)
            cells += [ours, peer, so_far[-1]]
        row(case, *cells)
    print()
    for kind, every in ratios.items():
        target(f"Geometric mean over pyfim, {kind}", geometric_mean(every), at_least=2)


def consequent(_: Path | None) -> None:
    con, count = _connect(data.complete_journey()), 10
    [(item,)] = con.sql(f"""
        select list(item order by n, item)[count(*) // 2]
        from (select item, count(*) as n from lines group by item having n >= {count})
        """).fetchall()
    found: set[int] = set()
    asked = timed(
        lambda: found.add(_rules(con, min_count=count, consequent=[item], max_consequent=1)), 3
    )
    filtered = timed(
        lambda: found.add(_rules(con, f"consequent = [{item}]", min_count=count, max_consequent=1)),
        3,
    )
    if len(found) > 1:
        raise SystemExit(f"The results differ on the consequent {item}: {found}")
    heading("One mid-ranked consequent", "Data, minimum count", "Asked for", "Mined and filtered")
    row(f"Complete Journey, {count}", asked, filtered)
    print()
    target("Over mining all and filtering", filtered.seconds / asked.seconds, at_least=5)


def significance(_: Path | None) -> None:
    con = _connect(data.generated(10**6))
    settings = {"min_count": 8, "min_confidence": 0.02}
    rules = _rules(con, **settings)
    mining = timed(partial(_rules, con, **settings), 3)
    heading(f"On {rules:,} rules", "Call", "Time", "Mining them")
    ratios = []
    page = data.CACHE / "report.html"
    for name, call in {
        "significant": lambda result: result.significant().to_arrow(),
        "highlights": lambda result: result.highlights().to_arrow(),
        "report": lambda result: result.report(page),
    }.items():
        fresh = [_mine(con, **settings) for _ in range(3)]
        ours = timed(lambda call=call, fresh=fresh: call(fresh.pop()), 3)
        ratios.append(ours.seconds / mining.seconds)
        row(f"`{name}()`", ours, mining)
    print()
    target("`significant` and `highlights` over mining", max(ratios[:2]), at_most=3)
    target("`report` over mining", ratios[2], at_most=2)
    target("Megabytes of the report", page.stat().st_size / 1e6, at_most=10)


def related(_: Path | None) -> None:
    import sqlmine

    con = _connect(data.complete_journey())
    by_hand = con.sql("""
        with distinct_lines as (select distinct basket, item from lines),
        items as (select item, count(*) as n from distinct_lines group by item),
        total as (select count(distinct basket) as baskets from lines),
        pairs as (
            select a.item, b.item as other, count(*) as count
            from distinct_lines as a
            join distinct_lines as b on a.basket = b.basket and a.item < b.item
            group by all having count(*) >= 2
        ),
        directed as (from pairs union all select other, item, count from pairs)
        select directed.*, count * baskets - own.n * partner.n as excess
        from directed
        join items as own using (item) join items as partner on partner.item = other, total
        where excess > 0
        qualify row_number() over (
            partition by directed.item order by excess desc, count desc, other) <= 5""")
    tables: dict[str, Any] = {}
    partners = partial(sqlmine.related, "lines", con, **COLUMNS)
    ours = timed(lambda: tables.update(ours=partners(significant=False).to_arrow()), 3)
    tested = timed(lambda: partners().to_arrow(), 3)
    peer = timed(lambda: tables.update(peer=by_hand.to_arrow_table()), 3)
    if sorted(tables["ours"]["related_item"].to_pylist()) != sorted(
        tables["peer"]["other"].to_pylist()
    ):
        raise SystemExit("The results differ on related")
    heading("`related`", "Data", "Rows", "Untested", "Self-join and window", "Default")
    row("Complete Journey", f"{len(tables['ours']):,}", ours, peer, tested)
    print()
    target("Over the hand-written query", peer.seconds / ours.seconds, at_least=3)
