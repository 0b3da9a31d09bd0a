"""Makes the next frame of a search from a conditional pattern base: as a tree, or as bit sets."""

from sqlmine.miners.fpgrowth.bitsets import (
    BITS,
    are_quicker,
    is_worth_narrowing,
    set_bit,
    set_bits,
    width_of,
    write_narrowed,
    write_shared,
)
from sqlmine.miners.fpgrowth.condensed import (
    CLOSED,
)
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
    Paths,
    insert_items,
    sum_weights,
)
from sqlmine.runtime.kernels.compiling import Array, signed, step

_SPARE_ROWS = 4  # take the bits of infrequent items; several, so that they do not wait on one word


@step
def push_header(codes: Array, stack: Stack, frequent: Array) -> None:
    """Start the conditional tree of these items: its frame, and a header table."""
    depth = stack.position[DEPTH]
    above, frame = stack.frames[depth - 1], stack.frames[depth]
    base = above[FREE_SLOT]
    for item in range(len(frequent)):
        entry = stack.trees.header[base + item]
        entry[FIRST] = entry[END] = 0
        entry[SUPPORT] = frequent[item] >> 32
        entry[CODE] = codes[frequent[item] & LOW]
    frame[NEXT], frame[STRIDE], frame[LAST] = len(frequent) - 1, 1, 0
    frame[BASE], frame[FREE_SLOT], frame[FREE_NODE] = base, base + len(frequent), above[FREE_NODE]
    frame[FREE_WORD], frame[WIDTH] = above[FREE_WORD], 0


@step
def intersect_rows(
    stack: Stack, words: Array, header: Array, item: Array, frequent: Array, limits: Limits
) -> None:
    """The bit sets of a new frame, from those of the frame above and the header entry of an item.

    Where that pays, they keep a bit only for the item's baskets.
    """
    depth, trees = stack.position[DEPTH], stack.trees
    above, frame = stack.frames[depth - 1], stack.frames[depth]
    own, wide, narrow = item[FIRST], above[WIDTH], width_of(item[SUPPORT])
    narrows = limits.may_narrow and is_worth_narrowing(
        len(frequent), wide, narrow, limits.steps_per_vector
    )
    width, free = narrow if narrows else wide, frame[FREE_WORD]
    for place in range(len(frequent)):
        other = header[frequent[place] & LOW, FIRST]
        if narrows:
            write_narrowed(words, own, other, wide, trees.words, free, width)
        else:
            write_shared(words, own, other, width, trees.words, free)
        trees.header[frame[BASE] + place, FIRST] = free
        free += width
    frame[FREE_WORD], frame[WIDTH], frame[HASHES] = free, width, above[HASHES]


@step
def suits_bits(
    stack: Stack, scratch: Scratch, frequent: Array, weights: Array, limits: Limits
) -> bool:
    """Whether the pattern base fits in bit sets, and is searched sooner so.

    Each path's first bit is left in `tips`, and after them the number of bits.
    """
    frame, entries, baskets = stack.frames[stack.position[DEPTH]], 0, 0
    for item in frequent:
        entries += scratch.tallies[item & LOW] >> 32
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
def pack_bits(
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
        rows[frequent[item] & LOW] = first_row + item * width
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
def group_by_item(scratch: Scratch, entries: int, seen: Array, frequent: int) -> None:
    """Sort the frequent entries of the pattern base by their item's place in the new tree."""
    paths, cursors = scratch.paths, scratch.cursors
    for other in seen:
        cursors[other] = 0  # place 0 takes the entries that are left out
    end = 1
    for item in range(frequent):
        other = scratch.frequent[item] & LOW
        paths.starts[item] = cursors[other] = end
        end += scratch.tallies[other] >> 32
        paths.ends[item] = end
    for entry in range(entries):
        other = scratch.entry_items[entry]
        cursor = cursors[other]
        paths.holders[cursor] = scratch.entry_paths[entry]
        cursors[other] = cursor + int(cursor != 0)


@step
def build_nodes(stack: Stack, paths: Paths, weights: Array, hashes: Array) -> None:
    trees, frame = stack.trees, stack.frames[stack.position[DEPTH]]
    tips = paths.tips[: len(weights)]
    tips[:] = 0
    trees.counts[0] = 0
    first = frame[FREE_NODE]
    frame[FREE_NODE] = insert_items(trees, frame[BASE], frame[LAST], frame[NEXT] + 1, paths, first)
    sum_weights(trees, trees.counts, first, frame[FREE_NODE], tips, weights)
    if len(hashes):
        sum_weights(trees, trees.hashes, first, frame[FREE_NODE], tips, hashes)
