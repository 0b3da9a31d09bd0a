"""Marks the itemsets that a run keeps. The others still serve as the sides of rules."""

from typing import TYPE_CHECKING

from sqlmine.arguments.settings import Settings
from sqlmine.baskets.random_keys import seeds
from sqlmine.engines.quoting import Number, Sql
from sqlmine.engines.workspace import Steps, Workspace
from sqlmine.rules.in_memory import subsets_in_memory
from sqlmine.rules.index import Index, index_itemsets
from sqlmine.rules.selection import Itemsets, Selection, SideCodes

if TYPE_CHECKING:
    from sqlmine.miners.fpgrowth.subsets import Subsets


def keep_itemsets(
    work: Steps, found: Itemsets, baskets: Number, settings: Settings, sides: SideCodes
) -> Selection:
    """By size, by the items asked for, and by kind."""
    itemsets = work.engine.subquery(
        "rules/kept_itemsets", found=found, max_size=settings.max_size, sides=sides
    )
    must_judge_kind = settings.kind != found.kind
    index = None
    if work.live and (subsets := subsets_in_memory(work, found, settings, sides)):
        index = _index_from(work.live, subsets, found, settings)
    elif settings.rules or must_judge_kind:
        index = index_itemsets(work, itemsets, found.features, settings.max_size)
        index = _of_kind(work, index, settings.kind) if must_judge_kind else index
    may_be_too_long = found.kind != "frequent" and settings.max_size
    is_filtered = must_judge_kind or any(sides) or settings.top_k or may_be_too_long
    has_subsets = found.kind == "frequent" and (settings.rules or not any(sides))
    return Selection(
        found=found,
        baskets=Sql("baskets") if found.segments else baskets,
        itemsets=index.ids.name if index else itemsets,
        is_unfiltered=not is_filtered and not any(found.features),
        complete_from=found.min_count if has_subsets else None,
        tables=list(
            filter(
                None, [found.table, found.dictionary, found.segments, index.ids if index else None]
            )
        ),
        index=index,
    )


def _index_from(work: Workspace, subsets: Subsets, found: Itemsets, settings: Settings) -> Index:
    numbered = work.expose_arrow("numbered", subsets.with_ids())
    itemsets = work.engine.subquery(
        "rules/kept_itemsets",
        found=found._replace(table=numbered),
        max_size=settings.max_size,
        sides=SideCodes(),
        has_ids=True,
    )
    ids = work.store("rules/ids", itemsets=itemsets, seed=None, features=found.features)
    work.drop(numbered)
    return Index(ids, next(seeds()), subsets.largest, found.features, subsets)


def _of_kind(work: Steps, index: Index, kind: str) -> Index:
    ids = work.store(
        "rules/closed_or_maximal",
        ids=index.ids,
        splits=index.splits(work),
        kind=kind,
        features=index.features,
    )
    work.drop(index.ids)
    return index._replace(ids=ids)
