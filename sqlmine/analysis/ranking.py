"""Ranks the rules that become highlights. sql/analysis/highlights/ has the steps in order.

A shortlist is drawn up in SQL, by a guess at each rule's evidence. Only that is counted among
baskets of like size, and tested. picking.py then chooses rules that do not repeat each other.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.analysis.expectation import BasketSizes, PlainLines
from sqlmine.analysis.picking import Roles, pick, places_within
from sqlmine.analysis.significance import (
    ALPHA,
    Floats,
    SearchSpace,
    both_p_values,
    log_p_values_above,
)
from sqlmine.arguments.features import Features
from sqlmine.baskets.holders import members_of
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.runtime.arrays import as_arrow, numbers

_KEPT = ["antecedent_id", "consequent_id", "expected_count", "is_adjusted"]  # of a judged rule
# The shortlist's pairs: in all, and at least for each segment. Rules of three items, and of four,
# each have a quarter as many places.
_PAIRS, _PAIRS_OF_A_SEGMENT = 1000, 500
_LARGEST_COMPARED = 4  # a rule of more items has too many simpler forms to test
_TWINS = 0.9  # two items that each have the other in this share of their baskets count as one
_EVIDENCE_DIGITS = 8  # engines add in different orders, which must not break ties


class Relations(NamedTuple):
    rules: str
    itemsets: str  # id, codes, count
    items: str
    lines: PlainLines | None


class Question(NamedTuple):
    """All that the ranking needs besides rows. It can be sent to another process."""

    features: Features
    space: SearchSpace
    asked: list[int]  # the codes of the items that the caller asked about
    rules_have_sizes: bool
    rules_can_be_turned: bool


def ranks_of(work: Workspace, relations: Relations, question: Question) -> pa.Table:
    """A row for each highlight: its ids, how it was judged, its rank, and its place or 0."""
    ranker = _Ranker(work, relations, question)
    ranks, served = ranker.significant()
    if len(served) < question.space.segments:
        return pa.concat_tables([ranks, ranker.by_leverage(served)])
    return ranks


class _Ranker:
    def __init__(self, work: Workspace, relations: Relations, question: Question) -> None:
        self._work, self._relations, self._question = work, relations, question
        self._space, self._asked = question.space, question.asked
        self._itemsets = relations.itemsets
        self._sizes = relations.lines and BasketSizes(work, relations.lines, relations.items)

    def significant(self) -> tuple[pa.Table, list[int]]:
        """The significant highlights, and the segments that have any."""
        judged = self._judged(by_leverage=False)
        rules = self._fetch(judged)
        segment, size = numbers(rules, "segment"), numbers(rules, "size")
        p_values, adjusted = both_p_values(rules, self._space, ALPHA)
        is_significant = adjusted <= ALPHA
        is_good = is_significant & self._beats_simpler_forms(rules)
        # The thresholds may have left no simpler rule, and then these are the best there is.
        is_good |= is_significant & ~np.isin(segment, segment[is_good])
        order = np.lexsort([-_evidence(rules), (size > 2) & bool(self._asked)])
        ranks = self._choose(judged, rules, order[is_good[order]], (p_values, adjusted), True)
        return ranks, np.unique(segment[is_good]).tolist()

    def by_leverage(self, served: list[int]) -> pa.Table:
        """The highlights of the other segments."""
        judged = self._judged(by_leverage=True, skipped_segments=served)
        rules = self._fetch(judged)
        order = np.argsort(-numbers(rules, "score"), kind="stable")
        return self._choose(judged, rules, order, both_p_values(rules, self._space), not served)

    def _judged(self, by_leverage: bool, skipped_segments: Sequence[int] = ()) -> Table:
        work, sql, question = self._work, self._work.engine, self._question
        work.progress.show("Choosing the highlights")
        shortlist = work.store(
            "analysis/highlights/1_shortlist",
            rules=self._relations.rules,
            has_sizes=question.rules_have_sizes,
            itemsets=self._itemsets,
            features=question.features,
            spreads=self._sizes and self._sizes.spreads,
            pairs=max(_PAIRS // self._space.segments, _PAIRS_OF_A_SEGMENT),
            largest_compared=_LARGEST_COMPARED,
            both_directions=bool(self._asked) or not question.rules_can_be_turned,
            by_leverage=by_leverage,
            skipped_segments=skipped_segments,
        )
        forms = work.store(
            "analysis/highlights/2_simpler_forms",
            shortlist=shortlist,
            itemsets=self._itemsets,
            largest_compared=_LARGEST_COMPARED,
        )
        expected = sql.subquery("analysis/expectation/expected", rules=forms, by_size=None)
        if self._sizes and forms.rows:
            used = sql.subquery(
                "analysis/itemsets_of_rules",
                itemsets=self._itemsets,
                rules=forms,
                antecedents_only=False,
            )
            expected = self._sizes.with_expected_counts(forms, members_of(work, used))
        return work.store("analysis/highlights/3_judged", shortlist=shortlist, forms=expected)

    def _fetch(self, judged: Table) -> pa.Table:
        return self._work.engine.arrow(f"select * from {judged} order by candidate asc")

    def _beats_simpler_forms(self, rules: pa.Table) -> NDArray[np.bool_]:
        """By more than the best of all items would by chance, if it were added to one of them."""
        bound, size = math.log(ALPHA / max(self._space.items, 1)), numbers(rules, "size")
        log_p = log_p_values_above(rules, numbers(rules, "count_if_simpler"), bound)
        return np.where(size == 2, True, log_p <= bound)

    def _choose(
        self,
        judged: Table,
        rules: pa.Table,
        order: NDArray[np.int64],
        p_values: tuple[Floats, Floats],
        gives_places: bool,
    ) -> pa.Table:
        """`order` has the positions of the rules that may be picked, the best first."""
        picked, stands_out = self._pick(judged, rules, order)
        columns = {
            "p_value": p_values[0][picked],
            "adjusted_p_value": p_values[1][picked],
            "rank": places_within(numbers(rules, "segment")[picked]) + 1,
            "place": np.cumsum(stands_out) * stands_out * gives_places,
        }
        ranks = rules.select(_KEPT).take(as_arrow(picked))
        for name, values in columns.items():
            ranks = ranks.append_column(name, as_arrow(values))
        return ranks

    def _pick(
        self, judged: Table, rules: pa.Table, order: NDArray[np.int64]
    ) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """The positions that are picked, and which of those stand out among all segments."""
        if not len(order):
            return order, np.empty(0, bool)
        engine = self._work.engine
        select = engine.render(
            "analysis/highlights/4_roles",
            judged=judged,
            items=self._relations.items,
            itemsets=self._itemsets,
            twins=_TWINS,
        )
        roles = Roles(engine.arrow(select), self._asked)
        picked = order[pick(roles.of(rules, across_segments=False)[order])]
        if not self._question.features.by:
            return picked, np.ones(len(picked), bool)
        return picked, pick(roles.of(rules, across_segments=True)[picked])


def _evidence(rules: pa.Table) -> Floats:
    """The log of how much likelier a count is at its own rate than at the best explanation's."""
    count = numbers(rules, "count")
    explained = np.maximum(numbers(rules, "expected_count"), numbers(rules, "count_if_simpler"))
    evidence = (count * np.log(count / explained) - (count - explained)) / numbers(rules, "repeats")
    signed: Floats = np.sign(count - explained) * np.log1p(np.maximum(evidence, 0))
    return signed.round(_EVIDENCE_DIGITS)
