"""Lines whose keys are a customer and a time. Any time becomes a whole number of ticks."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.runtime.messages import argument, keywords, message
from sqlmine.sources import long
from sqlmine.sources.cell_types import Fit, best_fit, misfit_error
from sqlmine.sources.lines import Clock, Lines
from sqlmine.sources.marks import MISSING
from sqlmine.sources.source import Source
from sqlmine.sources.titles import names_customer, names_time

_DIGITS = 15  # that a double is sure to hold
_LARGEST = 2**62  # of a tick or a gap, so that their sum fits in 64 bits
_DATE_TYPE = re.compile(r"(\w+\()*(date|timestamp)", re.IGNORECASE)


def with_customer_and_time(source: Source, given: Reading) -> Reading:
    """Each is inferred if just one column has a fitting title."""
    inferred = {}
    if not given.basket:
        inferred["customer"] = _only_column(source, "customer", names_customer)
    if not given.by:
        inferred["time"] = _only_column(source, "time", names_time)
    if inferred:
        source.notes.append(message("Inferred {call}.", call=keywords(**inferred)))
    return replace(
        given, basket=given.basket or inferred["customer"], by=given.by or inferred["time"]
    )


def _only_column(source: Source, role: str, fits: Callable[[str], bool]) -> str:
    found = long.named(source, fits)
    if len(found) != 1:
        raise SqlmineError(
            message(
                "Pass the column of {source} that holds the {role} as {name}. It has: {all}.",
                source=source.description,
                role=role,
                name=argument(role),
                all=source.listing(),
            )
        )
    return source.titles[found[0]]


def as_events(source: Source, lines: Lines) -> Lines:
    """From lines that have the time as by_1, and the customer as key_1."""
    work, reading = source.work, lines.reading
    [title], [customer_title] = map(str, reading.by), reading.basket_columns
    time, customer = work.engine.columns(f"select by_1, key_1 from {lines.relation} as lines")
    if time.kind in ("text", "enum") and work.engine.reads_files:
        lines = _parsed(source, lines, title)
        [time] = work.engine.columns(f"select by_1 from {lines.relation} as lines")
    clock = _clock(source, lines, time, title)
    relation = work.engine.subquery(
        "sources/times/ticks",
        lines=lines,
        time=time,
        clock=clock,
        missing=("", *MISSING) if customer.kind in ("text", "enum") else None,
    )
    if customer.kind != "integer" or time.kind == "number":  # too slow to work out on every scan
        relation = work.store_copy("events", relation).name
    if left_out := work.engine.count(lines.relation) - work.engine.count(relation):
        source.notes.append(f"{left_out:,} lines have no customer or no time, and were left out.")
    return replace(
        lines,
        relation=relation,
        keys=["key_1", "key_2"],
        reading=replace(reading, by=None, basket=[customer_title, title]),
        notes=source.notes,
        likely_customer=None,
        clock=clock,
    )


def _parsed(source: Source, lines: Lines, title: str) -> Lines:
    """The same lines, with text read as the numbers or dates that all its cells are."""
    work, column = source.work, source.column(lines.reading.by[0])
    rows = f"(select by_1 as {work.engine.identifier(column.name)} from {lines.relation} as lines)"
    fit = _date_or_number(source, rows, column)
    if fit.misfit is not None or fit.meaning == "time":
        remedy = message("`time` is a date, a timestamp or a number. Mend it, or name another.")
        if fit.misfit is None:
            raise SqlmineError(
                f'"{title}" has times of day with no date. Join the two in a named expression: '
                "name=SQL, or {name: SQL} in Python."
            )
        raise misfit_error(source, column, fit, None, remedy)
    return replace(lines, relation=work.store("sources/times/parsed", lines=lines, fit=fit).name)


def _date_or_number(source: Source, rows: str, column: Column) -> Fit:
    fit = best_fit(source, rows, column, None)
    if fit.meaning == "number":  # 20260131 is the day before 20260201
        compact = best_fit(source, rows, column, "date", is_asked=True)
        return compact if compact.misfit is None else fit
    return fit


def _clock(source: Source, lines: Lines, time: Column, title: str) -> Clock:
    work = source.work
    if _DATE_TYPE.match(time.type):
        return Clock(title, True, int(work.engine.macros.ticks_per_second(time.type)))
    if time.kind == "integer":
        return Clock(title, False, 1)
    if time.kind != "number":
        raise SqlmineError(
            message(
                '`time` is a date, a timestamp or a number, and "{title}" of {source} is {type}. '
                "Convert it, or name another column.",
                title=title,
                source=source.description,
                type=time.type,
            )
        )
    largest = work.row("sources/times/largest", lines=lines)["largest"] or 1
    if largest >= _LARGEST:
        raise SqlmineError(f'"{title}" reaches {largest:g}, and a time is below 4e18. Divide it.')
    return Clock(title, False, 10 ** min(max(_DIGITS - math.ceil(math.log10(largest)), 0), 18))
