"""The four parts of a result, as relations with the columns of its stored tables."""

from dataclasses import replace
from typing import NamedTuple

from sqlmine.engines.base import Row
from sqlmine.engines.one_task import Task
from sqlmine.engines.quoting import Sql, union_all
from sqlmine.engines.workspace import Steps, Table
from sqlmine.results.summary import COLUMNS, without_secrets
from sqlmine.rules.improvement import with_simpler_confidence
from sqlmine.rules.selection import Selection

_OWN_TO_A_SEGMENT = ("baskets", "min_count", "rows_read", "rows_left_out")


class Parts(NamedTuple):
    """docs/storage.md has their columns."""

    items: str
    itemsets: str
    rules: str
    run: str


def parts_of(work: Steps, chosen: Selection, summary: Row) -> Parts:
    """The rules lack `simpler_confidence`, which takes work that may never be needed."""
    sql, found, features = work.engine, chosen.found, chosen.found.features
    summary = without_secrets(summary)
    if found.segments:
        summary |= {name: Sql(f"coalesce({name}, 0)") for name in _OWN_TO_A_SEGMENT}
        if chosen.complete_from:
            summary["complete_from"] = Sql(sql.render("results/complete_from", chosen=chosen))
    if chosen.rules and chosen.cut_short:
        listed = sql.subquery("results/above_ties", chosen=chosen, features=features)
        chosen = replace(chosen, itemsets=listed)
    itemsets = sql.subquery("results/stored_itemsets", chosen=chosen, features=features)
    rules = chosen.rules or sql.subquery("rules/none", itemsets=itemsets, features=features)
    columns = ["code", "item", *features.segment_columns[:1], *features.item_columns]
    return Parts(
        items=f"(select {', '.join(columns)} from {found.dictionary})",
        itemsets=_with_features(work, chosen, itemsets, are_itemsets=True),
        rules=_with_features(work, chosen, rules),
        run=sql.subquery("results/run", summary=summary, columns=COLUMNS, found=found),
    )


def with_improvement(
    work: Steps, chosen: Selection, parts: Parts, task: Task | None = None
) -> tuple[Parts, list[Table]]:
    """The same parts with `simpler_confidence`, and the further tables that they now read."""
    if not (chosen.rules and chosen.index):
        return parts, []
    if not chosen.has_simpler_confidence:
        measured = with_simpler_confidence(work, parts.rules, chosen, task)
        return parts._replace(rules=measured.rules), measured.tables
    single, wider = (
        f"(select * from {parts.rules} as rules where consequent_size {size})"
        for size in ("= 1", "> 1")
    )
    known = work.engine.render(
        "rules/measured", rules=single, levels=[], features=chosen.found.features
    )
    if chosen.widest == 1:
        return parts._replace(rules=union_all([known])), []
    measured = with_simpler_confidence(work, wider, chosen, task)
    return parts._replace(rules=union_all([known, measured.rules])), measured.tables


def _with_features(work: Steps, chosen: Selection, rows: str, are_itemsets: bool = False) -> str:
    if not (chosen.found.segments or chosen.sums or chosen.customers):
        return rows
    return work.engine.subquery(
        "results/with_features", rows=rows, chosen=chosen, are_itemsets=are_itemsets
    )
