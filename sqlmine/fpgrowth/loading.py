"""Builds the first FP-tree from the pairs that SQL streams out."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from sqlmine.errors import SqlmineError
from sqlmine.fpgrowth.compiling import Array
from sqlmine.fpgrowth.tree import (
    CODE,
    END,
    FIRST,
    SUPPORT,
    Paths,
    Tree,
    add_holders,
    count_nodes,
    empty_tree,
    insert_items,
)
from sqlmine.interrupts import run_all

_SLICE_LINES = 1 << 23  # Ctrl-C is seen between slices


def as_numpy(column: pa.Array, dtype: type[np.integer]) -> Array:
    """A view of a column with no NULL. Arrow's own conversion imports pandas."""
    if not len(column):
        return np.empty(0, dtype)
    view: Array = np.frombuffer(column.buffers()[1], dtype)[column.offset :][: len(column)]
    view.flags.writeable = False  # Numba compiles once for each kind of array
    return view


def read_paths(batches: Iterator[pa.RecordBatch], lines: Array, baskets: int) -> Paths:
    """Group (basket, item) batches by item. `lines` is the most that each item can have."""
    starts = np.concatenate(([0], np.cumsum(lines)))
    holders = np.empty(starts[-1], np.uint32)
    paths = Paths(holders, starts, starts[:-1].copy(), np.zeros(baskets, np.uint32))
    for batch in batches:
        if not add_holders(paths, as_numpy(batch[0], np.uint32), as_numpy(batch[1], np.uint32)):
            raise SqlmineError("The source changed while it was read. Run again, or mine a copy.")
    return paths


def build_tree(paths: Paths, codes: Array) -> Tree:
    lines = np.cumsum(paths.ends - paths.starts[:-1])
    tree = empty_tree(int(lines[-1]) + 2, len(codes))
    tree.header[:, CODE] = codes
    tree.counts[0] = 0
    free, item = 1, 0
    for end in np.flatnonzero(np.diff(lines // _SLICE_LINES, append=-1)) + 1:
        free, item = insert_items(tree, 0, item, int(end), paths, free), int(end)
    run_all([lambda: count_nodes(tree, 1, free, paths.tips, np.empty(0, np.uint32))], stop=None)
    first, has_nodes = tree.header[:, FIRST], tree.header[:, END] > tree.header[:, FIRST]
    tree.header[:, SUPPORT] = 0
    tree.header[has_nodes, SUPPORT] = np.add.reduceat(
        tree.counts[:free], first[has_nodes], dtype=np.uint32
    )
    return tree
