"""top_k: mines more and more of the commonest itemsets, until they give k rules."""

import itertools
import math
from contextlib import suppress
from dataclasses import replace

from sqlmine.errors import TooManyResults
from sqlmine.pipeline.effort import Effort, gave_up
from sqlmine.pipeline.search import Search
from sqlmine.pipeline.to_rules import MANY_RULES
from sqlmine.rules.selection import Itemsets, Selection

_FIRST_ROUND = 3000  # itemsets at most: on dense data each gives dozens of rules
_SMALL_ITEMSETS = 3  # those of up to so many items give only a few rules each
_MANY_TIES = 4000
_MARGIN = 1.5  # a round aims at so many times the itemsets that seem to be needed
_SPARE_RULES = 1.25
_LEAST_GROWTH, _MOST_GROWTH = 2, 16  # from one round to the next


def top_k(search: Search) -> Selection:
    settings, effort = search.settings, Effort.allowed_by(search.settings)
    k = settings.top_k
    assert k
    keep = 2 * k
    if settings.rules:
        has_few_splits = (settings.max_size or math.inf) <= _SMALL_ITEMSETS
        keep = min(2 * k + 100, max(k, _FIRST_ROUND) if has_few_splits else _FIRST_ROUND)
    above, so_far = None, 0  # the itemsets of the round before, and how many of the k they gave
    with suppress(TooManyResults):
        while True:
            found = search.in_all_baskets(search.commonest(keep))
            is_stuck = above is not None and found.min_count >= above.min_count
            if above and is_stuck and keep >= _MANY_TIES:
                if above.min_count <= search.lowest_in_reach:
                    break
                chosen = _through_ties(search, above, effort)
            else:
                likely = above and _likely_enough(search, found, above.min_count, so_far, effort)
                chosen = likely or _within_effort(search, found, effort)
            so_far = chosen.last["chosen"] if chosen.last else 0
            if so_far == k or chosen.found.min_count <= search.floor:
                return chosen
            above = chosen.found
            _drop_all_but_itemsets(search, chosen)
            if keep >= effort.itemsets or above.min_count > found.min_count:
                break
            growth = min(max(_MARGIN * k / (so_far + 1), _LEAST_GROWTH), _MOST_GROWTH)
            keep = min(int(max(keep, above.table.rows) * growth), effort.itemsets)
    if settings.has_threshold:  # it says how far to go, so only max_results stops the run
        return search.rules_from(search.frequent_itemsets())
    if above and effort.itemsets == settings.max_results:
        raise search.goal(above.min_count - 1).refusal()
    raise gave_up(settings, search.route.census, so_far, above.min_count if above else None)


def _likely_enough(
    search: Search, found: Itemsets, earlier_count: int, earlier_rules: int, effort: Effort
) -> Selection | None:
    """The k rules from only the commonest itemsets, if those prove enough. A round overshoots.

    They are expected to give the same share of their possible rules as the earlier round's did.
    """
    work, k = search.work, search.settings.top_k
    if not (k and search.settings.rules and earlier_rules and k >= MANY_RULES):
        return None
    possible = {row["count"]: row["rules"] for row in work.rows("pipeline/histogram", found=found)}
    earlier = max((rules for count, rules in possible.items() if count >= earlier_count), default=0)
    needed = _SPARE_RULES * k * earlier / earlier_rules
    enough = [count for count, rules in possible.items() if needed <= rules <= effort.rules]
    if not enough or max(enough) == min(possible):
        return None
    chosen = search.rules_from(found._replace(min_count=max(enough)), effort.rules)
    if chosen.last and chosen.last["chosen"] == k:
        return chosen
    _drop_all_but_itemsets(search, chosen)
    return None


def _drop_all_but_itemsets(search: Search, chosen: Selection) -> None:
    needed = {chosen.found.table.name, chosen.found.dictionary.name}
    search.work.drop(*{table.name for table in chosen.tables} - needed)


def _within_effort(search: Search, found: Itemsets, effort: Effort) -> Selection:
    """From all these itemsets or, if their rules are too many, from the commonest of them."""
    try:
        return search.rules_from(found, effort.rules)
    except TooManyResults:
        histogram = search.work.rows("pipeline/histogram", found=found)
        fitting = [row["count"] for row in histogram if row["rules"] <= effort.rules]
        if not fitting:
            raise
    return search.rules_from(found._replace(min_count=fitting[-1]), effort.rules)


def _through_ties(search: Search, above: Itemsets, effort: Effort) -> Selection:
    """Take in the next count down, at which very many itemsets tie.

    Ties go to higher confidence and then to fewer items. So once small itemsets fill the k places
    with rules that are certain, no larger itemset can displace them.
    """
    settings, count, itemsets = search.settings, above.min_count - 1, 0
    for size in itertools.count(2) if settings.kind == "frequent" else ():
        if size == settings.max_size:
            break
        tied = search.mine(search.goal(count)._replace(max_size=size, max_results=effort.itemsets))
        if tied.table.rows == itemsets:
            break  # there is no larger itemset
        itemsets = tied.table.rows
        both = search.work.store("pipeline/top_k/with_ties", above=above, tied=tied, count=count)
        chosen = search.rules_from(tied._replace(table=both), effort.rules)
        if chosen.last and chosen.last["chosen"] == settings.top_k and chosen.last["unbeatable"]:
            note = (
                f"Too many itemsets are in exactly {count:,} baskets to list, so the itemsets "
                "view stops above that count. The rules are exact."
            )
            return replace(
                chosen,
                complete_from=chosen.complete_from and count + 1,
                notes=[note] if settings.rules else [],
                cut_short=[1],
            )
    return search.rules_from(search.frequent_itemsets(count, effort.itemsets), effort.rules)
