"""Finds the baskets that hold given itemsets: in SQL or, where that pays, in Python's memory."""

import sys

from sqlmine.baskets.holders.contract import Holders
from sqlmine.baskets.holders.in_sql import HoldersInSql
from sqlmine.engines.workspace import Steps, Table, Workspace
lazy from sqlmine.baskets.holders.in_memory import HoldersInMemory

LEAST_LINES = 50_000  # for fewer, SQL is done before the kernels are loaded
_LEAST_LINES_TO_IMPORT_NUMBA = 500_000
# Twice what a line or a member takes, to leave DuckDB room. Threads and sums add to it.
_BYTES_PER_ROW, _BYTES_PER_THREAD, _BYTES_PER_SUM = 80, 8, 64


def holders_of(
    steps: Steps, members: Table | str, lines: Table, sums: int = 0, largest: int = 0
) -> Holders:
    """`members` has rows of (id, code) for the itemsets.

    `lines` are the most that will be searched, and so many of their columns will be summed.
    A script must say how many items the `largest` itemset may have.
    """
    least = LEAST_LINES if "numba" in sys.modules else _LEAST_LINES_TO_IMPORT_NUMBA
    if (work := steps.live) and work.engine.shares_memory and lines.rows >= least:
        members = work.store_copy("members", members) if isinstance(members, str) else members
        if _fit_in_memory(work, lines.rows + members.rows, sums):
            return HoldersInMemory(work, members.name)
    return HoldersInSql(steps, str(members), lines, largest)


def _fit_in_memory(work: Workspace, rows: int, sums: int) -> bool:
    threads, memory = work.resources
    per_row = _BYTES_PER_ROW + threads * _BYTES_PER_THREAD + sums * _BYTES_PER_SUM
    return rows * per_row <= memory and rows < 2**31


def members_of(work: Steps, itemsets: str) -> str:
    """The members of a relation with `id` and `codes`."""
    return work.engine.subquery("baskets/holders/members", itemsets=itemsets)
