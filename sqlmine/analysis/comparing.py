"""How each rule differs between two segments.

A rule that one segment lacks has usually just missed a threshold, so every rule is counted in both.
"""

import re

import numpy as np
import pyarrow as pa

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.rereading import Reread
from sqlmine.analysis.significance import log_p_values
from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.engines.base import Function
from sqlmine.errors import SqlmineError, UsageError, listing
from sqlmine.results.contents import Contents
from sqlmine.runtime.arrays import as_arrow, numbers
from sqlmine.runtime.messages import message

_COUNTS = ["count_a", "count_b", "antecedent_count_a", "antecedent_count_b"]
_TESTS = pa.schema(
    dict.fromkeys(_COUNTS, pa.int64()) | dict.fromkeys(["repeats", "p_value"], pa.float64())
)
_KEPT = ["antecedent", "consequent", "rule", "antecedent_id", "consequent_id", "in_a", "in_b"]


def find_segment(result: Contents, given: object) -> int:
    """By its values, or by their text with commas between: the CLI has only that."""
    if not result.features.by:
        raise UsageError(
            message('compare needs segments. Mine again with `by`, such as `by="store"`.')
        )

    by, runs = result.features.by, result.runs
    wanted = list(given) if isinstance(given, list | tuple) else [given]
    values = {row["segment"]: [row[c] for c in result.features.by_columns] for row in runs}
    for form in (_exactly, _as_text):
        for segment, own in values.items():
            if form(own) == form(wanted):
                return int(segment)
    known = listing([f'"{_as_text(own)}"' for own in values.values()])
    raise SqlmineError(
        f'There is no segment "{_as_text(wanted)}". Those by {",".join(by)}: {known}.'
    )


def _exactly(values: list[object]) -> object:
    return [(type(value), value) for value in values]


def _as_text(values: list[object]) -> str:
    """A data frame makes None into nan, 1 into 1.0, and gives a date a time."""
    texts = (re.sub(r"(\.0+| 00:00:00)$", "", str(value)) for value in values)
    return ",".join("NULL" if text in ("None", "nan", "NaT", "<NA>") else text for text in texts)


def compare(same: Reread, a: int, b: int) -> Answer:
    work, parts, sql = same.work, same.result.parts, same.work.engine
    rules = work.store("analysis/compare/rules_of_either", rules=parts.rules, a=a, b=b)
    items = work.store("analysis/compare/shared_codes", items=parts.items, a=a, b=b)
    used = sql.subquery(
        "analysis/itemsets_of_rules",
        itemsets=same.result.tables.counted_itemsets,
        rules=rules,
        antecedents_only=False,
    )
    members = work.store(
        "analysis/compare/shared_members", members=members_of(work, used), items=items
    )
    codes = same.codes(f"(select * from {items} where code = shared_code)")
    segments = {row["segment"]: row for row in sql.rows(f"select * from {same.segments}")}
    in_source = [segments[segment]["other_segment"] for segment in (a, b)]
    lines = [
        same.baskets.coded(work, f"(select * from {codes} where segment = {n})") for n in in_source
    ]
    work.progress.show("Counting the rules in both segments")
    holders = holders_of(work, members, max(lines, key=lambda some: some.rows))
    in_a, in_b = (
        sql.subquery(
            "analysis/recounted_rules",
            rules=rules,
            columns=_KEPT,
            counts=holders.counts(its_lines),
            segments=None,
            baskets=segments[segment]["baskets"],
        )
        for segment, its_lines in zip((a, b), lines, strict=True)
    )
    sold = f"(select * from {codes} where segment in ({in_source[0]}, {in_source[1]})) as codes"
    unsold = sql.subquery("analysis/compare/unsold", members=members, codes=sold)
    both = work.store("analysis/compare/side_by_side", a=in_a, b=in_b, unsold=unsold)
    by_customer = None
    if same.result.features.customer:
        by_customer = [holders.counts_by_group(some, same.baskets.owners) for some in lines]
    both = work.store("analysis/compare/repeats", rules=both, by_customer=by_customer)
    tables = f"select distinct {', '.join(_COUNTS)}, repeats from {both}"
    tests = work.transform("tests", tables, Function(_test, _TESTS))
    select = sql.render(
        "analysis/compare/tested", rules=both, tests=tests, counts=_COUNTS, comparisons=both.rows
    )
    return Answer(select, ["p_value", "rule"])


def _test(tables: pa.Table) -> pa.Table:
    """Fisher's exact test of the two confidences: twice the smaller tail."""
    *counts, repeats = columns = [numbers(tables, name) for name in tables.column_names]
    count_a, count_b, chances_a, chances_b = np.rint(counts / repeats).astype(np.int64)
    a_is_higher = count_a * chances_b > count_b * chances_a
    count, chances = np.where(a_is_higher, [count_a, chances_a], [count_b, chances_b])
    unbounded = np.full(len(count), np.inf)
    log_p = log_p_values(count, chances, count_a + count_b, chances_a + chances_b, unbounded)
    p_values = np.minimum(2 * np.exp(log_p), 1)
    return pa.table(list(map(as_arrow, [*columns, p_values])), schema=_TESTS)
