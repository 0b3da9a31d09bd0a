"""mine(): source -> lines -> itemsets -> rules -> views."""

import warnings

from sqlmine.engines.connections import Connection
from sqlmine.errors import SqlmineWarning, UsageError
from sqlmine.messages import message
from sqlmine.results.result import Result, finish
from sqlmine.results.summary import SHOWN, summarize
from sqlmine.running import Venue
from sqlmine.selection.segments import open_search
from sqlmine.settings import MAX_RESULTS, MIN_CONFIDENCE, Items, Settings
from sqlmine.sources import read_lines
from sqlmine.sources.reading import BINS, Reading


def mine(
    source: object,
    con: Connection = None,
    *,
    basket: str | list[str] | None = None,
    item: str | None = None,
    layout: str | None = None,
    columns: list[str] | None = None,
    separator: str | None = None,
    bins: int = BINS,
    header: bool | int | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    fold_case: bool = False,
    where: str | None = None,
    max_basket_size: int | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    top_k: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    min_lift: float | None = None,
    max_size: int | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    antecedent: Items = None,
    consequent: Items = None,
    exclude: Items = None,
    kind: str = "frequent",
    rules: bool = True,
    by: str | list[str] | None = None,
    label: str | None = None,
    values: str | list[str] | None = None,
    levels: str | list[str] | None = None,
    across: str | None = None,
    algorithm: str = "auto",
    into: Connection = None,
    name: str | None = None,
    replace: bool = False,
    max_results: int = MAX_RESULTS,
    memory_limit: str | int | None = None,
    progress: bool | None = None,
) -> Result:
    """Find the frequent itemsets of `source`, and the rules among them.

    `source` is a table, a view, a SELECT, a file, a frame or an iterable of baskets. `con` is the
    database to work in; by default a private DuckDB in memory. With `name` the result
    stays in the database as the views `<name>_itemsets`, `<name>_rules`, `<name>_measures` and
    `<name>_summary`. With no threshold and no `top_k`, it holds the 1,000 commonest rules.
    docs/reference.md describes every argument.
    """
    reading, settings = Reading.pick(locals()), Settings.pick(locals())
    reading.features.check_names(SHOWN)
    if not rules and (reading.values or across):
        raise UsageError(
            message("`values` and `across` are about rules, so they cannot go with `rules=False`.")
        )
    with Venue.pick(locals()).opened() as (work, place):
        search = open_search(work, read_lines(work, source, reading), settings)
        chosen = search.run()
        summary = summarize(work, search, chosen)
        result = finish(work, chosen, summary, place, source)
    if not chosen.found.table.rows:
        warnings.warn(summary["notes"][0], SqlmineWarning, stacklevel=2)
    return result
