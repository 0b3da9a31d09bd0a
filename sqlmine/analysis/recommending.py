"""The items to offer each basket."""

import math
from collections.abc import Collection, Iterable, Mapping

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.rereading import Reread, has_columns
from sqlmine.baskets.holders import Holders, members_of

_PART_BASKETS = 50_000  # at a time, where the matches would take Python's own memory


def is_one_basket(source: object) -> bool:
    if not isinstance(source, Collection) or isinstance(source, Mapping) or has_columns(source):
        return False
    first = next(iter(source), "")
    return isinstance(first, str | bytes) or not isinstance(first, Iterable)


def recommend(other: Reread, n: int) -> Answer:
    work, parts, sql = other.work, other.result.parts, other.work.engine
    lines = other.coded(other.codes())
    offers = work.store("analysis/recommend/offers", rules=parts.rules, itemsets=parts.itemsets)
    antecedents = sql.subquery(
        "analysis/itemsets_of_rules", itemsets=parts.itemsets, rules=offers, antecedents_only=True
    )
    holders, best = Holders(work, members_of(work, antecedents), lines), None
    count = max(math.ceil(other.baskets.span / _PART_BASKETS), 1) if sql.shares_memory else 1
    for part in range(count):
        work.progress.show("Matching baskets with rules", f"part {part + 1} of {count}")
        some = f"(select * from {lines} where basket % {count} = {part})"
        matches = holders.apply("analysis/recommend/matches", some, packed=False)
        select = sql.render(
            "analysis/recommend/best_offers", matches=matches, offers=offers, lines=some, n=n
        )
        best = work.append("best", best, select)
        work.drop(matches)
    keys, names = other.named(other.baskets.keys)
    select = sql.render(
        "analysis/recommend/recommended",
        best=best,
        keys=keys,
        names=names,
        offers=offers,
        items=parts.items,
        features=other.result.features,
    )
    return Answer(select, [*names.values(), "rank"])
