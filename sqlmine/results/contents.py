"""A result as one call sees it: its tables, and its summary at that moment."""

from typing import NamedTuple

from sqlmine.arguments.features import Features
from sqlmine.engines.base import Row
from sqlmine.results.format_1 import upgraded_parts
from sqlmine.results.parts import Parts
from sqlmine.results.tables import ResultTables
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import joined, message


class Contents(NamedTuple):
    tables: ResultTables
    runs: list[Row]  # the summary: a row for each segment

    @property
    def parts(self) -> Parts:
        if self.summary["format_version"] == 1:
            return upgraded_parts(self.tables.owner.engine, self.tables.parts, self.features)
        return self.tables.parts

    @property
    def summary(self) -> Row:
        """For the columns that all segments share."""
        return self.runs[0]

    @property
    def features(self) -> Features:
        return Features.from_summary(self.summary)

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
    lines = [read, f"{found} ({row['algorithm']})"]
    if row["rules"] and itemsets and not rules:
        lines.append(
            message(
                "No rule reaches the thresholds. Lower `min_count` or another of them, or mine a "
                "broader `item`, such as a category."
            )
        )
    return joined("\n", [*lines, *row["notes"]])
