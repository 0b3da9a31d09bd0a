"""What the features do to a source's lines, before any basket is counted."""

from dataclasses import replace

from sqlmine.engines.workspace import Workspace
from sqlmine.features.hierarchy import with_ancestors
from sqlmine.features.labels import with_descriptions
from sqlmine.features.segments import with_segment_as_key
from sqlmine.sources.lines import Lines


def with_features(work: Workspace, lines: Lines) -> Lines:
    reading = lines.reading
    if reading.by:
        lines = with_segment_as_key(work, lines)
    if reading.fold_case:
        lines = _with_case_folded(work, lines)
    if reading.max_basket_size:
        lines = _without_large_baskets(work, lines, reading.max_basket_size)
    if reading.levels:
        lines = with_ancestors(work, lines)
    if reading.features.item_columns:
        lines = with_descriptions(work, lines)
    return lines


def _with_case_folded(work: Workspace, lines: Lines) -> Lines:
    items = ["item"] if lines.item.kind in ("text", "enum") else []
    for column in (*items, *lines.reading.level_columns):
        folded = work.store("features/fold_case", lines=lines, column=column)
        lines = replace(lines, relation=folded.name)
    return lines


def _without_large_baskets(work: Workspace, lines: Lines, limit: int) -> Lines:
    large = work.store("features/basket_size/large_baskets", lines=lines, limit=limit)
    if not large.rows:
        return lines
    kept = work.store("features/basket_size/without_baskets", lines=lines, baskets=large)
    rows = large.rows
    if not lines.row_per_basket:
        rows = work.row("features/basket_size/lines_of", baskets=large)["n"]
    note = f"{large.rows:,} baskets of more than {limit:,} items were left out."
    return replace(lines, relation=kept.name, notes=[*lines.notes, note], rows_too_large=rows)
