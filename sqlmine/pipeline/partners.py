"""The steps of related(): from a source to the best partners of each item."""

from dataclasses import replace
from typing import NamedTuple

from sqlmine.analysis.partners import Pairs, Wanted
from sqlmine.analysis.significance import SearchSpace
from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.features.constraints import checked_items
from sqlmine.pipeline.mining import read_and_count
from sqlmine.pipeline.summarizing import source_notes, suggest_customer
from sqlmine.runtime.messages import message


class Partners(NamedTuple):
    table: Table
    has_items: bool  # whether the source had any
    notes: list[str]


def find_partners(
    work: Workspace, source: object, reading: Reading, settings: Settings, wanted: Wanted
) -> Partners:
    # A substitute may be in none of the item's baskets, so all baskets are searched.
    searched = replace(settings, antecedent=None) if wanted.substitutes else settings
    with read_and_count(work, source, reading, searched) as search:
        lines, census = search.lines, search.census
        if wanted.substitutes and settings.antecedent:
            asked = checked_items(work, lines, replace(settings, exclude=None))
        else:
            asked = search.settings
        least = search.floor
        if wanted.significant and not wanted.substitutes:
            least = max(least, SearchSpace(census.items).least_count(2, census.baskets))
        found = search.frequent_itemsets(least)
        pairs = Pairs(work, found, search.lines_for_sizes, search.baskets, census, asked)
        table = work.store_select("related", pairs.best(wanted))
        notes = source_notes(search)
    if lines.likely_customer:
        notes.insert(0, suggest_customer(lines.likely_customer))
    if wanted.significant:
        which = "Only pairs are listed that" if table.rows else "There is no pair that"
        notes.insert(
            0,
            message(
                "{which} chance and the baskets' size do not explain. `significant=False` lists "
                "the others too.",
                which=which,
            ),
        )
    return Partners(table, bool(census.items), notes)
