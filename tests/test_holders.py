"""Both ways to find the baskets that hold given itemsets, against brute force."""

from collections import Counter
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from helpers import LONG, rows

import sqlmine
from sqlmine.baskets import holders
from sqlmine.baskets.holders import in_memory
from sqlmine.baskets.holders.in_sql import HoldersInSql
from sqlmine.engines.duckdb import DuckDB
from sqlmine.engines.workspace import Workspace

WAYS = {
    "in SQL": HoldersInSql,
    "in memory": lambda work, members, _: in_memory.HoldersInMemory(work, members),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("seed", "size", "wanted"), [(0, 0, 9), (1, 9, 0), (2, 40, 30), (3, 7000, 30)]
)
def test_counts_groups_and_sums_are_those_of_brute_force(con, monkeypatch, way, seed, size, wanted):
    monkeypatch.setattr(in_memory, "BLOCK_STEPS", 1)
    monkeypatch.setattr(in_memory, "BLOCK_LINES", 1)
    con.execute("set default_order = 'desc'")
    rng = np.random.default_rng(seed)
    baskets, codes = 2 * rng.integers(0, size // 5 + 1, size), rng.zipf(1.3, size) % 9 + 1
    cents = [None if n % 7 == 0 else Decimal(int(n)) / 100 for n in rng.integers(-99, 999, size)]
    itemsets = {
        n: sorted({*rng.integers(2, 12, rng.integers(1, 5)).tolist()}) for n in range(wanted)
    }
    held = {}
    for basket, code in zip(baskets.tolist(), codes.tolist(), strict=True):
        held.setdefault(basket, set()).add(code)
    holding = {n: {b for b in held if held[b] >= set(items)} for n, items in itemsets.items()}
    holding = {n: some for n, some in holding.items() if some}

    def total(n, items):
        lines = zip(baskets, codes, cents, strict=True)
        return float(sum(v or 0 for b, code, v in lines if b in holding[n] and code in items))

    with Workspace(DuckDB(con, owned=False)) as work:
        given = {"basket": baskets, "code": codes, "paid": pa.array(cents, pa.decimal128(9, 2))}
        lines = work.store_copy("lines", work.expose("given", pa.table(given)))
        listed = {
            "id": pa.array(itemsets, pa.int64()),
            "codes": pa.array(itemsets.values(), pa.list_(pa.int32())),
        }
        members = holders.members_of(work, work.expose("itemsets", pa.table(listed)))
        found = WAYS[way](work, members, lines)
        groups = f"(select distinct basket, basket % 3 as group_id from {lines})"

        def fetched(table):
            return sorted(con.sql(f"from {table}").fetchall())

        assert fetched(found.counts(lines)) == [(n, len(some)) for n, some in holding.items()]
        by_group = Counter((n, basket % 3) for n, some in holding.items() for basket in some)
        assert fetched(found.counts_by_group(lines, groups)) == sorted(
            (*key, count) for key, count in by_group.items()
        )
        assert fetched(found.counts_by_group(lines, None)) == sorted(
            (n, basket, 1) for n, some in holding.items() for basket in some
        )
        assert fetched(found.sums(lines, ["paid"])) == [
            (n, total(n, itemsets[n]), [total(n, [code]) for code in itemsets[n]]) for n in holding
        ]


def test_every_call_gives_the_same_either_way(con, monkeypatch):
    con.execute("""create or replace table lines as
        select n // 6 as basket, (hash(n) % (3 + n // 6 % 20))::int as item,
            n // 6 % 2 as half,
            n // 6 % 41 as who, (n % 17)::decimal(9, 2) / 4 as paid
        from range(3000) t(n)""")

    def answers(least_lines):
        monkeypatch.setattr(holders, "LEAST_LINES", least_lines)
        how = {"by": "half", "customer": "who", "values": "paid", "min_count": 9, "max_size": 3}
        result = sqlmine.mine("lines", con, **LONG, **how)
        handles = [result.rules, result.highlights(), result.compare(0, 1)]
        handles += [result.evaluate("lines"), result.recommend("lines")]
        return [sorted(str(list(map(rounded, row.values()))) for row in rows(h)) for h in handles]

    def rounded(value):
        return f"{value:.9g}" if isinstance(value, float) else value

    in_sql = answers(10**9)
    assert all(in_sql)
    assert answers(0) == in_sql
