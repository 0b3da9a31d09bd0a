"""Spark on this machine, in a classic session and over Spark Connect."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from benchmarks import data
from benchmarks.harness import Timing, agree, heading, row, target
from benchmarks.interfaces import timed
from benchmarks.warehouses import mine_lines, timed_with_digest
from tests import servers


@contextmanager
def _sessions() -> Iterator[tuple[Any, Any]]:
    with servers.spark_with_connect(**{"spark.driver.memory": "12g"}) as (classic, connect):
        sessions = classic, connect()
        for session in sessions:  # warms Java up
            _mined(session, 10**6, runs=1)
        yield sessions


def _mined(session: Any, rows: int, runs: int) -> Timing:
    session.read.parquet(str(data.generated(rows))).createOrReplaceTempView("lines")
    return timed_with_digest(partial(mine_lines, session, rows // 20_000), runs)


def _mllib(session: Any, min_count: int, baskets: int) -> tuple[int, int]:
    from pyspark.ml.fpm import FPGrowth

    items = session.sql("select collect_set(item) as items from lines group by basket")
    model = FPGrowth(minSupport=(min_count - 0.5) / baskets).fit(items)
    counts = model.freqItemsets.toArrow()["freq"].to_numpy()
    return len(counts), int(counts.sum())


def spark(_: Path | None) -> None:
    heading("Spark", "Rows, minimum count", "Classic", "Spark Connect", "MLlib", "Ratio")
    with _sessions() as (classic, connect):
        ours, remote = (_mined(session, 10**7, runs=3) for session in (classic, connect))
        peer = timed_with_digest(partial(_mllib, classic, 500, 10**6), 1)
    agree("10M rows", ours, remote, peer)
    row("10M, 500", ours, remote, peer, peer.seconds / remote.seconds)
    print()
    target("Spark Connect over MLlib", peer.seconds / remote.seconds, at_least=10)
    target("Its time over a classic session's", remote.seconds / ours.seconds, at_most=1.5)


def spark_large(_: Path | None) -> None:
    heading("Spark at 0.05% support", "10M rows", "100M rows")
    with _sessions() as (classic, _connect):
        small, large = _mined(classic, 10**7, runs=3), _mined(classic, 10**8, runs=1)
    row(small, large)
    print()
    target("Time for ten times the rows", large.seconds / small.seconds, at_most=12)


def spark_small(_: Path | None) -> None:
    import sqlmine

    heading("A small run on Spark", "Result", "Statements", "Time")
    log, sent, statements = logging.getLogger("sqlmine.sql"), BufferingHandler(10**6), {}
    log.setLevel(logging.DEBUG)
    log.addHandler(sent)
    tiny = partial(
        sqlmine.mine,
        "select id % 9 as basket, concat('I', id % 4) as item from range(24)",
        basket="basket",
        item="item",
        min_support=0.2,
    )
    default = partial(sqlmine.mine, "orders", basket="order_id", item="product")
    runs = {
        "Temporary": tiny,
        "Named": partial(tiny, name="shop"),
        "Named, in place of an earlier one": partial(tiny, name="shop", replace=True),
        "The default call on `synthetic_orders.csv`, named": partial(default, name="sales"),
    }
    with _sessions() as (classic, _connect):
        orders = classic.read.csv("datasets/synthetic_orders.csv", header=True)
        orders.createOrReplaceTempView("orders")
        for kind, run in runs.items():
            sent.buffer.clear()
            seconds = timed(partial(run, classic, progress=False), 1)
            statements[kind] = len(sent.buffer)
            row(kind, statements[kind], seconds)
    log.removeHandler(sent)
    print()
    target("Statements of a temporary result", statements["Temporary"], at_most=7)
    target("Statements of a named result", statements["Named"], at_most=15)


def shards(_: Path | None) -> None:
    """The tasks that Spark would run on 50M rows, one after another."""
    import duckdb
    import numpy as np

    from sqlmine.engines.dialect import Dialect
    from sqlmine.miners.contract import Goal
    from sqlmine.miners.fpgrowth import distributed
    from sqlmine.miners.fpgrowth.shards import Items, Planner

    con, goal = duckdb.connect(), Goal(2500, 5 * 10**6, None, 10**8)
    con.execute(f"""
        set enable_progress_bar = false;
        create view lines as from '{data.generated(5 * 10**7)}';
        create table items as
        select item, count(*) as n, row_number() over (order by count(*) desc)::integer as rank
        from lines group by item having n >= {goal.min_count} order by rank""")
    pairs = "(select basket, rank from lines join items using (item))"
    lines = con.sql("select n from items").to_arrow_table()[0].to_numpy()
    items = Items(np.arange(1, len(lines) + 1), lines)
    columns = ("Shards by item", "Lines sent, per line", "Largest", "Its Arrow", "Its kernel")
    heading(f"Shards of {lines.sum():,} lines, at 0.05% support", *columns)
    for wanted in (1, 4, 16):
        planned = Planner(items, goal.baskets, 1, 0).all(lines.sum(), wanted)
        select = Dialect("duckdb").render(
            "miners/fpgrowth/shards", pairs=pairs, parts=1, shards=planned, apart_from=None
        )
        sizes = con.sql(f"select sum(len(ranks)), first_rank from ({select}) group by 2").fetchall()
        largest, first = max(sizes)
        shard = con.sql(f"from ({select}) where first_rank = {first}").to_arrow_table()
        kernel = timed(partial(distributed._mine_shard, items, goal, 10**9, shard), 1)
        sent = float(sum(size for size, _ in sizes) / lines.sum())
        row(len(planned), sent, f"{largest:,} lines", f"{shard.nbytes / 1e6:,.0f} MB", kernel)
