"""The depth-first search of FP-Growth, as a kernel that can pause, resume and be divided."""

import numpy as np

from sqlmine.miners.fpgrowth.bitsets import (
    count_shared,
    sum_where_set,
)
from sqlmine.miners.fpgrowth.condensed import (
    CLOSED,
    FREQUENT,
    MAXIMAL,
    SupersetIndex,
    is_covered,
    remember,
)
from sqlmine.miners.fpgrowth.conditional import (
    build_nodes,
    group_by_item,
    intersect_rows,
    pack_bits,
    push_header,
    suits_bits,
)
from sqlmine.miners.fpgrowth.families import Families, is_full, record
from sqlmine.miners.fpgrowth.state import (
    BASE,
    DEPTH,
    FREE_NODE,
    FREE_SLOT,
    FREE_WORD,
    HASHES,
    LAST,
    LOW,
    NEXT,
    SIZE,
    STRIDE,
    WIDTH,
    Limits,
    Scratch,
    Stack,
)
from sqlmine.miners.fpgrowth.tree import (
    CODE,
    END,
    FIRST,
    SUPPORT,
    Tree,
    pattern_base,
)
from sqlmine.runtime.kernels.compiling import Array, kernel, step

DONE, PAUSED, FULL, NEEDS_ROOM, TOO_LONG = range(5)

_VISIT_COST = 20  # of any itemset, in entries of a pattern base
_WORDS_PER_ENTRY = 16  # that are counted in the time of one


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
            entries = min(item, limits.apart_from - 1)
            if not frame[WIDTH]:
                entries = pattern_base(
                    tree, slot, entries, scratch.entry_paths, scratch.entry_items
                )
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
    min_count = _threshold(limits, code)
    has_exclusions = len(limits.excluded_codes) > 0 or code >= limits.apart_from
    for other in seen:
        support = scratch.tallies[other] & LOW
        if has_exclusions and _must_not_meet(limits, code, codes[other]):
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
            hash_ &= LOW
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
        push_header(codes, stack, chosen)
        if with_nodes and width:
            intersect_rows(stack, tree.words, header, tree.header[slot], chosen, limits)
        elif with_nodes and suits_bits(stack, scratch, chosen, weights, limits):
            pack_bits(stack, scratch, entries, seen, chosen, weights, hashes)
        elif with_nodes:
            group_by_item(scratch, entries, seen, frequent)
            build_nodes(stack, scratch.paths, weights, hashes)
    for other in seen:
        scratch.tallies[other] = 0


@step
def _threshold(limits: Limits, code: int) -> int:
    own = limits.min_count_by_code[code] if len(limits.min_count_by_code) else 0
    return max(limits.min_count, int(own))


@step
def _must_not_meet(limits: Limits, one: int, other: int) -> bool:
    excluded, found = limits.excluded_codes, min(one, other) >= limits.apart_from
    for place in range(excluded.shape[1]):
        found |= excluded[one, place] == other or excluded[other, place] == one
    return found


@step
def _widen(members: Array, frequent: Array, codes: Array, widest: Array) -> None:
    """Sort the members with all that could join them. If that is covered, so is all below."""
    size = len(members)
    for position in range(size):
        widest[position] = -(members[position] & LOW)
    for position in range(len(frequent)):
        widest[size + position] = -2 * codes[frequent[position] & LOW]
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
    while position and members[position - 1] & LOW > value:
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
