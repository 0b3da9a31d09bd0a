"""PostgreSQL, and connections that are only read."""

import itertools
import sqlite3
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from benchmarks import data
from benchmarks.harness import Timing, agree, heading, row, target
from benchmarks.interfaces import timed
from tests import servers

_TIMEOUT = 40


def timed_with_digest(call: Callable[[], Any], runs: int = 3) -> Timing:
    digests = []
    return replace(timed(lambda: digests.append(call()), runs), digest=digests[-1])


def mine_lines(con: Any, min_count: int, **arguments: Any) -> tuple[int, int]:
    import sqlmine

    columns = {"basket": "basket", "item": "item", "rules": False, "progress": False}
    result = sqlmine.mine("lines", con, min_count=min_count, **columns, **arguments)
    counts = result.itemsets.to_arrow()["count"].to_numpy()
    result.drop()
    return len(counts), int(counts.sum())


@contextmanager
def _postgres_with(table: Path) -> Iterator[Any]:
    """A server with its default settings, and a table `lines`."""
    import adbc_driver_postgresql.dbapi
    import psycopg

    with servers.postgres() as url, psycopg.connect(url, autocommit=True) as con:
        loader = adbc_driver_postgresql.dbapi.connect(url, autocommit=True)
        with loader, loader.cursor() as cursor:
            cursor.adbc_ingest("lines", pyarrow.parquet.read_table(table))
        con.execute("vacuum analyze lines")
        con.execute("checkpoint")
        yield con


def against_fetching(
    engine: str,
    with_lines: Callable[[Path], AbstractContextManager[Any]],
    fetch_baskets: Callable[[Any], list[list[Any]]],
    at_least: float,
) -> None:
    """sqlmine in a warehouse, against fetching the baskets from it for pyfim."""
    import fim

    def fetch_and_pyfim(con: Any, min_count: int) -> tuple[int, int]:
        found = fim.fpgrowth(fetch_baskets(con), supp=-min_count)
        return len(found), sum(count for _, count in found)

    heading(engine, "10M rows, minimum count 500", "sqlmine", "Fetch and pyfim", "Ratio")
    integers = data.generated(10**7)
    text = data.from_sql("text_10M", f"select basket, 'product ' || item as item from '{integers}'")
    ratios = []
    for name, table in (("Integer items", integers), ("Text items", text)):
        with with_lines(table) as con:
            ours, peer = (
                timed_with_digest(partial(way, con, 500)) for way in (mine_lines, fetch_and_pyfim)
            )
        agree(name, ours, peer)
        ratios.append(peer.seconds / ours.seconds)
        row(name, ours, peer, ratios[-1])
    print()
    target("Worst case over fetching and pyfim", min(ratios), at_least=at_least)


def postgres(_: Path | None) -> None:
    def fetch_baskets(con: Any) -> list[list[Any]]:
        cursor = con.execute("select array_agg(item) from lines group by basket", binary=True)
        return [items for (items,) in cursor.fetchall()]

    against_fetching("PostgreSQL", _postgres_with, fetch_baskets, at_least=2)


def _textbook(con: Any, min_count: int) -> Timing:
    """Apriori with a row per itemset and basket, under the settings that sqlmine gives itself."""
    import psycopg

    started, found = time.perf_counter(), []
    rows = "(select distinct 0 as parent, item, basket from lines)"
    try:
        with con.transaction(force_rollback=True):
            con.execute("set local work_mem = '128MB'; set local jit = off")
            for size in itertools.count(1):
                left = int(1000 * (started + _TIMEOUT - time.perf_counter()))
                con.execute(f"""
                    set local statement_timeout = {max(left, 1)};
                    create temp table sets_{size} as
                    select row_number() over ()::integer as id, parent, item, count(*)
                    from {rows} as candidates group by parent, item having count(*) >= {min_count};
                    analyze sets_{size};
                    create temp table rows_{size} as
                    select id, parent, item, basket
                    from {rows} as candidates join sets_{size} using (parent, item);
                    analyze rows_{size}""")
                counts = con.execute(f"select count from sets_{size}").fetchall()
                if not counts:
                    break
                found += [count for (count,) in counts]
                rows = f"""(
                    select a.id as parent, b.item, a.basket
                    from rows_{size} as a join rows_{size} as b
                    on a.parent = b.parent and a.basket = b.basket and a.item < b.item)"""
    except psycopg.errors.QueryCanceled:
        return Timing(_TIMEOUT, finished=False)
    return Timing(time.perf_counter() - started, digest=(len(found), sum(found)))


def postgres_apriori(folder: Path | None) -> None:
    heading("SQL Apriori in PostgreSQL", "Data, minimum count", "sqlmine", "Textbook SQL", "Ratio")
    highest = {case.name: case for case in reversed(data.standard_cases(folder))}
    ratios, sparse = [], []
    for case in reversed(highest.values()):
        with _postgres_with(case.table) as con:
            ours = timed_with_digest(
                partial(mine_lines, con, case.min_count, algorithm="apriori"), 1
            )
            peer = _textbook(con, case.min_count)
            agree(str(case), ours, peer)
            ratios.append(peer.seconds / ours.seconds)
            sparse += ratios[-1:] * case.sparse
            row(case, ours, peer, f"{'' if peer.finished else 'over '}{ratios[-1]:.1f}x")
    print()
    target("Geometric mean over the textbook SQL", geometric_mean(ratios), at_least=3)
    if sparse:
        target("Worst sparse case", min(sparse), at_least=5)


def _sqlite_file(rows: int) -> Path:
    import adbc_driver_sqlite.dbapi

    def write(path: Path) -> None:
        with adbc_driver_sqlite.dbapi.connect(str(path)) as con, con.cursor() as cursor:
            cursor.adbc_ingest("lines", pyarrow.parquet.read_table(data.generated(rows)))
            con.commit()

    return data.cached(f"generated_{rows}.sqlite", write)


def _python_megabytes(call: Callable[[], Any]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def drivers(_: Path | None) -> None:
    import adbc_driver_sqlite.dbapi
    import duckdb
    import sqlalchemy

    def fetch_arrow(con: Any) -> pa.Table:
        with con.cursor() as cursor:
            return cursor.execute(select).fetch_arrow_table()

    heading("Other connections", "SQLite, 2M rows", "sqlmine", "Fetch", "Mining", "Ratio")
    path, select, ratios = _sqlite_file(2 * 10**6), "select basket, item from lines", []
    local = duckdb.connect()
    local.execute(f"create table lines as from '{data.generated(2 * 10**6)}'")
    mining = timed_with_digest(partial(mine_lines, local, 100), 5)
    for name, con, fetch in (
        ("sqlite3", sqlite3.connect(path), lambda con: con.execute(select).fetchall()),
        ("ADBC", adbc_driver_sqlite.dbapi.connect(str(path)), fetch_arrow),
        (
            "SQLAlchemy",
            sqlalchemy.create_engine(f"sqlite:///{path}").connect(),
            lambda con: con.exec_driver_sql(select).fetchall(),
        ),
    ):
        with closing(con):
            ours, fetching = (
                timed_with_digest(partial(mine_lines, con, 100)),
                timed(partial(fetch, con), 3),
            )
        agree(name, ours, mining)
        ratios.append(ours.seconds / (fetching.seconds + mining.seconds))
        row(name, ours, fetching, mining, ratios[-1])
    few, many = (
        _python_megabytes(partial(mine_lines, sqlite3.connect(_sqlite_file(rows)), rows // 1000))
        for rows in (2 * 10**5, 2 * 10**6)
    )
    print(f"\nPython's peak through sqlite3: {few:.1f} MB at 200,000 rows, {many:.1f} MB at 2M.\n")
    target("Worst case over fetching plus mining", max(ratios), at_most=1.5)
    target("Python's memory at ten times the rows", many / few, at_most=2)
