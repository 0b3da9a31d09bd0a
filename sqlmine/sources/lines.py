"""A source as the rest of sqlmine sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.engines.workspace import Steps, Table
from sqlmine.errors import SqlmineError


class Address(NamedTuple):
    """What it takes to read a source again."""

    reread_from: str | None = None  # a table's name, a SELECT or a path
    reread_remote: bool = False  # whether that is in another database than the result
    reread_separator: str | None = None  # as given; it may be the file's own


class Clock(NamedTuple):
    """How the times of events became whole numbers, which are called ticks."""

    title: str  # of the source's column
    has_dates: bool
    ticks_per_unit: int  # in a second, or in 1 of a number


@dataclass(frozen=True)
class Lines:
    """A relation of key_1, key_2, ... and item. An empty basket has a line with no item."""

    relation: str
    keys: list[str]
    integer_key: bool
    item: Column
    description: str
    reading: Reading  # with what was inferred filled in
    notes: list[str]
    stable: bool  # whether it stays the same while others write to the database
    are_distinct: bool = False  # if so, no row repeats or lacks a key
    rows_set_aside: int = 0  # rows of the source that max_basket_size or target left out
    reread: Address = field(default_factory=Address)
    details: Sequence[str] = ()  # further columns: customer, label, across, value_1, ...
    segments: Table | None = None  # with these, the first key is the segment
    lineage: Table | None = None  # item, ancestor
    descriptions: Table | None = None  # item, label, across
    outcomes: Sequence[str] = ()  # the items of the target
    if_single_items: SqlmineError | None = None  # for a run in which no basket has two lines
    likely_customer: str | None = None  # a column that the caller could name as `customer`
    clock: Clock | None = None  # of events, whose keys are the customer and the tick
    apart_from: int | None = None  # the items are numbers, and no two from this one up may meet

    @property
    def columns(self) -> list[str]:
        return [*self.keys, "item", *self.details]

    @property
    def copies(self) -> int:
        """How many lines each row of the source has become."""
        return 1 + len(self.reading.levels or ())

    @property
    def row_per_basket(self) -> bool:
        return not self.reading.basket_columns


def stabilized(work: Steps, lines: Lines) -> Lines:
    """The same lines, copied if others could change them."""
    if lines.stable:
        return lines
    select = f"select * from {lines.relation} as copied"
    if work.live and work.live.engine.runs_python:  # the extent would cost it another statement
        extent = work.engine.render("sources/extent", lines=lines)
        copy, _ = work.live.store_and_aggregate("lines", select, extent)
    else:
        copy = work.store_select("lines", select)
    return replace(lines, relation=copy.name, stable=True)
