"""ClickHouse inside this process, as chDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet

from benchmarks import data
from benchmarks.harness import agree, heading, row, target
from benchmarks.warehouses import against_fetching, mine_lines, timed_with_digest
from tests import servers


@contextmanager
def _with_lines(table: Path) -> Iterator[Any]:
    import clickhouse_connect

    lines = pyarrow.parquet.read_table(table)
    item = "String" if "string" in str(lines["item"].type) else "Int32"
    with servers.clickhouse() as url, clickhouse_connect.get_client(dsn=url) as client:
        client.command(f"create table lines (basket Int32, item {item}) order by basket")
        client.insert_arrow("lines", lines)
        client.command("optimize table lines final")
        yield client


def clickhouse(_: Path | None) -> None:
    def fetch_baskets(client: Any) -> list[list[Any]]:
        baskets = client.query_arrow("select groupArray(item) from lines group by basket")[0]
        return list(baskets.to_pylist())

    against_fetching("ClickHouse", _with_lines, fetch_baskets, at_least=3)


def clickhouse_apriori(folder: Path | None) -> None:
    heading("SQL Apriori in ClickHouse", "Data, minimum count", "ClickHouse", "DuckDB", "Ratio")
    lowest = {case.name: case for case in data.standard_cases(folder)}
    ratios = []
    for case in [*lowest.values(), data.Case("10M generated rows", data.generated(10**7), 500)]:
        with _with_lines(case.table) as client, duckdb.connect() as con:
            con.execute(
                f"set enable_progress_bar = false; create table lines as from '{case.table}'"
            )
            ours, duck = (
                timed_with_digest(partial(mine_lines, some, case.min_count, algorithm="apriori"))
                for some in (client, con)
            )
        agree(str(case), ours, duck)
        ratios += [ours.seconds / duck.seconds] * (duck.seconds > 1)
        row(case, ours, duck, ours.seconds / duck.seconds)
    print()
    target("Time over DuckDB's at worst, where that is over a second", max(ratios), at_most=2)
