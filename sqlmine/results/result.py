"""What mine() returns."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, Self, Unpack

from sqlmine.applying.comparing import compare, find_segment
from sqlmine.applying.evaluating import baskets_behind, evaluate
from sqlmine.applying.recommending import recommend
from sqlmine.applying.rereading import OtherArguments, Reread
from sqlmine.engines.base import Row
from sqlmine.engines.connections import Connection, connect
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.features import Features
from sqlmine.results.deriving import RuleSettings, derive
from sqlmine.results.handle import Handle, Owner
from sqlmine.results.highlights import ALPHA, highest_leverage, pick_highlights
from sqlmine.results.lent import lent_itemsets
from sqlmine.results.parts import Contents, describe, stored_parts, with_improvement
from sqlmine.results.significance import significant_rules
from sqlmine.results.stored import RESULT, Place, stored_names, view_select
from sqlmine.results.summary import FORMAT_VERSION
from sqlmine.selection.choosing import Selection
from sqlmine.settings import Items, Settings, check_count, parse_memory
from sqlmine.workspace import Workspace


class Result:
    """Itemsets and rules in a database: under a name, or for the life of the connection."""

    def __init__(self, owner: Owner, parts: dict[str, str], home: Place | Selection) -> None:
        self._owner, self._parts, self._engine = owner, parts, owner.engine
        self._place = home if isinstance(home, Place) else None
        self._selection = home if isinstance(home, Selection) else None

    @property
    def con(self) -> Any:
        """The connection on which the handles' names can be queried."""
        return self._engine.con

    @property
    def name(self) -> str | None:
        return self._place.name if self._place else None

    @cached_property
    def itemsets(self) -> Handle:
        handle, chosen = self._view("itemsets"), self._selection
        if chosen and chosen.keeps_all and chosen.found.table.arrow is not None:
            handle.shortcut = partial(
                lent_itemsets, self._engine, chosen.found, int(chosen.baskets)
            )
        return handle

    @cached_property
    def rules(self) -> Handle:
        return self._view("rules")

    @cached_property
    def measures(self) -> Handle:
        return self._view("measures", rules=self._measured)

    @cached_property
    def summary(self) -> Handle:
        return self._view("summary")

    def significant(self, alpha: float = ALPHA) -> Handle:
        """The rules that chance does not explain, with `p_value` and `adjusted_p_value`."""
        if not (isinstance(alpha, int | float) and 0 < alpha <= 1):
            raise UsageError(f"alpha is a probability in (0, 1], such as 0.05; got {alpha!r}.")
        with self._working() as work:
            rules = significant_rules(work, self._parts["rules"], self._contents(), alpha)
            return self._answer(work, f"select * from {rules} as rules")

    def highlights(self, n: int = 20) -> Handle:
        """The few rules to read first. `significant` is false if chance explains every rule."""
        check_count("n", n)
        measured, contents = self._measured, self._contents()
        with self._working() as work:
            table = pick_highlights(work, measured, contents, n) or highest_leverage(
                work, contents, n
            )
            self._owner.names += work.hand_over(table)
        return Handle(self._owner, self._engine.render("results/highlights", table=table))

    def recommend(
        self,
        source: object,
        n: int = 5,
        *,
        progress: bool | None = None,
        **reading: Unpack[OtherArguments],
    ) -> Handle:
        """The n best items to offer each basket of a source, or a single list of items."""
        check_count("n", n)
        if isinstance(source, list | tuple | set) and all(map(_is_item, source)):
            source = [source]
        with self._working(progress) as work:
            other = Reread.other(
                work, self._contents(), source, {"max_basket_size": None, **reading}
            )
            answer = self._answer(work, recommend(other, n))
        answer.order = answer.columns[: answer.columns.index("rank") + 1]
        return answer

    def evaluate(
        self, source: object, *, progress: bool | None = None, **reading: Unpack[OtherArguments]
    ) -> Handle:
        """Each rule's counts and measures on other data, beside those that it was mined with."""
        with self._working(progress) as work:
            return self._answer(
                work, evaluate(Reread.other(work, self._contents(), source, reading))
            )

    def baskets(
        self,
        antecedent: Items,
        consequent: Items,
        *,
        missing: bool = False,
        source: object = None,
        progress: bool | None = None,
    ) -> Handle:
        """The baskets that hold a rule; with `missing`, those that hold only its antecedent."""
        if antecedent is None or consequent is None:
            raise UsageError("A rule has an antecedent and a consequent. Give an item for each.")
        rule = Settings(antecedent=antecedent, consequent=consequent)
        with self._working(progress) as work:
            same = Reread.same(work, self._contents(), source)
            answer = self._answer(work, baskets_behind(same, rule, missing))
        answer.order = answer.columns[:-1]
        return answer

    def compare(
        self, a: object, b: object, *, source: object = None, progress: bool | None = None
    ) -> Handle:
        """The rules of either of two segments, counted in both, the surest differences first."""
        contents = self._contents()
        first, second = find_segment(contents, a), find_segment(contents, b)
        if first == second:
            raise UsageError(f"compare takes two different segments; got {a!r} twice.")
        with self._working(progress) as work:
            answer = self._answer(work, compare(Reread.same(work, contents, source), first, second))
        answer.order = ["p_value"]
        return answer

    def derive_rules(
        self,
        *,
        name: str | None = None,
        replace: bool = False,
        progress: bool | None = None,
        **changes: Unpack[RuleSettings],
    ) -> "Result":
        """A new result from the same itemsets. Settings that are not given stay, except top_k."""
        with self._working(progress) as work:
            place = None if name is None else Place.claim(self._engine, name, replace)
            return finish(work, *derive(work, self._contents(), changes), place)

    def drop(self) -> None:
        """Remove the result's views and tables, and nothing else."""
        self._owner.drop(self._place)
        self._selection = None

    def close(self) -> None:
        """Close the connection if sqlmine opened it, which frees a database file for others."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self._owner.dropped:
            return "<sqlmine.Result: dropped>"
        return f"<sqlmine.Result: {self.describe()}>"

    def describe(self) -> str:
        """The summary in a few lines of text."""
        return describe(self._contents(), len(self.itemsets), len(self.rules))

    @cached_property
    def _measured(self) -> str:
        """The rules as they are stored. A temporary result pays for that only when asked."""
        if not self._selection:
            return self._parts["rules"]
        with self._working() as work:
            rules, tables = with_improvement(work, self._selection, self._parts)
            self._owner.names += work.hand_over(*tables)
        return rules

    @contextmanager
    def _working(self, progress: bool | None = None) -> Iterator[Workspace]:
        self._owner.engine.require_idle()
        with Workspace(self._engine, progress) as work:
            yield work

    def _answer(self, work: Workspace, select: str) -> Handle:
        """Rows that answer for the result as it is now, and are dropped with it."""
        table = work.store_select("answer", select)
        self._owner.names += work.hand_over(table)
        return Handle(self._owner, f"select * from {table}")

    def _contents(self) -> Contents:
        runs = self._owner.engine.rows(f"select * from {self._parts['run']} as run")
        return Contents(self._parts, sorted(runs, key=lambda row: row.get("segment") or 0))

    def _view(self, view: str, **other_parts: str) -> Handle:
        if self._place:
            name = self._place.view(view)
            return Handle(self._owner, f"select * from {name}", name)
        features = self._selection.found.features if self._selection else Features()
        return Handle(
            self._owner, view_select(self._engine, view, self._parts | other_parts, features)
        )


def _is_item(value: object) -> bool:
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def finish(work: Workspace, chosen: Selection, summary: Row, place: Place | None) -> Result:
    """Publish what was chosen under a name, or keep it where it lies."""
    parts = stored_parts(work, chosen, summary)
    if not place:
        return Result(Owner(work.engine, work.hand_over(*chosen.tables)), parts, chosen)
    parts["rules"] = with_improvement(work, chosen, parts).relation
    work.progress.show("Storing the result")
    place.publish(parts, chosen.found.features)
    return _stored(place)


def open(name: str, con: Connection, *, memory_limit: str | int | None = None) -> Result:
    """The result that is stored under this name."""
    with connect(con, "open", parse_memory(memory_limit)) as engine:
        result = _stored(Place.find(engine, name))
        version = result._contents().summary["format_version"]
        if version > FORMAT_VERSION:
            raise SqlmineError(
                f'The result "{name}" is in format {version}, and this sqlmine reads up to '
                f"format {FORMAT_VERSION}. Upgrade sqlmine."
            )
    return result


def list_results(con: Connection, schema: str | None = None) -> list[str]:
    """The names of the results that are stored in a schema, by default the current one."""
    with connect(con, "open") as engine:
        names = stored_names(engine, engine.schema([schema] if schema else []))
    engine.close()
    return names


def _stored(place: Place) -> Result:
    return Result(
        Owner(place.engine, []), {part: place.table(part) for part in RESULT.parts}, place
    )
