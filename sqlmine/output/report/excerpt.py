"""The part of a result that is small enough to show."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.analysis.highlights import highlights_of
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.contents import Contents

RULES = 3000
HIGHLIGHTS = 8
LINKS = 24
HEAT_ITEMS = 16


class Excerpt(NamedTuple):
    result: Contents
    all_rules: int
    significant: bool  # whether the highlights are
    rules: pa.Table  # those with the most baskets above chance first
    items: pa.Table
    pairs: pa.Table

    def segments(self) -> list[int]:
        """Those that have rules here, the largest first."""
        present = set(pc.unique(self.rules["segment"]).to_pylist())
        runs = sorted(self.result.runs, key=lambda run: -run["baskets"])
        return [number for run in runs if (number := run.get("segment", 1)) in present]

    def of_segment(self, number: int) -> "Excerpt":
        tables = (self.rules, self.items, self.pairs)
        return Excerpt(*self[:3], *(t.filter(pc.field("segment") == number) for t in tables))


def fetch(work: Workspace, result: Contents, segment: int | None = None) -> Excerpt:
    if not result.summary["rules"]:
        raise SqlmineError("This result has only itemsets. Make rules with derive_rules first.")
    engine, itemsets, features = work.engine, result.parts.itemsets, result.features
    all_rules = result.parts.rules
    if segment:
        all_rules = f"(select * from {all_rules} as rules where segment = {segment})"
    highlights = work.store(
        "output/report/highlights", picks=highlights_of(work, result), segment=segment, n=HIGHLIGHTS
    )
    significant = engine.count(f"(select * from {highlights} where significant)") > 0
    best = work.store("analysis/by_leverage", rules=all_rules, n=RULES)
    rules = work.store(
        "output/report/rules",
        best=best,
        highlights=highlights,
        itemsets=itemsets,
        features=features,
    )
    items = work.store(
        "output/report/items",
        rules=rules,
        items=result.parts.items,
        itemsets=itemsets,
        features=features,
    )
    pairs = engine.render(
        "output/report/pairs",
        rules=rules,
        items=items,
        itemsets=itemsets,
        links=LINKS,
        heat_items=HEAT_ITEMS,
    )
    return Excerpt(
        result,
        engine.count(all_rules) if best.rows == RULES else best.rows,
        significant,
        engine.arrow(f"select * from {rules} order by extra desc, confidence desc, hover asc"),
        engine.arrow(f"select * from {items} order by segment asc, place asc"),
        engine.arrow(f"{pairs}\norder by link asc, one asc, other asc"),
    )
