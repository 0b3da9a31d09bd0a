"""Other rules from stored itemsets, where those are enough."""

from typing import TypedDict

from sqlmine.arguments.checks import check_keywords
from sqlmine.arguments.settings import Items, Settings
from sqlmine.baskets.thresholds import with_thresholds
from sqlmine.engines.base import Row
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.features.constraints import absent_items
from sqlmine.features.labels import with_ids_for_labels
from sqlmine.features.segments import with_new_thresholds
from sqlmine.pipeline.tallies import Tallies
from sqlmine.pipeline.to_rules import to_rules
from sqlmine.results.contents import Contents
from sqlmine.results.summary import FORMAT_VERSION, now
from sqlmine.rules.selection import Itemsets, Selection
from sqlmine.runtime.messages import message


class RuleSettings(TypedDict, total=False):
    min_support: float | None
    min_count: int | None
    top_k: int | None
    min_confidence: float
    min_lift: float | None
    min_customers: int | None
    max_size: int | None
    max_antecedent: int | None
    max_consequent: int | None
    antecedent: Items
    consequent: Items
    max_results: int


def derive(work: Workspace, result: Contents, changes: RuleSettings) -> tuple[Selection, Row]:
    check_keywords(changes, RuleSettings)
    stored, parts, features = result.summary, result.parts, result.features
    if stored["complete_from"] is None:
        raise _mine_again(message("the counts of subsets, which `rules=False` did not keep"))
    given = bool({"min_support", "min_count"} & set(changes))
    threshold = {"min_support": None, "min_count": None} if given else {}
    settings = Settings.from_summary(
        {**stored, "top_k": None, **threshold, **changes, "rules": True}
    )
    if settings.min_customers and not features.customer:
        raise _mine_again(message("`customer`, to count the customers of each rule"))
    if features.label:
        settings = with_ids_for_labels(work, parts.items, settings)
    counts = (
        _thresholds(work, result, settings)
        if given
        else [row["complete_from"] for row in result.runs]
    )
    for row, min_count in zip(result.runs, counts, strict=True):
        _check_enough(row, settings, min_count)

    # Copies, so that the new result outlives a drop or a replace of this one.
    dictionary = work.store_copy("dictionary", parts.items)
    copied = ", ".join(
        ["codes", "count", *features.itemset_sum_columns, *features.customer_columns]
    )
    itemsets = work.store_select(
        "itemsets",
        f"select {copied} from {parts.itemsets} as itemsets where count >= {min(counts)}",
    )
    found = Itemsets(itemsets, min(counts), dictionary, features=features)
    if features.by:
        by_segment = {row["segment"]: n for row, n in zip(result.runs, counts, strict=True)}
        found = with_new_thresholds(work, found, parts.run, by_segment)
    [item] = work.engine.columns(f"select item from {dictionary}")
    for name in ("antecedent", "consequent"):
        added = [text for text in getattr(settings, name) or () if text not in (stored[name] or ())]
        for text in absent_items(work, dictionary.name, item, added):
            raise _mine_again(f"itemsets with {text!r}, which is not among the frequent items")
    tallies = Tallies.as_stored(work, features)
    chosen = to_rules(work, found, stored["baskets"], settings, tallies)
    if not given:
        _check_not_among_ties(work, result, chosen, settings)
    summary = {
        **stored,
        **settings.as_summary(),
        "format_version": FORMAT_VERSION,
        "created_at": now(),
        "notes": stored["source_notes"],
    }
    summary |= {"min_count": chosen.found.min_count, "complete_from": chosen.complete_from}
    return tallies.with_all(chosen), summary


def _thresholds(work: Workspace, result: Contents, settings: Settings) -> list[int]:
    """For each row of the summary, in order."""
    segment = "segment" if result.features.by else "1 as segment"
    counted = f"(select {segment}, baskets from {result.parts.run} as run)"
    rows = work.engine.rows(
        with_thresholds(work.engine, counted, settings) + "\norder by segment asc"
    )
    return [row["min_count"] for row in rows]


def _check_enough(stored: Row, settings: Settings, min_count: int) -> None:
    if min_count < stored["complete_from"]:
        raise _mine_again(
            f"itemsets in {min_count:,} baskets, and only those in at least "
            f"{stored['complete_from']:,} are stored"
        )
    if stored["max_size"] and (settings.max_size or stored["max_size"] + 1) > stored["max_size"]:
        raise _mine_again(f"itemsets of more than {stored['max_size']} items, which are not stored")
    for name in ("antecedent", "consequent"):
        if stored[name] and not set(getattr(settings, name) or [None]) <= set(stored[name]):
            raise _mine_again(f"itemsets beyond the {name} {stored[name]}, which are not stored")


def _check_not_among_ties(
    work: Workspace, result: Contents, chosen: Selection, settings: Settings
) -> None:
    """Where top_k met vast ties, only enough rules from above them make a whole answer."""
    tied = [row for row in result.runs if row["complete_from"] > row["min_count"]]
    if tied and settings.top_k:
        counted = work.rows("pipeline/rules_by_segment", chosen=chosen)
        filled = {row["segment"] for row in counted if row["rules"] == settings.top_k}
        tied = [row for row in tied if row.get("segment", 1) not in filled]
    if tied:
        above = max(row["complete_from"] for row in result.runs)
        instead = message(" `min_count={above}` gives the rules above that count.", above=above)
        raise SqlmineError(
            message(
                "That needs all the itemsets in exactly {count:,} baskets{of_segment}, which were "
                "too many to store. Mine again with the new settings.{instead}",
                count=max(row["min_count"] for row in tied),
                of_segment=" of a segment" if result.features.by else "",
                instead=instead if any(row["baskets"] >= above for row in result.runs) else "",
            )
        )


def _mine_again(needed: str) -> SqlmineError:
    return SqlmineError(
        message("That needs {needed}. Mine again with the new settings.", needed=needed)
    )
