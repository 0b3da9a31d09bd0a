"""Any source, as rows and columns that SQL can read."""

import difflib
import glob
import itertools
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sqlmine.engines.base import Column
from sqlmine.errors import DatabaseError, SqlmineError, listing
from sqlmine.masking import masked
from sqlmine.messages import message
from sqlmine.workspace import Workspace

SAMPLE_ROWS = 1000
POSITION = Column("sqlmine_position", "", "integer")  # of a row, from 0, before any condition


class Rows(NamedTuple):
    relation: str
    # Whether every scan is cheap and gives the same rows. If not, the lines are stored first.
    rescannable: bool


def own_columns(*groups: Sequence[Column]) -> list[Column]:
    """Each once, and only those that the source itself has."""
    return [c for c in dict.fromkeys(itertools.chain(*groups)) if c != POSITION]


class Source:
    """A relation with typed columns."""

    cells_are_text = False
    separator = ","  # between the cells of a file, which hints at its decimal mark
    shared = False  # whether others can write to it meanwhile

    def __init__(
        self, work: Workspace, description: str, rows: Rows, titles: list[str] | None = None
    ) -> None:
        self.work, self.description, self._rows = work, description, rows
        self._titles = titles
        self.notes: list[str] = []

    @cached_property
    def columns(self) -> list[Column]:
        return self.work.engine.columns(f"select * from {self._rows.relation} as source")

    @cached_property
    def titles(self) -> dict[Column, str]:
        """What the user calls each column. SQL renames blanks, and names equal but for case."""
        titles = self._titles or [column.name for column in self.columns]
        return dict(zip(self.columns, titles, strict=True))

    def sample(self, column: Column) -> list[Any]:
        """The first values of a column, for telling what it holds. Missing ones are None."""
        return list(self._sample[self.positions[column]].to_pylist())

    @cached_property
    def _sample(self) -> Any:
        select = f"select * from {self._rows.relation} as source limit {SAMPLE_ROWS}"
        return self.work.engine.arrow(select)

    def rows(self, needed: list[Column], where: str | None, others: Sequence[Column] = ()) -> Rows:
        """The rows that meet the condition, with at least these columns.

        A row of a text file may stop short of the other columns, but not of the needed ones.
        With a condition, POSITION may be needed too.
        """
        if not where:
            return self._rows
        relation = self.work.engine.subquery(
            "sources/where",
            rows=self._rows.relation,
            where=where,
            position=POSITION in needed and POSITION,
        )
        try:
            self.work.engine.columns(f"select * from {relation} as source")
        except DatabaseError as error:
            raise self.bad_condition(where, error) from error
        return Rows(relation, rescannable=False)

    def mentioned(self, where: str | None) -> list[Column]:
        """The columns whose names occur in a condition, outside its strings."""
        words = re.sub(r"""("[^"]*")|'[^']*'""", r"\1", where or "").replace('""', '"').lower()
        return [
            column
            for column in self.columns
            if column.name.lower() in words
            and re.search(rf"(?<!\w){re.escape(column.name.lower())}(?!\w)", words)
        ]

    def bad_condition(self, where: str, error: Exception) -> SqlmineError:
        return SqlmineError(
            message(
                "`where={where!r}` is not a condition on {source}. {error}\n"
                "Its columns: {columns}.",
                where=masked(where),
                source=self.description,
                error=error,
                columns=self.listing(),
            )
        )

    def column(self, name: str) -> Column:
        """The column of that name, in any letter case."""
        shortened = name if self.work.engine.in_process else self.work.engine.known_as(name)
        for spelling, by_title in self._by_title.items():
            found = by_title.get(spelling(name)) or by_title.get(spelling(shortened), [])
            if len(found) > 1:
                raise SqlmineError(
                    f'{self.description} has several columns "{name}". Rename all but one.'
                )
            if found:
                return found[0]
        raise missing_column(self.description, name, list(self.titles.values()))

    @cached_property
    def _by_title(self) -> dict[Callable[[str], str], dict[str, list[Column]]]:
        indexes: dict[Callable[[str], str], dict[str, list[Column]]] = {str: {}, plain: {}}
        for spelling, index in indexes.items():
            for column, title in self.titles.items():
                index.setdefault(spelling(title), []).append(column)
        return indexes

    @cached_property
    def positions(self) -> dict[Column, int]:
        return {column: at for at, column in enumerate(self.columns)}

    def listing(self) -> str:
        return listing(list(self.titles.values()))


def exact_globs(paths: list[Path]) -> list[str]:
    """DuckDB takes every path as a pattern."""
    return [glob.escape(str(path.absolute())) for path in paths]


def original_titles(work: Workspace, names: list[str], select_keys: str) -> list[str]:
    """A file's own titles. DuckDB numbers those that are blank or equal but for letter case."""
    unnumbered = [re.sub(r"(_\d+)+$|^C\d+$", "", name) for name in names]
    if unnumbered == names:
        return names
    own = {row["key"] for row in work.engine.rows(select_keys)}
    return [
        bare if name not in own and bare in own else name
        for name, bare in zip(names, unnumbered, strict=True)
    ]


def plain(name: str) -> str:
    """A column's name without the differences that people do not mean."""
    return " ".join(name.replace("_", " ").split()).casefold()


def missing_column(description: str, name: str, titles: list[str]) -> SqlmineError:
    near = difflib.get_close_matches(name, titles, 1)
    hint = f' Did you mean "{near[0]}"?' if near else ""
    return SqlmineError(
        f'{description} has no column "{name}". Its columns: {listing(titles)}.{hint}'
    )
