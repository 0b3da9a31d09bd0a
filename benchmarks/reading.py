"""What it costs to read each kind of source."""

from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from benchmarks import data
from benchmarks.harness import Timing, heading, row, target
from benchmarks.interfaces import timed


def _mine(source: object, con: Any = None, **arguments: Any) -> int:
    import sqlmine

    settings = {"min_support": 1e-4, "rules": False, "progress": False} | arguments
    result = sqlmine.mine(source, con, **settings)
    rows = len(result.itemsets.to_arrow())
    result.drop()
    return rows


def _load(con: Any, source: object) -> None:
    if not isinstance(source, Path):
        con.register("frame", source)
    relation = f"'{source}'" if isinstance(source, Path) else "frame"
    con.execute(f"create or replace table lines as from {relation}").fetchall()


def files(_: Path | None) -> None:
    numbers = data.generated(10**7)
    names = data.from_sql(
        "named_10M", f"select basket, 'product ' || item as item from '{numbers}'"
    )
    heading("10M rows", "Source", "sqlmine", "DuckDB's load", "Mining the table", "Ratio")
    ratios, columns = [], {"basket": "basket", "item": "item"}
    for items, parquet in (("numbers", numbers), ("text", names)):
        rows = duckdb.read_parquet(str(parquet))
        csv = data.as_csv(parquet.stem, f"from '{parquet}'")
        sources = {"CSV": csv, "Parquet": parquet, "pandas": rows.df(), "Polars": rows.pl()}
        for name, source in sources.items():
            con = duckdb.connect()
            load = timed(partial(_load, con, source), 3)
            table = timed(partial(_mine, "lines", con, **columns), 3)
            ours = timed(partial(_mine, source, **columns), 3)
            ratios.append(ours.seconds / (load.seconds + table.seconds))
            row(f"{name}, items as {items}", ours, load, table, f"{ratios[-1]:.2f}x")
    print()
    target("Worst case over loading and mining", max(ratios), at_most=1.5)


def onehot(_: Path | None) -> None:
    import pandas
    from mlxtend.frequent_patterns import fpgrowth

    shares = 0.3 / np.arange(1, 2001) ** 0.7
    flags = np.random.default_rng(0).random((100_000, 2000), np.float32) < shares
    frame = pandas.DataFrame(flags, columns=[f"item {number}" for number in range(2000)])
    found: set[int] = set()
    ours = timed(lambda: found.add(_mine(frame, min_support=0.001)), 3)
    peer = timed(lambda: found.add(len(fpgrowth(frame, 99.5 / len(frame)))), 1)
    if len(found) > 1:
        raise SystemExit(f"The results differ on the one-hot frame: {found}")
    heading("A one-hot frame of 100,000 rows and 2,000 columns", "Itemsets", "sqlmine", "mlxtend")
    row(f"{found.pop():,}", ours, peer)
    print()
    target("Over mlxtend's fpgrowth", peer.seconds / ours.seconds, at_least=5)


def layouts(_: Path | None) -> None:
    flags = ", ".join(f"bool_or(item = {item}) as item_{item}" for item in range(1, 21))
    facts = ", ".join(f"hash(basket * 8 + {n}) % {3**n} as fact_{n}" for n in range(1, 7))
    selects = {
        "long": ("basket, item from {}", {"basket": "basket", "item": "item"}),
        "list": (
            "string_agg(item, '|') as items from {} group by basket",
            {"item": "items", "separator": "|"},
        ),
        "lines": (
            "string_agg(item, ';') from {} group by basket",
            {"header": True, "separator": ";"},
        ),
        "onehot": (flags + " from {} group by basket", {}),
        "attributes": (facts + " from {} group by basket", {}),
    }
    heading("CSV in each layout", "Layout", "100,000 baskets", "1,000,000 baskets", "Ratio")
    ratios = []
    for layout, (select, arguments) in selects.items():
        timings: list[Timing] = []
        for rows in (10**6, 10**7):
            lines = f"'{data.generated(rows)}'"
            path = data.as_csv(f"{layout}_{rows}", f"select {select.format(lines)}")
            timings.append(
                timed(partial(_mine, path, layout=layout, min_support=1e-3, **arguments), 3)
            )
        ratios.append(timings[1].seconds / timings[0].seconds)
        row(layout, *timings, ratios[-1])
    print()
    target("Worst case for ten times the rows", max(ratios), at_most=12)
