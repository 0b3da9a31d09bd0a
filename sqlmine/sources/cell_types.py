"""Reads a column of text as numbers, dates or times, in the one spelling that all its cells fit."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from sqlmine.engines.base import Column, Row
from sqlmine.engines.workspace import Table
from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import joined, message
from sqlmine.sources.marks import MISSING, is_number

if TYPE_CHECKING:
    from sqlmine.sources.source import Source

Meaning = Literal["number", "date", "time"]

# The likeliest first. sql/sources/cell_types/spelled.sql says what each looks like.
_SPELLINGS: dict[Meaning, tuple[str, ...]] = {
    "number": ("integer", "long_integer", "point", "comma", "point_money", "comma_money"),
    "date": ("iso", "year_first", "day_first", "month_first"),
    "time": ("clock",),
}
# These could as well be codes, so they count only where a number or a date is asked for.
_WHEN_ASKED: dict[Meaning, tuple[str, ...]] = {
    "number": ("padded", "point_unit", "comma_unit"),
    "date": ("compact",),
    "time": (),
}
_TRIAL_CELLS = 1000


class Fit(NamedTuple):
    """How well the best spelling fits a column. Cells that mark a missing value do not count."""

    spelling: str
    share: float  # of the distinct cells
    misfit: str | None  # a cell that it does not read
    cells: Table  # the distinct ones

    @property
    def meaning(self) -> Meaning:
        return next(m for m in _SPELLINGS if self.spelling in _SPELLINGS[m] + _WHEN_ASKED[m])


def best_fit(
    source: Source, rows: str, column: Column, meaning: Meaning | None, is_asked: bool = False
) -> Fit:
    """Among the spellings of one meaning, or of all. A reading that could be another is refused."""
    meanings = [meaning] if meaning else list(_SPELLINGS)
    spellings = [s for m in meanings for s in _SPELLINGS[m] + (_WHEN_ASKED[m] if is_asked else ())]
    cells = source.work.store(
        "sources/cell_types/distinct_cells", rows=rows, column=column, missing=MISSING
    )

    def fits(spellings: list[str], limit: int | None = None) -> tuple[list[str], Row]:
        row = source.work.row(
            "sources/cell_types/spellings", cells=cells, spellings=spellings, limit=limit
        )
        most = max(row[spelling] for spelling in spellings)
        return [spelling for spelling in spellings if row[spelling] == most], row

    best, row = fits(spellings, _TRIAL_CELLS)
    if cells.rows > _TRIAL_CELLS and row[best[0]]:  # only the leaders are tried on every cell
        best, row = fits(best)
    spelling = best[0]
    fit = Fit(
        spelling, row[spelling] / row["cells"] if row["cells"] else 1, row[f"not_{spelling}"], cells
    )
    if fit.misfit is None:
        fit = _settled(source, column, fit, rivals=best[1:])
    return fit


def _settled(source: Source, column: Column, fit: Fit, rivals: list[str]) -> Fit:
    work, title, cells = source.work, source.titles.get(column, column.name), fit.cells
    if fit.spelling.endswith(("_money", "_unit")):
        units = work.rows("sources/cell_types/units", cells=cells)
        if units[1:]:
            return fit._replace(misfit=units[1]["cell"])
    rival = fit.spelling.replace("point", "comma").replace("day_first", "month_first")
    if rival not in rivals:
        return fit
    for row in work.rows(
        "sources/cell_types/two_readings", cells=cells, one=fit.spelling, other=rival
    ):
        if fit.meaning == "date":
            colons = row["cell"].count(":")
            raise SqlmineError(
                message(
                    'The dates of "{title}", such as {cell}, can be day first or month first. Say '
                    "which in your SQL: strptime(\"{title}\", '%d/%m/%Y{time}').",
                    time=" " + ":".join(["%H", "%M", "%S"][: colons + 1]) if colons else "",
                    title=title,
                    cell=row["cell"],
                )
            )
        # 1.234 is a fraction in a file with commas between its cells, and 1,234 with semicolons.
        if ("," if source.separator == ";" else ".") not in row["cell"]:
            raise SqlmineError(
                f'The numbers of "{title}", such as {row["cell"]}, can be fractions or thousands. '
                "Save the file without thousands separators."
            )
        return fit._replace(spelling=rival) if source.separator == ";" else fit
    return fit


def misfit_error(
    source: Source, column: Column, fit: Fit, meaning: Meaning | None, remedy: str
) -> SqlmineError:
    title, cell = source.titles.get(column, column.name), str(fit.misfit)
    wanted = f"{meaning or fit.meaning}s" if meaning or fit.share else "numbers or dates"
    fault = f'"{title}" is not read as {wanted}. {source.place(column, cell)} has {cell!r}'
    if meaning == "date" and not fit.share and is_number(cell):
        fault += f', so "{title}" holds numbers, not dates, as a spreadsheet does unless told'
    elif fit.share:
        fault += ", which is not written like the others"
    return SqlmineError(joined(" ", [f"{fault}.", remedy]))
