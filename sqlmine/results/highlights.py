"""The few rules to read first."""

from collections import Counter
from typing import NamedTuple

from sqlmine.results.parts import Contents, with_improvement
from sqlmine.results.significance import passed_tests, significant_rules
from sqlmine.workspace import Table, Workspace

ALPHA = 0.05
_RULES_PER_ITEM = 2
_POOL = 500


class Highlights(NamedTuple):
    table: Table  # rules as they are stored, with their p-values
    significant: bool


def find_highlights(work: Workspace, result: Contents, n: int) -> Highlights:
    sql, rules = work.engine, result.parts["rules"]
    single = sql.subquery("results/single", rules=rules)
    tests = passed_tests(work, single, result, ALPHA)
    if tests.rows:
        passed = work.store("results/tested", rules=single, tests=tests).name
        if result.selection:  # only these are compared with their simpler forms, which is slow
            measured = with_improvement(work, result.selection, passed).relation
            passed = sql.subquery("results/tested", rules=measured, tests=tests)
        if picked := _pick(work, work.store("results/promising", rules=passed), n):
            return Highlights(picked, significant=True)
    top = work.store("results/by_leverage", rules=rules, n=n)
    tested = significant_rules(work, top.name, result, alpha=1)
    return Highlights(work.store_copy("highlights", tested), False)


def _pick(work: Workspace, candidates: Table, n: int) -> Table | None:
    """By lift: one rule for an itemset, and no item in more than two."""
    picked: list[list[str]] = []
    picks: dict[Table, list[int]] = {}

    def used_up() -> list[str]:
        uses = Counter(name for names in picked for name in names)
        return [name for name, times in uses.items() if times >= _RULES_PER_ITEM]

    # Each pick closes others, so they are made one by one, from a small pool of the best left.
    while len(picked) < n:
        pool = work.store(
            "results/pool", rules=candidates, used_up=used_up(), picked=picked, limit=_POOL
        )
        while len(picked) < n and (
            best := work.rows("results/pick", pool=pool, used_up=used_up(), picked=picked)
        ):
            picked.append(best[0]["names"])
            picks.setdefault(pool, []).append(best[0]["place"])
        if pool.rows < _POOL:
            break
    return work.store("results/picked", picks=picks) if picks else None
