"""The lines of a table that a script will read, and that sqlmine never sees."""

from dataclasses import replace

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.engines.quoting import as_query, split_name
from sqlmine.engines.workspace import Steps, Table
from sqlmine.runtime.masking import masked
from sqlmine.sources.keys import Keys
from sqlmine.sources.lines import Address, Lines


def copy_unseen(script: Steps, source: str, reading: Reading) -> Table:
    """A copy of the source's keys and items, under the names that lines have."""
    sql, query = script.engine, as_query(source)
    rows = f"(\n{query}\n)" if query else sql.identifier(*split_name(source))
    if reading.where:
        rows = sql.subquery(
            "sources/where", rows=rows, where=reading.where, position=None, in_database=True
        )
    keys, item = _columns(reading)
    return script.store("sources/layouts/long", rows=rows, keys=keys, item=item, details={})


def unseen_lines(script: Steps, copy: Table, source: str, reading: Reading) -> Lines:
    """The item column's type is unknown, so the script checks that it compares text exactly."""
    check = script.store("sources/items_are_exact", lines=copy)
    keys, item = _columns(reading)
    return Lines(
        relation=f"(select * from {copy} where (select are_exact from {check}))",
        keys=keys.names,
        integer_key=False,
        item=item,
        description=masked(as_query(source) or source),
        reading=replace(reading, layout="long"),
        notes=[],
        stable=True,
        reread=Address(source),
    )


def _columns(reading: Reading) -> tuple[Keys, Column]:
    *basket, item = (Column(name, type="", kind="") for name in reading.named_columns)
    return Keys([], basket), item
