"""Tables of text under a header, from text files and workbooks."""

from contextlib import suppress
from functools import cached_property
from itertools import filterfalse, zip_longest
from typing import Any, NamedTuple

from sqlmine.arguments.features import numbered
from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.engines.quoting import union_all
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import DatabaseError, SqlmineError
from sqlmine.runtime.messages import message
from sqlmine.sources.files.grids import Grid
from sqlmine.sources.files.headers import find_header, first_row_of_data, numbers_columns, total_row
from sqlmine.sources.marks import is_date, is_number
from sqlmine.sources.source import Rows, Source, missing_column, plain
from sqlmine.sources.totals import find_subtotals

_ALIKE = 50  # cells that are compared with their title
_MANY_COLUMNS = 50


class _KnownRecord(NamedTuple):
    """One that is to be left out, with a cell that tells it from most others."""

    cell: str
    value: str
    whole: str


class TextTable(Source):
    """Only the columns that turn out to be needed are loaded."""

    cells_are_text = has_row_order = True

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
        self._starts = {grid: first_row_of_data(grid, at) for grid, at in self._headers.items()}
        self._totals = {grid: total_row(grid, at) for grid, at in self._headers.items()}
        self.declares_attributes = self._grid.has_declared_columns
        self._header_is_sure = reading.header is not None or self._grid.has_declared_columns
        for grid, at in self._headers.items():
            if any(map(any, grid.head[at + 1 : self._starts[grid]])):
                self.notes.append(f"{grid.place(at + 1)} describes the columns, and was left out.")
            if self._totals[grid]:
                self.notes.append(f"The row of totals in {grid.name} was left out.")
        self._subtotals = find_subtotals(self._grid.head[self._starts[self._grid] :])
        if self._subtotals:
            self.notes.append("The rows of subtotals were left out.")

    @cached_property
    def _first_rows(self) -> list[list[str]]:
        header, total = self._header(self._grid), self._totals[self._grid]
        below = self._grid.head[self._starts[self._grid] :]
        if self._subtotals:
            below = list(filterfalse(self._subtotals.marks, below))
        return [row for row in below if any(row) and row[: len(header)] != header and row != total]

    def check_header(self, columns: list[Column]) -> None:
        if not self._header_is_sure and (title := self.title_like_data(columns)):
            raise SqlmineError(
                message(
                    '{place} looks like data, not a header: "{title}" is like the cells below it. '
                    "Pass `header=False`, which names the columns column1, column2 and so on, or "
                    "else `header=True`.",
                    place=self._grid.place(self._headers[self._grid]),
                    title=title,
                )
            )

    def title_like_data(self, columns: list[Column]) -> str | None:
        if self._header_is_sure:
            return None
        titles = {column: self.titles[column] for column in columns}
        for column, title in titles.items():
            cells = [cell for cell in self.sample(column) if cell]
            like_all = any(
                all(map(is_one, [title, *cells[:_ALIKE]])) for is_one in (is_number, is_date)
            )
            if title in cells or (
                cells and like_all and not numbers_columns(self._header(self._grid))
            ):
                return title
        return None

    def place(self, column: Column, cell: str) -> str:
        for grid, start in self._starts.items():
            position = self._position(grid, column)
            records = grid.records(self.work)
            for row in self.work.rows(
                "sources/files/record_with",
                records=records,
                start=start,
                position=position,
                cell=cell,
            ):
                return grid.place(row["record"])
        return super().place(column, cell)

    @cached_property
    def columns(self) -> list[Column]:
        names: dict[str, str] = {}
        for at, title in enumerate(self._header(self._grid), 1):
            name = title if title and title.lower() not in names else f"{title} (column {at})"
            names[name.lower()] = name
        return [Column(name, "VARCHAR", "text") for name in names.values()]

    def sample(self, column: Column) -> list[Any]:
        at = self.positions[column]
        return self._samples[at] if at < len(self._samples) else [None] * len(self._first_rows)

    @cached_property
    def _samples(self) -> list[list[str | None]]:
        return [[cell or None for cell in cells] for cells in zip_longest(*self._first_rows)]

    def _read(self, columns: list[Column], needed: list[Column]) -> Rows:
        tables = [self._load(grid, columns, needed) for grid in self._headers]
        # Each file's records follow those of the files before it.
        order = " replace (sqlmine_record + {} as sqlmine_record)" if self.continuation else ""
        selects = (f"select *{order.format(at << 40)} from {t}" for at, t in enumerate(tables))
        return Rows(union_all(selects), rescannable=True)

    def _header(self, grid: Grid) -> list[str]:
        """The titles, as far as the last column that has a title or a cell in every row."""
        if self._headers[grid] < 0:
            return [f"column{number + 1}" for number in range(max(map(len, grid.head)))]
        titles, *below = filter(any, grid.head[self._headers[grid] :])
        titles = list(titles)
        while not (titles[-1] or (below and all(any(row[len(titles) - 1 :]) for row in below))):
            titles.pop()
        return titles

    def _load(self, grid: Grid, columns: list[Column], needed: list[Column]) -> Table:
        work, header, start = self.work, self._header(grid), self._starts[grid]
        work.progress.show("Reading the source", grid.name)
        if not self.continuation and (cells := grid.regular_cells(work, header, start)):
            with suppress(DatabaseError):  # some row does not fit the header after all
                return self._store_wanted(grid, cells, columns)
        grid.check_text()
        records = work.store_copy("records", grid.records(work))
        least = max([min(2, len(header) - 1), *(self._position(grid, c) for c in needed)])
        for misfit in work.rows(
            "sources/files/misfit", records=records, start=start, header=header, least=least
        ):
            raise SqlmineError(
                f"{grid.place(misfit['record'])} has {misfit['width']} cells, and the header has "
                f"{len(header)}. Mend it; a cell that holds the separator needs quotes around it."
            )
        cells = work.engine.subquery(
            "sources/files/spread", records=records, start=start, header=header
        )
        table = self._store_wanted(grid, cells, columns)
        work.drop(records)
        return table

    def _store_wanted(self, grid: Grid, cells: str, columns: list[Column]) -> Table:
        header, total = self._header(grid), self._totals[grid]
        all_cells = numbered("cell", len(header))
        positions = [self._position(grid, column) - 1 for column in columns]

        def known_by(record: list[str], at: int) -> _KnownRecord:
            return _KnownRecord(all_cells[min(at, len(header) - 1)], record[at], "".join(record))

        return self.work.store(
            "sources/files/cells",
            cells=cells,
            all_cells=all_cells,
            wanted={c.name: all_cells[at] for c, at in zip(columns, positions, strict=True)},
            trim=grid.may_be_padded,
            is_one_of_many=len(columns) >= _MANY_COLUMNS,
            in_order=bool(self.continuation),
            subtotals=self._subtotals,
            # The title of a single column could as well be an item.
            header=known_by(header, positions[0]) if header[1:] else None,
            total=total and known_by(total, total.index(next(filter(None, total)))),
        )

    def _position(self, grid: Grid, column: Column) -> int:
        if self._header(grid) == self._header(self._grid):
            return self.positions[column] + 1
        titles, title = self._header(grid), self.titles[column]
        if plain(title) not in map(plain, titles):
            raise missing_column(grid.name, title, titles)
        return list(map(plain, titles)).index(plain(title)) + 1
