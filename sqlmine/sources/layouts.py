"""Each layout, reduced to a row per basket and item."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from sqlmine.engines.base import Column
from sqlmine.errors import SqlmineError
from sqlmine.sources.cell_types import typed_cells
from sqlmine.sources.frames import FLAG_KINDS, Frame
from sqlmine.sources.lines import Lines, stabilized
from sqlmine.sources.reading import NO, YES, Reading
from sqlmine.sources.source import Rows, Source
from sqlmine.sources.text_tables import TextTable
from sqlmine.workspace import Workspace


def to_lines(source: Source, reading: Reading) -> Lines:
    work = source.work
    keys = [source.column(name) for name in reading.basket_columns]
    rows = _LAYOUTS[str(reading.layout)](source, reading, keys)
    relation = rows.relation
    *key_columns, item = work.engine.columns(f"select * from {relation} as lines")
    if item.kind in ("list", "nested"):
        raise SqlmineError(
            f"Items are single values of one type, such as text or numbers. Those of "
            f"{source.description} are {'of mixed types' if item.type == 'JSON' else item.type}. "
            "Convert them to text first."
        )
    lines = Lines(
        relation=relation,
        keys=[key.name for key in key_columns],
        integer_key=[key.kind for key in key_columns] == ["integer"],
        item=item,
        description=source.description,
        reading=reading,
        notes=source.notes,
        stable=rows.rescannable and not source.shared,
    )
    if not rows.rescannable or reading.fold_case or reading.max_basket_size:
        work.progress.show("Reading the source")
        lines = stabilized(work, lines)
    if reading.fold_case and item.kind in ("text", "enum"):
        lines = replace(lines, relation=work.store("sources/fold_case", lines=lines).name)
    return _without_large_baskets(work, lines) if reading.max_basket_size else lines


def _long(source: Source, reading: Reading, keys: list[Column]) -> Rows:
    item = source.column(str(reading.item))
    if item in keys:
        raise SqlmineError(f'"{reading.item}" is both the basket and the item. Name two columns.')
    rows = source.rows([*keys, item], reading.where)
    relation = source.work.engine.subquery("sources/long", rows=rows.relation, keys=keys, item=item)
    return Rows(relation, rows.rescannable)


def _list(source: Source, reading: Reading, keys: list[Column]) -> Rows:
    if reading.item_columns:
        columns = list(map(source.column, reading.item_columns))
        rows = source.rows(keys, reading.where, columns)
        return _exploded(source, rows, keys, "wide", columns=columns)
    item = source.column(reading.item) if reading.item else source.columns[0]
    rows = source.rows([*keys, item], reading.where)
    return _exploded(source, rows, keys, "list", item=item, separator=reading.separator)


def _onehot(source: Source, reading: Reading, keys: list[Column]) -> Rows:
    columns = list(map(source.column, reading.item_columns))
    plain_frame = isinstance(source, Frame) and not (keys or reading.where)
    if plain_frame and (rows := cast(Frame, source).present_cells(columns)):
        return rows
    rows = source.rows(keys, reading.where, columns)
    typed = [column for column in columns if column.kind in FLAG_KINDS]
    text = [column for column in columns if column.kind not in FLAG_KINDS]
    if text:
        unreadable = source.work.rows("sources/not_onehot", rows=rows, columns=text, yes=YES, no=NO)
        for cell in (row["cell"] for row in unreadable):
            cells = source.work.row("sources/cells_with", rows=rows, columns=text, cell=cell)
            name = text[cells["cells"].index(cell)].name
            raise SqlmineError(
                f'The column "{name}" of {source.description} holds {cell!r}, '
                "which is neither yes, no nor a quantity. Choose the item columns with columns, "
                'or pass layout="attributes".'
            )
    titles = [source.titles[column] for column in typed + text]
    return _exploded(source, rows, keys, "onehot", typed=typed, text=text, titles=titles, yes=YES)


def _attributes(source: Source, reading: Reading, keys: list[Column]) -> Rows:
    work, columns = source.work, list(map(source.column, reading.item_columns))
    rows = source.rows(keys, reading.where, columns)
    table = work.store("sources/keyed", rows=rows.relation, keys=keys, columns=columns)
    spellings = {}
    if isinstance(source, TextTable):
        spellings = typed_cells(work, rows.relation, columns, source.separator)
    relation = work.engine.subquery(
        "sources/attributes",
        rows=table,
        keys=len(keys) or 1,
        columns=columns,
        titles=source.titles,
        spellings=spellings,
        bins=reading.bins,
    )
    return Rows(relation, rescannable=False)


_LAYOUTS: dict[str, Callable[[Source, Reading, list[Column]], Rows]] = {
    "long": _long,
    "list": _list,
    "lines": _list,
    "onehot": _onehot,
    "attributes": _attributes,
}


def _exploded(source: Source, rows: Rows, keys: list[Column], layout: str, **cells: object) -> Rows:
    """Lines from a layout whose template turns each row into an array of items."""
    engine = source.work.engine
    arrays = engine.subquery(f"sources/{layout}", rows=rows.relation, keys=keys, **cells)
    item = engine.columns(f"select {engine.macro('element', 'items', 1)} from {arrays} as a")[0]
    relation = engine.subquery("sources/explode", arrays=arrays, keys=len(keys) or 1, item=item)
    return Rows(relation, rescannable=False)


def _without_large_baskets(work: Workspace, lines: Lines) -> Lines:
    limit = lines.reading.max_basket_size
    large = work.store("sources/large_baskets", lines=lines, limit=limit)
    if not large.rows:
        return lines
    kept = work.store("sources/without_baskets", lines=lines, baskets=large)
    rows = large.rows if lines.row_per_basket else work.row("sources/lines_of", baskets=large)["n"]
    note = f"{large.rows:,} baskets of more than {limit:,} items were left out."
    return replace(lines, relation=kept.name, notes=[*lines.notes, note], rows_too_large=rows)
