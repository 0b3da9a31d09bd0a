"""From a source's lines to what both miners read: integer pairs and a dictionary of items."""

from dataclasses import dataclass

from sqlmine.census import Census, Extent
from sqlmine.engines.base import Kind
from sqlmine.sources.lines import Lines
from sqlmine.workspace import Steps, Table, Workspace


@dataclass(frozen=True)
class Baskets:
    """A source's baskets, before any threshold."""

    census: Census
    relation: str  # basket (a number), item; an item may repeat in a basket
    span: int  # basket numbers are below this
    item_rows: Table  # item, lines
    item_kind: Kind


@dataclass(frozen=True)
class Encoded:
    """The items that may reach a threshold, as integers.

    Codes follow the items' own order and ranks their frequency, the commonest first; both
    start at 1.
    """

    baskets: Baskets
    dictionary: Table  # code, rank, item, lines
    pairs: str  # basket, item (a rank); a pair may repeat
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
    variants = work.rows("baskets/case_variants", item_rows=item_rows) if is_text else []
    return Baskets(
        Census(extent.rows, sizes, item_rows.rows, variants),
        engine.subquery("baskets/numbered", lines=lines, keys=keys, extent=extent),
        span,
        item_rows,
        lines.item.kind,
    )


def encode(work: Steps, baskets: Baskets, min_count: int) -> Encoded:
    dictionary = work.store(
        "baskets/dictionary",
        item_rows=baskets.item_rows,
        kind=baskets.item_kind,
        min_count=min_count,
    )
    pairs = work.engine.subquery("baskets/pairs", baskets=baskets.relation, dictionary=dictionary)
    return Encoded(baskets, dictionary, pairs)


def _sizes(work: Workspace, keys: str) -> dict[int, int]:
    return {row["lines"]: row["baskets"] for row in work.rows("baskets/sizes", keys=keys)}
