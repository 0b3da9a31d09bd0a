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
    # No two codes from this one up meet. They rank after all others, and so from this rank up.
    apart_from: int | None = None
    # The dictionary's code, lines and any min_count, where to fetch them would cost a statement.
    by_rank: list[list[int]] | None = None


def encode(
    work: Steps, baskets: Baskets, min_count: Number, segments: Table | None = None
) -> Encoded:
    """With segments, an item has a code in each, and that segment's threshold."""
    select = work.engine.render(
        "baskets/dictionary",
        item_rows=baskets.item_rows,
        kind=baskets.lines.item.kind,
        min_count=min_count,
        segments=segments,
        apart_from=baskets.lines.apart_from,
    )
    if work.live and work.live.engine.runs_python:
        columns = ["code", "lines", "min_count"] if segments else ["code", "lines"]
        arrays = work.engine.render("baskets/by_rank", columns=columns)
        dictionary, row = work.live.store_and_aggregate("dictionary", select, arrays)
        by_rank = [row[column] for column in columns]
    else:
        dictionary, by_rank = work.store_select("dictionary", select), None
    pairs = baskets.pairs(work, dictionary, "rank")
    apart_from = None
    if work.live and (item := baskets.lines.apart_from):
        apart_from = work.live.engine.count(f"(select * from {dictionary} where item < {item})") + 1
    return Encoded(dictionary, pairs, bool(segments), apart_from=apart_from, by_rank=by_rank)
