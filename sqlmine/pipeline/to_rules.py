"""The steps from itemsets to rules, for runs, rounds of top_k, derived results and scripts."""

from dataclasses import replace

from sqlmine.arguments.features import Features
from sqlmine.arguments.settings import Settings
from sqlmine.engines.quoting import Number, union_all
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.features.constraints import side_codes
from sqlmine.features.segments import with_new_thresholds
from sqlmine.pipeline.tallies import Tallies
from sqlmine.rules.growing import make_rules
from sqlmine.rules.keeping import keep_itemsets
from sqlmine.rules.selection import Itemsets, Selection

MANY_RULES = 10_000  # for fewer, a further statement takes longer than the rules that it spares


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
    commoner = 0  # so many of the chosen are not in `top`
    if has_rules:
        rules, top, commoner = _commonest_rules(work, str(chosen.rules), k, features)
        chosen = replace(chosen, rules=rules)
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
        last = work.row(
            "pipeline/top_k/last_chosen", chosen=top, rules=has_rules, commoner=commoner
        )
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


def _commonest_rules(
    work: Workspace, rules: str, k: int, features: Features
) -> tuple[str, Table, int]:
    """Those rules, a table of the last of them, and how many come before that table's.

    Of many, only those that tie at the last count are sorted and copied.
    """
    last = []
    if not features.by and k >= MANY_RULES:
        weighed = f"(select count, 1 as weight from {rules} as rules)"
        last = work.rows("miners/kth_count", weighed=weighed, k=k)
    if not last:
        top = work.store("pipeline/top_k/top_rules", rules=rules, k=k, features=features)
        return top.name, top, 0
    count, commoner = last[0]["count"], int(last[0]["commoner"])
    above, tied = (
        f"select * from {rules} as rules where count {sign} {count}" for sign in (">", "=")
    )
    top = work.store(
        "pipeline/top_k/top_rules", rules=f"({tied})", k=k - commoner, features=features
    )
    return union_all([above, f"select * from {top}"]), top, commoner
