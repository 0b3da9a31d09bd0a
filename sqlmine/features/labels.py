"""`label`, `across` and `same`: what the lines say of each item goes into the dictionary."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from sqlmine.arguments.settings import Settings
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.lines import Lines


def with_descriptions(work: Steps, lines: Lines) -> Lines:
    columns = lines.reading.features.item_columns
    return replace(
        lines, descriptions=work.store("features/labels/by_item", lines=lines, columns=columns)
    )


def described(work: Steps, dictionary: Table, lines: Lines) -> Table:
    if not lines.descriptions:
        return dictionary
    return work.store(
        "features/labels/in_dictionary",
        dictionary=dictionary,
        descriptions=lines.descriptions,
        columns=lines.reading.features.item_columns,
    )


def with_ids_for_labels(
    work: Workspace, items: Table | str, settings: Settings, one_each: bool = False
) -> Settings:
    """An id wins over a label. A shared label names all its items, unless one each is needed."""
    given = {name: getattr(settings, name) for name in ("antecedent", "consequent", "exclude")}
    texts = [text for some in given.values() for text in some or ()]
    if not texts:
        return settings
    meant = _checked(work, items_named(work, items, texts), one_each)
    ids = defaultdict(list)
    for row in work.engine.rows(f"select * from {meant} as meant order by id asc"):
        ids[row["text"]].append(row["id"])
    named: dict[str, Any] = {
        name: some and [item for text in some for item in ids.get(text, [text])]
        for name, some in given.items()
    }
    return replace(settings, **named)


def with_labels_as_ids(work: Workspace, lines: Lines, items: str) -> Lines:
    """The same lines, in which an item that is one of those labels has become its id, as text."""
    if lines.item.kind not in ("text", "enum"):
        return lines
    texts = (
        f"(select {work.engine.macros.cast('item', 'text')} as text from {lines.relation} as lines)"
    )
    meant = work.engine.subquery("features/labels/meant", items=items, texts=texts)
    meant = _checked(work, meant, one_each=True)
    table = work.store("features/labels/as_ids", lines=lines, meant=meant)
    [item] = work.engine.columns(f"select item from {table}")
    return replace(lines, relation=table.name, item=item)


def items_named(work: Steps, items: Table | str, texts: list[str]) -> str:
    """A relation of each `text` that names an item, and of that item's `id` as text."""
    sql = work.engine
    listed = sql.macros.explode(sql.literal(texts))
    asked = f"({sql.macros.unnested('(select 1 as one)', ['one'], listed, 'text')})"
    return sql.subquery("features/labels/meant", items=items, texts=asked)


def _checked(work: Workspace, meant: str, one_each: bool) -> str:
    if one_each and (shared := work.rows("features/labels/shared", meant=meant)):
        text = shared[0]["text"]
        labels = listing([repr(row["label"]) for row in shared if row["text"] == text])
        raise SqlmineError(f"Several items have the label {text!r}. Name one of {labels}.")
    return meant
