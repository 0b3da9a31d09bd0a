"""A run, from top to bottom: source -> lines -> baskets -> itemsets -> rules -> result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.engines.workspace import Workspace
from sqlmine.features.constraints import checked_items, without_excluded
from sqlmine.features.lines import with_features
from sqlmine.features.target import asking_for_target
from sqlmine.pipeline.advice import advising
from sqlmine.pipeline.keeping import keep_result, lines_to_keep
from sqlmine.pipeline.search import Search, start_search
from sqlmine.pipeline.segments import top_k_of_each_segment
from sqlmine.pipeline.summarizing import summarize
from sqlmine.pipeline.top_k import top_k
from sqlmine.results.columns import check_names
from sqlmine.results.storage import StoredResult
from sqlmine.results.tables import ResultTables
from sqlmine.rules.selection import Selection
from sqlmine.sources import read_lines
from sqlmine.sources.lines import Lines


def run(
    work: Workspace,
    source: object,
    reading: Reading,
    settings: Settings,
    stored: StoredResult | None,
) -> tuple[ResultTables, str | None]:
    """The result's tables, and a warning if nothing is frequent."""
    with read_and_count(work, source, reading, settings) as search:
        search = replace(search, will_be_stored=bool(stored))
        chosen = search.tallies.with_all(choose(search))
        summary = summarize(search, chosen)
        lines = lines_to_keep(work, search.lines_for_sizes()) if settings.rules else None
    warning = None if chosen.found.table.rows else summary["notes"][0]
    return keep_result(work, chosen, summary, stored, lines, source), warning


@contextmanager
def read_and_count(
    work: Workspace, source: object, reading: Reading, settings: Settings
) -> Iterator[Search]:
    """The steps up to the baskets. Within the block, all statements see one state of the source."""
    with start_search(work, *read_with_features(work, source, reading, settings)) as search:
        yield search


def read_with_features(
    work: Workspace, source: object, reading: Reading, settings: Settings
) -> tuple[Lines, Settings]:
    """The lines to mine, and the same settings with their items spelled as in those."""
    lines = read_lines(work, source, reading)
    check_names(lines.reading.features)
    lines = with_features(work, lines)
    settings = asking_for_target(lines, checked_items(work, lines, settings))
    return without_excluded(work, lines, settings), settings


def choose(search: Search) -> Selection:
    """The itemsets and rules that the search asks for."""
    with advising(search):
        if not search.goes_in_rounds:
            return search.rules_from(search.frequent_itemsets())
        return top_k_of_each_segment(search) if search.segments else top_k(search)
