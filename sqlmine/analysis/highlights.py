"""The few rules to read first."""

from collections import Counter
from typing import NamedTuple

from sqlmine.analysis.significance import passed_tests, significant_rules
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.results.contents import Contents

ALPHA = 0.05
_RULES_PER_ITEM = 2
_POOL = 500


class Highlights(NamedTuple):
    table: Table  # rules as they are stored, with their p-values
    significant: bool


def find_highlights(work: Workspace, result: Contents, rules: str, n: int) -> Highlights:
    """Among these rules of the result. sql/analysis/highlights/ has the steps in order."""
    single = work.engine.subquery("analysis/highlights/1_one_consequent", rules=rules)
    tests = passed_tests(work, single, result, ALPHA)
    if tests.rows:
        significant = work.store("analysis/significance/passed", rules=single, tests=tests).name
        # Only these are compared with their simpler forms, which is slow.
        passed = result.tables.with_improvement(work, significant, ["p_value", "adjusted_p_value"])
        if picked := _pick(
            work, work.store("analysis/highlights/2_better_than_simpler", rules=passed), n
        ):
            return Highlights(picked, significant=True)
    top = work.store("analysis/by_leverage", rules=rules, n=n)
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
            "analysis/highlights/3_best_still_open",
            rules=candidates,
            used_up=used_up(),
            picked=picked,
            limit=_POOL,
        )
        while len(picked) < n and (
            best := work.rows(
                "analysis/highlights/4_next_pick", pool=pool, used_up=used_up(), picked=picked
            )
        ):
            picked.append(best[0]["names"])
            picks.setdefault(pool, []).append(best[0]["place"])
        if pool.rows < _POOL:
            break
    return work.store("analysis/highlights/5_picked", picks=picks) if picks else None
