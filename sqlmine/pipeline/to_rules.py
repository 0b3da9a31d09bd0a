"""The steps from itemsets to rules, for runs, rounds of top_k, derived results and scripts."""

from dataclasses import replace
from functools import partial

from sqlmine.arguments.features import Features
from sqlmine.arguments.settings import Settings
from sqlmine.engines.quoting import Number, union_all
from sqlmine.engines.workspace import Steps, Workspace
from sqlmine.features.constraints import side_codes
from sqlmine.features.segments import with_new_thresholds
from sqlmine.pipeline.tallies import Tallies
from sqlmine.rules.growing import make_rules
from sqlmine.rules.keeping import keep_itemsets
from sqlmine.rules.selection import Itemsets, Selection

_SLOW_TO_SORT = 10_000  # rules


def to_rules(
    work: Steps,
    found: Itemsets,
    baskets: Number,
    settings: Settings,
    tallies: Tallies | None = None,
    most_rules: int | None = None,
    will_be_stored: bool = False,
) -> Selection:
    """`most_rules` bounds the rules that are made on the way, before any filter but confidence."""
    sides = side_codes(work, found.dictionary, settings)
    chosen = keep_itemsets(work, found, baskets, settings, sides)
    if settings.rules:
        chosen = make_rules(work, chosen, settings, sides, most_rules, will_be_stored)
    if settings.min_customers:
        assert tallies, "a script has no customers"
        chosen = tallies.with_customers(chosen)
        rules = work.engine.subquery(
            "features/customers/enough",
            rules=chosen.rules,
            customers=chosen.customers,
            least=settings.min_customers,
        )
        chosen = replace(chosen, rules=rules)
    if settings.top_k:
        assert work.live, "a script has no top_k"
        chosen = _keep_commonest(work.live, chosen, settings.top_k)
    return chosen


def _keep_commonest(work: Workspace, chosen: Selection, k: int) -> Selection:
    """Cut to the k commonest rules or itemsets, and raise min_count to the count they reach."""
    found, features, has_rules, last = chosen.found, chosen.found.features, bool(chosen.rules), None
    if has_rules:
        top = work.store_select("top_rules", _commonest_rules(work, str(chosen.rules), k, features))
        chosen = replace(chosen, rules=top.name)
    else:
        top = work.store(
            "pipeline/top_k/top_itemsets", itemsets=chosen.itemsets, k=k, features=features
        )
        chosen = replace(chosen, itemsets=top.name)
    if found.segments:
        counts = work.engine.subquery(
            "pipeline/top_k/counts_reached", chosen=top, rules=has_rules, k=k
        )
        found = with_new_thresholds(work, found, found.segments, counts)
    else:
        last = work.row("pipeline/top_k/last_chosen", chosen=top, rules=has_rules)
        found = found._replace(min_count=last["count"]) if last["chosen"] == k else found
    return replace(
        chosen,
        found=found,
        itemsets=work.engine.subquery(
            "pipeline/top_k/above_threshold", itemsets=chosen.itemsets, found=found
        ),
        complete_from=chosen.complete_from and found.min_count,
        tables=list(filter(None, [*chosen.tables, top, found.segments])),
        last=last,
    )


def _commonest_rules(work: Workspace, rules: str, k: int, features: Features) -> str:
    """Of many, only those that tie at the last count are sorted."""
    first = partial(work.engine.render, "pipeline/top_k/top_rules", features=features)
    if features.by or k < _SLOW_TO_SORT:
        return first(rules=rules, k=k)
    every = f"select * from {rules} as rules"
    for last in work.rows("pipeline/top_k/kth_count", rules=rules, k=k):
        tied = first(rules=f"({every} where count = {last['count']})", k=k - int(last["commoner"]))
        both = union_all([f"{every} where count > {last['count']}", tied])
        return f"select * from {both} as rules"
    return every
