"""Each layout, reduced to a row per basket and item."""

from dataclasses import dataclass, replace

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.sources.reading import Reading
from sqlmine.sources.source import Source
from sqlmine.workspace import Workspace


@dataclass(frozen=True)
class Lines:
    """A relation of key_1, key_2, ... and item. An empty basket has a line with no item."""

    relation: str
    keys: list[str]
    integer_key: bool
    item: Column
    description: str
    reading: Reading  # with what was inferred filled in
    notes: list[str]


def to_lines(work: Workspace, source: Source, reading: Reading) -> Lines:
    engine = work.engine
    rows = source.relation
    if reading.where:
        rows = engine.subquery("sources/where", source=rows, where=reading.where)
        try:
            engine.columns(f"select * from {rows} as source")
        except SqlmineError as error:
            raise SqlmineError(
                f"where={reading.where!r} is not a condition on {source.description}. {error} "
                f"Its columns: {source.listing()}."
            ) from error
    if reading.layout == "lines":
        select = engine.render("sources/list", source=rows, item=source.columns[0])
    else:
        if not (reading.basket_columns and reading.item):
            raise SqlmineError(
                f"Say which columns of {source.description} are the basket and the item: "
                f'pass basket="..." and item="...". Its columns: {source.listing()}.'
            )
        keys = [source.column(name) for name in reading.basket_columns]
        item = source.column(reading.item)
        reading = replace(reading, layout="long", basket=[k.name for k in keys], item=item.name)
        select = engine.render("sources/long", source=rows, keys=keys, item=item)
    *keys, item = engine.columns(select)
    if item.kind in ("list", "nested"):
        raise SqlmineError(f"Items are single values such as text or numbers; got {item.type}.")
    relation = f"(\n{select}\n)"
    if reading.where or reading.layout != "long" or not source.rescannable:
        work.progress.show("Reading the source")
        relation = work.store_select("lines", select).name
    integer_key = [key.kind for key in keys] == ["integer"]
    names = [key.name for key in keys]
    return Lines(relation, names, integer_key, item, source.description, reading, source.notes)
