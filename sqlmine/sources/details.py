"""What order lines say besides their basket and item: a label, values and ancestors."""

from collections.abc import Callable

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import message
from sqlmine.sources.cell_types import best_fit, misfit_error
from sqlmine.sources.source import Source


def detail_columns(column: Callable[[str], Column], reading: Reading) -> dict[str, Column]:
    """The source's columns, by the names that they have among the lines."""
    features = reading.features
    names = {
        **{name: getattr(features, name) for name in features.item_columns},
        **dict(zip(features.value_columns, features.sums, strict=True)),
        **dict(zip(reading.level_columns, reading.levels or (), strict=True)),
    }
    return {ours: column(theirs) for ours, theirs in names.items()}


def number_spellings(source: Source, rows: str, values: dict[str, Column]) -> dict[str, str]:
    """How each column of values that is text spells its numbers."""
    spellings, names = {}, {column.name for column in source.columns}
    for title, column in values.items():
        if column.kind == "text" and source.work.engine.reads_files and column.name in names:
            fit = best_fit(source, rows, column, "number", is_asked=True)
            if fit.misfit is not None:
                remedy = message("`values` are numbers. Mend it, or name another column.")
                raise misfit_error(source, column, fit, "number", remedy)
            spellings[column.name] = fit.spelling
        elif column.kind not in ("integer", "number"):
            raise SqlmineError(
                message(
                    '`values` are numbers, and "{title}" of {source} is {column.type}. '
                    "Convert it, or name another column.",
                    title=title,
                    column=column,
                    source=source.description,
                )
            )
    return spellings
