"""The state of a search, in arrays: a frame for each tree on the way down, and the itemset."""

from typing import NamedTuple

from sqlmine.miners.fpgrowth.tree import (
    Paths,
    Tree,
)
from sqlmine.runtime.kernels.compiling import Array

# A frame visits the items NEXT, NEXT - STRIDE, ... down to LAST of the tree whose header starts
# at BASE. The next tree's header, nodes and words start at FREE_SLOT, FREE_NODE and FREE_WORD.
# Bit sets have a WIDTH in words and, for closed itemsets, a word for each bit from HASHES on.
FRAME = NEXT, STRIDE, LAST, BASE, FREE_SLOT, FREE_NODE, FREE_WORD, WIDTH, HASHES = range(9)
DEPTH, SIZE = range(2)
LOW = 0xFFFFFFFF  # the lower half of a number that holds two


class Limits(NamedTuple):
    min_count: int
    max_size: int
    max_optional: int
    longest: int  # an itemset longer than this has too many subsets
    kind: int
    steps_per_vector: int
    may_narrow: bool  # bit sets, by leaving out the bits of other baskets
    min_count_by_code: Array  # empty unless each code has its own threshold
    excluded_codes: Array  # per code, those that must not join it, or 0; empty if none has any
    apart_from: int  # codes from this one up are the last items of the first tree, and never meet


class Stack(NamedTuple):
    trees: Tree  # the conditional trees, one after another; all share the root node
    frames: Array
    members: Array  # by code: the depth that added it << 32, plus its value in a family
    position: Array  # DEPTH, and the SIZE of members


class Scratch(NamedTuple):
    entry_paths: Array
    entry_items: Array
    paths: Paths
    tallies: Array  # per item of a pattern base: entries << 32, plus support; else 0
    seen: Array  # the items that have a tally
    frequent: Array  # support << 32, plus item
    widest: Array  # the members with all frequent items added
    cursors: Array  # per item of a pattern base: where its next holder goes, or its words start
