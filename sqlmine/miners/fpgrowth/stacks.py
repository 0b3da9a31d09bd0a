"""The memory of a search: allocating, enlarging and dividing it between threads."""

import numpy as np

from sqlmine.miners.fpgrowth.state import (
    DEPTH,
    FRAME,
    FREE_NODE,
    FREE_SLOT,
    FREE_WORD,
    LAST,
    NEXT,
    STRIDE,
    Scratch,
    Stack,
)
from sqlmine.miners.fpgrowth.tree import END, FIRST, Paths, Tree, empty_tree
from sqlmine.runtime.arrays import pooled

_LEAST_CAPACITY = 1 << 18  # entries of a pattern base, and nodes of the conditional trees
_ENTRIES_PER_PATH = 2
_NODES_PER_SLOT = 8  # of the header table
_WORDS_PER_NODE = 2


def first_capacity(tree: Tree) -> int:
    """Likely enough for the whole search: the pool keeps the pages of arrays that are outgrown."""
    most_paths = int((tree.header[:, END] - tree.header[:, FIRST]).max())
    return max(_LEAST_CAPACITY, _ENTRIES_PER_PATH * most_paths)


def start_stack(tree: Tree, items: range) -> Stack:
    """A search of these items of the first tree."""
    frames, hashed = np.empty((items.stop + 1, len(FRAME)), np.int64), bool(len(tree.hashes))
    frames[0] = (items.stop - 1, 1, items.start, 0, 0, 1, 0, len(tree.words) // len(tree.header), 0)
    return Stack(
        empty_tree(1, 0, hashed), frames, np.empty(items.stop, np.int64), np.zeros(2, np.int64)
    )


def copy_stack(stack: Stack, depth: int, capacity: int) -> Stack:
    """A copy of the search down to a depth, with room for `capacity` more nodes."""
    nodes, slots, words = stack.frames[depth, [FREE_NODE, FREE_SLOT, FREE_WORD]]
    trees = empty_tree(
        nodes + capacity,
        slots + len(stack.members) + capacity // _NODES_PER_SLOT,
        bool(len(stack.trees.hashes)),
        words + capacity * _WORDS_PER_NODE,
    )
    in_use = (nodes, nodes, nodes, slots, words, 0, 0)
    for new, old, used in zip(trees, stack.trees, in_use, strict=True):
        new[:used] = old[:used]
    frames = np.empty_like(stack.frames)
    frames[: depth + 1] = stack.frames[: depth + 1]
    position = stack.position.copy()
    position[DEPTH] = depth
    return Stack(trees, frames, stack.members.copy(), position)


def divide(stack: Stack) -> Stack | None:
    """Take every other item that is left in the shallowest tree, where the most work is."""
    frames = stack.frames[: stack.position[DEPTH] + 1]
    waiting = frames[:, NEXT] >= frames[:, LAST]
    if not waiting.any():
        return None
    depth = int(waiting.argmax())
    if waiting.sum() == 1 and frames[depth, NEXT] - frames[depth, STRIDE] < frames[depth, LAST]:
        return None  # the one item left would only pass from thread to thread
    other = copy_stack(stack, depth, 0)
    other.frames[depth, STRIDE] *= 2
    frames[depth, NEXT] -= frames[depth, STRIDE]
    frames[depth, STRIDE] *= 2
    return other


def new_scratch(items: int, capacity: int) -> Scratch:
    def numbers(size: int) -> np.typing.NDArray[np.uint32]:
        return pooled(size + 1, np.uint32)

    starts, ends = np.empty(items + 1, np.int64), np.empty(items, np.int64)
    return Scratch(
        entry_paths=numbers(capacity),
        entry_items=numbers(capacity),
        paths=Paths(numbers(capacity + 1), starts, ends, numbers(capacity)),
        tallies=np.zeros(items, np.int64),
        seen=numbers(items),
        frequent=np.empty(items + 1, np.int64),
        widest=np.empty(items, np.int64),
        cursors=numbers(items),
    )
