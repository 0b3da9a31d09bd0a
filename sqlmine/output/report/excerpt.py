"""The part of a result that is small enough to show."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.analysis.asked import asked_codes
from sqlmine.analysis.highlights import highlights_of
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.contents import Contents

HIGHLIGHTS = 8
LINKS = 24
HEAT_ITEMS = 16
_LISTS_PER_ITEM = 4  # of its best rules: for either side, by two measures
_ORDER_KEPT = "turn asc, extra desc, confidence desc, antecedent_id asc, consequent_id asc"


class Excerpt(NamedTuple):
    result: Contents
    rules_by_segment: dict[int, int]  # in the whole result
    highlights: pa.Table
    rules: pa.Table  # in the order in which they would best be kept
    items: pa.Table
    pairs: pa.Table

    @property
    def all_rules(self) -> int:
        return sum(self.rules_by_segment.values())

    def segments(self) -> list[int]:
        """Those that have rules, the largest first."""
        runs = sorted(self.result.runs, key=lambda run: -run["baskets"])
        numbers = (run.get("segment", 1) for run in runs)
        return [number for number in numbers if self.rules_by_segment.get(number)]

    def of_segment(self, number: int) -> Excerpt:
        tables = (self.rules, self.items, self.pairs)
        return Excerpt(*self[:3], *(t.filter(pc.field("segment") == number) for t in tables))


def fetch(
    work: Workspace, result: Contents, n: int, segment: int | None = None, with_text: bool = False
) -> Excerpt:
    """All rules if they are at most n, and else the best n, shared out among the items."""
    if not result.summary["rules"]:
        raise SqlmineError("This result has only itemsets. Make rules with derive_rules first.")
    engine, all_rules = work.engine, result.parts.rules
    shared = {"itemsets": result.tables.counted_itemsets, "features": result.features}
    if segment:
        all_rules = f"(select * from {all_rules} as rules where segment = {segment})"
    measured = work.store("output/report/measured", rules=all_rules, **shared)
    counts = work.rows("output/report/segments", measured=measured)
    by_segment = {row["segment"]: row["rules"] for row in counts}
    highlights = work.store(
        "output/report/highlights",
        picks=highlights_of(work, result),
        segment=segment,
        n=HIGHLIGHTS,
        **shared,
    )
    members = work.store("output/report/members", measured=measured, **shared)
    totals, turns = work.store("output/report/totals", members=members), None
    if measured.rows > n:
        rounds = max(n // (_LISTS_PER_ITEM * totals.rows), 1)
        best_sides = {
            by: work.store("output/report/best_sides", members=members, measure=by, turns=rounds)
            for by in ("extra", "confidence")
        }
        turns = work.store(
            "output/report/turns",
            measured=measured,
            best_sides=best_sides,
            highlights=highlights,
            turns=rounds,
            n=n,
            **shared,
        )
    rules = work.store(
        "output/report/rules",
        measured=measured,
        rules=all_rules,
        turns=turns,
        n=n,
        with_text=with_text,
        **shared,
    )
    items = work.store(
        "output/report/items",
        items=result.parts.items,
        itemsets=result.parts.itemsets,
        totals=totals,
        asked=[code for codes in asked_codes(work, result) for code in codes or ()],
        features=result.features,
    )
    pairs = engine.render(
        "output/report/pairs",
        rules=rules,
        items=items,
        links=LINKS,
        heat_items=HEAT_ITEMS,
        **shared,
    )
    return Excerpt(
        result,
        by_segment,
        engine.arrow(f"select * from {highlights} order by highlight asc"),
        engine.arrow(f"select * from {rules} order by {_ORDER_KEPT}"),
        engine.arrow(f"select * from {items} order by segment asc, place asc"),
        engine.arrow(f"{pairs}\norder by link asc, one asc, other asc"),
    )
