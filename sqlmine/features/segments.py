"""`by`: each segment has its own baskets, its own N and its own threshold.

All are mined in one pass. A segment's number is a part of the basket's key, and an item has a code
in each segment, so the codes of two segments never meet.
"""

from dataclasses import replace

import pyarrow as pa

from sqlmine.arguments.features import Features
from sqlmine.arguments.settings import Settings
from sqlmine.baskets.numbering import Baskets
from sqlmine.baskets.thresholds import with_thresholds
from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.rules.selection import Itemsets
from sqlmine.sources.lines import Lines


def with_segment_as_key(work: Steps, lines: Lines) -> Lines:
    by = lines.reading.features.by_columns
    segments = work.store("features/segments/found", lines=lines, by=by)
    relation = work.store("features/segments/lines", lines=lines, segments=segments, by=by)
    keys = ["segment", *lines.keys[len(by) :]]
    return replace(lines, relation=relation.name, keys=keys, segments=segments)


def counted_segments(work: Steps, baskets: Baskets) -> str:
    """A row for each segment, with its N as `baskets`."""
    return work.engine.subquery("features/segments/counted", lines=baskets.lines, keys=baskets.keys)


def segments_with_thresholds(work: Steps, baskets: Baskets, settings: Settings) -> Table:
    select = with_thresholds(work.engine, counted_segments(work, baskets), settings)
    return work.store_select("thresholds", select)


def lowest_threshold(work: Workspace, segments: Table) -> int:
    return int(work.row("features/segments/lowest", segments=segments)["min_count"])


def with_new_thresholds(
    work: Workspace, found: Itemsets, segments: Table | str, counts: str | dict[int, int]
) -> Itemsets:
    """The same itemsets in these segments, some of which get a new threshold."""
    if isinstance(counts, dict):
        columns = [pa.array(values, pa.int64()) for values in (counts, counts.values())]
        counts = work.expose_arrow("thresholds", pa.table(columns, ["segment", "count"])).name
    table = work.store(
        "features/segments/with_thresholds",
        segments=segments,
        counts=counts,
        features=found.features,
    )
    return found._replace(segments=table, min_count=lowest_threshold(work, table))


def lines_of_segment(work: Workspace, lines: Lines, segment: int) -> Lines:
    """As a source without segments."""
    select = f"select * from {lines.relation} as lines where segment = {segment}"
    return replace(
        lines,
        relation=work.store_select("segment", select).name,
        keys=lines.keys[1:],
        segments=None,
        if_single_items=None,
        reading=replace(lines.reading, by=None),
    )


def segment_name(features: Features, segment: Row) -> str:
    values = zip(features.by, map(segment.get, features.by_columns), strict=True)
    return ", ".join(f"{column} {'NULL' if value is None else value}" for column, value in values)
