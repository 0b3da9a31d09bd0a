"""The items to offer each basket."""

import math
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.asked import asked_codes
from sqlmine.analysis.rereading import Reread, has_columns
from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.engines.workspace import Table

_PART_BASKETS = 50_000  # at a time, where the matches would take Python's own memory


def is_one_basket(source: object) -> bool:
    if not isinstance(source, Collection) or isinstance(source, Mapping) or has_columns(source):
        return False
    first = next(iter(source), "")
    return isinstance(first, str | bytes) or not isinstance(first, Iterable)


def recommend(other: Reread, n: int, min_lift: float, fill: bool) -> Answer:
    if other.result.summary["target"]:  # it is what is asked for
        other.leave_out(other.result.summary["consequent"])
    offering = Offering(other, other.baskets.coded(other.work, other.codes()), n)
    offers = offering.offers(min_lift)
    best = offering.by_rules(offers)
    keys, names = other.named(other.baskets.keys)
    select = other.work.engine.render(
        "analysis/recommend/recommended",
        best=offering.filled(best) if fill else best,
        keys=keys,
        names=names,
        offers=offers,
        items=other.result.parts.items,
        features=other.result.features,
    )
    return Answer(select, [*names.values(), "rank"])


class Offering:
    """Makes lists of n items for baskets, as rows of (basket, rank, code, place of the offer)."""

    def __init__(self, other: Reread, lines: Table, n: int) -> None:
        """`lines` has the (basket, code) that the lists may go by."""
        self._other, self._work, self._lines, self._n = other, other.work, lines, n
        self._itemsets = other.result.tables.counted_itemsets

    def offers(self, min_lift: float, with_ancestors: bool = True) -> Table:
        return self._work.store(
            "analysis/recommend/offers",
            rules=self._other.result.parts.rules,
            itemsets=self._itemsets,
            min_lift=min_lift,
            ancestors=None if with_ancestors else self._ancestors,
        )

    def by_rules(self, offers: Table) -> Table:
        work, sql, lines = self._work, self._work.engine, self._lines
        antecedents = sql.subquery(
            "analysis/itemsets_of_rules",
            itemsets=self._itemsets,
            rules=offers,
            antecedents_only=True,
        )
        holders, best = holders_of(work, members_of(work, antecedents), lines), None
        span = self._other.baskets.span
        count = max(math.ceil(span / _PART_BASKETS), 1) if sql.shares_memory else 1
        for part in range(count):
            work.progress.show("Matching baskets with rules", f"part {part + 1} of {count}")
            some = Table(f"(select * from {lines} where basket % {count} = {part})")
            matches = holders.counts_by_group(some, None, "analysis/recommend/matches")
            select = sql.render(
                "analysis/recommend/best_offers",
                matches=matches,
                offers=offers,
                lines=some,
                n=self._n,
            )
            best = work.append("best", best, select)
            work.drop(matches)
        assert best
        return best

    def filled(self, best: Table | None) -> Table:
        """The same lists, or empty ones, completed with the commonest items."""
        return self._work.store(
            "analysis/recommend/filled",
            best=best,
            keys=self._other.baskets.keys,
            segments=self._other.segments,
            lines=self._lines,
            popular=self.popular,
            n=max(min(self._n, self.popular.rows), 1),
        )

    @cached_property
    def _ancestors(self) -> str | None:
        result = self._other.result
        if not (levels := result.summary["levels"]):
            return None
        return self._work.engine.subquery(
            "analysis/recommend/ancestors", items=result.parts.items, levels=levels
        )

    @cached_property
    def popular(self) -> Table:
        result = self._other.result
        return self._work.store(
            "analysis/recommend/popular",
            itemsets=self._itemsets,
            features=result.features,
            ancestors=self._ancestors,
            codes=asked_codes(self._work, result).consequent,
        )
