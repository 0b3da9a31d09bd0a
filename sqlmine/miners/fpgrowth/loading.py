"""The first tree, from baskets in memory. Threads take blocks of baskets, which fit their caches.

It is a tree where baskets begin alike, bit sets where they are dense, and otherwise rows.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from sqlmine.miners.fpgrowth.bitsets import BITS, set_bit
from sqlmine.miners.fpgrowth.scanning import Baskets
from sqlmine.miners.fpgrowth.tree import (
    CODE,
    END,
    FIRST,
    PARENT,
    SUPPORT,
    Paths,
    Tree,
    empty_tree,
    insert_items,
    sum_weights,
)
from sqlmine.runtime.arrays import as_numpy, pooled
from sqlmine.runtime.kernels.compiling import Array, kernel, signed, step
from sqlmine.runtime.kernels.vectors import WORDS, steps_per_vector
from sqlmine.runtime.threads import map_in_threads

TREE_BYTES_PER_LINE = 16  # 4 as it was scanned, and at most 12 while a tree is put together
BLOCK_LINES = 1 << 17
_TREE_LINES = 1 << 22  # in a block of a tree, which shares more the larger it is
LINES_PER_ITEM = 8  # at least, in a block, which costs time for every item
_TRIAL_LINES = 1 << 15
_MANY_LINES = 1 << 24
MOST_NODES = 0.3  # for a line, in a tree that is worth building
_SPARE_NODES = 0.2  # so many more still fit while the tree is put together
LEAST_DENSITY = 0.12  # for bit sets, with the best vectors
SPARE_PLACES = 32  # for rarer items: several, so that their lines do not wait on one counter


def build_tree(baskets: Baskets, codes: Array, hashed: bool, threads: int) -> Tree:
    """The baskets' items are ranks from 0, and the tree takes the first, which have these codes.

    Rows take the place of the baskets' lines, after which each basket still holds the same items.
    """
    tree = _in_best_form(baskets, codes, hashed, threads)
    if len(baskets.items) >= _MANY_LINES:  # a small run gains more from the pool's ready pages
        pa.default_memory_pool().release_unused()
    return tree


def _in_best_form(baskets: Baskets, codes: Array, hashed: bool, threads: int) -> Tree:
    builder = _Builder(baskets, codes, hashed, threads)
    block = builder.blocks(_TRIAL_LINES)[0]
    trial = builder.tree_of(block)
    lines = trial.counts[1:].sum()
    # The first baskets may be unlike the others, and the nodes or bits of all must fit.
    is_compressed = len(trial.nodes) <= MOST_NODES * lines
    if is_compressed and (tree := builder.as_tree(MOST_NODES + _SPARE_NODES)):
        return tree
    per_basket = min(lines / len(block), len(baskets.items) / baskets.size)
    if not hashed and per_basket >= LEAST_DENSITY * steps_per_vector() ** 0.5 * len(codes):
        return builder.as_bit_sets()
    return builder.as_rows()


def every_form(baskets: Baskets, codes: Array) -> list[Tree]:
    """The same baskets as a tree, as bit sets and as rows, which takes every kernel here."""
    builder = _Builder(baskets, codes, hashed=False, threads=1)
    tree = builder.as_tree(most_nodes=2)
    assert tree
    return [tree, builder.as_bit_sets(), builder.as_rows()]


class _Builder:
    def __init__(self, baskets: Baskets, codes: Array, hashed: bool, threads: int) -> None:
        self._baskets, self._codes, self._items = baskets, codes, len(codes)
        self._threads = threads
        self._hashes = _random_numbers(baskets) if hashed else np.empty(0, np.uint32)

    def blocks(self, lines: int) -> list[range]:
        """Each starts at a whole word of bits, so that no two threads write one word."""
        starts, lines = self._baskets.starts, max(lines, LINES_PER_ITEM * self._items)
        cuts = starts.searchsorted(np.arange(lines, int(starts[-1]), lines, dtype=np.uint32))
        ends = sorted({0, *(cuts // BITS * BITS).tolist(), self._baskets.size})
        return [range(*pair) for pair in pairwise(ends)]

    def paths(self, block: range, lines: Array | None = None) -> Paths:
        """The block's lines by item. Its first basket is path 0."""
        lines = self._lines(block) if lines is None else lines
        starts = np.append(0, np.cumsum(lines, dtype=np.int64))
        ends = np.append(starts[:-1], [starts[-1]] * SPARE_PLACES)
        paths = Paths(
            pooled(starts[-1] + 1, np.uint32), starts, ends, np.zeros(len(block), np.uint32)
        )
        add_holders(paths, self._baskets.items, self._starts(block))
        return paths

    def tree_of(self, block: range) -> Tree:
        paths = self.paths(block)
        tree = self._empty(len(paths.holders) + 1)
        tree.counts[0] = 0
        end = insert_items(tree, 0, 0, self._items, paths, 1)
        sum_weights(tree, tree.counts, 1, end, paths.tips, self._hashes[:0])
        if len(self._hashes):
            sum_weights(
                tree, tree.hashes, 1, end, paths.tips, self._hashes[block.start : block.stop]
            )
        used = {name: getattr(tree, name)[:end].copy() for name in ("nodes", "counts", "hashes")}
        return tree._replace(**used)

    def as_tree(self, most_nodes: float) -> Tree | None:
        """The trees of all blocks under one root, unless they have more nodes for each line."""
        share = -(-len(self._baskets.items) // self._threads)
        blocks = self.blocks(min(max(share, BLOCK_LINES), _TREE_LINES))
        parts = self._each(self.tree_of, blocks)
        sizes = np.array([part.header[:, END] - part.header[:, FIRST] for part in parts])
        if sizes.sum() > most_nodes * len(self._baskets.items):
            return None
        tree = self._empty(1 + int(sizes.sum()))
        tree.header[:, SUPPORT] = 0
        for part, size, firsts in zip(parts, sizes, _lay_out(tree, sizes, 1), strict=True):
            moves = np.append(0, np.repeat(firsts - part.header[:, FIRST], size))
            places = np.arange(len(moves)) + moves
            part.nodes[1:, PARENT] = places[part.nodes[1:, PARENT]]
            for whole, own in zip(tree[:3], part[:3], strict=True):
                whole[places[: len(own)]] = own
            before = np.cumsum(part.counts, dtype=np.int64)
            tree.header[:, SUPPORT] += (
                before[part.header[:, END] - 1] - before[part.header[:, FIRST] - 1]
            )
        return tree

    def as_bit_sets(self) -> Tree:
        width = -(-self._baskets.size // (BITS * WORDS)) * WORDS
        tree = self._empty(0, self._items * width)
        tree.words[:] = 0
        tree.header[:, FIRST], tree.header[:, END] = np.arange(self._items) * width, 0

        def fill(block: range) -> None:
            lay_bits(
                tree.words,
                width,
                self._baskets.items,
                self._starts(block),
                block.start,
            )

        self._each(fill, self.blocks(BLOCK_LINES))
        tree.header[:, SUPPORT] = np.bitwise_count(tree.words).reshape(-1, width).sum(axis=1)
        return tree

    def as_rows(self) -> Tree:
        blocks = self.blocks(BLOCK_LINES)
        lines = pooled((len(blocks), self._items), np.uint32)

        def count(number: int) -> None:
            lines[number] = self._lines(blocks[number])

        self._each(count, range(len(blocks)))
        tree = self._empty(0)._replace(
            counts=np.ones(lines.sum(axis=0).max(), np.uint32),
            hashes=pooled(int(lines.sum()) * bool(len(self._hashes)), np.uint32),
            row_starts=pooled(int(lines.sum()), np.uint32),
            rows=self._baskets.items,
        )
        firsts = _lay_out(tree, lines, 0)

        def fill(number: int) -> None:
            block = blocks[number]
            paths, hashes = self.paths(block, lines[number]), self._hashes[block.start : block.stop]
            lay_rows(tree, paths, firsts[number], self._starts(block), hashes, lines[number])

        self._each(fill, range(len(blocks)))
        tree.header[:, SUPPORT] = lines.sum(axis=0)
        return tree

    def _empty(self, nodes: int, words: int = 0) -> Tree:
        tree = empty_tree(nodes, self._items, bool(len(self._hashes)), words)
        tree.header[:, CODE] = self._codes
        return tree

    def _lines(self, block: range) -> Array:
        lines, starts = np.zeros(self._items + SPARE_PLACES, np.int64), self._baskets.starts
        items = self._baskets.items[starts[block.start] : starts[block.stop]]
        count_lines(items, self._items, lines)
        return lines[: self._items]

    def _starts(self, block: range) -> Array:
        return self._baskets.starts[block.start : block.stop + 1]

    def _each[T, U](self, function: Callable[[U], T], values: Sequence[U]) -> list[T]:
        return map_in_threads(function, values, self._threads)


def _lay_out(tree: Tree, sizes: Array, first: int) -> Array:
    """Fill in the header for so many nodes of each block and item, and say where those start."""
    tree.header[:, END] = first + np.cumsum(sizes.sum(axis=0))
    tree.header[:, FIRST] = tree.header[:, END] - sizes.sum(axis=0)
    firsts = np.cumsum(sizes, axis=0, out=pooled(sizes.shape, sizes.dtype))
    firsts -= sizes
    firsts += tree.header[:, FIRST].astype(sizes.dtype)
    return firsts


def _random_numbers(baskets: Baskets) -> Array:
    """One for each basket. Shards, which keep their 32-bit keys, agree on them."""
    keys = np.arange(baskets.size, dtype=np.uint64)
    if baskets.keys is not None:
        keys = as_numpy(baskets.keys, np.uint32).astype(np.uint64)
    for _ in range(2):
        keys = (keys + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    return keys.astype(np.uint32)


@step
def _place(item: int, kept: int) -> int:
    return min(signed(item), kept + (signed(item) & (SPARE_PLACES - 1)))


@kernel
def count_lines(items: Array, kept: int, lines: Array) -> None:
    """Of each item below `kept`. The others are counted in the spare places after those."""
    for item in items:
        lines[np.uint64(_place(item, kept))] += 1


@kernel
def add_holders(paths: Paths, items: Array, starts: Array) -> None:
    """File lines under their item's place. Places past the tree's point past the last holder."""
    holders, ends, kept = paths.holders, paths.ends, len(paths.starts) - 1
    for path in range(len(starts) - 1):
        for item in items[starts[path] : starts[path + 1]]:
            place = np.uint64(_place(item, kept))
            end = ends[place]
            holders[np.uint64(end)] = path
            ends[place] = end + int(signed(item) < kept)


@kernel
def lay_bits(words: Array, width: int, items: Array, starts: Array, first: int) -> None:
    for path in range(len(starts) - 1):
        for item in items[starts[path] : starts[path + 1]]:
            row = signed(item) * width
            if row < len(words):
                set_bit(words, row, first + path)


@step
def _move_rarer_last(items: Array, starts: Array, kept: int) -> None:
    """A later tree may need them. The items below `kept` are written over."""
    for path in range(len(starts) - 1):
        last = signed(starts[path + 1]) - 1
        for line in range(last, signed(starts[path]) - 1, -1):
            item = items[np.uint64(last)] = items[np.uint64(line)]
            last -= int(signed(item) >= kept)


@kernel
def lay_rows(
    tree: Tree, paths: Paths, firsts: Array, starts: Array, hashes: Array, supports: Array
) -> None:
    """Write each basket's items in order. A repeat gets an empty row, and leaves the support."""
    rows, lengths = tree.rows, paths.tips
    if paths.starts[-1] < starts[-1] - starts[0]:
        _move_rarer_last(rows, starts, len(firsts))
    for item in range(len(firsts)):
        node, last = np.uint64(firsts[item]), -1
        for path in paths.holders[paths.starts[item] : paths.ends[item]]:
            start, length, is_new = signed(starts[path]), signed(lengths[path]), int(path != last)
            rows[np.uint64(start + length - 1 + is_new)] = item
            tree.row_starts[node] = start + (length - 1) * (1 - is_new)
            if len(hashes):
                tree.hashes[node] = hashes[path] * is_new
            lengths[path] = length + is_new
            supports[item] -= 1 - is_new
            node, last = node + np.uint64(1), signed(path)
