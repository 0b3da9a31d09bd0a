"""Whether recommendations work: hide an item of each basket, and see how often it is offered."""

import warnings

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.recommending import Offering
from sqlmine.analysis.rereading import Reread
from sqlmine.errors import SqlmineError, SqlmineWarning
from sqlmine.results.contents import Contents
from sqlmine.runtime.messages import message


def backtest(other: Reread, n: int, seed: int, min_lift: float) -> Answer:
    work = other.work
    other.leave_out(other.result.summary["exclude"])
    items = work.store(
        "analysis/backtest/hiding", baskets=other.baskets, lines=other.lines, seed=seed
    )
    if not items.rows:
        raise SqlmineError(
            f"No basket of {other.lines.description} has two items, so none can be hidden. "
            "Check the source and the condition."
        )
    codes = other.codes()
    seen = work.store("analysis/backtest/seen", items=items, codes=codes, lines=other.lines)
    offering = Offering(other, seen, n)
    by_rules = offering.by_rules(offering.offers(min_lift, with_ancestors=False))
    lists = {
        "rules": by_rules,
        "rules and popular": offering.filled(by_rules),
        "popular": offering.filled(None),
    }
    select = work.engine.render(
        "analysis/backtest/scores",
        lists=lists,
        items=items,
        codes=codes,
        known=other.result.parts.items,
        lines=other.lines,
    )
    if doubt := _doubt(other.result, n, offering.popular.rows):
        warnings.warn(doubt, SqlmineWarning, stacklevel=3)
    return Answer(select, ["method"])


def _doubt(result: Contents, n: int, popular: int) -> str | None:
    """Why the best sellers may be no fair baseline."""
    summary = result.summary
    if summary["target"]:
        offers_all = n >= len(summary["consequent"]) > 1
        return message("Every outcome can be offered. Pass `n=1`.") if offers_all else None
    if summary["antecedent"] or popular < min(2 * n, summary["distinct_items"] // 2):
        return (
            f"The best sellers come from the {popular:,} frequent items of this result, so the "
            "true ones may do better."
        )
    return None
