"""What the features do to a source's lines, before any basket is counted."""

from dataclasses import replace

from sqlmine.engines.workspace import Steps, Workspace
from sqlmine.features.hierarchy import with_ancestors
from sqlmine.features.labels import with_descriptions
from sqlmine.features.segments import with_segment_as_key
from sqlmine.features.setting_aside import without_baskets
from sqlmine.features.target import with_known_outcome
from sqlmine.sources.lines import Lines


def with_features(steps: Steps, lines: Lines) -> Lines:
    if lines.reading.by:
        lines = with_segment_as_key(steps, lines)
    if steps.live:
        lines = _with_those_that_scripts_lack(steps.live, lines)
    if lines.reading.features.item_columns:
        lines = with_descriptions(steps, lines)
    return lines


def _with_those_that_scripts_lack(work: Workspace, lines: Lines) -> Lines:
    reading = lines.reading
    if reading.fold_case:
        lines = _with_case_folded(work, lines)
    if reading.target:
        lines = with_known_outcome(work, lines, reading.target)
    if reading.max_basket_size:
        lines = _without_large_baskets(work, lines, reading.max_basket_size)
    if reading.levels:
        lines = with_ancestors(work, lines)
    return lines


def _with_case_folded(work: Workspace, lines: Lines) -> Lines:
    items = ["item"] if lines.item.kind in ("text", "enum") else []
    for column in (*items, *lines.reading.level_columns):
        folded = work.store("features/fold_case", lines=lines, column=column)
        lines = replace(lines, relation=folded.name)
    return lines


def _without_large_baskets(work: Workspace, lines: Lines, limit: int) -> Lines:
    large = work.store("features/setting_aside/large_baskets", lines=lines, limit=limit)
    return without_baskets(work, lines, large, f"of more than {limit:,} items")
