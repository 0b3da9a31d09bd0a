"""From mined itemsets to the itemsets and rules that the settings ask for."""

from dataclasses import dataclass, field, replace

from sqlmine.algorithms import Itemsets
from sqlmine.engines.base import Row
from sqlmine.quoting import Number
from sqlmine.rules import Index, find_rules, index_itemsets
from sqlmine.selection.constraints import side_codes
from sqlmine.settings import Settings
from sqlmine.workspace import Table, Workspace


@dataclass(frozen=True)
class Selection:
    found: Itemsets
    baskets: Number
    itemsets: str  # codes, count, kept
    keeps_all: bool  # whether that is the found table, with every row kept
    # From this count up, other rules can be derived: every itemset and its subsets are there.
    complete_from: int | None
    tables: list[Table]  # what the relations read
    rules: str | None = None
    index: Index | None = None
    last: Row | None = None  # with top_k: how many were chosen, and how the last one stands
    notes: list[str] = field(default_factory=list)


def choose(work: Workspace, found: Itemsets, baskets: int, settings: Settings) -> Selection:
    sides = side_codes(work, found.dictionary, settings)
    itemsets = work.engine.subquery(
        "selection/kept",
        itemsets=found.table,
        min_count=found.min_count,
        max_size=settings.max_size,
        sides=sides,
    )
    tables, rules, index = [found.table, found.dictionary], None, None
    judge = settings.kind != found.kind
    if settings.rules or judge:
        index = index_itemsets(work, itemsets)
        if judge:
            splits = index.splits(work)
            ids = work.store("selection/kind", ids=index.ids, splits=splits, kind=settings.kind)
            work.drop(index.ids)
            index, itemsets = index._replace(ids=ids), f"(select codes, count, kept from {ids})"
        tables.append(index.ids)
        if settings.rules:
            rules, levels = find_rules(work, index, found.dictionary, baskets, settings, sides)
            tables += levels
    trimmed = (
        judge or any(sides) or settings.top_k or (found.kind != "frequent" and settings.max_size)
    )
    has_subsets = found.kind == "frequent" and (settings.rules or not any(sides))
    chosen = Selection(
        found,
        baskets,
        itemsets,
        not trimmed,
        found.min_count if has_subsets else None,
        tables,
        rules,
        index,
    )
    return _commonest(work, chosen, settings.top_k) if settings.top_k else chosen


def _commonest(work: Workspace, chosen: Selection, k: int) -> Selection:
    """Cut to the k commonest rules or itemsets, and raise min_count to the count they reach."""
    if chosen.rules:
        top = work.store("selection/top_rules", rules=chosen.rules, k=k)
        chosen = replace(chosen, rules=top.name)
    else:
        top = work.store("selection/top_itemsets", itemsets=chosen.itemsets, k=k)
        chosen = replace(chosen, itemsets=top.name)
    last = work.row("selection/last", chosen=top, rules=bool(chosen.rules))
    reached = last["count"] if last["chosen"] == k else chosen.found.min_count
    return replace(
        chosen,
        found=chosen.found._replace(min_count=reached),
        itemsets=f"(select * from {chosen.itemsets} as itemsets where count >= {reached})",
        complete_from=chosen.complete_from and reached,
        tables=[*chosen.tables, top],
        last=last,
    )
