"""The lifetime of a result's temporary objects."""

import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlmine.engines.base import Engine
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.storage import StoredResult
from sqlmine.sources.inputs import as_text, check_not_input


class Owner:
    """Holds the temporary objects of a result, or of an answer that a result gave.

    Every handle refers to its owner, so the objects are given up when the last handle goes.
    """

    def __init__(
        self,
        engine: Engine,
        names: list[str],
        inputs: Sequence[object] = (),
        parent: Owner | None = None,
    ) -> None:
        self.engine, self.names = engine, names
        self._inputs = list(filter(None, map(as_text, inputs)))
        self._parent = parent
        self._dropped = False
        self._answers: list[list[str]] = []  # the names of each
        self._give_up = weakref.finalize(self, _abandon, names, engine.shared.abandoned)
        self._give_up.atexit = False

    def answer(self, names: list[str], source: object = None) -> Owner:
        """An owner for an answer, whose objects also go when this one is dropped."""
        self._answers = [*filter(None, self._answers), names]
        return Owner(self.engine, names, [*self._inputs, source], parent=self)

    @property
    def dropped(self) -> bool:
        return self._dropped or bool(self._parent and self._parent.dropped)

    @contextmanager
    def turn(self) -> Iterator[Engine]:
        """The engine, which no other thread uses until the block ends."""
        with self.engine.turn():
            if self.dropped:
                what = "answer was dropped. Ask" if self._parent else "result was dropped. Mine"
                raise SqlmineError(f"This {what} again to get a new one.")
            yield self.engine

    @contextmanager
    def working(
        self, progress: bool | None = None, leaves_objects: bool = True
    ) -> Iterator[Workspace]:
        """A turn, with room for scratch tables."""
        with self.turn() as engine:
            engine.require_idle()
            with engine.one_session(leaves_objects), Workspace(engine, progress) as work:
                yield work

    def keep_for_sql(self, name: str) -> None:
        """The caller's SQL may use a name long after its handle is gone."""
        self._give_up.detach()
        if name not in self.names:
            self.names.append(name)

    def check_not_input(self, output: Path) -> None:
        with self.turn() as engine:
            check_not_input(output, self._inputs, [engine, engine.origin])

    def drop(self, stored: StoredResult | None = None) -> None:
        with self.engine.turn():
            self.engine.require_idle()
            self.engine.drop_abandoned()
            if stored and not self.dropped:
                stored.drop()
            for names in (*self._answers, self.names):
                while names:
                    self.engine.drop(names.pop())
            self._dropped = True


def _abandon(names: list[str], abandoned: deque[str]) -> None:
    while names:
        abandoned.append(names.pop())
