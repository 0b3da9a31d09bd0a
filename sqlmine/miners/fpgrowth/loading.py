"""FP-Growth's two scans over Arrow batches of (basket, item): count, then build the tree."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from sqlmine.errors import SqlmineError
from sqlmine.miners.fpgrowth.compiling import Array
from sqlmine.miners.fpgrowth.tree import (
    CODE,
    END,
    FIRST,
    SUPPORT,
    Paths,
    Tree,
    add_holders,
    count_lines,
    empty_tree,
    insert_items,
    sum_weights,
)
from sqlmine.runtime.arrays import as_numpy, pooled

Batches = Iterable[pa.RecordBatch]

TREE_BYTES_PER_LINE = 16  # a holder and, at worst, a node of its own
_SLICE_LINES = 1 << 23  # Ctrl-C is seen between slices
_SPARE_PLACES = 31
_CHANGED = "The source changed while it was read. Run again, or mine a copy."


def first_scan(batches: Batches, baskets: int, items: int) -> tuple[Array, Array]:
    """The lines of each basket, and of each item."""
    basket_lines, item_lines = np.zeros(baskets, np.uint32), np.zeros(items, np.int64)
    for batch in batches:
        if not count_lines(*_columns(batch), basket_lines, item_lines):
            raise SqlmineError(_CHANGED)
    return basket_lines, item_lines


def second_scan(batches: Batches, baskets: int, chosen: Array, lines: Array, items: int) -> Paths:
    """Group the lines of the chosen items, which have so many lines each, by their place there."""
    places = len(chosen) + np.arange(items, dtype=np.uint32) % _SPARE_PLACES
    places[chosen] = np.arange(len(chosen))
    starts = np.concatenate(([0], np.cumsum(lines)))
    holders = pooled(starts[-1] + 1, np.uint32)
    paths = Paths(
        holders,
        starts,
        np.append(starts[:-1], [starts[-1]] * _SPARE_PLACES),
        np.zeros(baskets, np.uint32),
    )
    for batch in batches:
        if not add_holders(paths, places, len(chosen), *_columns(batch)):
            raise SqlmineError(_CHANGED)
    if (paths.ends[: len(chosen)] != starts[1:]).any():
        raise SqlmineError(_CHANGED)
    return paths


def build_tree(paths: Paths, codes: Array, hashed: bool = False) -> Tree:
    tree = empty_tree(len(paths.holders) + 1, len(codes), hashed)
    tree.header[:, CODE] = codes
    tree.counts[0] = 0
    free, item = 1, 0
    for end in np.flatnonzero(np.diff(paths.starts[1:] // _SLICE_LINES, append=-1)) + 1:
        free, item = insert_items(tree, 0, item, int(end), paths, free), int(end)
    sum_weights(tree, tree.counts, 1, free, paths.tips, np.empty(0, np.uint32))
    if hashed:  # with one seed, so that all shards agree
        numbers = np.random.default_rng(0).integers(2**32, size=len(paths.tips), dtype=np.uint32)
        sum_weights(tree, tree.hashes, 1, free, paths.tips, numbers)
    first, has_nodes = tree.header[:, FIRST], tree.header[:, END] > tree.header[:, FIRST]
    tree.header[:, SUPPORT] = 0
    tree.header[has_nodes, SUPPORT] = np.add.reduceat(
        tree.counts[:free], first[has_nodes], dtype=np.uint32
    )
    return tree


def _columns(batch: pa.RecordBatch) -> tuple[Array, Array]:
    return as_numpy(batch[0], np.uint32), as_numpy(batch[1], np.uint32)
