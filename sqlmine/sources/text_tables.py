"""Grids as sources: tables under a header, or a basket on each line."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from sqlmine.engines.base import Column
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.messages import joined, message
from sqlmine.sources.cell_types import typed_cells
from sqlmine.sources.grids import MAX_LINE_BYTES, Grid, TextFile
from sqlmine.sources.headers import find_header, first_basket, total_row
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import POSITION, Rows, Source, missing_column, own_columns, plain
from sqlmine.workspace import Table, Workspace


def basket_lines(work: Workspace, name: str, grids: list[Grid], header: bool | None) -> Source:
    selects, notes = [], []
    for grid in grids:
        start = first_basket(grid, header)
        if header is None and any(map(any, grid.head[:start])):
            notes.append(f"{grid.place(start - 1)} was taken as a header.")
        selects.append(
            work.engine.render(
                "sources/lines", records=grid.records(work), start=start, trim=grid.may_be_padded
            )
        )
    try:
        table = work.store_select("baskets", "\nunion all\n".join(selects))
    except DatabaseError:
        for grid in grids:
            if isinstance(grid, TextFile):
                grid.check_text()
        raise
    source = Source(work, name, Rows(table.name, rescannable=True))
    source.notes = notes
    return source


class TextTable(Source):
    """Only the columns that turn out to be needed are loaded."""

    cells_are_text = True

    def __init__(self, work: Workspace, name: str, grids: list[Grid], reading: Reading) -> None:
        named, headed = reading.named_columns, reading.header is not False
        self._headers = {grid: find_header(grid, named) if headed else -1 for grid in grids}
        filled = [grid for grid, at in self._headers.items() if any(map(any, grid.head[at + 1 :]))]
        if not filled:
            raise SqlmineError(
                message(
                    "{name} has a header and no rows. Check the export, or if its one line is a "
                    'basket, pass `layout="lines"`.',
                    name=name,
                )
            )
        self._grid, self.separator = filled[0], filled[0].separator
        super().__init__(work, name, Rows("", False), self._header(self._grid))
        self._totals = {grid: total_row(grid) for grid in grids}
        self.notes += [
            f"The total at the end of {g.name} was left out." for g, t in self._totals.items() if t
        ]
        if reading.item and reading.header is None:
            self._check_header(self.column(reading.item))

    def _check_header(self, item: Column) -> None:
        header, below = self._header(self._grid), self._grid.head[self._headers[self._grid] + 1 :]
        at = self.positions[item]
        if any(row[at : at + 1] == [header[at]] and row[: len(header)] != header for row in below):
            raise SqlmineError(
                message(
                    '"{title}" is a value of {source}, so its first row may be data. Pass '
                    "`header=False` and name column1, column2 and so on, or else `header=True`.",
                    title=header[at],
                    source=self.description,
                )
            )

    @cached_property
    def columns(self) -> list[Column]:
        names: dict[str, str] = {}
        for at, title in enumerate(self._header(self._grid), 1):
            name = title if title and title.lower() not in names else f"{title} (column {at})"
            names[name.lower()] = name
        return [Column(name, "VARCHAR", "text") for name in names.values()]

    def sample(self, column: Column) -> list[Any]:
        at, below = self.positions[column], self._grid.head[self._headers[self._grid] + 1 :]
        return [record[at] or None if at < len(record) else None for record in below if any(record)]

    def rows(self, needed: list[Column], where: str | None, others: Sequence[Column] = ()) -> Rows:
        mentioned = self.mentioned(where)
        loaded = own_columns(needed, others, mentioned)
        tables = [self._load(grid, loaded, own_columns(needed)) for grid in self._headers]
        relation = f"({' union all '.join(f'select * from {table}' for table in tables)})"
        if not where:
            return Rows(relation, rescannable=True)
        typed = typed_cells(self.work, relation, mentioned, self._grid.separator, where)
        choose = {"rows": relation, "columns": loaded, "where": where}
        choose["position"] = POSITION.name if POSITION in needed else ""
        with suppress(DatabaseError):  # the condition may treat numbers as text, with LIKE say
            return Rows(self.work.store("sources/where_typed", **choose, typed=typed).name, True)
        try:
            return Rows(self.work.store("sources/where_typed", **choose, typed={}).name, True)
        except DatabaseError as error:
            hint = "A column is numbers or dates only if every cell is; try_cast skips the others."
            raise SqlmineError(
                joined(" ", [self.bad_condition(where, error).args[0], hint])
            ) from error

    def _header(self, grid: Grid) -> list[str]:
        """The titles, as far as the last column that has a title."""
        if self._headers[grid] < 0:
            return [f"column{number + 1}" for number in range(max(map(len, grid.head)))]
        titles = list(grid.head[self._headers[grid]])
        while not titles[-1]:
            titles.pop()
        return titles

    def _load(self, grid: Grid, columns: list[Column], needed: list[Column]) -> Table:
        self.work.progress.show("Reading the source", grid.name)
        header = self._header(grid)
        shape = {
            "start": self._headers[grid] + 1,
            "header": header,
            "total": self._totals[grid],
            "trim": grid.may_be_padded,
            "positions": {column.name: self._position(grid, column) for column in columns},
        }
        if isinstance(grid, TextFile):
            # DuckDB's reader is by far the quickest, but takes only rows that all fit the header.
            with suppress(DatabaseError):
                cells = self._subquery("csv", file=grid, longest=MAX_LINE_BYTES, **shape)
                return self.work.store("sources/cells", cells=cells, **shape)
            grid.check_text()
        records = self.work.store_copy("records", grid.records(self.work))
        least = max([min(2, len(header) - 1), *(self._position(grid, c) for c in needed)])
        for misfit in self.work.rows("sources/misfit", records=records, least=least, **shape):
            raise SqlmineError(
                f"{grid.place(misfit['record'])} has {misfit['width']} cells, and the header has "
                f"{len(header)}. Mend it; a cell that holds the separator needs quotes around it."
            )
        cells = self._subquery("spread", records=records, **shape)
        table = self.work.store("sources/cells", cells=cells, **shape)
        self.work.drop(records)
        return table

    def _position(self, grid: Grid, column: Column) -> int:
        if self._header(grid) == self._header(self._grid):
            return self.positions[column] + 1
        titles, title = self._header(grid), self.titles[column]
        if plain(title) not in map(plain, titles):
            raise missing_column(grid.name, title, titles)
        return list(map(plain, titles)).index(plain(title)) + 1

    def _subquery(self, template: str, **parameters: object) -> str:
        return self.work.engine.subquery(f"sources/{template}", **parameters)
