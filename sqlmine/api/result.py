"""What mine() returns."""

import html
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack, cast

lazy import pandas

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.backtesting import backtest
from sqlmine.analysis.comparing import compare, find_segment
from sqlmine.analysis.evaluating import as_rule, baskets_behind, evaluate
from sqlmine.analysis.highlights import highlights_of
from sqlmine.analysis.recommending import is_one_basket, recommend
from sqlmine.analysis.rereading import OtherArguments, Reread
from sqlmine.analysis.significance import ALPHA, significant_rules
from sqlmine.api.evaluation import Evaluation
from sqlmine.api.handle import AnswerHandle, Handle
from sqlmine.arguments.checks import check_choice, check_count, check_lift
from sqlmine.arguments.settings import Items
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, UsageError, wrong_value
from sqlmine.output.display import highlights_title
from sqlmine.output.export import check_path, replacing
from sqlmine.output.frames import require
from sqlmine.output.mlxtend import mlxtend_frames
from sqlmine.pipeline.deriving import RuleSettings, derive
from sqlmine.pipeline.keeping import keep_result
from sqlmine.results.contents import Contents, describe
from sqlmine.results.owner import Owner
from sqlmine.results.storage import StoredResult
from sqlmine.results.tables import ResultTables
lazy from sqlmine.output.report import charts, excerpt, page
lazy from sqlmine.output.report.charts import Charts

_THE_REST = ...  # as the segment to compare with, since None names the segment NULL


class Result:
    """Itemsets and rules in a database: under a name, or for the life of the connection."""

    def __init__(self, tables: ResultTables) -> None:
        self._tables, self._owner, self._engine = tables, tables.owner, tables.owner.engine

    @property
    def con(self) -> Any:
        """The connection on which the handles' names can be queried."""
        return self._engine.con

    @property
    def name(self) -> str | None:
        """The name that the result is stored under; None if it is temporary."""
        return self._tables.name

    @property
    def source(self) -> str | None:
        """The table, SELECT or file that was mined; None for a frame or a list."""
        return cast(str | None, self._contents().summary["reread_from"])

    @cached_property
    def itemsets(self) -> Handle:
        """A row for each itemset: items, size, count and support."""
        return self._view("itemsets")

    @cached_property
    def rules(self) -> Handle:
        """A row for each rule: its sides and counts, support, confidence, lift and more."""
        return self._view("rules")

    @cached_property
    def measures(self) -> Handle:
        """The rules with every further measure, such as jaccard, zhang and improvement."""
        return self._view("measures")

    @cached_property
    def summary(self) -> Handle:
        """What was mined, and how: one row, or one for each segment."""
        return self._view("summary")

    def significant(self, alpha: float = ALPHA) -> AnswerHandle:
        """The rules that chance does not explain, with `p_value` and `adjusted_p_value`.

        Args:
            alpha: The accepted risk that even one rule that is given is due to chance.
        """
        if not (isinstance(alpha, int | float) and 0 < alpha <= 1):
            raise UsageError(f"alpha is a probability in (0, 1], such as 0.05; got {alpha!r}.")
        with self._working() as (work, contents):
            return self._handle(work, Answer(significant_rules(work, contents, alpha)))

    def highlights(self, n: int = 20) -> AnswerHandle:
        """The few rules to read first: those with the most evidence, each saying something new.

        `expected_count` is how many baskets would hold a rule if only their size mattered, and
        `adjusted_lift` is its count over that. `significant` is false if chance explains every
        rule.

        Args:
            n: The most rules to give.
        """
        check_count("n", n)
        with self._working() as (work, contents):
            picks = highlights_of(work, contents)
            table = work.store_select("answer", f"select * from {picks} where place <= {n}")
            owner = self._owner.answer(work.hand_over(table))
        select = self._engine.render(
            "analysis/highlights/shown", picks=table, features=contents.features
        )
        return AnswerHandle(owner, table.name, select=select)

    def recommend(
        self,
        source: object,
        n: int = 5,
        *,
        min_lift: float = 1,
        fill: bool = False,
        progress: bool | None = None,
        **reading: Unpack[OtherArguments],
    ) -> AnswerHandle:
        """The n best items to offer each basket of a source, or a single list of items.

        Args:
            source: Any source that `mine` takes, or the items of one basket.
            n: How many items for each basket.
            min_lift: Offer only by rules whose lift is above this.
            fill: Complete each list with the commonest items, which have NULL for their rule.
            progress: Show the steps on standard error. By default, on a terminal or in a notebook.
            **reading: How to read the source, as in `mine`, with `by` and `levels`. By default, its
                columns are named like those that were mined.
        """
        check_count("n", n)
        check_lift(min_lift)
        check_choice("fill", fill, (True, False))
        if is_one_basket(source):
            source = [list(source)]  # type: ignore[call-overload]
        with self._working(progress) as (work, contents):
            given: OtherArguments = {"max_basket_size": None, **reading}
            other = Reread.other(work, contents, source, given, with_target=False)
            return self._handle(work, recommend(other, n, min_lift, fill), source)

    def backtest(
        self,
        source: object,
        n: int = 5,
        seed: int = 0,
        *,
        min_lift: float = 1,
        progress: bool | None = None,
        **reading: Unpack[OtherArguments],
    ) -> AnswerHandle:
        """Hide one item of each basket, and count how often it is among the n that are offered.

        There is a row for each `method`: the rules, the rules with the commonest items to fill the
        list, and the commonest items alone.

        Args:
            source: Baskets that were not mined, such as next month's orders.
            n: How many items to offer each basket.
            seed: Decides which items are hidden.
            min_lift: Offer only by rules whose lift is above this.
            progress: Show the steps on standard error. By default, on a terminal or in a notebook.
            **reading: How to read the source, as in `mine`, with `by` and `levels`. By default, its
                columns are named like those that were mined.
        """
        check_count("n", n)
        check_lift(min_lift)
        if isinstance(seed, bool) or not isinstance(seed, Integral):
            raise wrong_value("seed", "a whole number", seed)
        with self._working(progress) as (work, contents):
            other = Reread.other(work, contents, source, reading)
            return self._handle(work, backtest(other, n, int(seed), min_lift), source)

    def evaluate(
        self, source: object, *, progress: bool | None = None, **reading: Unpack[OtherArguments]
    ) -> Evaluation:
        """Each rule's counts and measures on other data, beside those that it was mined with.

        With `by`, a result that has no segments is counted in each segment of the source, also
        where the count is 0. By week that is a trend, which the answer's `plot()` draws.

        Args:
            source: Any source that `mine` takes, such as next month's orders.
            progress: Show the steps on standard error. By default, on a terminal or in a notebook.
            **reading: How to read the source, as in `mine`, with `by` and `levels`. By default, its
                columns are named like those that were mined.
        """
        with self._working(progress) as (work, contents):
            other = Reread.other(work, contents, source, reading, may_add_segments=True)
            answer = evaluate(other)
            by = contents.features.by or other.lines.reading.features.by
            return Evaluation(*self._kept(work, answer, source), answer.order, by)

    def baskets(
        self,
        antecedent: Items,
        consequent: Items,
        *,
        missing: bool = False,
        source: object = None,
        progress: bool | None = None,
    ) -> AnswerHandle:
        """The baskets that hold a rule; with `missing`, those that hold only its antecedent.

        Args:
            antecedent: The item or items on the left of the rule.
            consequent: Those on its right.
            missing: Give the baskets that hold the left and miss the right.
            source: The data that was mined. Needed only for a frame or a list, or if it has moved.
            progress: Show the steps on standard error. By default, on a terminal or in a notebook.
        """
        rule = as_rule(antecedent, consequent)
        with self._working(progress) as (work, contents):
            same = Reread.same(work, contents, source)
            return self._handle(work, baskets_behind(same, rule, missing), source)

    def compare(
        self,
        a: object,
        b: object = _THE_REST,
        *,
        source: object = None,
        progress: bool | None = None,
    ) -> AnswerHandle:
        """The rules of either of two segments, counted in both, the surest changes first.

        `affinity_p_value` tests whether the two sides go together more in one segment. `p_value`
        tests the confidence, which also changes when only the consequent sells more.

        Args:
            a: A segment: its value of `by`, or a tuple if there are several columns.
            b: The other segment. By default, all the others together. None is the segment NULL.
            source: The data that was mined. Needed only for a frame or a list, or if it has moved.
            progress: Show the steps on standard error. By default, on a terminal or in a notebook.
        """
        with self._working(progress) as (work, contents):
            first = find_segment(contents, a)
            second = None if b is _THE_REST else find_segment(contents, b)
            if len(contents.runs) == 1:
                raise SqlmineError(f"{a!r} is the only segment, so there is none to compare it to.")
            if first == second:
                raise UsageError(f"compare takes two different segments; got {a!r} twice.")
            same = Reread.same(work, contents, source, with_customer=True)
            return self._handle(work, compare(same, first, second), source)

    def report(self, path: str | PathLike[str], *, title: str | None = None) -> None:
        """Write one HTML file with the highlights, charts and a table. It opens offline.

        Args:
            path: The file to write.
            title: The page's heading. By default, the result's name.
        """
        target = check_path(Path(path).expanduser())
        self._owner.check_not_input(target)
        with replacing(target) as draft, self._working(leaves_objects=False) as working:
            text = page.render(excerpt.fetch(*working, page.MOST_RULES), title or self.name)
            draft.write_text(text, encoding="utf-8")

    def plot(self, *segment: object) -> Charts:
        """The report's charts, as Plotly figures; with `by`, optionally of one segment.

        Args:
            *segment: The segment's value in each column of `by`.
        """
        with self._working(leaves_objects=False) as (work, contents):
            number = find_segment(contents, segment) if segment else None
            return charts.figures(
                excerpt.fetch(work, contents, charts.DOTS, number, with_text=True)
            )

    def to_mlxtend(self) -> "tuple[pandas.DataFrame, pandas.DataFrame]":
        """The itemsets and the rules, as the frames that mlxtend's functions give."""
        require("pandas")
        with self._owner.turn() as engine:
            return mlxtend_frames(engine, self._contents(), self.itemsets.to_arrow())

    def derive_rules(
        self,
        *,
        name: str | None = None,
        replace: bool = False,
        progress: bool | None = None,
        **changes: Unpack[RuleSettings],
    ) -> Result:
        """A new result from the same itemsets. Settings that are not given stay, except top_k.

        Args:
            name: Store the new result under this name. Without one it is temporary.
            replace: Replace the result of that name.
            progress: Show the steps on standard error. By default, on a terminal or in a notebook.
            **changes: As in `mine`: min_support, min_count, top_k, min_confidence, min_lift,
                min_customers, max_size, max_antecedent, max_consequent, antecedent, consequent
                and max_results.
        """
        with self._owner.turn() as engine:
            engine.require_idle()
            stored = None if name is None else StoredResult.claim(engine, name, replace)
            with self._working(progress, leaves_objects=not stored) as (work, contents):
                chosen, summary = derive(work, contents, changes)
                return Result(keep_result(work, chosen, summary, stored))

    def drop(self) -> None:
        """Remove the result's views and tables, and nothing else."""
        self._tables.drop()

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
        title, rows = "The commonest itemsets", self.itemsets
        if len(self.rules):
            title, rows = "By leverage", self.rules.top(order_by="leverage")
            with suppress(SqlmineError):  # they take scratch tables, which a replica refuses
                rows = self.highlights()
                title = highlights_title(rows.to_arrow())
        return f"<pre>{html.escape(self.describe())}\n{title}:</pre>{rows._repr_html_()}"

    def describe(self) -> str:
        """The summary in a few lines of text."""
        with self._owner.turn():
            return describe(self._contents(), len(self.itemsets), len(self.rules))

    @contextmanager
    def _working(
        self, progress: bool | None = None, leaves_objects: bool = True
    ) -> Iterator[tuple[Workspace, Contents]]:
        with self._owner.working(progress, leaves_objects) as work:
            yield work, self._contents()

    def _handle(self, work: Workspace, answer: Answer, source: object = None) -> AnswerHandle:
        return AnswerHandle(*self._kept(work, answer, source), answer.order)

    def _kept(self, work: Workspace, answer: Answer, source: object) -> tuple[Owner, str]:
        """Rows that answer for the result as it is now, and are dropped with it."""
        table = work.store_select("answer", answer.select)
        return self._owner.answer(work.hand_over(table), source), table.name

    def _contents(self) -> Contents:
        return Contents(self._tables, self._tables.runs())

    def _view(self, view: str) -> Handle:
        select, name, shortcut = self._tables.view(view)
        return Handle(self._owner, select, name, shortcut=shortcut)
