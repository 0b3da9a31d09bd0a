"""The rules, counted again on other data; and the baskets behind one rule."""

from contextlib import suppress
from dataclasses import replace

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.rereading import Reread
from sqlmine.arguments.settings import MAX_RESULTS, Items, Settings
from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.engines.workspace import Table
from sqlmine.errors import TooManyResults, UsageError
from sqlmine.features.constraints import checked_items
from sqlmine.features.labels import with_ids_for_labels
from sqlmine.features.segments import counted_segments
from sqlmine.runtime.messages import message
from sqlmine.sources.cell_types import best_fit
from sqlmine.sources.source import Rows, Source

_MINED = ["mined_support", "mined_confidence", "mined_lift"]


def evaluate(other: Reread) -> Answer:
    """Where only the other data has segments, each rule is counted in each of them."""
    work, result, sql = other.work, other.result, other.work.engine
    rules, features, segments = result.parts.rules, result.features, other.segments
    is_trend = bool(other.own_segments)
    if is_trend:
        segments = _segments_of_trend(other)
        features = features._replace(by=other.lines.reading.features.by)
    lines = other.baskets.coded(other.work, other.codes())
    work.progress.show("Counting the rules")
    used = sql.subquery(
        "analysis/itemsets_of_rules",
        itemsets=result.parts.itemsets,
        rules=rules,
        antecedents_only=False,
    )
    holders = holders_of(work, members_of(work, used), lines)
    rules = sql.subquery("analysis/evaluate/mined_measures", rules=rules)
    if is_trend:
        groups = work.store("analysis/evaluate/segment_of_basket", keys=other.baskets.keys)
        counts = holders.counts_by_group(lines, groups)
        rules = sql.subquery(
            "analysis/evaluate/in_each_segment", rules=rules, segments=segments, features=features
        )
    else:
        counts = holders.counts(lines)
    numbered = ["segment_number"] if is_trend else []
    recounted = sql.subquery(
        "analysis/recounted_rules",
        rules=rules,
        columns=[*features.by_columns, "antecedent", "consequent", "rule", *_MINED, *numbered],
        counts=counts,
        counts_are_by_segment=is_trend,
        segments=segments,
        baskets=other.baskets.census.baskets,
    )
    select = sql.render(
        "analysis/evaluate/evaluated",
        rules=recounted,
        features=features._replace(sums=(), customer=None),
        is_trend=is_trend,
    )
    return Answer(select, ["rule", *numbered] if is_trend else ())


def _segments_of_trend(other: Reread) -> Table:
    work = other.work
    segmented = replace(other.baskets, lines=replace(other.lines, segments=other.own_segments))
    counted = work.store_copy("segments", counted_segments(work, segmented))
    by = other.lines.reading.features.by_columns
    segments = work.store(
        "analysis/evaluate/segments_in_order",
        segments=counted,
        by=by,
        spellings=_spellings(other, counted),
    )
    rules = work.engine.count(other.result.parts.rules)
    if rules * segments.rows > MAX_RESULTS:
        raise TooManyResults(
            message(
                "{rules:,} rules in each of {segments:,} segments are more than {most:,} rows. "
                "Choose a broader `by`, or derive fewer rules first, with `top_k`.",
                rules=rules,
                segments=segments.rows,
                most=MAX_RESULTS,
            )
        )
    return segments


def _spellings(other: Reread, segments: Table) -> dict[str, str]:
    """Of the columns of `by` that are numbers or dates written as text, as all in a file are."""
    work, features = other.work, other.lines.reading.features
    if not work.engine.reads_files:
        return {}
    values = f"(select {', '.join(features.by_columns)} from {segments})"
    source = Source(work, other.lines.description, Rows(values, True), list(features.by))
    texts = (column for column in source.columns if column.kind in ("text", "enum"))
    fits = {column.name: best_fit(source, values, column, None) for column in texts}
    return {name: fit.spelling for name, fit in fits.items() if fit.misfit is None}


def as_rule(antecedent: Items, consequent: Items) -> Settings:
    with suppress(UsageError):
        rule = Settings(antecedent=antecedent, consequent=consequent)
        if rule.antecedent and rule.consequent and not set(rule.antecedent) & set(rule.consequent):
            return rule
    raise UsageError(
        "antecedent and consequent each take one item or more, and share none; "
        f"got {antecedent!r} and {consequent!r}."
    )


def baskets_behind(same: Reread, rule: Settings, missing: bool) -> Answer:
    work, lines = same.work, same.lines
    if same.result.features.label:
        rule = with_ids_for_labels(work, same.result.parts.items, rule, one_each=True)
    rule = checked_items(work, lines, rule)
    keys, names = same.named(
        work.store(
            "analysis/baskets/holding_a_rule",
            lines=lines,
            antecedent=rule.antecedent,
            consequent=rule.consequent,
            missing=missing,
        )
    )
    select = work.engine.render("analysis/baskets/named", keys=keys, names=names)
    return Answer(select, list(names.values()))
