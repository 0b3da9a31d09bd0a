"""What order lines say besides their basket and item: segment, label, values and ancestors."""

from dataclasses import replace

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.messages import message
from sqlmine.sources.cell_types import best_fit, misfit_error
from sqlmine.sources.lines import Lines
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import Source
from sqlmine.workspace import Workspace


def detail_columns(source: Source, reading: Reading) -> dict[str, Column]:
    """The source's columns, by the names that they have among the lines."""
    features = reading.features
    names = {
        **{fact: getattr(features, fact) for fact in features.facts},
        **dict(zip(features.value_columns, features.sums, strict=True)),
        **dict(zip(reading.level_columns, reading.levels or (), strict=True)),
    }
    return {ours: source.column(theirs) for ours, theirs in names.items()}


def number_spellings(source: Source, rows: str, values: list[Column]) -> dict[str, str]:
    """How each column of values that is text spells its numbers."""
    spellings = {}
    for column in values:
        if column.kind == "text" and source.work.engine.in_process:
            fit = best_fit(source, rows, column, "number", is_asked=True)
            if fit.misfit is not None:
                remedy = message("`values` are numbers. Mend it, or name another column.")
                raise misfit_error(source, column, fit, "number", remedy)
            spellings[column.name] = fit.spelling
        elif column.kind not in ("integer", "number"):
            raise SqlmineError(
                message(
                    '`values` are numbers, and "{column.name}" of {source} is {column.type}. '
                    "Convert it, or name another column.",
                    column=column,
                    source=source.description,
                )
            )
    return spellings


def with_details(work: Workspace, lines: Lines) -> Lines:
    """The lines as the miners want them, and the tables that the result will need."""
    reading = lines.reading
    if reading.by:
        lines = _with_segments(work, lines)
    texts = ["item"] * (lines.item.kind in ("text", "enum")) + reading.level_columns
    for column in texts if reading.fold_case else ():
        folded = work.store("sources/fold_case", lines=lines, column=column)
        lines = replace(lines, relation=folded.name)
    if reading.max_basket_size:
        lines = _without_large_baskets(work, lines)
    if reading.levels:
        lines = _with_ancestors(work, lines)
    if columns := reading.features.facts:
        lines = replace(lines, facts=work.store("details/facts", lines=lines, columns=columns))
    return lines


def _with_segments(work: Workspace, lines: Lines) -> Lines:
    """Segments never share a basket, so the segment's number becomes the first key."""
    by = lines.reading.features.by_columns
    segments = work.store("segments/found", lines=lines, by=by)
    relation = work.store("segments/lines", lines=lines, segments=segments, by=by)
    keys = ["segment", *lines.keys[len(by) :]]
    return replace(lines, relation=relation.name, keys=keys, segments=segments)


def _with_ancestors(work: Workspace, lines: Lines) -> Lines:
    levels = lines.reading.levels or []
    lineage = work.store("details/lineage", lines=lines, levels=levels)
    details = [column for column in lines.details if column not in lines.reading.level_columns]
    columns = [*lines.keys, "item", *details]
    table = work.store("details/ancestors", lines=lines, levels=levels, columns=columns)
    [item] = work.engine.columns(f"select item from {table}")
    return replace(lines, relation=table.name, item=item, details=details, lineage=lineage)


def _without_large_baskets(work: Workspace, lines: Lines) -> Lines:
    limit = lines.reading.max_basket_size
    large = work.store("sources/large_baskets", lines=lines, limit=limit)
    if not large.rows:
        return lines
    kept = work.store("sources/without_baskets", lines=lines, baskets=large)
    rows = large.rows if lines.row_per_basket else work.row("sources/lines_of", baskets=large)["n"]
    note = f"{large.rows:,} baskets of more than {limit:,} items were left out."
    return replace(lines, relation=kept.name, notes=[*lines.notes, note], rows_too_large=rows)
