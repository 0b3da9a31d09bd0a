"""What reading a source finds out about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import NamedTuple

from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.lines import Lines

MAX_BASKETS = 2**30  # numbers of baskets are 32-bit, and up to half of them may be unused
_FEW_BASKETS = 0.02  # as a share of all
_HUGE_BASKET = 30  # lines


class Extent(NamedTuple):
    """What the database can often tell from its statistics alone."""

    rows: int
    keys: range | None  # where the basket key is one integer, and its values lie close together
    items: range | None  # the same for the items


class Outsized(NamedTuple):
    baskets: int
    least_lines: int
    share_of_pairs: float


@dataclass(frozen=True)
class Census:
    rows: int
    sizes: dict[int, int]  # lines in a basket -> baskets
    items: int
    case_variants: Sequence[Row] = ()

    @cached_property
    def baskets(self) -> int:
        return sum(self.sizes.values())

    @cached_property
    def lines(self) -> int:
        """Rows that have a basket key."""
        return sum(size * baskets for size, baskets in self.sizes.items())

    @cached_property
    def line_pairs(self) -> float:
        """Pairs of lines that share a basket."""
        return float(sum(comb(size, 2) * baskets for size, baskets in self.sizes.items()))

    @cached_property
    def outsized(self) -> Outsized | None:
        """The few huge baskets that make most of all pairs, if there are such."""
        huge = pairs = 0
        for size, baskets in sorted(self.sizes.items(), reverse=True):
            huge, pairs = huge + baskets, pairs + comb(size, 2) * baskets
            if huge > _FEW_BASKETS * self.baskets or size < _HUGE_BASKET:
                break
            if pairs > self.line_pairs / 2:
                return Outsized(huge, size, pairs / self.line_pairs)
        return None

    def __post_init__(self) -> None:
        if self.baskets > MAX_BASKETS:
            raise SqlmineError(
                f"The source has {self.baskets:,} baskets, and the limit is {MAX_BASKETS:,}. "
                "Mine a part of it with where."
            )


def measure_extent(work: Workspace, lines: Lines) -> Extent:
    row = work.aggregate(lines.relation, work.engine.render("sources/extent", lines=lines))

    def close_together(column: str) -> range | None:
        lowest, highest = row.get(f"lowest_{column}"), row.get(f"highest_{column}")
        widest = min(row["lines"] + 1000, 2 * MAX_BASKETS - 1)
        if lowest is None or highest is None or highest - lowest > widest:
            return None
        # Counting from 0, where that wastes little, saves a subtraction on every row.
        return range(0 if 0 <= lowest <= (highest - lowest) // 8 + 1 else lowest, highest + 1)

    return Extent(row["lines"], close_together("key"), close_together("item"))
