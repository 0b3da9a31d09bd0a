"""The FP-tree, in flat arrays.

Node 0 is the root. Items are numbered from 0, the commonest first, and the nodes of an item lie
side by side, so the header table holds a range where the paper has a linked list.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.miners.fpgrowth.compiling import Array, kernel, step
from sqlmine.runtime.arrays import pooled

PARENT, ITEM = range(2)
FIRST, END, SUPPORT, CODE = range(4)


class Tree(NamedTuple):
    nodes: Array  # per node: PARENT, ITEM
    counts: Array  # per node
    hashes: Array  # per node: the sum of its baskets' random numbers; only for closed itemsets
    header: Array  # per item: FIRST and END of its nodes, SUPPORT, CODE


class Paths(NamedTuple):
    """Weighted sets of items, grouped by item: baskets, or a conditional pattern base."""

    holders: Array  # for one item after another, the paths that hold it
    starts: Array  # per item: where its holders start
    ends: Array  # per item: where they end
    tips: Array  # per path: its deepest node so far


def empty_tree(nodes: int, items: int, hashed: bool) -> Tree:
    return Tree(
        pooled((nodes, 2), np.uint32),
        pooled(nodes, np.uint32),
        pooled(nodes * hashed, np.uint32),
        np.empty((items, 4), np.int64),
    )


@kernel
def count_lines(baskets: Array, items: Array, basket_lines: Array, item_lines: Array) -> bool:
    """Add up the lines of each basket and of each item. False if a number is out of range."""
    run = 0  # a basket's lines usually come together, and are then added at once
    for row in range(len(baskets)):
        basket, item = baskets[row], items[row]
        if basket >= len(basket_lines) or item >= len(item_lines):
            return False
        item_lines[item] += 1
        run += 1
        if row + 1 == len(baskets) or baskets[row + 1] != basket:
            basket_lines[basket] += run
            run = 0
    return True


@kernel
def add_holders(paths: Paths, places: Array, kept: int, baskets: Array, items: Array) -> bool:
    """File lines under their item's place in the tree. False if there is no room for one.

    Other items have places from `kept` up, which all point past the last holder. There are
    several, so that neighbouring lines do not wait on one counter.
    """
    holders, ends = paths.holders, paths.ends
    for row in range(len(baskets)):
        if items[row] >= len(places) or baskets[row] >= len(paths.tips):
            return False
        place = places[items[row]]
        end = ends[place]
        if end >= len(holders):
            return False
        holders[np.uint64(end)] = baskets[row]
        ends[place] = end + int(place < kept)
    return True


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
def pattern_base(tree: Tree, slot: int, paths: Array, items: Array) -> int:
    """List an item's conditional pattern base as (path, item) entries; -1 if they do not fit.

    Path p is the way up from the item's p-th node, and has that node's count. The paths are
    climbed a step at a time, all together, with the list as the queue: its loads do not wait on
    one another.
    """
    nodes, first = tree.nodes, tree.header[slot, FIRST]
    own_nodes = nodes[first : tree.header[slot, END]]
    if len(own_nodes) >= len(paths):
        return -1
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
