"""From a source's rows to what both miners read: integer pairs and a dictionary of items."""

from dataclasses import dataclass

from sqlmine.errors import SqlmineError
from sqlmine.sources.layouts import Lines
from sqlmine.workspace import Table, Workspace

MAX_BASKETS = 2**30  # numbers of baskets are 32-bit, and up to half of them may be unused


@dataclass(frozen=True)
class Baskets:
    """A source's baskets, before any threshold."""

    relation: str  # basket (a number), item; an item may repeat in a basket
    item_rows: Table  # item, lines
    count: int  # N
    span: int  # basket numbers are below this
    rows_read: int
    rows_left_out: int
    lines: int
    line_pairs: float  # pairs of lines that share a basket
    text_order: bool


@dataclass(frozen=True)
class Encoded:
    """The items that may reach a threshold, as integers.

    Codes follow the items' own order and ranks their frequency, the commonest first; both
    start at 1.
    """

    baskets: Baskets
    dictionary: Table  # code, rank, item, lines
    pairs: str  # basket, item (a rank); a pair may repeat
    min_count: int


def count_baskets(work: Workspace, lines: Lines) -> Baskets:
    work.progress.show("Counting baskets and items")
    keys = work.store("baskets/keys", lines=lines)
    totals = work.row("baskets/totals", keys=keys, lines=lines)
    count = totals["baskets"]
    if count > MAX_BASKETS:
        raise SqlmineError(
            f"The source has {count:,} baskets, and the limit is {MAX_BASKETS:,}. "
            "Mine a part of it with where."
        )
    # Keys that are nearly consecutive integers are numbers already, which saves a join.
    lowest, highest = totals["lowest"], totals["highest"]
    consecutive = lowest is not None and highest - lowest < 2 * count
    offset = lowest if consecutive else None
    relation = work.engine.subquery("baskets/numbered", lines=lines, keys=keys, offset=offset)
    return Baskets(
        relation=relation,
        item_rows=work.store("baskets/item_rows", baskets=relation),
        count=count,
        span=highest - lowest + 1 if consecutive else keys.rows,
        rows_read=totals["rows_read"],
        rows_left_out=totals["rows_read"] - totals["lines"],
        lines=totals["lines"],
        line_pairs=totals["line_pairs"],
        text_order=lines.item.kind == "enum",
    )


def encode(work: Workspace, baskets: Baskets, min_count: int) -> Encoded:
    dictionary = work.store("baskets/dictionary", baskets=baskets, min_count=min_count)
    pairs = work.engine.subquery("baskets/pairs", baskets=baskets.relation, dictionary=dictionary)
    return Encoded(baskets, dictionary, pairs, min_count)
