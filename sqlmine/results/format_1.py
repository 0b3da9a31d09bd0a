"""Reads a result of format 1 as if it had been stored today. Its tables are never changed."""

import math
import re

from sqlmine.arguments.features import Features
from sqlmine.arguments.ranges import Range, Ranges, ranges_as_text
from sqlmine.engines.base import Engine, Row
from sqlmine.engines.dialect import Dialect
from sqlmine.results.parts import Parts
from sqlmine.results.summary import COLUMNS, SHOWN

SUMMARY_COLUMNS = SHOWN[: SHOWN.index("complete_from") + 1]
_SKIPPED_NOTE = re.compile(r"The first (\d+) lines were skipped\.")
_NUMBER = r"-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?|inf(?:inity)?)"
_NUMBERS = re.compile(rf"({_NUMBER})(?:\.\.({_NUMBER}))?", re.IGNORECASE)


def upgraded_runs(engine: Engine, runs: list[Row], items: str) -> list[Row]:
    summary, added = runs[0], {}
    for note in filter(None, map(_SKIPPED_NOTE.fullmatch, summary["source_notes"])):
        added["skipped_lines"] = int(note[1])
    ranges = None
    if summary["layout"] == "attributes":
        names = [row["item"] for row in engine.rows(f"select distinct item from {items} as items")]
        ranges = ranges_as_text(_ranges_named_by(names, summary["columns"]))
    return [dict.fromkeys(COLUMNS) | run | added | {"ranges": ranges} for run in runs]


def upgraded_parts(sql: Dialect, parts: Parts, features: Features) -> Parts:
    """Sums were not kept by item, so the part that falls to a consequent is unknown."""

    def with_nulls(table: str, suffix: str, type_: str) -> str:
        null = sql.macros.cast("null", type_)
        added = "".join(f", {null} as {column}_{suffix}" for column in features.value_columns)
        return f"(select *{added} from {table})" if added else table

    return parts._replace(
        itemsets=with_nulls(parts.itemsets, "by_item", "doubles"),
        rules=with_nulls(parts.rules, "consequent", "double"),
    )


def _ranges_named_by(items: list[str], columns: list[str]) -> Ranges:
    """A range was named by its lowest and its highest number, as in `age=18..35`."""
    values = {
        column: [item.removeprefix(f"{column}=") for item in items if item.startswith(f"{column}=")]
        for column in columns
    }
    return {
        column: [
            Range(found[0], float(found[1]), math.nextafter(float(found[2]), math.inf))
            for found in map(_NUMBERS.fullmatch, names)
            if found and found[2]
        ]
        for column, names in values.items()
        if names and all(map(_NUMBERS.fullmatch, names))
    }
