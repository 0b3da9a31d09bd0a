"""The depth-first search of FP-Growth, as a kernel that can pause, resume and be divided.

Its whole state is in arrays: a frame for each tree on the way down, and the itemset so far.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.miners.fpgrowth.bitsets import (
    BITS,
    are_quicker,
    count_shared,
    set_bit,
    set_bits,
    sum_where_set,
    width_of,
    write_shared,
)
from sqlmine.miners.fpgrowth.compiling import Array, kernel, signed, step
from sqlmine.miners.fpgrowth.condensed import (
    CLOSED,
    FREQUENT,
    MAXIMAL,
    SupersetIndex,
    is_covered,
    remember,
)
from sqlmine.miners.fpgrowth.families import Families, is_full, record
from sqlmine.miners.fpgrowth.tree import (
    CODE,
    END,
    FIRST,
    SUPPORT,
    Paths,
    Tree,
    insert_items,
    pattern_base,
    sum_weights,
)

# A frame visits the items NEXT, NEXT - STRIDE, ... down to LAST of the tree whose header starts
# at BASE. The next tree's header, nodes and words start at FREE_SLOT, FREE_NODE and FREE_WORD.
# Bit sets have a WIDTH in words and, for closed itemsets, a word for each bit from HASHES on.
FRAME = NEXT, STRIDE, LAST, BASE, FREE_SLOT, FREE_NODE, FREE_WORD, WIDTH, HASHES = range(9)
DEPTH, SIZE = range(2)
DONE, PAUSED, FULL, NEEDS_ROOM, TOO_LONG = range(5)

_LOW = 0xFFFFFFFF
_VISIT_COST = 20  # of any itemset, in entries of a pattern base
_WORDS_PER_ENTRY = 16  # that are counted in the time of one
_SPARE_ROWS = 4  # take the bits of infrequent items; several, so that they do not wait on one word


class Limits(NamedTuple):
    min_count: int
    max_size: int
    max_optional: int
    longest: int  # an itemset longer than this has too many subsets
    kind: int
    steps_per_vector: int
    min_count_by_code: Array  # empty unless each code has its own threshold
    excluded_codes: Array  # per code, those that must not join it, or 0; empty if none has any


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


@kernel
def grow(
    root: Tree,
    stack: Stack,
    scratch: Scratch,
    found: Families,
    index: SupersetIndex,
    limits: Limits,
    effort: int,
) -> int:
    """Record frequent itemsets until the search is done or must stop, and say why it did."""
    position = stack.position
    while position[DEPTH] >= 0:
        depth = position[DEPTH]
        frame = stack.frames[depth]
        if frame[NEXT] < frame[LAST]:
            position[DEPTH] -= 1
            continue
        if effort < 0 or is_full(found, len(root.header)):
            return PAUSED if effort < 0 else FULL
        tree = stack.trees if depth else root
        item = frame[NEXT]
        if limits.kind == FREQUENT:  # the commonest first, so that a rising threshold rises early
            items = frame[FREE_SLOT] - frame[BASE] if depth else len(root.header)
            item = items - 1 + frame[LAST] - item
        slot = frame[BASE] + item
        frequent = tree.header[slot, SUPPORT] >= _threshold(limits, tree.header[slot, CODE])
        entries = 0  # in bit sets, the items before this one
        if frequent and depth + 1 < limits.max_size:
            entries = item
            if not frame[WIDTH]:
                entries = pattern_base(tree, slot, scratch.entry_paths, scratch.entry_items)
        if entries < 0 or not _has_room(stack.trees, frame, entries, item):
            return NEEDS_ROOM
        frame[NEXT] -= frame[STRIDE]
        effort -= entries * (1 + frame[WIDTH] // _WORDS_PER_ENTRY) + _VISIT_COST
        if frequent:
            _visit(tree, slot, entries, stack, scratch, found, index, limits)
            if position[SIZE] > limits.longest:
                return TOO_LONG
    return DONE


@step
def _visit(
    tree: Tree,
    slot: int,
    entries: int,
    stack: Stack,
    scratch: Scratch,
    found: Families,
    index: SupersetIndex,
    limits: Limits,
) -> None:
    """Add an item to the itemset, record that, and push its conditional tree if it needs one."""
    depth, count = stack.position[DEPTH], tree.header[slot, SUPPORT]
    frame = stack.frames[depth]
    header, width = tree.header[frame[BASE] :], frame[WIDTH]
    codes = header[:, CODE]
    first, end = tree.header[slot, FIRST], tree.header[slot, END]
    weights = tree.counts[: end - first] if len(tree.rows) else tree.counts[first:end]
    size = _leave_sibling(stack.members, stack.position[SIZE], depth)
    size = _add_member(stack.members, size, depth, tree.header[slot, CODE] * 2)
    if width:
        seen = scratch.seen[: _tally_bits(scratch, entries, tree.words, header, first, width)]
    else:
        seen = scratch.seen[: _tally(scratch, entries, weights)]
    frequent, code = 0, tree.header[slot, CODE]
    min_count, has_exclusions = _threshold(limits, code), len(limits.excluded_codes) > 0
    for other in seen:
        support = scratch.tallies[other] & _LOW
        if has_exclusions and _must_not_meet(limits.excluded_codes, code, codes[other]):
            continue
        if support == count and size - depth - 1 < limits.max_optional:
            value = codes[other] * 2 + int(limits.kind == FREQUENT)  # else it belongs to the set
            size = _add_member(stack.members, size, depth, value)
        else:
            scratch.frequent[frequent] = support << 32 | other
            frequent += int(support >= min_count)
    stack.position[SIZE] = size
    members = stack.members[:size]

    covered, hash_ = False, 0
    if limits.kind == FREQUENT:
        record(found, members, count, limits.max_size)
    else:
        if limits.kind == CLOSED:
            if width:
                hash_ = sum_where_set(tree.words, first, width, frame[HASHES])
            for node in range(first, end):
                hash_ += int(tree.hashes[node])
            hash_ &= _LOW
        else:
            members = scratch.widest[: size + frequent]
            _widen(stack.members[:size], scratch.frequent[:frequent], codes, members)
        covered = is_covered(found, index, limits.kind, members, count, hash_)
        if not covered and not (limits.kind == MAXIMAL and frequent):
            remember(found, index, limits.kind, members, count, hash_)

    if frequent and not covered:
        stack.position[DEPTH] = depth + 1
        with_nodes = (frequent > 1 or limits.kind == CLOSED) and depth + 2 < limits.max_size
        if with_nodes:
            _sort_descending(scratch.frequent[:frequent])
        chosen, hashes = scratch.frequent[:frequent], tree.hashes[first:end]
        _push_header(codes, stack, chosen)
        if with_nodes and width:
            _intersect_rows(stack, tree.words, header, first, chosen)
        elif with_nodes and _suits_bits(stack, scratch, chosen, weights, limits):
            _pack_bits(stack, scratch, entries, seen, chosen, weights, hashes)
        elif with_nodes:
            _group_by_item(scratch, entries, seen, frequent)
            _build_nodes(stack, scratch.paths, weights, hashes)
    for other in seen:
        scratch.tallies[other] = 0


@step
def _threshold(limits: Limits, code: int) -> int:
    own = limits.min_count_by_code[code] if len(limits.min_count_by_code) else 0
    return max(limits.min_count, int(own))


@step
def _must_not_meet(excluded: Array, one: int, other: int) -> bool:
    found = False
    for place in range(excluded.shape[1]):
        found |= excluded[one, place] == other or excluded[other, place] == one
    return found


@step
def _widen(members: Array, frequent: Array, codes: Array, widest: Array) -> None:
    """Sort the members with all that could join them. If that is covered, so is all below."""
    size = len(members)
    for position in range(size):
        widest[position] = -(members[position] & _LOW)
    for position in range(len(frequent)):
        widest[size + position] = -2 * codes[frequent[position] & _LOW]
    _sort_descending(widest)
    for position in range(len(widest)):
        widest[position] = -widest[position]


@step
def _has_room(trees: Tree, frame: Array, entries: int, items: int) -> bool:
    if frame[FREE_SLOT] + items >= len(trees.header):
        return False
    if frame[WIDTH]:
        return bool(frame[FREE_WORD] + entries * frame[WIDTH] <= len(trees.words))
    return bool(frame[FREE_NODE] + entries < len(trees.nodes))


@step
def _leave_sibling(members: Array, size: int, depth: int) -> int:
    """Remove the members that were added at this depth or below."""
    kept = 0
    for member in members[:size]:
        members[np.uint64(kept)] = member
        kept += int(member >> 32 < depth)
    return kept


@step
def _add_member(members: Array, size: int, depth: int, value: int) -> int:
    position = size
    while position and members[position - 1] & _LOW > value:
        members[position] = members[position - 1]
        position -= 1
    members[position] = depth << 32 | value
    return size + 1


@step
def _tally(scratch: Scratch, entries: int, weights: Array) -> int:
    """Add up each item of the pattern base, and return how many items there are."""
    seen = 0
    for entry in range(entries):
        item = scratch.entry_items[entry]
        tally = scratch.tallies[item]
        scratch.seen[np.uint64(seen)] = item
        seen += int(tally == 0)
        scratch.tallies[item] = tally + (1 << 32) + int(weights[scratch.entry_paths[entry]])
    return seen


@step
def _tally_bits(
    scratch: Scratch, items: int, words: Array, header: Array, own: int, width: int
) -> int:
    for item in range(items):
        scratch.seen[item] = item
        scratch.tallies[item] = count_shared(words, own, header[item, FIRST], width)
    return items


@step
def _sort_descending(values: Array) -> None:
    """Shell sort: most lists are a handful of items, and NumPy's sort would allocate."""
    gap = 1
    while gap < len(values) // 9:
        gap = 3 * gap + 1
    while gap:
        for end in range(gap, len(values)):
            value, position = values[end], end
            while position >= gap and values[position - gap] < value:
                values[position] = values[position - gap]
                position -= gap
            values[position] = value
        gap //= 3


@step
def _push_header(codes: Array, stack: Stack, frequent: Array) -> None:
    """Start the conditional tree of these items: its frame, and a header table."""
    depth = stack.position[DEPTH]
    above, frame = stack.frames[depth - 1], stack.frames[depth]
    base = above[FREE_SLOT]
    for item in range(len(frequent)):
        entry = stack.trees.header[base + item]
        entry[FIRST] = entry[END] = 0
        entry[SUPPORT] = frequent[item] >> 32
        entry[CODE] = codes[frequent[item] & _LOW]
    frame[NEXT], frame[STRIDE], frame[LAST] = len(frequent) - 1, 1, 0
    frame[BASE], frame[FREE_SLOT], frame[FREE_NODE] = base, base + len(frequent), above[FREE_NODE]
    frame[FREE_WORD], frame[WIDTH] = above[FREE_WORD], 0


@step
def _intersect_rows(stack: Stack, words: Array, header: Array, own: int, frequent: Array) -> None:
    """The bit sets of a new frame, from those of the frame above."""
    depth, trees = stack.position[DEPTH], stack.trees
    above, frame = stack.frames[depth - 1], stack.frames[depth]
    width, free = above[WIDTH], frame[FREE_WORD]
    for item in range(len(frequent)):
        write_shared(words, own, header[frequent[item] & _LOW, FIRST], width, trees.words, free)
        trees.header[frame[BASE] + item, FIRST] = free
        free += width
    frame[FREE_WORD], frame[WIDTH], frame[HASHES] = free, width, above[HASHES]


@step
def _suits_bits(
    stack: Stack, scratch: Scratch, frequent: Array, weights: Array, limits: Limits
) -> bool:
    """Whether the pattern base fits in bit sets, and is searched sooner so.

    Each path's first bit is left in `tips`, and after them the number of bits.
    """
    frame, entries, baskets = stack.frames[stack.position[DEPTH]], 0, 0
    for item in frequent:
        entries += scratch.tallies[item & _LOW] >> 32
    for path in range(len(weights)):
        scratch.paths.tips[path] = baskets
        baskets += signed(weights[path])
    scratch.paths.tips[len(weights)] = baskets
    width = width_of(baskets)
    rows = len(frequent) + _SPARE_ROWS + BITS * int(limits.kind == CLOSED)
    fits = frame[FREE_WORD] + rows * width <= len(stack.trees.words)
    return fits and are_quicker(
        len(frequent), width, entries, len(weights), limits.steps_per_vector
    )


@step
def _pack_bits(
    stack: Stack,
    scratch: Scratch,
    entries: int,
    seen: Array,
    frequent: Array,
    weights: Array,
    hashes: Array,
) -> None:
    """The bit sets of a new frame, from a pattern base. A path has a bit for each basket."""
    frame, words = stack.frames[stack.position[DEPTH]], stack.trees.words
    first_bits, rows = scratch.paths.tips, scratch.cursors
    baskets = signed(first_bits[len(weights)])
    width = width_of(baskets)
    frame[WIDTH], frame[HASHES] = width, frame[FREE_WORD]
    first_row = frame[HASHES] + BITS * width * int(len(hashes) > 0)
    frame[FREE_WORD] = first_row + len(frequent) * width
    words[frame[HASHES] : frame[FREE_WORD]] = 0
    for path in range(len(hashes)):
        words[frame[HASHES] + first_bits[path]] = hashes[path]
    for other in seen:
        rows[other] = frame[FREE_WORD] + other % _SPARE_ROWS * width
    for item in range(len(frequent)):
        stack.trees.header[frame[BASE] + item, FIRST] = first_row + item * width
        rows[frequent[item] & _LOW] = first_row + item * width
    if baskets == len(weights):
        for entry in range(entries):
            set_bit(
                words, signed(rows[scratch.entry_items[entry]]), signed(scratch.entry_paths[entry])
            )
        return
    for entry in range(entries):
        path, row = scratch.entry_paths[entry], signed(rows[scratch.entry_items[entry]])
        set_bits(words, row, signed(first_bits[path]), signed(weights[path]))


@step
def _group_by_item(scratch: Scratch, entries: int, seen: Array, frequent: int) -> None:
    """Sort the frequent entries of the pattern base by their item's place in the new tree."""
    paths, cursors = scratch.paths, scratch.cursors
    for other in seen:
        cursors[other] = 0  # place 0 takes the entries that are left out
    end = 1
    for item in range(frequent):
        other = scratch.frequent[item] & _LOW
        paths.starts[item] = cursors[other] = end
        end += scratch.tallies[other] >> 32
        paths.ends[item] = end
    for entry in range(entries):
        other = scratch.entry_items[entry]
        cursor = cursors[other]
        paths.holders[cursor] = scratch.entry_paths[entry]
        cursors[other] = cursor + int(cursor != 0)


@step
def _build_nodes(stack: Stack, paths: Paths, weights: Array, hashes: Array) -> None:
    trees, frame = stack.trees, stack.frames[stack.position[DEPTH]]
    tips = paths.tips[: len(weights)]
    tips[:] = 0
    trees.counts[0] = 0
    first = frame[FREE_NODE]
    frame[FREE_NODE] = insert_items(trees, frame[BASE], frame[LAST], frame[NEXT] + 1, paths, first)
    sum_weights(trees, trees.counts, first, frame[FREE_NODE], tips, weights)
    if len(hashes):
        sum_weights(trees, trees.hashes, first, frame[FREE_NODE], tips, hashes)
