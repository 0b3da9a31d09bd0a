"""The row that says what was mined, and how. With segments, there is one for each."""

from collections.abc import Callable
from datetime import UTC, datetime

from sqlmine.engines.base import Row
from sqlmine.runtime.masking import masked
from sqlmine.sources.lines import Address

_USERS_SQL = ("source", "reread_from", "where")

FORMAT_VERSION = 2
COLUMNS = {
    "format_version": "integer",
    "source": "text",
    "algorithm": "text",
    "baskets": "bigint",
    "min_count": "bigint",
    "min_confidence": "double",
    "created_at": "timestamp",
    "min_support": "double",
    "top_k": "bigint",
    "min_lift": "double",
    "max_size": "bigint",
    "max_antecedent": "bigint",
    "max_consequent": "bigint",
    "antecedent": "texts",
    "consequent": "texts",
    "exclude": "texts",
    "kind": "text",
    "rules": "boolean",
    "max_results": "bigint",
    "layout": "text",
    "basket": "texts",
    "item": "text",
    "columns": "texts",
    "separator": "text",
    "bins": "bigint",
    "header": "boolean",
    "encoding": "text",
    "sheet": "text",
    "fold_case": "boolean",
    "where": "text",
    "max_basket_size": "bigint",
    "by": "texts",
    "label": "text",
    "values": "texts",
    "levels": "texts",
    "across": "text",
    "reread_from": "text",
    "reread_remote": "boolean",
    "reread_separator": "text",
    "distinct_items": "bigint",
    "rows_read": "bigint",
    "rows_left_out": "bigint",
    "notes": "texts",
    "source_notes": "texts",
    "complete_from": "bigint",
    "customer": "text",
    "min_customers": "bigint",
    "target": "text",
    "expressions": "text",
    "ranges": "text",
    "skipped_lines": "bigint",
}

# What the summary view shows. The others serve later calls on the result.
SHOWN = [name for name in COLUMNS if name not in (*Address._fields, "source_notes")]


def with_nulls(stored: Row) -> Row:
    """ClickHouse stores a list that was not given as an empty one."""
    may_be_null = [name for name in stored if COLUMNS.get(name) == "texts" and "notes" not in name]
    return stored | {name: stored[name] or None for name in may_be_null}


def without_secrets(summary: Row) -> Row:
    """The summary as it may be stored or shown."""
    return summary | {name: masked(summary[name]) for name in _USERS_SQL if summary[name]}


def as_given(original: Row) -> Callable[[Row], Row]:
    """Gives a stored summary back what only the process that made it has.

    That is the secrets in its SQL, and its notes as the command line spells them.
    """
    texts = [original["reread_from"], original["where"], *original["notes"]]
    by_stored = {masked(text): text for text in texts if text}

    def restore(stored: Row) -> Row:
        sql = {name: by_stored.get(stored[name], stored[name]) for name in ("reread_from", "where")}
        return stored | sql | {"notes": [by_stored.get(note, note) for note in stored["notes"]]}

    return restore


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
