"""From a source's lines to what both miners read: integer pairs and a dictionary of items."""

from dataclasses import dataclass

from sqlmine.census import Census, Extent
from sqlmine.limits import Goal
from sqlmine.sources.lines import Lines
from sqlmine.workspace import Table, Workspace


@dataclass(frozen=True)
class Baskets:
    """A source's baskets, before any threshold."""

    census: Census
    relation: str  # basket (a number), item; an item may repeat in a basket
    span: int  # basket numbers are below this
    item_rows: Table  # item, lines
    keys: Table | None  # the basket's keys and number, where that is not its key
    lines: Lines

    def pairs(self, work: Workspace, dictionary: Table | str, number: str) -> str:
        """A relation of basket and item, where the item is a column of the dictionary."""
        return work.engine.subquery(
            "baskets/pairs",
            baskets=self.relation,
            dictionary=dictionary,
            number=number,
            segmented=bool(self.lines.segments),
        )


@dataclass(frozen=True)
class Encoded:
    """The items that may reach a threshold, as integers.

    Codes follow the items' own order and ranks their frequency, the commonest first; both
    start at 1.
    """

    baskets: Baskets
    dictionary: Table  # code, rank, item, lines
    pairs: str  # basket, item (a rank); a pair may repeat
    segments: Table | None  # with these, the dictionary has each item's segment and min_count
    kin: Table | None  # items that no itemset may hold together
    parts: int = 1  # the pairs are one of so many even parts of the baskets

    @property
    def span(self) -> int:
        return -(-self.baskets.span // self.parts)


def count_baskets(work: Workspace, lines: Lines, extent: Extent) -> Baskets:
    engine = work.engine
    work.progress.show("Counting baskets and items", f"{extent.rows:,} rows")
    keys, span = None, len(extent.keys or ())
    if span:
        sizes = _sizes(work, engine.subquery("baskets/keys", lines=lines, numbered=False))
    # Keys that are nearly consecutive integers are numbers already, which saves a join.
    if not span or span > 2 * sum(sizes.values()):
        keys = work.store("baskets/keys", lines=lines, numbered=True)
        sizes, span = _sizes(work, keys.name), keys.rows
    item_rows = work.store("baskets/item_rows", lines=lines)
    is_text = lines.item.kind in ("text", "enum")
    items, distinct = item_rows.name, item_rows.rows
    if lines.segments:
        items = f"(select item, sum(lines) as lines from {item_rows} group by item)"
        distinct = engine.count(items)
    variants = work.rows("baskets/case_variants", item_rows=items) if is_text else []
    return Baskets(
        Census(extent.rows, sizes, distinct, variants),
        engine.subquery("baskets/numbered", lines=lines, keys=keys, extent=extent),
        span,
        item_rows,
        keys,
        lines,
    )


def encode(work: Workspace, baskets: Baskets, goal: Goal) -> Encoded:
    lines, kin = baskets.lines, None
    dictionary = work.store(
        "baskets/dictionary",
        item_rows=baskets.item_rows,
        kind=lines.item.kind,
        min_count=goal.min_count,
        segments=goal.segments,
    )
    if lines.lineage:
        kin = work.store(
            "details/kin", lineage=lines.lineage, dictionary=dictionary, segmented=goal.segments
        )
    return Encoded(baskets, dictionary, baskets.pairs(work, dictionary, "rank"), goal.segments, kin)


def _sizes(work: Workspace, keys: str) -> dict[int, int]:
    return {row["lines"]: row["baskets"] for row in work.rows("baskets/sizes", keys=keys)}
