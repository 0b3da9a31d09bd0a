"""Gives each basket a number, and counts the lines of each item."""

from dataclasses import dataclass

from sqlmine.baskets.census import Census, Extent
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.sources.lines import Lines
from sqlmine.sources.marks import MISSING

_MOST_NUMBERS_PER_BASKET = 2  # keys with more gaps than that are numbered anew


@dataclass(frozen=True)
class Baskets:
    """A source's baskets, before any threshold."""

    lines: Lines
    relation: str  # basket (a number), item; an item may repeat in a basket
    item_rows: Table  # item, lines
    keys: Table | None  # the basket's keys and number, where that is not its key
    owners: Table | None  # with `customer`: basket, customer, group_id

    def pairs(self, work: Steps, dictionary: Table | str, number: str) -> str:
        """A relation of basket, and of the dictionary's column `number`: code or rank."""
        return work.engine.subquery(
            "baskets/pairs",
            baskets=self.relation,
            dictionary=dictionary,
            number=number,
            segmented=bool(self.lines.segments),
        )

    def coded(self, work: Steps, dictionary: Table | str) -> Table:
        """A table of basket and code."""
        return work.store_copy("coded", self.pairs(work, dictionary, "code"))


@dataclass(frozen=True)
class CountedBaskets(Baskets):
    census: Census
    span: int  # basket numbers are below this


def number_baskets(work: Steps, lines: Lines, own_numbers: Extent | None = None) -> Baskets:
    """With `own_numbers`, the keys in that extent serve as the numbers, which saves a join."""
    keys = None if own_numbers else work.store("baskets/keys", lines=lines, numbered=True)
    relation = work.engine.subquery("baskets/numbered", lines=lines, keys=keys, extent=own_numbers)
    owners = None
    if "customer" in lines.details:
        owners = work.store("baskets/owners", lines=relation, missing=("", *MISSING))
    return Baskets(lines, relation, work.store("baskets/item_rows", lines=lines), keys, owners)


def count_baskets(work: Workspace, lines: Lines, extent: Extent) -> CountedBaskets:
    """The numbered baskets, with what Python needs to know of them."""
    work.progress.show("Counting baskets and items", f"{extent.rows:,} rows")
    span, sizes = len(extent.keys or ()), {}
    if span:
        sizes = _sizes(work, work.engine.subquery("baskets/keys", lines=lines, numbered=False))
    keys_are_numbers = 0 < span <= _MOST_NUMBERS_PER_BASKET * sum(sizes.values())
    baskets = number_baskets(work, lines, extent if keys_are_numbers else None)
    if baskets.keys:
        sizes, span = _sizes(work, baskets.keys.name), baskets.keys.rows

    items, distinct = baskets.item_rows.name, baskets.item_rows.rows
    if lines.segments:
        items = f"(select item, sum(lines) as lines from {items} group by item)"
        distinct = work.engine.count(items)
    is_text = lines.item.kind in ("text", "enum")
    variants = work.rows("baskets/case_variants", item_rows=items) if is_text else []
    census = Census(extent.rows, sizes, distinct, variants)
    return CountedBaskets(
        lines, baskets.relation, baskets.item_rows, baskets.keys, baskets.owners, census, span
    )


def _sizes(work: Workspace, keys: str) -> dict[int, int]:
    return {row["lines"]: row["baskets"] for row in work.rows("baskets/sizes", keys=keys)}
