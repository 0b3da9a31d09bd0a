"""Each layout, reduced to a row per basket and item."""

from collections.abc import Callable

from sqlmine.arguments.expressions import Expression
from sqlmine.arguments.reading import Reading
from sqlmine.errors import SqlmineError, UsageError
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import message
from sqlmine.sources.attributes import read_attributes
from sqlmine.sources.details import detail_columns, number_spellings
from sqlmine.sources.frames import FLAG_KINDS
from sqlmine.sources.keys import Keys
from sqlmine.sources.lines import Lines, stabilized
from sqlmine.sources.marks import NO, YES, padding_mark
from sqlmine.sources.orders import find_continuation, note_returns, quantity_column
from sqlmine.sources.source import POSITION, Rows, Source, own_columns, plain
from sqlmine.sources.titles import names_customer


def to_lines(source: Source, reading: Reading) -> Lines:
    work = source.work
    by, basket = (list(map(source.column, n)) for n in (reading.by or (), reading.basket_columns))
    for name, column in zip(reading.by or (), by, strict=True):
        if isinstance(name, Expression) and not source.inputs([column]):
            raise UsageError(
                message(
                    '`by` would give every row the same "{name}": {sql} names no column. To mine '
                    "only some rows, pass `where`.",
                    name=name,
                    sql=masked(name.sql),
                )
            )
    keys = Keys(
        by,
        basket or ([POSITION] if reading.where or source.has_positions else []),
        source.column(reading.customer) if reading.customer else None,
    )
    if reading.layout == "attributes":
        rows, reading = read_attributes(source, reading, keys)
    else:
        rows = _LAYOUTS[str(reading.layout)](source, reading, keys)
    columns = work.engine.columns(f"select * from {rows.relation} as lines")
    [item] = (column for column in columns if column.name == "item")
    details = [column for column in columns[len(keys.names) :] if column != item]
    if item.kind in ("list", "nested"):
        field = message('Name one of their fields, as in `item="{name}.id"`.', name=reading.item)
        raise SqlmineError(
            message(
                "Items are single values of one type, such as text or numbers. Those of {source} "
                "are {type}. {remedy}",
                source=source.description,
                type="of mixed types" if item.type == "JSON" else item.type,
                remedy=field if item.type.upper().startswith("STRUCT") else "Convert them to text.",
            )
        )
    lines = Lines(
        relation=rows.relation,
        keys=keys.names,
        integer_key=len(keys.names) == 1 and columns[0].kind == "integer",
        item=item,
        description=source.description,
        reading=reading,
        notes=source.notes,
        stable=rows.rescannable and not source.in_database,
        details=[column.name for column in details],
        if_single_items=source.if_single_items,
        likely_customer=None if reading.customer else _likely_customer(source, reading),
    )
    if (
        not rows.rescannable
        or reading.fold_case
        or reading.max_basket_size
        or reading.other_columns
        or reading.target
    ):
        work.progress.show("Reading the source")
        return stabilized(work, lines)
    return lines


def _likely_customer(source: Source, reading: Reading) -> str | None:
    """A column that is titled like a customer, and that is not what is mined."""
    is_basket = reading.basket_columns if len(reading.basket_columns) == 1 else []
    mined = {plain(name) for name in (*is_basket, *reading.item_columns, reading.item or "")}
    titles = [title for title in source.titles.values() if names_customer(title)]
    if any(plain(title) in mined for title in titles):
        return None
    return next(iter(titles), None)


def _long(source: Source, reading: Reading, keys: Keys) -> Rows:
    item, details = source.column(str(reading.item)), detail_columns(source.column, reading)
    if item in keys.basket:
        raise SqlmineError(f'"{reading.item}" is both the basket and the item. Name two columns.')
    by_line = [details[name] for name in details if name == "label" or name.startswith("value")]
    by_line += source.inputs(by_line)
    segments = [column for column in (*keys.by, *source.inputs(keys.by)) if column in source.titles]
    of_orders = [c for c in (*segments, *source.mentioned(reading.where)) if c not in by_line]
    order = [*keys.basket, *segments] if reading.of_events else keys.basket
    source.continuation = find_continuation(source, order, item, own_columns(of_orders))
    quantity = quantity_column(source, reading.where)
    others = [*details.values(), *filter(None, [quantity, keys.customer])]
    rows = source.rows([*keys.by, *keys.basket, item], reading.where, others)
    if quantity:
        note_returns(source, rows.relation, [*keys.by, *keys.basket], quantity)
    if details:  # another database's types are sure only once its rows are here
        loaded = source.work.engine.columns(f"select * from {rows.relation} as source")
        by_name = {column.name: column for column in loaded}
        details = {name: by_name[column.name] for name, column in details.items()}
    features = reading.features
    values = dict(zip(features.sums, map(details.__getitem__, features.value_columns), strict=True))
    relation = source.work.engine.subquery(
        "sources/layouts/long",
        rows=rows.relation,
        keys=keys,
        item=item,
        details=details,
        spellings=number_spellings(source, rows.relation, values),
    )
    return Rows(relation, rows.rescannable)


def _list(source: Source, reading: Reading, keys: Keys) -> Rows:
    sql = source.work.engine
    if reading.item_columns:
        columns = list(map(source.column, reading.item_columns))
        rows = source.rows(keys.columns, reading.where, columns)
        cells = zip(*map(source.sample, columns), strict=True) if source.cells_are_text else ()
        padding = padding_mark([[cell or "" for cell in row] for row in cells])
        wide = sql.subquery(
            "sources/layouts/wide", rows=rows.relation, keys=keys, columns=columns, padding=padding
        )
        return _exploded(source, wide, keys)
    item = source.column(reading.item) if reading.item else source.columns[-1]
    rows = source.rows([*keys.columns, item], reading.where)
    template = (
        "sources/layouts/list_as_array" if item.kind == "list" else "sources/layouts/list_as_text"
    )
    arrays = sql.subquery(
        template, rows=rows.relation, keys=keys, item=item, separator=reading.separator
    )
    return _exploded(source, arrays, keys)


def _onehot(source: Source, reading: Reading, keys: Keys) -> Rows:
    columns = list(map(source.column, reading.item_columns))
    if not (keys.columns or reading.where) and (rows := source.present_cells(columns)):
        return rows
    rows = source.rows(keys.columns, reading.where, columns)
    typed = [column for column in columns if column.kind in FLAG_KINDS]
    text = [column for column in columns if column.kind not in FLAG_KINDS]
    if text:
        unreadable = source.work.rows(
            "sources/layouts/not_onehot", rows=rows, columns=text, yes=YES, no=NO
        )
        for cell in (row["cell"] for row in unreadable):
            cells = source.work.row(
                "sources/layouts/cells_with", rows=rows, columns=text, cell=cell
            )
            name = text[cells["cells"].index(cell)].name
            raise SqlmineError(
                message(
                    'The column "{name}" of {source} holds {cell!r}, which is neither yes, no nor '
                    "a quantity. Choose the item columns with `columns`, or pass "
                    '`layout="attributes"`.',
                    name=name,
                    source=source.description,
                    cell=cell,
                )
            )
    titles = [source.titles[column] for column in typed + text]
    arrays = source.work.engine.subquery(
        "sources/layouts/onehot",
        rows=rows.relation,
        keys=keys,
        typed=typed,
        text=text,
        titles=titles,
        yes=YES,
    )
    return _exploded(source, arrays, keys)


_LAYOUTS: dict[str, Callable[[Source, Reading, Keys], Rows]] = {
    "long": _long,
    "list": _list,
    "lines": _list,
    "onehot": _onehot,
}


def _exploded(source: Source, arrays: str, keys: Keys) -> Rows:
    """Lines from a relation of keys and an array of items."""
    engine = source.work.engine
    item = engine.columns(f"select {engine.macros.element('items', 1)} from {arrays} as a")[0]
    relation = engine.subquery("sources/layouts/explode", arrays=arrays, keys=keys, item=item)
    return Rows(relation, rescannable=False)
