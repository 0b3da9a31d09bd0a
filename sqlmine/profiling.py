"""profile(): what a source looks like, and what each threshold would yield."""

import bisect
import itertools
import math
from dataclasses import dataclass
from typing import Unpack

import pyarrow as pa

from sqlmine.engines.base import Row
from sqlmine.engines.connections import Connection
from sqlmine.messages import joined
from sqlmine.results.summary import source_notes
from sqlmine.running import Venue
from sqlmine.selection.segments import open_search
from sqlmine.settings import Items, Settings
from sqlmine.sources import read_lines
from sqlmine.sources.reading import Reading, ReadingArguments, check_keywords

EXACT_ITEMSETS = 300_000
_TOP_ITEMS = 10
_LADDER = [0.9, 0.7] + [float(f"{step}e-{power}") for power in range(1, 10) for step in (5, 2, 1)]


@dataclass(frozen=True)
class Profile:
    baskets: int
    items: int
    sizes: pa.Table  # size, baskets
    top_items: pa.Table  # item, count, support
    supports: pa.Table  # min_support, min_count, itemsets, exact
    notes: list[str]

    def describe(self) -> str:
        """The baskets and their sizes in a few lines of text."""
        sizes, baskets = self.sizes["size"].to_pylist(), self.sizes["baskets"].to_pylist()
        text = f"{self.baskets:,} baskets and {self.items:,} items"
        if sizes:
            up_to = list(itertools.accumulate(baskets))
            half, most = (
                sizes[bisect.bisect_left(up_to, share * self.baskets)] for share in (0.5, 0.99)
            )
            text += (
                f"; half hold up to {half:,} items, 99% up to {most:,}, the largest {sizes[-1]:,}"
            )
        return joined("\n", [text, *self.notes])

    def __repr__(self) -> str:
        top = ", ".join(
            f"{row['item']} ({row['support']:.1%})" for row in self.top_items.to_pylist()
        )
        ladder = (
            f"  min_support={row['min_support']:<7g} {'' if row['exact'] else 'about '}"
            f"{row['itemsets']:{',.0f' if row['exact'] else '.1g'}} itemsets"
            for row in self.supports.to_pylist()
        )
        return "\n".join([self.describe(), f"Commonest: {top}", *ladder])


def profile(
    source: object,
    con: Connection = None,
    *,
    exclude: Items = None,
    max_size: int | None = None,
    into: Connection = None,
    memory_limit: str | int | None = None,
    progress: bool | None = None,
    **reading: Unpack[ReadingArguments],
) -> Profile:
    """Basket sizes, the commonest items, and how many itemsets each level of support gives."""
    settings = Settings(min_count=1, exclude=exclude, max_size=max_size, rules=False)
    check_keywords(reading, ReadingArguments)
    how = Reading(**reading)
    with Venue.pick(locals()).opened(shape=None) as (work, _):
        engine = work.engine
        search = open_search(work, read_lines(work, source, how), settings)
        lines, baskets = search.lines, search.census.baskets
        sizes = engine.arrow(engine.render("profile/sizes", lines=lines))
        top = engine.arrow(engine.render("baskets/commonest", lines=lines, n=_TOP_ITEMS))
        found = search.commonest(EXACT_ITEMSETS)
        known = _Known(work.rows("selection/histogram", found=found), found.min_count)
        notes = source_notes(search)
    engine.close()
    subsets = sum(row["baskets"] * _subsets(row["size"], max_size) for row in sizes.to_pylist())
    counts = {
        Settings(min_support=support).threshold(baskets): support for support in reversed(_LADDER)
    }
    ladder = [
        {
            "min_support": support,
            "min_count": count,
            "itemsets": known.itemsets(count, subsets),
            "exact": count >= known.exact_from,
        }
        for count, support in sorted(counts.items(), reverse=True)
    ]
    shares = pa.array([count / baskets for count in top["count"].to_pylist()], pa.float64())
    top = top.append_column("support", shares)
    return Profile(baskets, search.census.items, sizes, top, pa.Table.from_pylist(ladder), notes)


@dataclass(frozen=True)
class _Known:
    histogram: list[Row]  # count, and the itemsets that reach it; the highest count first
    exact_from: int

    def itemsets(self, min_count: int, subsets: float) -> float:
        """Counted where the search reached; below that, its last stretch is continued."""
        reached = bisect.bisect_right(self.histogram, -min_count, key=lambda row: -row["count"])
        counted = float(self.histogram[reached - 1]["itemsets"]) if reached else 0.0
        if min_count >= self.exact_from:
            return counted
        # Every frequent itemset is a subset of min_count baskets or more.
        most = subsets / min_count
        earlier = [row for row in self.histogram if row["itemsets"] <= counted / 4]
        if min_count == 1 or not earlier or counted < EXACT_ITEMSETS / 100:  # a cliff, not a slope
            return most
        slope = math.log(counted / earlier[-1]["itemsets"], earlier[-1]["count"] / self.exact_from)
        return min(
            max(counted * (self.exact_from / min_count) ** min(slope, 30), EXACT_ITEMSETS), most
        )


def _subsets(size: int, max_size: int | None) -> float:
    if max_size is None:
        return 2.0 ** min(size, 900) - 1
    return float(min(sum(math.comb(size, k) for k in range(1, min(max_size, size) + 1)), 2**900))
