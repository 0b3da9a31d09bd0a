"""Leaves whole baskets out, also from N, and says so."""

from dataclasses import replace

from sqlmine.engines.workspace import Table, Workspace
from sqlmine.sources.lines import Lines


def without_baskets(work: Workspace, lines: Lines, baskets: Table, which: str) -> Lines:
    """`baskets` has their keys, and the number of their `lines`."""
    if not baskets.rows:
        return lines
    kept = work.store("features/setting_aside/without_baskets", lines=lines, baskets=baskets)
    rows = baskets.rows
    if not lines.row_per_basket:
        rows = work.row("features/setting_aside/lines_of", baskets=baskets)["n"]
    return replace(
        lines,
        relation=kept.name,
        notes=[*lines.notes, f"{baskets.rows:,} baskets {which} were left out."],
        rows_set_aside=lines.rows_set_aside + rows,
    )
