"""A lazy handle on rows in the database."""

import itertools
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import pyarrow as pa

from sqlmine.engines.base import Engine
from sqlmine.errors import DatabaseError, SqlmineError, UsageError
from sqlmine.results.display import html_table
from sqlmine.results.export import export
from sqlmine.results.stored import Place
from sqlmine.settings import check_count
from sqlmine.workspace import temporary_name

if TYPE_CHECKING:
    import pandas
    import polars

_SHOWN = 10
_TIE_BREAKS = {
    "count": "desc",
    "antecedent": "asc",
    "consequent": "asc",
    "items": "asc",
    "item": "asc",
    "rank": "asc",
}


class Answer(NamedTuple):
    select: str
    order: Sequence[str] = ()  # where the rows have a natural one, lowest first


class Owner:
    """Holds the temporary objects of one result, so that dropping it leaves nothing."""

    def __init__(self, engine: Engine, names: list[str]) -> None:
        self._engine = engine
        self.names = names
        self.dropped = False

    @property
    def engine(self) -> Engine:
        if self.dropped:
            raise SqlmineError("This result was dropped. Mine again to get a new one.")
        return self._engine

    def drop(self, place: Place | None) -> None:
        self._engine.require_idle()
        if place and not self.dropped:
            place.drop()
        while self.names:
            self._engine.drop(self.names.pop())
        self.dropped = True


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
        self._owner, self._select = owner, select
        self._shortcut = shortcut  # gives the same rows sooner
        self._stored = name is not None
        self._name = name or temporary_name("view")

    def __str__(self) -> str:
        if not self._stored:
            if self._name not in self._owner.names:
                self._owner.names.append(self._name)
            self._owner.engine.view(self._name, self._select)
        return self._name

    def __repr__(self) -> str:
        return f"<sqlmine.Handle: {len(self):,} rows of {', '.join(self.columns)}>"

    def _repr_html_(self, order_by: str | None = None) -> str:
        first = self if self._is_sorted and not order_by else self.top(_SHOWN, order_by)
        rows = self._owner.engine.arrow(f"select * from {first._relation} as shown limit {_SHOWN}")
        return html_table(rows, len(self))

    def __len__(self) -> int:
        return self._owner.engine.count(self._relation)

    @property
    def con(self) -> Any:
        """The connection on which the handle's name can be queried."""
        return self._owner.engine.con

    @cached_property
    def columns(self) -> list[str]:
        return [column.name for column in self._owner.engine.columns(self._select)]

    def to_arrow(self) -> pa.Table:
        engine = self._owner.engine
        return self._shortcut() if self._shortcut else engine.arrow(self._select)

    def to_pandas(self) -> "pandas.DataFrame":
        require("pandas")
        return self.to_arrow().to_pandas()

    def to_polars(self) -> "polars.DataFrame":
        require("polars")
        import polars

        return cast(polars.DataFrame, polars.from_arrow(self.to_arrow()))

    def write(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Write the rows to a file, whole or not at all. The path's ending picks the format."""
        export(self._owner.engine, self._select, Path(path).expanduser(), format)

    def top(
        self,
        n: int | None = 10,
        order_by: str | Sequence[str] | None = None,
        where: str | None = None,
        *,
        ascending: bool = False,
    ) -> "Handle":
        """The n rows that are highest in a column, of those that meet a SQL condition.

        The column is lift by default, or count where there is no lift; rows that have a natural
        order, such as recommendations, keep it. `n=None` sorts all rows.
        """
        if n is not None:
            check_count("n", n)
        engine = self._owner.engine
        by_name = {column.lower(): column for column in self.columns}
        default = next((name for name in ("lift", "count") if name in by_name), self.columns[0])
        if self._order and not order_by:
            order_by, ascending = self._order, True
        wanted = [order_by or default] if isinstance(order_by, str | None) else order_by
        if any(str(name).lower() not in by_name for name in wanted):
            raise UsageError(f"order_by is one of {', '.join(self.columns)}; got {order_by!r}.")
        first = {by_name[name.lower()]: "asc" if ascending else "desc" for name in wanted}
        ties = {name: way for name, way in _TIE_BREAKS.items() if name in by_name}
        ties |= dict.fromkeys(itertools.takewhile(lambda c: c not in ties, self.columns), "asc")
        order = [*first.items(), *(tie for tie in ties.items() if tie[0] not in first)]
        select = engine.render(
            "results/top", relation=self._relation, where=where, order=order, n=n
        )
        if where:
            engine.require_idle()
            try:  # so that a mistake shows here, not at the first use
                engine.columns(select)
            except DatabaseError as error:
                example = engine.macro("contains", "antecedent", "'tea'")
                raise SqlmineError(
                    f"where={where!r} is not a condition on these rows. {error}\nTheir columns: "
                    f"{', '.join(self.columns)}. For arrays: {example}."
                ) from error
        rows = Handle(self._owner, select, order=self._order)
        rows._is_sorted = True
        return rows

    @property
    def _relation(self) -> str:
        """The rows as a subquery."""
        return f"(\n{self._select}\n)"


class AnswerHandle(Handle):
    """The answer of one call, in a temporary table that lasts as long as its result."""

    def __init__(
        self, owner: Owner, table: str, order: Sequence[str] = (), select: str = ""
    ) -> None:
        super().__init__(owner, select or f"select * from {table}", order=order)
        self._table, self._is_sorted = table, bool(select)

    def drop(self) -> None:
        """Free the table sooner, as a service that asks again and again should."""
        self._owner.engine.require_idle()
        for name in (self._name, self._table):
            if name in self._owner.names:
                self._owner.engine.drop(name)
                self._owner.names.remove(name)


def require(library: str) -> None:
    if find_spec(library) is None:
        raise SqlmineError(f"{library} is not installed. Run: pip install {library}")
