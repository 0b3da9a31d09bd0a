"""A lazy handle on rows in the database."""

import itertools
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
lazy import pandas
lazy import polars

from sqlmine.arguments.checks import check_count
from sqlmine.engines.workspace import temporary_name
from sqlmine.errors import DatabaseError, SqlmineError, UsageError, wrong_value
from sqlmine.output.display import html_table
from sqlmine.output.export import export
from sqlmine.output.frames import as_pandas, require
from sqlmine.results.owner import Owner
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import message

_SHOWN = 10
_TIE_BREAKS = {
    "count": "desc",
    "antecedent": "asc",
    "consequent": "asc",
    "items": "asc",
    "item": "asc",
    "rank": "asc",
}


class Handle:
    """Rows that stay in the database until they are asked for. `str()` gives their name in SQL."""

    def __init__(
        self,
        owner: Owner,
        select: str,
        name: str | None = None,
        order: Sequence[str] = (),
        shortcut: Callable[[], pa.Table] | None = None,
    ) -> None:
        self._order = order
        self._is_sorted = False
        self._columns: list[str] = []
        self._owner, self._select = owner, select
        self._shortcut = shortcut  # gives the same rows sooner
        self._stored = name is not None
        self._name = name or temporary_name("view")

    def __str__(self) -> str:
        if not self._stored:
            with self._owner.turn() as engine, engine.one_session(leaves_objects=True):
                self._owner.keep_for_sql(self._name)
                engine.view(self._name, self._select)
        return self._name

    def __repr__(self) -> str:
        return f"<sqlmine.Handle: {len(self):,} rows of {', '.join(self.columns)}>"

    def _repr_html_(self, order_by: str | None = None) -> str:
        first = self if self._is_sorted and not order_by else self.top(_SHOWN, order_by)
        with self._owner.turn() as engine:
            rows = engine.arrow(f"select * from {first._relation} as shown limit {_SHOWN}")
            return html_table(rows, len(self))

    def __len__(self) -> int:
        with self._owner.turn() as engine:
            return engine.count(self._relation)

    @property
    def con(self) -> Any:
        """The connection on which the handle's name can be queried."""
        return self._owner.engine.con

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        if self._stored or not self._columns:  # a stored view can be replaced
            with self._owner.turn() as engine:
                self._columns = [column.name for column in engine.columns(self._select)]
        return self._columns

    def to_arrow(self) -> pa.Table:
        """All rows, as an Arrow table."""
        with self._owner.turn() as engine:
            return self._shortcut() if self._shortcut else engine.arrow(self._select)

    def to_pandas(self) -> "pandas.DataFrame":
        """All rows, as a pandas frame."""
        require("pandas")
        return as_pandas(self.to_arrow())

    def to_polars(self) -> "polars.DataFrame":
        """All rows, as a Polars frame."""
        require("polars")
        return cast(polars.DataFrame, polars.from_arrow(self.to_arrow()))

    def write(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Write the rows to a file, whole or not at all.

        Args:
            path: The file. Its ending picks the format: .csv, .json, .parquet or .xlsx.
            format: "csv", "json", "parquet" or "xlsx", whatever the ending.
        """
        target = Path(path).expanduser()
        with self._owner.turn() as engine:
            self._owner.check_not_input(target)
            export(engine, self._select, target, format)

    def top(
        self,
        n: int | None = 10,
        order_by: str | Sequence[str] | None = None,
        where: str | None = None,
        *,
        ascending: bool = False,
        bundles: bool = False,
    ) -> Handle:
        """The n rows that are highest in a column, of those that meet a SQL condition.

        Args:
            n: How many rows. None sorts them all.
            order_by: A column or several. By default lift, or count where there is no lift. Rows
                that have a natural order, such as recommendations, keep it.
            where: A SQL condition on the columns, such as "confidence > 0.5".
            ascending: Give the lowest instead.
            bundles: Of the rules with the same items, give only the most confident. They all have
                the same sums.
        """
        if n is not None:
            check_count("n", n)
        engine = self._owner.engine
        columns = self.columns
        by_name = {column.lower(): column for column in columns}
        default = next((name for name in ("lift", "count") if name in by_name), columns[0])
        if self._order and not order_by:
            order_by, ascending = self._order, True
        wanted = [order_by or default] if isinstance(order_by, str | None) else order_by
        if any(str(name).lower() not in by_name for name in wanted):
            raise wrong_value("order_by", f"one of {', '.join(self.columns)}", order_by)
        first = {by_name[name.lower()]: "asc" if ascending else "desc" for name in wanted}
        ties = {name: way for name, way in _TIE_BREAKS.items() if name in by_name}
        ties |= dict.fromkeys(itertools.takewhile(lambda c: c not in ties, columns), "asc")
        order = [*first.items(), *(tie for tie in ties.items() if tie[0] not in first)]
        if bundles and not {"antecedent", "consequent", "confidence"} <= set(columns):
            raise UsageError(message("`bundles` is for rules, and these rows are none."))
        select = engine.render(
            "output/top",
            relation=self._relation,
            where=where,
            order=order,
            n=n,
            columns=columns if bundles else None,
        )
        if where:
            self._check_condition(select, where)
        rows = Handle(self._owner, select, order=self._order)
        rows._is_sorted = True
        return rows

    def _check_condition(self, select: str, where: str) -> None:
        """So that a mistake shows in `top`, not at the first use of its rows."""
        with self._owner.turn() as engine:
            engine.require_idle()
            try:
                engine.columns(select)
            except DatabaseError as error:
                raise SqlmineError(
                    message(
                        "`where={where!r}` is not a condition on these rows. {error}\n"
                        "Their columns: {columns}. For arrays: {example}.",
                        where=masked(where),
                        error=error,
                        columns=", ".join(self.columns),
                        example=engine.macros.contains("antecedent", "'tea'"),
                    )
                ) from error

    @property
    def _relation(self) -> str:
        """The rows as a subquery."""
        return f"(\n{self._select}\n)"


class AnswerHandle(Handle):
    """The answer of one call, in a temporary table of its own."""

    def __init__(
        self, owner: Owner, table: str, order: Sequence[str] = (), select: str = ""
    ) -> None:
        super().__init__(owner, select or f"select * from {table}", order=order)
        self._is_sorted = bool(select)

    def drop(self) -> None:
        """Free the table now."""
        self._owner.drop()
