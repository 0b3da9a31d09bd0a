"""after(): what customers buy next."""

import warnings
from collections.abc import Sequence
from typing import Unpack

from sqlmine.api.finding import Finding
from sqlmine.api.handle import AnswerHandle
from sqlmine.arguments.checks import check_choice, check_count
from sqlmine.arguments.events import Time, event_reading
from sqlmine.arguments.reading import ReadingArguments
from sqlmine.arguments.settings import MAX_RESULTS, MIN_CONFIDENCE, Items, Settings, check_top_k
from sqlmine.arguments.spans import SpanArgument, parse_span
from sqlmine.engines.connections import Connection
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineWarning
from sqlmine.pipeline.follow_ups import FollowUps, find_follow_ups
from sqlmine.pipeline.starting import start_run
from sqlmine.results.layouts import AFTER, view_select
from sqlmine.results.owner import Owner
from sqlmine.results.storage import StoredResult

_MAX_ANTECEDENT = 2  # by default


class After(Finding):
    """A handle on rules whose antecedent is in an event, and whose consequent follows it."""

    _LAYOUT = AFTER

    def __init__(
        self,
        owner: Owner,
        rows: StoredResult | str,
        notes: Sequence[str] = (),
        temporary: FollowUps | None = None,
    ) -> None:
        super().__init__(owner, rows, notes)
        self._temporary = temporary
        self._best: str | None = None

    def highlights(self, n: int = 20) -> AnswerHandle:
        """The few rules to read first: they beat chance, and rest on many customers.

        `adjusted_lift` compares events that have about as many items in and after them.

        Args:
            n: The most rules to give.
        """
        check_count("n", n)
        with self._owner.working() as work:
            best = self._all_highlights(work)
            table = work.store_select("answer", f"select * from {best} as best where rank <= {n}")
            owner = self._owner.answer(work.hand_over(table))
        return AnswerHandle(owner, table.name, ["rank"], f"select * from {table} order by rank asc")

    def _all_highlights(self, work: Workspace) -> str:
        """Those of a temporary result are found when they are first asked for."""
        if self._stored_as:
            return self._stored_as.view("after_best")
        assert self._temporary
        if not self._best:
            [self._best] = work.hand_over(self._temporary.find_highlights(work))
            self._owner.names.append(self._best)
        tables = {"after_best": self._best}
        return f"({view_select(work.engine, 'after_best', tables, self._temporary.features)})"


def after(
    source: object,
    con: Connection = None,
    *,
    customer: str | None = None,
    time: Time = None,
    within: SpanArgument = None,
    repeats: bool = False,
    min_support: float | None = None,
    min_count: int | None = None,
    top_k: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    min_lift: float | None = None,
    min_customers: int | None = None,
    max_antecedent: int | None = None,
    max_size: int | None = None,
    antecedent: Items = None,
    consequent: Items = None,
    exclude: Items = None,
    label: str | None = None,
    algorithm: str = "auto",
    into: Connection = None,
    name: str | None = None,
    replace: bool = False,
    max_results: int = MAX_RESULTS,
    memory_limit: str | int | None = None,
    progress: bool | None = None,
    **reading: Unpack[ReadingArguments],
) -> After:
    """What is bought next: of the events with some items, how many are followed by another.

    An event is all the items of one customer at one time. Only events with a whole follow-up are
    counted. With no threshold, it gives the 100,000 commonest rules. Read `highlights()` first.

    Args:
        source: A table's or view's name, a SELECT, a file or glob, or a frame.
        con: The database to work in. By default, a private DuckDB in memory.
        customer: The column that says whose line it is. By default, the one that is titled so.
        time: The column of dates, timestamps or numbers, or a name with its SQL.
        within: How long the follow-up is: a timedelta, text such as "14d", or a number if the times
            are numbers. By default, it is the customer's next event.
        repeats: Keep the event's own items in its follow-up.
        min_support: The least share of the events that a rule must hold for.
        min_count: The same as a number of events.
        top_k: Keep the k commonest rules, and find the threshold that this takes.
        min_confidence: The least confidence of a rule.
        min_lift: The least lift of a rule.
        min_customers: The least number of distinct customers of a rule.
        max_antecedent: The most items on the left of a rule. By default, 2.
        max_size: The same, counting the one item on the right too.
        antecedent: Items of which the left of a rule holds at least one.
        consequent: The only items that the right of a rule may be.
        exclude: Items to leave out.
        label: The column with a readable name for each item.
        algorithm: "apriori" (wholly in SQL), "fpgrowth" or "auto". The results are identical.
        into: A DuckDB connection or file for the work, so that `con` is only read.
        name: Store the rows as the view `<name>_after`. Without a name they are temporary.
        replace: Replace the rows of that name.
        max_results: Refuse a run that needs more itemsets, or more rules.
        memory_limit: Such as "2GB", for the compiled miner and for a DuckDB that sqlmine opens.
        progress: Show the steps on standard error. By default, on a terminal or in a notebook.
        **reading: How to read the source, as in `mine`: item, layout, columns, separator, bins,
            header, encoding, sheet, fold_case, where, and max_basket_size for an event.
    """
    check_choice("repeats", repeats, (True, False))
    if max_antecedent is not None:
        check_count("max_antecedent", max_antecedent)
    settings = Settings(
        min_support=min_support,
        min_count=min_count,
        top_k=top_k,
        min_confidence=min_confidence,
        min_lift=min_lift,
        min_customers=min_customers,
        max_size=(max_antecedent or _MAX_ANTECEDENT) + 1 if max_size is None else max_size,
        max_antecedent=max_antecedent,
        max_consequent=1,
        antecedent=antecedent,
        consequent=consequent,
        exclude=exclude,
        algorithm=algorithm,
        max_results=max_results,
    )
    check_top_k(settings)
    how, window = event_reading(customer, time, label, reading), parse_span("within", within)
    with start_run(
        source,
        con,
        into=into,
        memory_limit=memory_limit,
        progress=progress,
        keeps=AFTER,
        name=name,
        replace=replace,
    ) as (work, stored):
        found = find_follow_ups(work, source, how, settings, window, repeats)
        tables = {"after": found.rules.name}
        if stored:
            best = found.find_highlights(work).name
            stored.publish({"after_best": best, **tables}, found.features, found.has_items)
        kept = [] if stored else work.hand_over(found.rules, *found.behind_highlights)
        owner = Owner(work.engine, kept, [source, how.where])
    if not found.rules.rows:
        warnings.warn(found.notes[0], SqlmineWarning, stacklevel=2)
    if stored:
        return After(owner, stored, found.notes)
    select = view_select(owner.engine, "after", tables, found.features)
    return After(owner, select, found.notes, found)


def open_after(name: str, con: Connection) -> After:
    """What `after` stored earlier.

    Args:
        name: The name that it was given.
        con: The database that holds it: a connection, a DuckDB file or a URL.
    """
    return After._open(name, con)
