"""What `improvement` subtracts from a rule's confidence."""

from functools import partial
from typing import NamedTuple

from sqlmine.engines.quoting import Number
from sqlmine.engines.workspace import Steps, Table
from sqlmine.rules.index import Index


class Measured(NamedTuple):
    rules: str  # with the columns that are stored, `simpler_confidence` among them
    tables: list[Table]  # what that relation reads, besides the run's own tables


def with_simpler_confidence(work: Steps, rules: str, index: Index, baskets: Number) -> Measured:
    """Add to each rule the best confidence of any rule with a part of its antecedent.

    Those rules need not have been found. So go down, listing them an item shorter at a time, and
    come back up with the best so far: a step for each item of a rule, not for each of its subsets.
    """
    wanted = work.store("rules/wanted", rules=rules)
    longest = max(index.largest - 1, 1)
    shorten = partial(work.engine.subquery, "rules/shorten", seed=index.seed)
    levels: dict[int, Table] = {}
    for size in range(longest, 0, -1):
        work.progress.show("Comparing rules with simpler ones", f"antecedents of {size}")
        shortened = shorten(rules=levels[size + 1], size=size + 1) if levels else None
        levels[size] = work.store(
            "rules/simpler", wanted=wanted, size=size, shortened=shortened, ids=index.ids
        )
    best: list[Table] = []
    for size in range(1, longest + 1):
        level = work.store(
            "rules/best",
            rules=levels[size],
            shortened=shorten(rules=levels[size], size=size),
            below=best[-1] if best else None,
            ids=index.ids,
            baskets=baskets,
        )
        best.append(level)
    work.drop(wanted, *levels.values())
    measured = work.engine.subquery(
        "rules/measured",
        rules=rules,
        levels=best,
        features=index.features,
    )
    return Measured(measured, best)
