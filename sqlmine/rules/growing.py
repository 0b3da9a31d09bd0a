"""Grows consequents an item at a time, pruned by confidence. Lift cannot prune them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import comb

from sqlmine.arguments.settings import MAX_RESULTS, Settings
from sqlmine.engines.quoting import union_all
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.errors import TooManyResults
from sqlmine.rules.index import Index
from sqlmine.rules.selection import Selection, SideCodes
from sqlmine.runtime.messages import message
lazy from sqlmine.miners.fpgrowth.subsets import Bounds


def make_rules(
    work: Steps,
    chosen: Selection,
    settings: Settings,
    sides: SideCodes,
    most_made: int | None = None,
    will_be_stored: bool = False,
) -> Selection:
    """The same selection with its rules.

    `most_made` bounds the confident rules. Those that a later filter removes count too, since
    consequents grow from them.
    """
    index, live = chosen.index, work.live
    assert index
    if not live:
        levels = list(_levels(work, chosen, settings, sides, limit=None))
        return _with_rules(work, chosen, levels, settings, sides)

    allowed = most_made or max(settings.max_results, MAX_RESULTS)
    takes_any_consequent = not (sides.consequent or chosen.found.apart_from)
    could_explode = takes_any_consequent and index.ids.rows * 2**index.largest > allowed
    if could_explode and _surely_confident(live, index, settings) > allowed:
        raise _too_many_rules(settings)
    levels = []
    made = 0
    first = by_antecedent = None
    if index.subsets:
        longest = _longest(index, settings)
        bounds = Bounds(chosen.found.min_count, float(settings.min_confidence), longest)
        # A stored rule needs `simpler_confidence`, which costs least while it is being made.
        rows, rules = index.subsets.confident(bounds, int(chosen.baskets) * will_be_stored)
        by_antecedent = live.expose_arrow("level", rows)
        first = Table(
            work.engine.subquery("rules/listed_level", listed=by_antecedent, seed=index.seed), rules
        )
        chosen = replace(
            chosen, index=index._replace(subsets=None), has_simpler_confidence=will_be_stored
        )
    for level in _levels(work, chosen, settings, sides, allowed + 1, first):
        levels.append(level)
        made += level.rows
        if made > allowed:
            raise _too_many_rules(settings)
        if level.rows < 2:
            break
    chosen = _with_rules(work, chosen, levels, settings, sides, by_antecedent)
    may_be_too_many = made > settings.max_results and not settings.top_k
    if may_be_too_many and live.engine.count(str(chosen.rules)) > settings.max_results:
        raise _too_many_rules(settings)
    return chosen


def _widest(index: Index, settings: Settings) -> int:
    """The most items in a consequent."""
    return min(settings.max_consequent or index.largest, max(index.largest - 1, 1))


def _longest(index: Index, settings: Settings) -> int:
    """The most items in a rule."""
    return min(settings.max_antecedent or index.largest, index.largest) + _widest(index, settings)


def _levels(
    work: Steps,
    chosen: Selection,
    settings: Settings,
    sides: SideCodes,
    limit: int | None,
    first: Table | None = None,
) -> Iterator[Table]:
    """The confident rules with consequents of one item, then of two, and so on."""
    index = chosen.index
    assert index
    widest, condition = _widest(index, settings), f"kept and size <= {_longest(index, settings)}"
    if chosen.found.apart_from:  # the code that can be the consequent is then the last
        condition += " and position = size"
    splits = index.splits(work, condition, sides.consequent)
    for size in range(1, widest + 1):
        work.progress.show(f"Rules, consequents of {size}")
        level = (
            first
            if first and size == 1
            else work.store(
                "rules/level",
                splits=splits,
                ids=index.ids,
                min_confidence=settings.min_confidence,
                limit=limit,
            )
        )
        yield level
        if size < widest:
            splits = work.engine.subquery("rules/grow", level=level, size=size + 1, seed=index.seed)


def _with_rules(
    work: Steps,
    chosen: Selection,
    levels: list[Table],
    settings: Settings,
    sides: SideCodes,
    by_antecedent: Table | None = None,
) -> Selection:
    """`by_antecedent` has the first level as lists, which spare its rules the largest join."""
    assert chosen.index
    ids, dictionary, features = chosen.index.ids, chosen.found.dictionary, chosen.found.features
    with_sides = partial(
        work.engine.render,
        "rules/sides",
        ids=ids,
        dictionary=dictionary,
        features=features,
        baskets=chosen.baskets,
        max_antecedent=settings.max_antecedent,
        min_lift=settings.min_lift,
        antecedent_codes=sides.antecedent,
        has_simpler_confidence=chosen.has_simpler_confidence,
    )
    joined, selects = dict(enumerate(levels, 1)), []
    if by_antecedent:
        del joined[1]
        selects.append(with_sides(listed=by_antecedent, levels={}, widest=1))
    if joined:
        selects.append(with_sides(listed=None, levels=joined, widest=len(levels)))
    rules = union_all(selects)
    tables = [*chosen.tables, *filter(None, [by_antecedent]), *joined.values()]
    if features.across:
        rules = work.engine.subquery("rules/across", rules=rules, ids=ids, dictionary=dictionary)
    return replace(chosen, rules=rules, widest=len(levels), tables=tables)


def _surely_confident(work: Workspace, index: Index, settings: Settings) -> int:
    """A lower bound on the rules, which refuses a hopeless run before it makes any."""
    return sum(
        row["itemsets"] * comb(row["size"], consequent)
        for row in work.rows("rules/sure", ids=index.ids, min_confidence=settings.min_confidence)
        if row["size"] <= (settings.max_antecedent or 64) + (settings.max_consequent or 64)
        for consequent in range(1, min(row["size"] - 1, settings.max_consequent or 64) + 1)
    )


def _too_many_rules(settings: Settings) -> TooManyResults:
    return TooManyResults(
        message(
            "More than {limit:,} rules (`max_results`) reach a confidence of {confidence:g}. Raise "
            "`min_confidence` or `min_support`, set `max_consequent=1` or `max_size`, pass "
            "`rules=False` for the itemsets alone, or raise `max_results`.",
            limit=settings.max_results,
            confidence=settings.min_confidence,
        )
    )
