"""The pairs of items that are bought together more, or less, than one would expect.

A pair is a rule of two items. An item's id is its code, and the pair's has both codes side by side.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import pyarrow as pa

from sqlmine.analysis.expectation import BasketSizes, PlainLines
from sqlmine.analysis.expected_pairs import expected_pairs
from sqlmine.analysis.significance import ALPHA, SearchSpace, passing
from sqlmine.arguments.settings import Settings
from sqlmine.baskets.census import Census
from sqlmine.baskets.holders import members_of
from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.dialect import Dialect
from sqlmine.engines.quoting import Number
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import TooManyResults
from sqlmine.features.constraints import side_codes
from sqlmine.features.customers import count_customers
from sqlmine.rules.selection import Itemsets
from sqlmine.runtime.messages import message
from sqlmine.sources.lines import Lines

# Even a count of 0 has a chance above exp(-this * the count of the rarer item).
_STEEPEST_SURPRISE = 3


ORDERS = ("leverage", "lift", "confidence", "count")
PARTNERS, LEAST_COUNT = 5, 2  # by default


class Wanted(NamedTuple):
    n: int
    order_by: str
    significant: bool = False
    substitutes: bool = False


def bought_together(
    sql: Dialect, found: Itemsets, baskets: Number, settings: Settings, codes: list[int] | None
) -> str:
    """The frequent pairs that meet the thresholds, each way round, before any test."""
    together = sql.subquery("analysis/partners/together", found=found)
    pairs = _allowed(sql, together, found, baskets, codes)
    return sql.subquery("analysis/partners/above_thresholds", pairs=pairs, settings=settings)


def best_of(sql: Dialect, pairs: str, found: Itemsets, wanted: Wanted) -> str:
    """A SELECT of the rows of the view."""
    return sql.render(
        "analysis/partners/best",
        pairs=pairs,
        dictionary=found.dictionary,
        features=found.features,
        wanted=wanted,
    )


def _allowed(
    sql: Dialect, pairs: str, found: Itemsets, baskets: Number, codes: list[int] | None
) -> str:
    """Those that `items`, `across` and `same` allow, with the counts of their two items."""
    return sql.subquery(
        "analysis/partners/allowed", pairs=pairs, found=found, baskets=baskets, codes=codes
    )


class Pairs:
    def __init__(
        self,
        work: Workspace,
        found: Itemsets,
        lines: Callable[[], Lines],
        baskets: Baskets | None,
        census: Census,
        settings: Settings,
    ) -> None:
        """`found` has the frequent items and, for partners, their pairs."""
        self._work, self._found, self._lines, self._baskets = work, found, lines, baskets
        self._census, self._settings, self._space = census, settings, SearchSpace(census.items)

    def best(self, wanted: Wanted) -> str:
        pairs = self._substitutes if wanted.substitutes else self._partners
        return best_of(self._work.engine, pairs(wanted.significant), self._found, wanted)

    def _partners(self, significant: bool) -> str:
        work, sql = self._work, self._work.engine
        pairs = bought_together(sql, self._found, self._census.baskets, self._settings, self._asked)
        if significant:  # the test against plain chance is the cheap one, and leaves few pairs
            pairs = work.store("analysis/partners/plain", pairs=self._passing(pairs)).name
        if self._found.features.customer:
            pairs = work.store(
                "analysis/partners/of_many_customers",
                pairs=pairs,
                customers=self._customers(pairs),
                least=self._settings.min_customers or 1,
            ).name
        if not significant:
            return pairs
        expected = self._sizes.with_expected_counts(pairs, members_of(work, self._itemsets(pairs)))
        expected = work.store_copy("expected", expected).name
        return self._passing(expected, has_expected_counts=True)

    def _substitutes(self, significant: bool) -> str:
        work, sql = self._work, self._work.engine
        surprise = self._space.log_rules(2) - math.log(ALPHA) if significant else 0
        often = self._expected_often(surprise).name
        allowed = _allowed(sql, often, self._found, self._census.baskets, self._asked)
        pairs = work.store_copy("pairs", allowed)
        counts = self._sizes.counts(members_of(work, self._itemsets(pairs.name)))
        short = work.store(
            "analysis/partners/falling_short",
            pairs=self._sizes.expected_from(pairs, counts),
            counts=counts,
            customers=self._customers(pairs.name) if self._found.features.customer else None,
            least=self._found.min_count,
        ).name
        if not significant:
            return short
        missing = passing(work, sql.subquery("analysis/partners/missing", pairs=short), self._space)
        return sql.subquery("analysis/partners/among", pairs=short, passed=missing)

    def _expected_often(self, surprise: float) -> Table:
        work, sizes, most = self._work, self._sizes, self._settings.max_results
        least = max(self._found.min_count, int(surprise / _STEEPEST_SURPRISE))
        all_singles = work.engine.subquery("analysis/partners/singles", found=self._found)
        singles = work.store_select(
            "singles", f"select * from {all_singles} as singles where count >= {least}"
        )
        counts = sizes.counts(members_of(work, singles.name)) if sizes.spreads.rows else None
        profiles = work.engine.render(
            "analysis/partners/profiles",
            singles=singles,
            counts=counts,
            chances=counts and sizes.chances(counts, singles),
            strata=sizes.strata,
            baskets=self._census.baskets,
        )
        blocks, pairs = [], 0
        for block in expected_pairs(
            work.engine.arrow(profiles), self._found.min_count, surprise, self._asked
        ):
            blocks.append(block)
            if (pairs := pairs + len(block)) > most:
                raise TooManyResults(
                    message(
                        "More than {most:,} pairs (`max_results`) could be substitutes. Raise "
                        "`min_count`, or name some `items`.",
                        most=most,
                    )
                )
        return work.expose_arrow("pairs", pa.concat_tables(blocks))

    def _passing(self, pairs: str, has_expected_counts: bool = False) -> str:
        to_test = self._work.engine.subquery(
            "analysis/partners/to_test",
            pairs=pairs,
            features=self._found.features,
            is_final=has_expected_counts,
        )
        return passing(self._work, to_test, self._space)

    def _itemsets(self, pairs: str) -> str:
        return self._work.engine.subquery("analysis/partners/itemsets", pairs=pairs)

    def _customers(self, pairs: str) -> Table:
        assert self._baskets
        return count_customers(
            self._work, self._itemsets(pairs), self._found.dictionary, self._baskets
        )

    @cached_property
    def _asked(self) -> list[int] | None:
        return side_codes(self._work, self._found.dictionary, self._settings).antecedent

    @cached_property
    def _sizes(self) -> BasketSizes:
        return BasketSizes(self._work, PlainLines.of(self._lines()), self._found.dictionary)
