"""What `improvement` subtracts from a rule's confidence."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from sqlmine.engines.one_task import Job, Task
from sqlmine.engines.quoting import Number
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.rules.selection import Selection

_BEST = pa.schema(
    {"antecedent": pa.int64(), "consequent": pa.int64(), "simpler_confidence": pa.float64()}
)


class Measured(NamedTuple):
    rules: str  # with the columns that are stored, `simpler_confidence` among them
    tables: list[Table]  # what that relation reads, besides the run's own tables


def with_simpler_confidence(
    work: Steps, rules: str, chosen: Selection, task: Task | None
) -> Measured:
    """Add to each rule the best confidence of any rule with a part of its antecedent."""
    index, sql = chosen.index, work.engine
    assert index
    longest = max(index.largest - 1, 1)
    levels: Sequence[Table | str]
    if task and task.reserve(chosen.rows):
        inputs = {
            "wanted": sql.subquery("rules/wanted", rules=rules),
            "keyed": sql.subquery("rules/keyed", index=index),
        }
        job = Job(inputs, partial(_best_in_task, longest, chosen.baskets), _BEST)
        levels, tables = [task.add(job)], [task.table]
    else:
        wanted = work.store("rules/wanted", rules=rules)
        levels = tables = _best(work, wanted, index.ids, index.seed, longest, chosen.baskets)
        work.drop(wanted)
    measured = sql.subquery("rules/measured", rules=rules, levels=levels, features=index.features)
    return Measured(measured, tables)


def _best(
    work: Steps, wanted: Table, ids: Table, seed: int | None, longest: int, baskets: Number
) -> list[Table]:
    """A table for each size of antecedent.

    The simpler rules need not have been found. So go down, listing them an item shorter at a time,
    and come back up with the best so far: a step for each item of a rule, not for each subset.
    """
    shorten = partial(work.engine.subquery, "rules/shorten", seed=seed)
    levels: dict[int, Table] = {}
    for size in range(longest, 0, -1):
        work.progress.show("Comparing rules with simpler ones", f"antecedents of {size}")
        shortened = shorten(rules=levels[size + 1], size=size + 1) if levels else None
        levels[size] = work.store(
            "rules/simpler", wanted=wanted, size=size, shortened=shortened, ids=ids
        )
    best: list[Table] = []
    for size in range(1, longest + 1):
        level = work.store(
            "rules/best",
            rules=levels[size],
            shortened=shorten(rules=levels[size], size=size),
            below=best[-1] if best else None,
            ids=ids,
            baskets=baskets,
        )
        best.append(level)
    work.drop(*levels.values())
    return best


def _best_in_task(
    longest: int, baskets: Number, work: Workspace, inputs: Mapping[str, str]
) -> pa.Table:
    wanted, ids = Table(inputs["wanted"]), Table(inputs["keyed"])
    levels = _best(work, wanted, ids, None, longest, baskets)
    return work.engine.arrow(
        work.engine.render("rules/best_of_wanted", wanted=wanted, levels=levels)
    )
