"""A condition on a file or a frame, whose numbers and dates may be written as text."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import message
from sqlmine.sources.cell_types import Fit, Meaning, best_fit, misfit_error
from sqlmine.sources.marks import MISSING
from sqlmine.sources.uses import Condition, Need, Wish

if TYPE_CHECKING:
    from sqlmine.sources.source import Source

_MOSTLY = 0.5


def typed_conditions(source: Source, rows: str, where: str) -> Iterator[str]:
    """The condition with each column of text typed as its use asks; then with the doubtful uses
    the other way round, for the case that the first is no valid SQL."""
    columns = {c.name.lower(): c for c in source.mentioned(where) if c.kind in ("text", "enum")}
    if not columns:
        yield where
        return

    @cache
    def fit(column: Column, meaning: Meaning | None, is_asked: bool) -> Fit:
        return best_fit(source, rows, column, meaning, is_asked)

    def expression(column: Column, wish: Wish, prefers_typed: Need) -> str | None:
        if wish.unclear_date:
            raise SqlmineError(
                message(
                    "In `where`, write the date {date!r} with its year first, as in '2026-02-28'.",
                    date=wish.unclear_date,
                )
            )
        pair = [column, columns[wish.other_column]] if wish.other_column else []
        if (
            pair
            and source.cells_are_text
            and all(fit(c, "number", False).misfit is None for c in pair)
        ):
            wish = Wish(Need.TYPED, "number")  # so that 2.5 equals 2.50
        need, found = wish.need, None
        if need == Need.TEXT or (
            need in (Need.RATHER_TEXT, Need.RATHER_TYPED) and need != prefers_typed
        ):
            return None
        if need != Need.PARSED:
            is_asked = need in (Need.TYPED, Need.TYPED_WHERE_POSSIBLE)
            found = fit(column, wish.meaning, is_asked)
            insists = need == Need.TYPED or (
                need == Need.TYPED_IF_MOSTLY and found.share >= _MOSTLY
            )
            if found.misfit is not None and insists:
                raise misfit_error(
                    source, column, found, wish.meaning, _remedy(column, wish, found)
                )
            if found.misfit is not None and not (is_asked and found.share):
                return None
        return source.work.engine.render(
            "sources/cell_types/typed_cell",
            column=column,
            fit=found,
            then_as=wish.then_as,
            missing=MISSING,
        )

    uses = Condition(source.work, where, set(columns)).uses()
    # Where a source has types of its own, its text is meant as text unless the use says otherwise.
    for prefers_typed in (
        Need.RATHER_TYPED if source.cells_are_text else Need.TEXT,
        Need.RATHER_TEXT,
    ):
        rewritten = bytearray(where.encode())
        for use in uses:
            if typed := expression(columns[use.name], use.wish, prefers_typed):
                rewritten[use.place] = typed.encode()
        yield rewritten.decode()


def _remedy(column: Column, wish: Wish, fit: Fit) -> str:
    types = {"number": "double", "date": "timestamp", "time": "time"}
    skipping = 'try_cast("{name}" as {type}) to skip such cells, or ' if fit.share else ""
    return message(
        f'Mend it. Or in `where`, write {skipping}cast("{{name}}" as text) to compare text.',
        name=column.name,
        type=types[wish.meaning or fit.meaning],
    )
