"""How each rule differs between two segments, or between one and the rest.

A rule that one segment lacks has usually just missed a threshold, so every rule is counted in both.
"""

import re
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.rereading import Reread
from sqlmine.analysis.significance import Floats, Integers, log_p_values, relative_tail
from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.engines.base import Function
from sqlmine.errors import SqlmineError, UsageError, listing
from sqlmine.results.contents import Contents
from sqlmine.runtime.arrays import as_arrow, numbers
from sqlmine.runtime.messages import message

_COUNTS = [f"{of}count_{side}" for of in ("", "antecedent_", "consequent_") for side in "ab"]
_TESTS = pa.schema(
    dict.fromkeys(_COUNTS, pa.int64())
    | dict.fromkeys(["repeats", "p_value", "affinity_p_value"], pa.float64())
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


def compare(same: Reread, a: int, b: int | None) -> Answer:
    """Without `b`, all other segments together take its place."""
    work, parts, sql = same.work, same.result.parts, same.work.engine
    is_compared = "true" if b is None else f"segment in ({a}, {b})"
    rules = work.store(
        "analysis/compare/rules_of_either", rules=parts.rules, a=a, is_compared=is_compared
    )
    items = work.store("analysis/compare/shared_codes", items=parts.items, is_compared=is_compared)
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
    sides = _sides(same, a, b)
    sold = [f"(select * from {codes} where {side.condition})" for side in sides]
    lines = [same.baskets.coded(work, its_codes) for its_codes in sold]
    work.progress.show("Counting the rules in both segments")
    holders = holders_of(work, members, max(lines, key=lambda some: some.rows))
    in_a, in_b = (
        sql.subquery(
            "analysis/recounted_rules",
            rules=rules,
            columns=_KEPT,
            counts=holders.counts(its_lines),
            counts_are_by_segment=False,
            segments=None,
            baskets=side.baskets,
        )
        for side, its_lines in zip(sides, lines, strict=True)
    )
    unsold = sql.subquery("analysis/compare/unsold", members=members, sold=sold)
    both = work.store("analysis/compare/side_by_side", a=in_a, b=in_b, unsold=unsold)
    by_customer = None
    if same.result.features.customer:
        by_customer = [holders.counts_by_group(some, same.baskets.owners) for some in lines]
    both = work.store("analysis/compare/repeats", rules=both, by_customer=by_customer)
    tables = f"select distinct {', '.join(_COUNTS)}, repeats from {both}"
    test = partial(_test, [side.baskets for side in sides])
    tests = work.transform("tests", tables, Function(test, _TESTS))
    select = sql.render(
        "analysis/compare/tested", rules=both, tests=tests, counts=_COUNTS, comparisons=both.rows
    )
    return Answer(select, ["affinity_p_value", "p_value", "rule"])


class _Side(NamedTuple):
    condition: str  # on the segments as the source numbers them now
    baskets: int


def _sides(same: Reread, a: int, b: int | None) -> list[_Side]:
    rows = {row["segment"]: row for row in same.work.engine.rows(f"select * from {same.segments}")}
    sides = [
        _Side(f"segment = {rows[number]['other_segment']}", rows[number]["baskets"])
        for number in filter(None, (a, b))
    ]
    if b is None:
        sides.append(_Side(f"not ({sides[0].condition})", same.result.baskets - sides[0].baskets))
    return sides


def _test(baskets: list[int], tables: pa.Table) -> pa.Table:
    *counts, repeats = columns = [numbers(tables, name) for name in tables.column_names]
    both, left, right = np.reshape(counts, (3, 2, -1))  # each has a row for a, and one for b
    p_values = _confidence_p_values(*np.rint([both, left] / repeats).astype(np.int64))
    neither = np.array(baskets)[:, None] - left - right + both
    cells = np.rint([both, neither, left - both, right - both] / repeats)
    return pa.table(list(map(as_arrow, [*columns, p_values, _odds_p_values(cells)])), _TESTS.names)


def _confidence_p_values(counts: Integers, chances: Integers) -> Floats:
    """Fisher's exact test of the two confidences: twice the smaller tail."""
    a_is_higher = counts[0] * chances[1] > counts[1] * chances[0]
    count, its_chances = np.where(a_is_higher, [counts[0], chances[0]], [counts[1], chances[1]])
    unbounded = np.full(len(count), np.inf)
    log_p = log_p_values(count, its_chances, counts.sum(0), chances.sum(0), unbounded)
    p_values: Floats = np.minimum(2 * np.exp(log_p), 1)
    return p_values


def _odds_p_values(cells: Floats) -> Floats:
    """The exact test of two odds ratios: twice the smaller tail.

    It keeps the totals of both tables and the rule's count in both together, and asks how that
    count is split. `cells` are the baskets with both sides, neither, and each side alone.
    """
    for_a = np.concatenate([cells[:2, 0], cells[2:, 1]])  # these grow as a gains baskets from b
    for_b = np.concatenate([cells[:2, 1], cells[2:, 0]])
    upper, lower = relative_tail(for_a, for_b), relative_tail(for_b, for_a)
    p_values: Floats = np.minimum(2 * np.minimum(upper, lower) / (upper + lower - 1), 1)
    return p_values
