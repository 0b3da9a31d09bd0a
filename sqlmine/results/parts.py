"""What a result consists of, as relations with the columns of its stored tables."""

from dataclasses import replace
from typing import NamedTuple

from sqlmine.engines.base import Row
from sqlmine.features import Features
from sqlmine.masking import masked
from sqlmine.messages import joined
from sqlmine.quoting import Sql
from sqlmine.results.summary import COLUMNS, without_secrets
from sqlmine.rules.growing import Rules
from sqlmine.rules.improvement import with_simpler_confidence
from sqlmine.selection.choosing import Selection
from sqlmine.workspace import Steps


class Contents(NamedTuple):
    parts: dict[str, str]
    runs: list[Row]  # the summary: a row for each segment
    selection: Selection | None  # where the parts are still the run's own tables

    @property
    def summary(self) -> Row:
        """For the columns that all segments share."""
        return self.runs[0]

    @property
    def features(self) -> Features:
        return Features.of(self.summary)

    @property
    def baskets(self) -> int:
        return sum(row["baskets"] for row in self.runs)


def describe(result: Contents, itemsets: int, rules: int) -> str:
    row, by = result.summary, result.features.by
    listed_from = "complete_from" if row["rules"] and row["complete_from"] else "min_count"
    lowest, highest = (end(run[listed_from] for run in result.runs) for end in (min, max))
    counts = f"{lowest:,}" if lowest == highest else f"{lowest:,} to {highest:,}"
    kind = "" if row["kind"] == "frequent" else f"{row['kind']} "
    found = f"{itemsets:,} {kind}itemsets in at least {counts} baskets"
    if row["rules"]:
        found += f", {rules:,} rules at confidence {row['min_confidence']:g}"
    read = (
        f"{result.baskets:,} baskets and {row['distinct_items']:,} items in {masked(row['source'])}"
    )
    if by:
        read += f", in {len(result.runs):,} segments by {', '.join(by)}"
    return joined("\n", [read, f"{found} ({row['algorithm']})", *row["notes"]])


def stored_parts(work: Steps, chosen: Selection, summary: Row) -> dict[str, str]:
    """The rules lack `simpler_confidence`, which takes work that may never be needed."""
    sql, found = work.engine, chosen.found
    summary = without_secrets(summary)
    if chosen.rules and chosen.cut_short:
        listed = sql.subquery("selection/above_ties", chosen=chosen, features=found.features)
        chosen = replace(chosen, itemsets=listed)
    itemsets = sql.subquery("results/decoded", chosen=chosen, features=found.features)
    rules = chosen.rules or sql.subquery("rules/none", itemsets=itemsets, features=found.features)
    columns = ["code", "item", *found.features.carried[:1], *found.features.facts]
    if found.segments:
        own = ("baskets", "min_count", "rows_read", "rows_left_out")
        summary = summary | {name: Sql(f"coalesce({name}, 0)") for name in own}
        if chosen.complete_from:
            summary["complete_from"] = Sql(sql.render("segments/complete_from", chosen=chosen))
    return {
        "items": f"(select {', '.join(columns)} from {found.dictionary})",
        "itemsets": _with_features(work, chosen, itemsets, "id"),
        "rules": _with_features(work, chosen, rules),
        "run": sql.subquery("results/run", summary=summary, columns=COLUMNS, found=found),
    }


def with_improvement(work: Steps, chosen: Selection | None, rules: str) -> Rules:
    """Some of a result's rules, with `simpler_confidence`. Stored ones have it already."""
    if not (chosen and chosen.rules and chosen.index):
        return Rules(rules, [])
    rules, tables = with_simpler_confidence(work, rules, chosen.index, chosen.baskets)
    return Rules(_with_features(work, chosen, rules), tables)


def _with_features(work: Steps, chosen: Selection, rows: str, itemset: str | None = None) -> str:
    if not (chosen.found.segments or chosen.sums):
        return rows
    return work.engine.subquery("results/with_features", rows=rows, chosen=chosen, itemset=itemset)
