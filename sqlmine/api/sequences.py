"""sequences(): the orders in which many customers take items."""

import warnings
from typing import Unpack

from sqlmine.api.finding import Finding
from sqlmine.arguments.events import Time, event_reading
from sqlmine.arguments.reading import ReadingArguments
from sqlmine.arguments.settings import MAX_RESULTS, Items, Settings, check_top_k
from sqlmine.arguments.spans import SpanArgument, parse_span
from sqlmine.engines.connections import Connection
from sqlmine.errors import SqlmineWarning
from sqlmine.pipeline.sequences import find_sequences
from sqlmine.pipeline.starting import start_run
from sqlmine.results.layouts import SEQUENCES, view_select
from sqlmine.results.owner import Owner


class Sequences(Finding):
    """A handle on frequent sequences: sequence, items, steps, size, count, support, confidence."""

    _LAYOUT = SEQUENCES


def sequences(
    source: object,
    con: Connection = None,
    *,
    customer: str | None = None,
    time: Time = None,
    max_gap: SpanArgument = None,
    max_size: int | None = 3,
    min_support: float | None = None,
    min_count: int | None = None,
    top_k: int | None = None,
    min_confidence: float = 0,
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
) -> Sequences:
    """The frequent sequences, such as `a, b -> c`: a and b at one time, and c at a later one.

    A sequence's count is the number of customers who go through it. Other items may come between.
    With no threshold, it gives the 1,000 commonest.

    Args:
        source: A table's or view's name, a SELECT, a file or glob, or a frame. A file in SPMF's
            format needs no `customer`, `time` or `item`.
        con: The database to work in. By default, a private DuckDB in memory.
        customer: The column that says whose line it is. By default, the one that is titled so.
        time: The column of dates, timestamps or numbers, or a name with its SQL.
        max_gap: The longest time from one step to the next: a timedelta, text such as "30min", or a
            number if the times are numbers.
        max_size: The most items in a sequence. None allows any number.
        min_support: The least share of the customers that a sequence must have.
        min_count: The same as a number of customers.
        top_k: Keep the k commonest sequences, and find the threshold that this takes.
        min_confidence: Of those, keep only the ones of several steps whose last has this chance.
        exclude: Items to leave out.
        label: The column with a readable name for each item.
        algorithm: "apriori" (level by level, wholly in SQL), "fpgrowth" (compiled prefix growth) or
            "auto". The results are identical.
        into: A DuckDB connection or file for the work, so that `con` is only read.
        name: Store the rows as the view `<name>_sequences`. Without a name they are temporary.
        replace: Replace the rows of that name.
        max_results: Refuse a run that needs more sequences.
        memory_limit: Such as "2GB", for the compiled miner and for a DuckDB that sqlmine opens.
        progress: Show the steps on standard error. By default, on a terminal or in a notebook.
        **reading: How to read the source, as in `mine`: item, layout, columns, separator, bins,
            header, encoding, sheet, fold_case, where, and max_basket_size for an event.
    """
    settings = Settings(
        min_support=min_support,
        min_count=min_count,
        top_k=top_k,
        min_confidence=min_confidence,
        max_size=max_size,
        exclude=exclude,
        rules=False,
        algorithm=algorithm,
        max_results=max_results,
    )
    check_top_k(settings)
    how, gap = event_reading(customer, time, label, reading), parse_span("max_gap", max_gap)
    with start_run(
        source,
        con,
        into=into,
        memory_limit=memory_limit,
        progress=progress,
        keeps=SEQUENCES,
        name=name,
        replace=replace,
    ) as (work, stored):
        found = find_sequences(work, source, how, settings, gap)
        tables = {"sequences": found.relation}
        if stored:
            stored.publish(tables, found.features, found.has_items)
        kept = [] if stored else work.hand_over(*found.tables)
        owner = Owner(work.engine, kept, [source, how.where])
    if not found.rows:
        warnings.warn(found.notes[0], SqlmineWarning, stacklevel=2)
    select = view_select(owner.engine, "sequences", tables, found.features)
    return Sequences(owner, stored or select, found.notes)


def open_sequences(name: str, con: Connection) -> Sequences:
    """What `sequences` stored earlier.

    Args:
        name: The name that it was given.
        con: The database that holds it: a connection, a DuckDB file or a URL.
    """
    return Sequences._open(name, con)
