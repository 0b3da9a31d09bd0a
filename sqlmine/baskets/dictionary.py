"""The items that may be frequent, as the integers that the miners read."""

from dataclasses import dataclass

from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.quoting import Number
from sqlmine.engines.workspace import Steps, Table


@dataclass(frozen=True)
class Encoded:
    """All that a miner knows of the data.

    An item's code follows the items' own order, and its rank their frequency, the commonest
    first. Both start at 1.
    """

    dictionary: Table  # code, rank, item, lines
    pairs: str  # basket, rank; a pair may repeat
    own_thresholds: bool = False  # whether the dictionary has a min_count for each code
    excluded_pairs: Table | None = None  # code, rank, other_code, other_rank: these never meet


def encode(
    work: Steps, baskets: Baskets, min_count: Number, segments: Table | None = None
) -> Encoded:
    """With segments, an item has a code in each, and that segment's threshold."""
    dictionary = work.store(
        "baskets/dictionary",
        item_rows=baskets.item_rows,
        kind=baskets.lines.item.kind,
        min_count=min_count,
        segments=segments,
    )
    return Encoded(dictionary, baskets.pairs(work, dictionary, "rank"), bool(segments))
