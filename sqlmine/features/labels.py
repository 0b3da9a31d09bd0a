"""`label` and `across`: what the lines say of each item goes into the dictionary."""

from dataclasses import replace

from sqlmine.engines.workspace import Table, Workspace
from sqlmine.sources.lines import Lines


def with_descriptions(work: Workspace, lines: Lines) -> Lines:
    columns = lines.reading.features.item_columns
    return replace(
        lines, descriptions=work.store("features/labels/by_item", lines=lines, columns=columns)
    )


def described(work: Workspace, dictionary: Table, lines: Lines) -> Table:
    if not lines.descriptions:
        return dictionary
    return work.store(
        "features/labels/in_dictionary",
        dictionary=dictionary,
        descriptions=lines.descriptions,
        columns=lines.reading.features.item_columns,
    )
