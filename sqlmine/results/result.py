"""What mine() returns."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, cast

from sqlmine.applying.comparing import compare, find_segment
from sqlmine.applying.evaluating import as_rule, baskets_behind, evaluate
from sqlmine.applying.recommending import is_one_basket, recommend
from sqlmine.applying.rereading import OtherArguments, Reread
from sqlmine.engines.base import Row
from sqlmine.errors import UsageError
from sqlmine.features import Features
from sqlmine.results.deriving import RuleSettings, derive
from sqlmine.results.export import check_path, replacing
from sqlmine.results.handle import Answer, AnswerHandle, Handle
from sqlmine.results.highlights import ALPHA, find_highlights
from sqlmine.results.lent import lent_itemsets
from sqlmine.results.mlxtend import mlxtend_frames
from sqlmine.results.owner import Owner
from sqlmine.results.parts import Contents, describe, stored_parts, with_improvement
from sqlmine.results.significance import significant_rules
from sqlmine.results.stored import RESULT, Place, view_select
from sqlmine.results.summary import as_given
from sqlmine.selection.choosing import Selection
from sqlmine.settings import Items, check_count
from sqlmine.workspace import Workspace

if TYPE_CHECKING:
    import pandas

    from sqlmine.report.charts import Charts


class Result:
    """Itemsets and rules in a database: under a name, or for the life of the connection."""

    def __init__(
        self, owner: Owner, parts: dict[str, str], home: Place | Selection, summary: Row
    ) -> None:
        self._as_given = as_given(summary)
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

    @property
    def source(self) -> str | None:
        """The table, SELECT or file that was mined; None for a frame or a list."""
        return cast(str | None, self._contents().summary["reread_from"])

    @cached_property
    def itemsets(self) -> Handle:
        chosen = self._selection
        if not (chosen and chosen.keeps_all and chosen.found.table.arrow is not None):
            return self._view("itemsets")
        select = view_select(self._engine, "itemsets", self._parts, chosen.found.features)
        shortcut = partial(lent_itemsets, self._engine, chosen.found, int(chosen.baskets))
        return Handle(self._owner, select, shortcut=shortcut)

    @cached_property
    def rules(self) -> Handle:
        return self._view("rules")

    @cached_property
    def measures(self) -> Handle:
        return self._view("measures", rules=self._measured)

    @cached_property
    def summary(self) -> Handle:
        return self._view("summary")

    def significant(self, alpha: float = ALPHA) -> AnswerHandle:
        """The rules that chance does not explain, with `p_value` and `adjusted_p_value`."""
        if not (isinstance(alpha, int | float) and 0 < alpha <= 1):
            raise UsageError(f"alpha is a probability in (0, 1], such as 0.05; got {alpha!r}.")
        with self._working() as (work, contents):
            rules = significant_rules(work, self._parts["rules"], contents, alpha)
            select = work.engine.render(
                "results/significant", rules=rules, features=contents.features
            )
            return self._handle(work, Answer(select))

    def highlights(self, n: int = 20) -> AnswerHandle:
        """The few rules to read first. `significant` is false if chance explains every rule."""
        check_count("n", n)
        with self._working() as (work, contents):
            table, significant = find_highlights(work, contents, n)
            owner = self._owner.answer(work.hand_over(table))
        select = self._engine.render(
            "results/highlights", rules=table, significant=significant, features=contents.features
        )
        return AnswerHandle(owner, table.name, select=select)

    def recommend(
        self,
        source: object,
        n: int = 5,
        *,
        progress: bool | None = None,
        **reading: Unpack[OtherArguments],
    ) -> AnswerHandle:
        """The n best items to offer each basket of a source, or a single list of items."""
        check_count("n", n)
        if is_one_basket(source):
            source = [list(source)]  # type: ignore[call-overload]
        with self._working(progress) as (work, contents):
            other = Reread.other(work, contents, source, {"max_basket_size": None, **reading})
            return self._handle(work, recommend(other, n), source)

    def evaluate(
        self, source: object, *, progress: bool | None = None, **reading: Unpack[OtherArguments]
    ) -> AnswerHandle:
        """Each rule's counts and measures on other data, beside those that it was mined with."""
        with self._working(progress) as (work, contents):
            other = Reread.other(work, contents, source, reading)
            return self._handle(work, evaluate(other), source)

    def baskets(
        self,
        antecedent: Items,
        consequent: Items,
        *,
        missing: bool = False,
        source: object = None,
        progress: bool | None = None,
    ) -> AnswerHandle:
        """The baskets that hold a rule; with `missing`, those that hold only its antecedent."""
        rule = as_rule(antecedent, consequent)
        with self._working(progress) as (work, contents):
            same = Reread.same(work, contents, source)
            return self._handle(work, baskets_behind(same, rule, missing), source)

    def compare(
        self, a: object, b: object, *, source: object = None, progress: bool | None = None
    ) -> AnswerHandle:
        """The rules of either of two segments, counted in both, the surest differences first."""
        with self._working(progress) as (work, contents):
            first, second = find_segment(contents, a), find_segment(contents, b)
            if first == second:
                raise UsageError(f"compare takes two different segments; got {a!r} twice.")
            same = Reread.same(work, contents, source)
            return self._handle(work, compare(same, first, second), source)

    def report(self, path: str | PathLike[str], *, title: str | None = None) -> None:
        """Write one HTML file with the highlights, charts and a table. It opens offline."""
        from sqlmine.report import excerpt, page

        target = check_path(Path(path).expanduser())
        self._owner.check_not_input(target)
        with replacing(target) as draft, self._working(leaves_objects=False) as working:
            text = page.render(excerpt.fetch(*working), title or self.name)
            draft.write_text(text, encoding="utf-8")

    def plot(self, *segment: object) -> "Charts":
        """The report's charts, as Plotly figures; with `by`, optionally of one segment."""
        from sqlmine.report import charts, excerpt

        with self._working(leaves_objects=False) as (work, contents):
            number = find_segment(contents, segment) if segment else None
            return charts.figures(excerpt.fetch(work, contents, number))

    def to_mlxtend(self) -> "tuple[pandas.DataFrame, pandas.DataFrame]":
        """The itemsets and the rules, as the frames that mlxtend's functions give."""
        with self._owner.turn() as engine:
            return mlxtend_frames(engine, self._contents(), self.itemsets)

    def derive_rules(
        self,
        *,
        name: str | None = None,
        replace: bool = False,
        progress: bool | None = None,
        **changes: Unpack[RuleSettings],
    ) -> "Result":
        """A new result from the same itemsets. Settings that are not given stay, except top_k."""
        with self._owner.turn() as engine:
            engine.require_idle()
            place = None if name is None else Place.claim(engine, name, replace)
            with self._working(progress, leaves_objects=not place) as (work, contents):
                return finish(work, *derive(work, contents, changes), place)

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

    def _repr_html_(self) -> str:
        if self._owner.dropped:
            return html.escape(repr(self))
        rows, order = (self.rules, "leverage") if len(self.rules) else (self.itemsets, "count")
        return f"<pre>{html.escape(self.describe())}\nBy {order}:</pre>{rows._repr_html_(order)}"

    def describe(self) -> str:
        """The summary in a few lines of text."""
        with self._owner.turn():
            return describe(self._contents(), len(self.itemsets), len(self.rules))

    @cached_property
    def _measured(self) -> str:
        """The rules as they are stored. A temporary result pays for that only when asked."""
        if not self._selection:
            return self._parts["rules"]
        with self._working() as (work, _):
            rules, tables = with_improvement(work, self._selection, self._parts["rules"])
            self._owner.names += work.hand_over(*tables)
        return rules

    @contextmanager
    def _working(
        self, progress: bool | None = None, leaves_objects: bool = True
    ) -> Iterator[tuple[Workspace, Contents]]:
        with self._owner.turn() as engine:
            engine.require_idle()
            with engine.one_session(leaves_objects), Workspace(engine, progress) as work:
                yield work, self._contents()

    def _handle(self, work: Workspace, answer: Answer, source: object = None) -> AnswerHandle:
        """Rows that answer for the result as it is now, and are dropped with it."""
        table = work.store_select("answer", answer.select)
        owner = self._owner.answer(work.hand_over(table), source)
        return AnswerHandle(owner, table.name, answer.order)

    def _contents(self) -> Contents:
        with self._owner.turn() as engine:
            runs = engine.rows(f"select * from {self._parts['run']} as run")
        runs.sort(key=lambda row: row.get("segment") or 0)
        return Contents(self._parts, [self._as_given(runs[0]), *runs[1:]], self._selection)

    def _view(self, view: str, **other_parts: str) -> Handle:
        if self._place:
            name = self._place.view(view)
            return Handle(self._owner, f"select * from {name}", name)
        features = self._selection.found.features if self._selection else Features()
        return Handle(
            self._owner, view_select(self._engine, view, self._parts | other_parts, features)
        )


def finish(
    work: Workspace, chosen: Selection, summary: Row, place: Place | None, source: object = None
) -> Result:
    """Publish what was chosen under a name, or keep it where it lies."""
    parts = stored_parts(work, chosen, summary)
    if not place:
        owner = Owner(work.engine, work.hand_over(*chosen.tables), [*_inputs(summary), source])
        return Result(owner, parts, chosen, summary)
    parts["rules"] = with_improvement(work, chosen, parts["rules"]).relation
    work.progress.show("Storing the result")
    place.publish(parts, chosen.found.features, has_items=bool(summary["distinct_items"]))
    return stored_result(place, summary, source)


def stored_result(place: Place, summary: Row, source: object = None) -> Result:
    parts = {part: place.table(part) for part in RESULT.parts}
    return Result(Owner(place.engine, [], [*_inputs(summary), source]), parts, place, summary)


def _inputs(summary: Row) -> list[str | None]:
    return [summary["reread_from"], summary["where"]]
