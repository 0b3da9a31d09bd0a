"""A handle on what one call found, where that is a single view."""

from collections.abc import Sequence
from typing import Self

from sqlmine.api.handle import Handle
from sqlmine.engines.connections import Connection, connect
from sqlmine.results.layouts import Layout
from sqlmine.results.owner import Owner
from sqlmine.results.storage import StoredResult


class Finding(Handle):
    """Rows that are temporary or stored under a name, and that it can also drop.

    Attributes:
        notes: What was inferred or noticed when the rows were found. They are not stored.
    """

    _LAYOUT: Layout
    _ORDER: Sequence[str] = ()

    def __init__(self, owner: Owner, rows: StoredResult | str, notes: Sequence[str] = ()) -> None:
        """`rows` is the stored result, or the SELECT of a temporary one."""
        self.notes = list(notes)
        self._stored_as = None if isinstance(rows, str) else rows
        name = self._stored_as.view(self._LAYOUT.views[0]) if self._stored_as else None
        super().__init__(owner, f"select * from {name}" if name else str(rows), name, self._ORDER)

    @classmethod
    def _open(cls, name: str, con: Connection) -> Self:
        with connect(con, "open") as engine:
            return cls(Owner(engine, []), StoredResult.find(engine, name, cls._LAYOUT))

    def drop(self) -> None:
        """Remove the rows, and their view if they are stored."""
        self._owner.drop(self._stored_as)

    def close(self) -> None:
        """Close the connection if sqlmine opened it."""
        self._owner.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
