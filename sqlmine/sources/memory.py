"""Sources that are iterables of baskets."""

import itertools
from collections.abc import Iterable, Mapping, Set
from typing import Any
from uuid import UUID

import pyarrow as pa

from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.source import Rows, Source


def open_baskets(work: Workspace, baskets: Iterable[Any]) -> Source:
    """An iterable of baskets, as one column of arrays."""
    if getattr(baskets, "ndim", 1) > 1:
        raise SqlmineError(
            "A matrix does not say whether its cells are items or flags. Pass a frame with a "
            "column for each item, or matrix.tolist() if each row lists a basket's items."
        )
    if hasattr(baskets, "__arrow_c_stream__") and not hasattr(baskets, "iloc"):
        baskets = pa.chunked_array(baskets).to_pylist()
    baskets = list(baskets.values() if isinstance(baskets, Mapping) else baskets)
    for kind in set(map(type, baskets)):
        if issubclass(kind, str | bytes | Mapping) or not issubclass(kind, Iterable):
            raise SqlmineError(
                f"Each basket is a list, tuple or set of items; got a {kind.__name__}. "
                'For example: [["bread", "milk"], ["bread"]].'
            )
    baskets = list(map(list, baskets))
    try:
        items = as_array(baskets)
    except (pa.ArrowException, OverflowError) as error:
        kinds = set(map(type, itertools.chain.from_iterable(baskets))) - {type(None)}
        names = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise SqlmineError(
            f"The items must be single values of one type; got {names}. "
            "Convert them, for example with str()."
        ) from error
    if items.type in (pa.null(), pa.list_(pa.null())):
        items = items.cast(pa.list_(pa.string()))
    name = work.expose("baskets", pa.table({"items": items}))
    return Source(work, "a Python iterable", Rows(name, rescannable=True))


def as_array(values: Any) -> pa.Array:
    """Python's values in Arrow. NaN is missing, any set is a list, and a UUID is its text."""
    try:
        array = pa.array(values, from_pandas=True)
        if "extension" not in str(array.type):
            return array
    except pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError:
        pass
    return pa.array(list(map(_plain, values)), from_pandas=True)


def _plain(value: object) -> object:
    if isinstance(value, list | tuple | Set):
        return list(map(_plain, value))
    return str(value) if isinstance(value, UUID) else value
