"""From mined itemsets to the itemsets and rules that the settings ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from sqlmine.algorithms import Itemsets
from sqlmine.engines.base import Row
from sqlmine.quoting import Number, Sql
from sqlmine.rules.growing import RuleFinder
from sqlmine.rules.index import Index, index_itemsets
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
    sums: Table | None = None  # id, value_1, ...
    last: Row | None = None  # with top_k: how many were chosen, and how the last one stands
    notes: list[str] = field(default_factory=list)
    # The segments in which only the small itemsets of the last count were mined; [1] without by.
    cut_short: Sequence[int] = ()


def choose(
    work: Workspace,
    found: Itemsets,
    baskets: int,
    settings: Settings,
    most_rules: int | None = None,
) -> Selection:
    """`most_rules` bounds the rules that are made on the way, before any filter but confidence."""
    sides, features = side_codes(work, found.dictionary, settings), found.features
    itemsets = work.engine.subquery(
        "selection/kept", found=found, max_size=settings.max_size, sides=sides
    )
    tables = list(filter(None, [found.table, found.dictionary, found.segments]))
    rules, index, n = None, None, Sql("baskets") if found.segments else baskets
    judge = settings.kind != found.kind
    if settings.rules or judge:
        index = index_itemsets(work, itemsets, features)
        if judge:
            splits = index.splits(work)
            ids = work.store(
                "selection/kind",
                ids=index.ids,
                splits=splits,
                kind=settings.kind,
                features=features,
            )
            work.drop(index.ids)
            index = index._replace(ids=ids)
        itemsets = index.ids.name
        tables.append(index.ids)
        if settings.rules:
            finder = RuleFinder(index, found.dictionary, n, settings, sides)
            rules, levels = finder.find(work, most_rules)
            tables += levels
    trimmed = (
        judge or any(sides) or settings.top_k or (found.kind != "frequent" and settings.max_size)
    )
    has_subsets = found.kind == "frequent" and (settings.rules or not any(sides))
    chosen = Selection(
        found,
        n,
        itemsets,
        not (trimmed or any(features)),
        found.min_count if has_subsets else None,
        tables,
        rules,
        index,
    )
    return _commonest(work, chosen, settings.top_k) if settings.top_k else chosen


def with_thresholds(
    work: Workspace, found: Itemsets, segments: Table | str, counts: str | dict[int, int]
) -> Itemsets:
    """The same itemsets in these segments, some of which get a new threshold."""
    if isinstance(counts, dict):
        columns = [pa.array(values, pa.int64()) for values in (counts, counts.values())]
        counts = work.lend("thresholds", pa.table(columns, ["segment", "count"])).name
    table = work.store(
        "segments/with_thresholds", segments=segments, counts=counts, features=found.features
    )
    return found._replace(segments=table, **work.row("segments/lowest", segments=table))


def _commonest(work: Workspace, chosen: Selection, k: int) -> Selection:
    """Cut to the k commonest rules or itemsets, and raise min_count to the count they reach."""
    found, has_rules, last = chosen.found, bool(chosen.rules), None
    cut = {"k": k, "features": found.features}
    if has_rules:
        top = work.store("selection/top_rules", rules=chosen.rules, **cut)
        chosen = replace(chosen, rules=top.name)
    else:
        top = work.store("selection/top_itemsets", itemsets=chosen.itemsets, **cut)
        chosen = replace(chosen, itemsets=top.name)
    if found.segments:
        counts = work.engine.subquery("segments/reached", chosen=top, rules=has_rules, k=k)
        found = with_thresholds(work, found, found.segments, counts)
    else:
        last = work.row("selection/last", chosen=top, rules=has_rules)
        found = found._replace(min_count=last["count"]) if last["chosen"] == k else found
    return replace(
        chosen,
        found=found,
        itemsets=work.engine.subquery("selection/above", itemsets=chosen.itemsets, found=found),
        complete_from=chosen.complete_from and found.min_count,
        tables=list(filter(None, [*chosen.tables, top, found.segments])),
        last=last,
    )
