"""profile(): what a source looks like, and what each threshold would yield."""

import bisect
import itertools
from dataclasses import dataclass
from typing import Unpack

import pyarrow as pa

from sqlmine.analysis.yields import EXACT_ITEMSETS, ItemsetCurve, subsets_of_a_basket
from sqlmine.arguments.checks import check_keywords
from sqlmine.arguments.reading import Reading, ReadingArguments
from sqlmine.arguments.settings import Items, Settings
from sqlmine.baskets.thresholds import thresholds_of_supports
from sqlmine.engines.connections import Connection
from sqlmine.pipeline.mining import read_and_count
from sqlmine.pipeline.starting import start_run
from sqlmine.pipeline.summarizing import source_notes
from sqlmine.runtime.messages import joined

_TOP_ITEMS = 10
_LADDER = [0.9, 0.7] + [float(f"{step}e-{power}") for power in range(1, 10) for step in (5, 2, 1)]


@dataclass(frozen=True)
class Profile:
    """What `profile` found.

    Attributes:
        baskets: The number of baskets.
        items: The number of distinct items.
        sizes: How many baskets have each size: size, baskets.
        top_items: The commonest items: item, count, support.
        supports: What each threshold would give: min_support, min_count, itemsets, exact.
        notes: What the data shows that may not be what you think.
    """

    baskets: int
    items: int
    sizes: pa.Table
    top_items: pa.Table
    supports: pa.Table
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
    """Basket sizes, the commonest items, and how many itemsets each level of support gives.

    Args:
        source: A table's or view's name, a SELECT, a file or glob, a frame, or a list of baskets.
        con: The database to work in. By default, a private DuckDB in memory.
        exclude: Items to leave out.
        max_size: Count only the itemsets of at most so many items.
        into: A DuckDB connection or file for the work, so that `con` is only read.
        memory_limit: Such as "2GB", for FP-Growth and for a DuckDB that sqlmine opens.
        progress: Show the steps on standard error. By default, on a terminal or in a notebook.
        **reading: How to read the source, as in `mine`: basket, item, layout, columns, separator,
            bins, header, encoding, sheet, fold_case, where and max_basket_size.
    """
    settings = Settings(min_count=1, exclude=exclude, max_size=max_size, rules=False)
    check_keywords(reading, ReadingArguments)
    how = Reading(**reading)
    with (
        start_run(source, con, into=into, memory_limit=memory_limit, progress=progress) as (
            work,
            _,
        ),
        read_and_count(work, source, how, settings) as search,
    ):
        engine, lines, baskets = work.engine, search.lines, search.census.baskets
        sizes = engine.arrow(engine.render("baskets/distinct_sizes", lines=lines))
        top = engine.arrow(engine.render("baskets/commonest", lines=lines, n=_TOP_ITEMS))
        found = search.commonest(EXACT_ITEMSETS)
        curve = ItemsetCurve(work.rows("pipeline/histogram", found=found), found.min_count)
        thresholds = thresholds_of_supports(work, baskets, _LADDER)
    engine.close()
    subsets = sum(
        row["baskets"] * subsets_of_a_basket(row["size"], max_size) for row in sizes.to_pylist()
    )
    highest_support = {thresholds[support]: support for support in reversed(_LADDER)}
    ladder = [
        {
            "min_support": support,
            "min_count": count,
            "itemsets": curve.itemsets(count, subsets),
            "exact": count >= curve.exact_from,
        }
        for count, support in sorted(highest_support.items(), reverse=True)
    ]
    shares = pa.array([count / baskets for count in top["count"].to_pylist()], pa.float64())
    top = top.append_column("support", shares)
    supports = pa.Table.from_pylist(ladder)
    return Profile(baskets, search.census.items, sizes, top, supports, source_notes(search))
