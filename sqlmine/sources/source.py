"""Any source, as rows and columns that SQL can read."""

import difflib
import glob
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from sqlmine.arguments.expressions import Expression
from sqlmine.engines.base import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import DatabaseError, SqlmineError, listing
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import message
from sqlmine.sources.conditions import typed_conditions

SAMPLE_ROWS = 1000
POSITION = Column("sqlmine_position", "", "integer")  # of a row, from 0, before any condition


class Rows(NamedTuple):
    relation: str
    # Whether every scan is cheap and gives the same rows. If not, the lines are stored first.
    rescannable: bool


class Continuation(NamedTuple):
    """Columns that an export fills only on the first line of each order."""

    keys: list[Column]  # of an order
    fields: list[Column]
    spanning: list[Column]  # fields that hold for all orders down to their next value
    fills_keys: bool  # whether a row with no key continues the order above it


def own_columns(*groups: Sequence[Column]) -> list[Column]:
    """Each once, and only those that the source itself has."""
    return [c for c in dict.fromkeys(itertools.chain(*groups)) if c != POSITION]


class Source:
    """A relation with typed columns."""

    cells_are_text = False
    separator = ","  # between the cells of a file, which hints at its decimal mark
    in_database = False  # its values are then taken strictly as they are, and others may write
    declares_attributes = False  # as an ARFF file does
    has_row_order = False  # so that a row may continue the one above it
    has_positions = False  # whether its relation has POSITION, and a basket is several rows
    filters_itself = False  # whether its rows meet the caller's condition already

    def __init__(
        self, work: Workspace, description: str, rows: Rows, titles: list[str] | None = None
    ) -> None:
        self.work, self.description, self._rows = work, description, rows
        self._titles = titles
        self.notes: list[str] = []
        self._computed: dict[Column, Expression] = {}
        self.continuation: Continuation | None = None
        self.if_single_items: SqlmineError | None = None  # to raise if no basket has two items

    @property
    def index_columns(self) -> list[Column]:
        """Those that label a frame's rows."""
        return []

    @property
    def is_cheap_to_scan(self) -> bool:
        return self._rows.rescannable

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

    def distinct_in_sample(self, column: Column) -> int:
        return len(set(map(str, self.sample(column))))

    @cached_property
    def _sample(self) -> Any:
        select = f"select * from {self._rows.relation} as source limit {SAMPLE_ROWS}"
        return self.work.engine.arrow(select)

    def rows(self, needed: list[Column], where: str | None, others: Sequence[Column] = ()) -> Rows:
        """The rows that meet the condition, with at least these columns.

        A row of a text file may stop short of the other columns, but not of the needed ones.
        With a condition, POSITION may be needed too.
        """
        computed = [column for column in own_columns(needed, others) if column in self._computed]
        rows = self._own_rows(
            [column for column in needed if column not in computed],
            where,
            [*(column for column in others if column not in computed), *self.inputs(computed)],
        )
        for column in computed:
            rows = self._with_computed(rows, column)
        return rows

    def inputs(self, columns: Sequence[Column]) -> list[Column]:
        """The source's own columns that the named expressions among these are computed from."""
        expressions = (self._computed[column] for column in columns if column in self._computed)
        return own_columns(*(self.mentioned(expression.sql) for expression in expressions))

    def _own_rows(self, needed: list[Column], where: str | None, others: Sequence[Column]) -> Rows:
        columns = own_columns(needed, others, self.mentioned(where))
        if self.continuation:
            columns = own_columns(columns, self.continuation.keys, self.continuation.spanning)
        rows = self._read(columns, own_columns(needed))
        if not self.in_database:
            rows = self._tidied(rows, columns)
        return self._filtered(rows, where, POSITION in needed) if where else rows

    def _read(self, columns: list[Column], needed: list[Column]) -> Rows:
        """All rows. With a continuation, their order is in a column `sqlmine_record`."""
        return self._rows

    def _tidied(self, rows: Rows, columns: list[Column]) -> Rows:
        floats = [c for c in columns if re.fullmatch(r"(FLOAT|DOUBLE)(\[\d*\])?", c.type)]
        if floats:
            without_nan = self.work.engine.subquery("sources/no_nan", rows=rows, columns=floats)
            rows = rows._replace(relation=without_nan)
        if self.continuation:
            fields = [column for column in self.continuation.fields if column in columns]
            filled = self.work.store(
                "sources/continued", rows=rows, order=self.continuation._replace(fields=fields)
            )
            rows = Rows(filled.name, rescannable=True)
        return rows

    def _filtered(self, rows: Rows, where: str, with_positions: bool) -> Rows:
        errors = []
        for condition in self._typed(rows, where):
            relation = self.work.engine.subquery(
                "sources/where",
                rows=rows.relation,
                where=condition,
                in_database=self.in_database,
                position=with_positions and not self.has_positions and POSITION,
            )
            try:
                self.work.engine.columns(f"select * from {relation} as source")
                return Rows(relation, rescannable=False)
            except DatabaseError as error:
                errors.append(error)
        raise self.bad_condition(where, errors[0]) from errors[0]

    def _with_computed(self, rows: Rows, column: Column) -> Rows:
        sql, expression, errors = self.work.engine, self._computed[column], []
        for typed in self._typed(rows, expression.sql):
            with_it = partial(
                sql.subquery, "sources/computed", rows=rows, expression=typed, name=column.name
            )
            try:
                *_, computed = sql.columns(f"select * from {with_it(kind=None)} as source")
                return Rows(with_it(kind=computed.kind), rescannable=False)
            except DatabaseError as error:
                errors.append(error)
        raise SqlmineError(
            f'"{expression}" is to be {masked(expression.sql)!r}, which is no expression on '
            f"{self.description}. {errors[0]}\nIts columns: {self.listing()}."
        ) from errors[0]

    def _typed(self, rows: Rows, sql: str) -> Iterable[str]:
        """The user's SQL, in the ways to read it that are worth a try."""
        return [sql] if self.in_database else typed_conditions(self, rows.relation, sql)

    def present_cells(self, columns: list[Column]) -> Rows | None:
        """The lines of one-hot columns, if the source has a quicker way to them than SQL."""
        return None

    def place(self, column: Column, cell: str) -> str:
        """Where a person finds a cell of that column."""
        return f"A row of {self.description}"

    def title_like_data(self, columns: list[Column]) -> str | None:
        """A title of these columns which suggests that the file has no header."""
        return None

    def check_header(self, columns: list[Column]) -> None:
        """Refuse titles of these columns that may be a row of data."""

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
        """The column of that name, in any letter case. For a named expression, a new one."""
        if isinstance(name, Expression):
            known = [column for column, other in self._computed.items() if other is name]
            column = known[0] if known else Column(f"sqlmine_{len(self._computed)}", "", "")
            self._computed[column] = name
            return column
        shortened = self.work.engine.shortened(name)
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
        return listing([title for title in self.titles.values() if title != POSITION.name])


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
    if re.search(r"[*(>]", name):
        hint += " An expression in by or values needs a name: name=SQL, or {name: SQL} in Python."
    return SqlmineError(
        f'{description} has no column "{name}". Its columns: {listing(titles)}.{hint}'
    )
