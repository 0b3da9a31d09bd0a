"""The one row that says what was mined, and how."""

from dataclasses import asdict
from datetime import UTC, datetime

from sqlmine.algorithms import Itemsets
from sqlmine.engines.base import Row
from sqlmine.settings import Settings
from sqlmine.sources.layouts import Lines
from sqlmine.workspace import Workspace

FORMAT_VERSION = 1
COLUMNS = {
    "format_version": "integer",
    "source": "varchar",
    "algorithm": "varchar",
    "baskets": "bigint",
    "min_count": "bigint",
    "min_confidence": "double",
    "created_at": "timestamp",
    "min_support": "double",
    "min_lift": "double",
    "max_size": "bigint",
    "max_antecedent": "bigint",
    "max_consequent": "bigint",
    "rules": "boolean",
    "max_results": "bigint",
    "layout": "varchar",
    "basket": "varchar[]",
    "item": "varchar",
    "where": "varchar",
    "distinct_items": "bigint",
    "rows_read": "bigint",
    "rows_left_out": "bigint",
    "notes": "varchar[]",
}


def summarize(work: Workspace, lines: Lines, found: Itemsets, settings: Settings) -> Row:
    census = found.census
    notes = [] if found.table.rows else [_nothing_frequent(work, lines, found)]
    if census.rows_left_out:
        notes.append(f"{census.rows_left_out:,} rows have no basket key and were left out.")
    return {
        **asdict(settings),
        **asdict(lines.reading),
        "basket": lines.reading.basket_columns or None,
        "format_version": FORMAT_VERSION,
        "source": lines.description,
        "algorithm": found.algorithm,
        "baskets": census.baskets,
        "min_count": found.min_count,
        "created_at": now(),
        "distinct_items": census.items,
        "rows_read": census.lines + census.rows_left_out,
        "rows_left_out": census.rows_left_out,
        "notes": notes + lines.notes,
    }


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _nothing_frequent(work: Workspace, lines: Lines, found: Itemsets) -> str:
    census = found.census
    if not census.items:
        return f"Nothing is frequent: the source has {census.baskets:,} baskets and no item."
    count = work.row("baskets/commonest", lines=lines)["count"]
    return (
        f"Nothing is frequent: the highest support is {count / census.baskets:.3g} "
        f"({count:,} of {census.baskets:,} baskets), and the threshold is "
        f"{found.min_count:,} baskets. Lower min_support or min_count."
    )
