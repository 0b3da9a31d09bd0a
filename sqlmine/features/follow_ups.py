"""`after`: each event becomes a basket of its own items and of those that follow it.

An item has two numbers there: its code where it is in the event, and that plus the number of items
where it is in the follow-up. The miners keep those of the second kind apart.
"""

import math
from dataclasses import replace
from fractions import Fraction

from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import Settings
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.features.constraints import side_codes
from sqlmine.sources.lines import Lines


def all_items(work: Workspace, events: Lines) -> Table:
    """A dictionary with no threshold: an item that is bought once can follow many events."""
    return work.store(
        "baskets/dictionary",
        item_rows=work.engine.subquery("baskets/item_rows", lines=events),
        kind=events.item.kind,
        min_count=1,
        segments=None,
        apart_from=None,
    )


def with_follow_ups(
    work: Workspace, events: Lines, items: Table, within: Fraction | None, repeats: bool
) -> Lines:
    """`within` is in ticks. Without it, the follow-up is the customer's next event."""
    work.progress.show("Finding what follows each event")
    with work.step() as keep:
        times = work.store("features/follow_ups/times", lines=events)
        numbered = work.store(
            "features/follow_ups/events",
            times=times,
            within=within and math.floor(within),
            needed=within and math.ceil(within),
        )
        bought = work.store(
            "features/follow_ups/bought", lines=events, events=numbered, items=items
        )
        keep.append(
            work.store(
                "features/follow_ups/lines", bought=bought, items=items.rows, repeats=repeats
            )
        )
    [item] = work.engine.columns(f"select item from {keep[0]}")
    return Lines(
        relation=keep[0].name,
        keys=["key_1"],
        integer_key=True,
        item=item,
        description=events.description,
        reading=Reading(basket="event", item="item", customer=events.reading.basket_columns[0]),
        notes=[],
        stable=True,
        are_distinct=True,
        details=["customer"],
        apart_from=items.rows + 1,
    )


def with_numbers_for_items(work: Workspace, items: Table, settings: Settings) -> Settings:
    """The same settings for those baskets."""
    earlier, later = side_codes(work, items, settings)
    return replace(
        settings,
        antecedent=earlier,
        consequent=later and [code + items.rows for code in later],
        exclude=None,
    )
