"""The few rules to read first."""

from collections import Counter

from sqlmine.results.parts import Contents
from sqlmine.results.significance import significant_rules
from sqlmine.workspace import Table, Workspace

ALPHA = 0.05
_RULES_PER_ITEM = 2
_POOL = 500
_BY_LIFT = "lift desc, count desc, confidence desc, antecedent asc, consequent asc"


def pick_highlights(work: Workspace, measured: str, result: Contents, n: int) -> Table | None:
    """Significant, productive rules by lift: one per itemset, and no item in more than two."""
    promising = work.store("results/promising", rules=measured)
    candidates = significant_rules(work, promising.name, result, ALPHA)
    picked: list[list[str]] = []
    picks: dict[Table, list[int]] = {}

    def used_up() -> list[str]:
        uses = Counter(name for names in picked for name in names)
        return [name for name, times in uses.items() if times >= _RULES_PER_ITEM]

    # Each pick closes others, so they are made one by one, from a small pool of the best left.
    while len(picked) < n:
        limit = _POOL + sum(map(len, picked))  # more than the picked itemsets have rules
        pool = work.store(
            "results/pool", rules=candidates, used_up=used_up(), order=_BY_LIFT, limit=limit
        )
        while len(picked) < n and (
            best := work.rows("results/pick", pool=pool, used_up=used_up(), picked=picked)
        ):
            picked.append(best[0]["names"])
            picks.setdefault(pool, []).append(best[0]["place"])
        if pool.rows < limit:
            break
    if not picks:
        return None
    columns = [
        column.name for column in work.engine.columns(f"select * from {candidates} as rules")
    ]
    return work.store("results/picked", picks=picks, columns=columns)


def highest_leverage(work: Workspace, result: Contents, n: int) -> Table:
    """What to show where chance explains every rule."""
    top = work.store("results/by_leverage", rules=result.parts["rules"], n=n)
    tested = significant_rules(work, top.name, result, alpha=1)
    return work.store_select(
        "highlights", f"select *, false as significant from {tested} as tested"
    )
