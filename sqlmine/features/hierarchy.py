"""`levels`: an item's ancestors join its basket, and never join it in an itemset."""

from dataclasses import replace

from sqlmine.baskets.dictionary import Encoded
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.lines import Lines


def with_ancestors(work: Workspace, lines: Lines) -> Lines:
    levels = lines.reading.levels or []
    lineage = work.store("features/hierarchy/lineage", lines=lines, levels=levels)
    details = [column for column in lines.details if column not in lines.reading.level_columns]
    columns = [*lines.keys, "item", *details]
    table = work.store("features/hierarchy/ancestors", lines=lines, levels=levels, columns=columns)
    [item] = work.engine.columns(f"select item from {table}")
    return replace(lines, relation=table.name, item=item, details=details, lineage=lineage)


def with_excluded_pairs(work: Workspace, data: Encoded, lines: Lines) -> Encoded:
    if not lines.lineage:
        return data
    pairs = work.store(
        "features/hierarchy/excluded_pairs",
        lineage=lines.lineage,
        dictionary=data.dictionary,
        segmented=bool(lines.segments),
    )
    return replace(data, excluded_pairs=pairs)
