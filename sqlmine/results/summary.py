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
    baskets = found.data.baskets
    notes = [] if found.table.rows else [_nothing_frequent(work, found)]
    if baskets.rows_left_out:
        notes.append(f"{baskets.rows_left_out:,} rows have no basket key and were left out.")
    return {
        **asdict(settings),
        **asdict(lines.reading),
        "basket": lines.reading.basket_columns or None,
        "format_version": FORMAT_VERSION,
        "source": lines.description,
        "algorithm": found.algorithm,
        "baskets": baskets.count,
        "min_count": found.data.min_count,
        "created_at": now(),
        "distinct_items": baskets.item_rows.rows,
        "rows_read": baskets.rows_read,
        "rows_left_out": baskets.rows_left_out,
        "notes": notes + lines.notes,
    }


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _nothing_frequent(work: Workspace, found: Itemsets) -> str:
    baskets = found.data.baskets
    if not baskets.item_rows.rows:
        return f"Nothing is frequent: the source has {baskets.count:,} baskets and no item."
    count = work.row("baskets/commonest", baskets=baskets.relation)["count"]
    return (
        f"Nothing is frequent: the highest support is {count / baskets.count:.3g} "
        f"({count:,} of {baskets.count:,} baskets), and the threshold is "
        f"{found.data.min_count:,} baskets. Lower min_support or min_count."
    )
