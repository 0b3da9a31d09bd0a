"""`antecedent`, `consequent` and `exclude`, pushed into the lines before any miner sees them."""

import difflib
from dataclasses import replace

from sqlmine.arguments.settings import Settings
from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.baskets.numbering import Baskets
from sqlmine.engines.base import Column
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.errors import BadValue, SqlmineError
from sqlmine.features.labels import items_named, with_ids_for_labels
from sqlmine.rules.selection import Itemsets, SideCodes
from sqlmine.sources.lines import Lines


def absent_items(work: Workspace, relation: str, item: Column, texts: list[str]) -> list[str]:
    if not texts:
        return []
    try:
        present = work.rows(
            "features/constraints/present", relation=relation, item=item, texts=texts
        )
    except BadValue:  # not every engine has a cast that can fail quietly
        if len(texts) == 1:
            return texts
        return [text for text in sorted(texts) if absent_items(work, relation, item, [text])]
    return sorted(set(texts) - {row["text"] for row in present})


def checked_items(work: Workspace, lines: Lines, settings: Settings) -> Settings:
    """The same settings, with their items spelled as in the lines."""
    labels = lines.descriptions if lines.reading.label else None
    if labels:
        settings = with_ids_for_labels(work, labels, settings)
    if lines.reading.fold_case and lines.item.kind in ("text", "enum"):
        for name in ("antecedent", "consequent", "exclude"):
            if texts := getattr(settings, name):
                found = work.rows("features/constraints/folded", lines=lines, texts=texts)
                kept = {row["text"]: row["item"] for row in found}
                items = [kept.get(text, text) for text in texts]
                settings = replace(settings, **{name: items})  # type: ignore[arg-type]
    _check_present(work, lines.relation, lines.item, settings, labels)
    return settings


def _check_present(
    work: Workspace, relation: str, item: Column, settings: Settings, labels: Table | None
) -> None:
    """Refuse an item that is not in the relation: it is likelier a slip than a question."""
    wanted = [*(settings.antecedent or ()), *(settings.consequent or ())]
    if both := [text for text in settings.exclude or () if text in wanted]:
        raise SqlmineError(f"{both[0]!r} is both excluded and asked for. Leave it out of one.")
    for text in absent_items(work, relation, item, wanted + (settings.exclude or [])):
        known = work.rows("features/constraints/names", relation=relation, labels=labels)
        names = [
            row[spelling] for spelling in ("label", "name") for row in known if spelling in row
        ]
        by_case = {name.casefold(): name for name in reversed(names)}
        near = [name for name in by_case if text.casefold() in name][:3]
        near += difflib.get_close_matches(text.casefold(), by_case, 3)
        similar = ", ".join(repr(by_case[name]) for name in dict.fromkeys(near))
        hint = (
            f"Did you mean {similar}?" if near else f"The commonest items: {', '.join(names[:5])}."
        )
        raise SqlmineError(f"The item {text!r} does not occur. {hint}")


def without_excluded(work: Steps, lines: Lines, settings: Settings) -> Lines:
    if not settings.exclude:
        return lines
    meant = None
    if lines.reading.label and lines.descriptions and not work.live:  # a run has the ids already
        meant = work.store_copy("meant", items_named(work, lines.descriptions, settings.exclude))
    relation = work.engine.subquery(
        "features/constraints/without_excluded", lines=lines, texts=settings.exclude, meant=meant
    )
    return replace(lines, relation=relation)


def in_focus(work: Workspace, lines: Lines, settings: Settings) -> Lines:
    """Only the baskets that could hold an itemset with the items that are asked for."""
    lists = [texts for texts in (settings.antecedent, settings.consequent) if texts]
    focused = work.store("features/constraints/focus", lines=lines, lists=lists)
    return replace(lines, relation=focused.name, details=())


def side_codes(steps: Steps, dictionary: Table | str, settings: Settings) -> SideCodes:
    def codes(texts: list[str] | None) -> list[int] | None:
        if not texts:
            return None
        work = steps.live
        assert work, "a script has no antecedent or consequent"
        [item] = work.engine.columns(f"select item from {dictionary} as items")
        rows = work.rows(
            "features/constraints/codes", dictionary=dictionary, item=item, texts=texts
        )
        return [row["code"] for row in rows] or [0]  # no item has the code 0

    return SideCodes(codes(settings.antecedent), codes(settings.consequent))


def recounted(work: Workspace, found: Itemsets, baskets: Baskets, settings: Settings) -> Itemsets:
    """Itemsets that were mined in the baskets in focus, with their counts in all baskets."""
    work.progress.show("Counting the sides of rules in all baskets")
    sides = side_codes(work, found.dictionary, settings)
    itemsets = work.engine.subquery("rules/kept_itemsets", found=found, max_size=None, sides=sides)
    with work.step() as keep:
        others = work.store("features/constraints/not_kept", itemsets=itemsets)
        lines = baskets.coded(work, found.dictionary)
        counts = holders_of(work, members_of(work, others.name), lines).counts(lines)
        keep.append(
            work.store(
                "features/constraints/recounted", itemsets=itemsets, others=others, counts=counts
            )
        )
    return found._replace(table=keep[0])
