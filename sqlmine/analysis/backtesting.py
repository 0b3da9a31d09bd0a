"""Whether recommendations work: hide an item of each basket, and see how often it is offered."""

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.recommending import Offering
from sqlmine.analysis.rereading import Reread
from sqlmine.errors import SqlmineError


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
    offering = Offering(other, seen.name, n)
    by_rules = offering.by_rules(offering.offers(min_lift))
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
    return Answer(select)
