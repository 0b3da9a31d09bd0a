"""The lines of a table that a script will read, and that sqlmine never sees."""

from dataclasses import replace
from functools import partial

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.engines.quoting import as_query, split_name
from sqlmine.engines.workspace import Steps, Table
from sqlmine.runtime.masking import masked
from sqlmine.sources.details import detail_columns
from sqlmine.sources.keys import Keys
from sqlmine.sources.lines import Address, Lines
from sqlmine.sources.source import Rows


def copy_unseen(script: Steps, source: str, reading: Reading) -> Table:
    """A copy of the source's columns, under the names that lines have."""
    sql, query = script.engine, as_query(source)
    rows = f"(\n{query}\n)" if query else sql.identifier(*split_name(source))
    if reading.where:
        rows = sql.subquery(
            "sources/where", rows=rows, where=reading.where, position=None, in_database=True
        )
    for expression in reading.expressions:
        rows = sql.subquery(
            "sources/computed",
            rows=Rows(rows, rescannable=False),
            expression=expression.sql,
            name=_column(reading, expression).name,
            kind=None,
        )
    keys, item, details = _columns(reading)
    return script.store(
        "sources/layouts/long", rows=rows, keys=keys, item=item, details=details, spellings={}
    )


def unseen_lines(script: Steps, copy: Table, source: str, reading: Reading) -> Lines:
    """The item column's type is unknown, so the script checks that it compares text exactly."""
    check = script.store("sources/items_are_exact", lines=copy)
    keys, item, details = _columns(reading)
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
        details=list(details),
    )


def _columns(reading: Reading) -> tuple[Keys, Column, dict[str, Column]]:
    column = partial(_column, reading)
    by, basket = (list(map(column, names)) for names in (reading.by or (), reading.basket_columns))
    return Keys(by, basket), column(str(reading.item)), detail_columns(column, reading)


def _column(reading: Reading, name: str) -> Column:
    """An expression's own name may be that of a column, so its column gets a number."""
    numbers = [at for at, expression in enumerate(reading.expressions) if expression is name]
    return Column(f"sqlmine_{numbers[0]}" if numbers else name, type="", kind="")
