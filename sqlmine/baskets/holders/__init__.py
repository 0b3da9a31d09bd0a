"""Finds the baskets that hold given itemsets: in SQL or, where that pays, in Python's memory."""

import sys

from sqlmine.baskets.holders.contract import Holders
from sqlmine.baskets.holders.in_sql import HoldersInSql
from sqlmine.engines.workspace import Table, Workspace

LEAST_LINES = 50_000  # for fewer, SQL is done before the kernels are loaded
_LEAST_LINES_TO_IMPORT_NUMBA = 1_000_000
_BYTES_PER_LINE, _BYTES_PER_LINE_AND_THREAD = 80, 8  # twice what it takes, to leave DuckDB room


def holders_of(work: Workspace, members: str, lines: Table) -> Holders:
    """`members` has rows of (id, code) for the itemsets. `lines` are like those to be searched."""
    least = LEAST_LINES if "numba" in sys.modules else _LEAST_LINES_TO_IMPORT_NUMBA
    if work.engine.shares_memory and lines.rows >= least and _fit_in_memory(work, lines):
        from sqlmine.baskets.holders.in_memory import HoldersInMemory

        return HoldersInMemory(work, members)
    return HoldersInSql(work, members, lines)


def _fit_in_memory(work: Workspace, lines: Table) -> bool:
    threads, memory = work.resources
    needed = lines.rows * (_BYTES_PER_LINE + threads * _BYTES_PER_LINE_AND_THREAD)
    return needed <= memory and lines.rows < 2**31


def members_of(work: Workspace, itemsets: str) -> str:
    """The members of a relation with `id` and `codes`."""
    return work.engine.subquery("baskets/holders/members", itemsets=itemsets)
