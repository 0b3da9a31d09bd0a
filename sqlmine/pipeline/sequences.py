"""The steps of sequences(). Each customer is counted as a basket would be, and has one number."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlmine.arguments.features import Features
from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.arguments.spans import Span
from sqlmine.baskets.census import measure_extent
from sqlmine.baskets.dictionary import encode
from sqlmine.baskets.numbering import count_baskets
from sqlmine.baskets.thresholds import threshold
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import TooManyResults
from sqlmine.features.labels import described
from sqlmine.miners.sequences.choice import choose_algorithm, mine_sequences
from sqlmine.miners.sequences.contract import Goal
from sqlmine.pipeline.events import NO_EVENTS, read_events
from sqlmine.runtime.messages import joined, message
from sqlmine.sources.lines import Lines

_TRIAL_SEQUENCES = 10_000


class FoundSequences(NamedTuple):
    relation: str  # with the columns of the stored table
    tables: list[Table]  # what it reads
    rows: int
    features: Features
    has_items: bool  # whether the source had any
    notes: list[str]  # the first says what was found


def find_sequences(
    work: Workspace, source: object, reading: Reading, given: Settings, max_gap: Span | None
) -> FoundSequences:
    events, given, ticks = read_events(work, source, reading, given, max_gap)
    settings = given.with_default_search(1) if given.is_default_search else given
    by_customer = _by_customer(work, events)
    customers = count_baskets(work, by_customer, measure_extent(work, by_customer))
    census = customers.census
    goal = Goal(
        min_count=threshold(work, census.baskets, given),
        customers=census.baskets,
        max_size=settings.max_size,
        max_gap=None if ticks is None else math.floor(ticks),
        max_results=settings.max_results,
        top_k=settings.top_k,
    )
    dictionary = described(work, encode(work, customers, goal.min_count).dictionary, events)
    lines = work.engine.subquery(
        "miners/sequences/lines", baskets=customers.relation, dictionary=dictionary
    )
    algorithm = choose_algorithm(work, settings.algorithm, census, goal.max_size)
    mine = partial(_mine, work, algorithm, lines, dictionary)
    try:
        found = mine(goal)
    except TooManyResults as refusal:
        if goal.top_k:
            raise
        work.progress.show("Looking for a setting that fits")
        trial = mine(goal._replace(top_k=min(goal.max_results + 1, _TRIAL_SEQUENCES)))
        count = _lowest_count(work, trial) + 1
        setting = "`min_count={count}`" if count <= census.baskets else "`top_k`"
        fits = message(f"With {setting} it fits.", count=count)
        raise TooManyResults(joined(" ", [refusal.args[0], fits])) from None

    least = _lowest_count(work, found) if found.rows == goal.top_k else goal.min_count
    is_cut = given.is_default_search and found.rows == goal.top_k
    if settings.min_confidence:
        found = work.store("pipeline/sequences/confident", found=found, settings=settings)
    features = events.reading.features
    relation = work.engine.subquery(
        "pipeline/sequences/named",
        found=found,
        dictionary=dictionary,
        features=features,
        customers=census.baskets,
    )
    outcome = (
        f"{found.rows:,} sequences of at least {least:,} of the {census.baskets:,} customers, "
        f"among {census.items:,} items ({algorithm})"
    )
    notes = [outcome if found.rows else message("{found}. Lower `min_count`.", found=outcome)]
    notes = notes if census.items else [NO_EVENTS]
    if is_cut:
        default = "No threshold was given, so these are the commonest. Set `min_count` for others."
        notes.append(message(default))
    tables, has_items = [found, dictionary], bool(census.items)
    return FoundSequences(relation, tables, found.rows, features, has_items, notes + events.notes)


def _by_customer(work: Workspace, events: Lines) -> Lines:
    [customer] = work.engine.columns(f"select key_1 from {events.relation} as lines")
    return replace(
        events, keys=["key_1"], integer_key=customer.kind == "integer", details=["key_2"]
    )


def _mine(work: Workspace, algorithm: str, lines: str, dictionary: Table, goal: Goal) -> Table:
    found = mine_sequences(work, algorithm, lines, dictionary, goal)
    if goal.top_k:
        found, surplus = (
            work.store("pipeline/sequences/commonest", found=found, k=goal.top_k),
            found,
        )
        work.drop(surplus)
    return found


def _lowest_count(work: Workspace, found: Table) -> int:
    return int(work.aggregate(found.name, "min(count) as lowest")["lowest"])
