"""The few rules to read first. sql/analysis/highlights/ has the steps in order.

A shortlist is drawn up in SQL, by a guess at each rule's evidence. Only that is counted among
baskets of like size, and tested. picking.py then chooses rules that do not repeat each other.
"""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlmine.analysis.asked import asked_codes
from sqlmine.analysis.expectation import BasketSizes
from sqlmine.analysis.picking import Roles, pick, places_within
from sqlmine.analysis.significance import (
    ALPHA,
    Floats,
    SearchSpace,
    both_p_values,
    log_p_values_above,
)
from sqlmine.baskets.holders import members_of
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.results.contents import Contents
from sqlmine.runtime.arrays import as_arrow, numbers

# The shortlist's pairs: in all, and at least for each segment. Rules of three items, and of four,
# each have a quarter as many places.
_PAIRS, _PAIRS_OF_A_SEGMENT = 1000, 500
_LARGEST_COMPARED = 4  # a rule of more items has too many simpler forms to test
_TWINS = 0.9  # two items that each have the other in this share of their baskets count as one
_MOST_NAMED = 2000  # ids in one statement
_EVIDENCE_DIGITS = 8  # engines add in different orders, which must not break ties


def highlights_of(work: Workspace, result: Contents) -> str:
    return result.tables.picks(work, lambda: find_highlights(work, result))


def find_highlights(work: Workspace, result: Contents) -> Table:
    """Rules with a `rank` in their segment. Those that stand out among all have a `place` too."""
    with work.step() as keep:
        if not result.summary["rules"]:
            keep.append(work.store_select("picks", _picked(work, result, None, None)))
            return keep[0]
        finder = _Finder(work, result)
        select, served = finder.significant()
        keep.append(work.store_select("picks", select))
        if len(served) < len(result.runs):
            keep[0] = work.append("picks", keep[0], finder.by_leverage(served))
    return keep[0]


class _Finder:
    def __init__(self, work: Workspace, result: Contents) -> None:
        self._work, self._result = work, result
        self._space, self._itemsets = SearchSpace.of(result), result.tables.counted_itemsets
        items, lines = result.parts.items, result.tables.lines
        self._sizes = BasketSizes(work, lines, items) if lines else None
        self._asked = [code for codes in asked_codes(work, result) for code in codes or ()]

    def significant(self) -> tuple[str, list[int]]:
        """A SELECT of the significant highlights, and the segments that have any."""
        judged = self._judged(by_leverage=False)
        rules = self._fetch(judged)
        segment, size = numbers(rules, "segment"), numbers(rules, "size")
        p_values, adjusted = both_p_values(rules, self._space, ALPHA)
        is_significant = adjusted <= ALPHA
        is_good = is_significant & self._beats_simpler_forms(rules)
        # The thresholds may have left no simpler rule, and then these are the best there is.
        is_good |= is_significant & ~np.isin(segment, segment[is_good])
        order = np.lexsort([-_evidence(rules), (size > 2) & bool(self._asked)])
        select = self._choose(judged, rules, order[is_good[order]], (p_values, adjusted), True)
        return select, np.unique(segment[is_good]).tolist()

    def by_leverage(self, served: list[int]) -> str:
        """A SELECT of the highlights of the other segments."""
        judged = self._judged(by_leverage=True, skipped_segments=served)
        rules = self._fetch(judged)
        order = np.argsort(-numbers(rules, "score"), kind="stable")
        return self._choose(judged, rules, order, both_p_values(rules, self._space), not served)

    def _judged(self, by_leverage: bool, skipped_segments: Sequence[int] = ()) -> Table:
        work, sql, result = self._work, self._work.engine, self._result
        work.progress.show("Choosing the highlights")
        shortlist = work.store(
            "analysis/highlights/1_shortlist",
            rules=result.parts.rules,
            has_sizes=result.tables.rules_have_sizes,
            itemsets=self._itemsets,
            features=result.features,
            spreads=self._sizes and self._sizes.spreads,
            pairs=max(_PAIRS // len(result.runs), _PAIRS_OF_A_SEGMENT),
            largest_compared=_LARGEST_COMPARED,
            both_directions=bool(self._asked) or not result.tables.rules_can_be_turned,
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
    ) -> str:
        """`order` has the positions of the rules that may be picked, the best first."""
        work, result = self._work, self._result
        select = work.engine.render(
            "analysis/highlights/4_roles",
            judged=judged,
            items=result.parts.items,
            itemsets=self._itemsets,
            twins=_TWINS,
        )
        roles = Roles(work.engine.arrow(select), self._asked)
        picked = order[pick(roles.of(rules, across_segments=False)[order])]
        stands_out = np.ones(len(picked), bool)
        if result.features.by:
            stands_out = pick(roles.of(rules, across_segments=True)[picked])
        columns = {
            "candidate": numbers(rules, "candidate")[picked],
            "p_value": p_values[0][picked],
            "adjusted_p_value": p_values[1][picked],
            "rank": places_within(numbers(rules, "segment")[picked]) + 1,
            "place": np.cumsum(stands_out) * stands_out * gives_places,
        }
        picks = pa.table({name: as_arrow(values) for name, values in columns.items()})
        antecedents = None
        if 0 < len(picked) <= _MOST_NAMED:
            antecedents = rules["antecedent_id"].take(as_arrow(picked)).to_pylist()
        return _picked(work, result, judged, work.expose_arrow("picks", picks), antecedents)


def _picked(
    work: Workspace,
    result: Contents,
    judged: Table | None,
    picks: Table | None,
    antecedents: list[int] | None = None,
) -> str:
    """Naming the `antecedents` spares the engine the text of all other rules."""
    return work.engine.render(
        "analysis/highlights/5_picked",
        rules=result.parts.rules,
        judged=judged,
        picks=picks,
        antecedents=antecedents,
        features=result.features,
        has_baskets=bool(result.tables.lines),
        alpha=ALPHA,
    )


def _evidence(rules: pa.Table) -> Floats:
    """The log of how much likelier a count is at its own rate than at the best explanation's."""
    count = numbers(rules, "count")
    explained = np.maximum(numbers(rules, "expected_count"), numbers(rules, "count_if_simpler"))
    evidence = (count * np.log(count / explained) - (count - explained)) / numbers(rules, "repeats")
    signed: Floats = np.sign(count - explained) * np.log1p(np.maximum(evidence, 0))
    return signed.round(_EVIDENCE_DIGITS)
