"""The FP-tree in flat arrays, and two other forms for baskets that a tree would not compress.

Items are numbered from 0, the commonest first. In a tree, node 0 is the root, and the nodes of an
item lie side by side, so the header table holds a range where the paper has a linked list.

As rows, each basket is a path that shares no node: its items lie side by side in `rows`, and a node
is only where that row starts.

As bit sets, an item's FIRST is where its words start, which have a bit for each basket.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.runtime.arrays import pooled
from sqlmine.runtime.kernels.compiling import Array, kernel, signed, step
from sqlmine.runtime.kernels.vectors import NUMBERS, copy_numbers, numbers_before, prefetch

PARENT, ITEM = range(2)
FIRST, END, SUPPORT, CODE = range(4)
_ROWS_AHEAD = 24  # are on their way from memory while one is copied


class Tree(NamedTuple):
    nodes: Array  # per node: PARENT and ITEM
    counts: Array  # per node; as rows, just enough ones
    hashes: Array  # per node: the sum of its baskets' random numbers; only for closed itemsets
    header: Array  # per item: FIRST and END of its nodes, SUPPORT, CODE
    words: Array
    rows: Array = np.empty(0, np.uint32)
    row_starts: Array = np.empty(0, np.uint32)  # per node


class Paths(NamedTuple):
    """Weighted sets of items, grouped by item: baskets, or a conditional pattern base."""

    holders: Array  # for one item after another, the paths that hold it
    starts: Array  # per item: where its holders start
    ends: Array  # per item: where they end
    tips: Array  # per path: its deepest node so far


def empty_tree(nodes: int, items: int, hashed: bool, words: int = 0) -> Tree:
    return Tree(
        pooled((nodes, 2), np.uint32),
        pooled(nodes, np.uint32),
        pooled(nodes * hashed, np.uint32),
        np.empty((items, 4), np.int64),
        pooled(words, np.uint64),
    )


@kernel
def insert_items(tree: Tree, base: int, start: int, stop: int, paths: Paths, free: int) -> int:
    """Extend the paths by a node for each of these items, and return the next free node.

    All paths grow together, an item at a time, so a node's child for the item can only be its
    newest child. Until the tree is whole, `counts` holds that child in place of a count.
    """
    nodes, newest_child, tips = tree.nodes, tree.counts, paths.tips
    for item in range(start, stop):
        first = free
        for path in paths.holders[paths.starts[item] : paths.ends[item]]:
            tip = tips[path]
            if tip < first:  # else the path holds the item twice
                # The free node is filled in even when it is not needed: a branch costs more.
                nodes[np.uint64(free), PARENT] = tip
                nodes[np.uint64(free), ITEM] = item
                newest_child[np.uint64(free)] = 0
                is_new = newest_child[tip] < first
                newest_child[tip] = tips[path] = free if is_new else newest_child[tip]
                free += int(is_new)
        tree.header[base + item, FIRST], tree.header[base + item, END] = first, free
    return free


@kernel
def sum_weights(tree: Tree, sums: Array, first: int, end: int, tips: Array, weights: Array) -> None:
    """Give each node the weight of the paths through it. No weights means 1 each."""
    sums[0] = 0
    sums[first:end] = 0
    for path in range(len(tips)):
        sums[tips[path]] += weights[path] if len(weights) else 1
    for node in range(end - 1, first - 1, -1):
        sums[tree.nodes[np.uint64(node), PARENT]] += sums[np.uint64(node)]


@step
def pattern_base(tree: Tree, slot: int, wanted: int, paths: Array, items: Array) -> int:
    """List an item's conditional pattern base as (path, item) entries; -1 if they do not fit.

    Path p is the way up from the item's p-th node, and has that node's count. Only the first
    `wanted` items are needed, and rows leave out the others.
    """
    first, end = tree.header[slot, FIRST], tree.header[slot, END]
    if end - first >= len(paths):
        return -1
    if len(tree.rows):
        return _copy_rows(tree.rows, tree.row_starts[first:end], wanted, paths, items)
    return _climb(tree.nodes, tree.nodes[first:end], paths, items)


@step
def _copy_rows(rows: Array, starts: Array, item: int, paths: Array, items: Array) -> int:
    """Each up to the item. Whole vectors are copied, and what is too much is written over."""
    size = 0
    for path in range(len(starts)):
        ahead = signed(starts[np.uint64(min(path + _ROWS_AHEAD, len(starts) - 1))])
        prefetch(rows, ahead)
        prefetch(rows, ahead + NUMBERS - 1)
        start, copied = signed(starts[path]), NUMBERS
        while copied == NUMBERS:
            if size + NUMBERS >= len(paths):
                return -1
            copied = numbers_before(rows, start, item)
            copy_numbers(rows, start, items, size)
            for lane in range(NUMBERS):
                paths[np.uint64(size + lane)] = path
            start, size = start + NUMBERS, size + copied
    return size


@step
def _climb(nodes: Array, own_nodes: Array, paths: Array, items: Array) -> int:
    """All paths go up together, with the list as the queue: its loads do not wait on each other."""
    size = 0
    for path in range(len(own_nodes)):
        parent = own_nodes[path, PARENT]
        paths[np.uint64(size)], items[np.uint64(size)] = path, parent
        size += int(parent != 0)
    entry = 0
    while entry < size < len(paths):
        at, end = np.uint64(entry), np.uint64(size)
        node = items[at]
        parent = nodes[node, PARENT]
        items[at] = nodes[node, ITEM]
        paths[end], items[end] = paths[at], parent
        size += int(parent != 0)
        entry += 1
    return size if entry == size else -1
