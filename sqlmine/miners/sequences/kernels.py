"""The loops of prefix growth.

The lines lie in the order of customer, time and code, and the rarest item has the lowest code. A
sequence's `ends` are the lines, in that order, at which a match of it can end. It grows by an
`extension`: twice the code of an item, plus 1 if that joins the last step instead of following it.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.runtime.kernels.compiling import Array, kernel, signed, step
from sqlmine.runtime.kernels.vectors import NUMBERS, prefetch

PARENT, EXTENSION, COUNT, ENDS = range(4)
LATER, REST = range(2)
COMMON_ITEMS = 63  # have a bit each in a word, and all others share the last bit
RARE = np.uint64(1 << 63)
LANES = 8  # words of 8 counters, a byte each, for those bits
_ENDS_AHEAD = 8  # ends lie far apart, so the lines of so many are on their way from memory
_LOW_BITS, _BYTE = np.uint64(0x0101010101010101), 255


class Events(NamedTuple):
    """By line. The place after the last is for an end that lies before all events."""

    codes: Array
    customers: Array  # from 1
    next_event: Array  # the first line after the line's event
    reach: Array  # the first line that is too late for a next step, or another customer's
    # What follows where there is no gap. Of the common items that is a word of bits. The others are
    # the `lasts`: the extensions of the lines after which a customer never has the item again.
    lasts: Array
    lasts_before: Array  # how many of those come before this line
    words: Array  # two for each line: of the LATER events, and of the REST of its own
    bits: Array  # not by line, but by code
    common: Array  # by bit: the item's code
    has_gap: bool


class Matches(NamedTuple):
    """Of several sequences."""

    starts: Array  # where the ends of each begin
    ends: Array


class Scratch(NamedTuple):
    """By extension. All are 0 between calls."""

    last_customer: Array
    counts: Array
    ends: Array  # how many, or where the next one goes
    seen: Array  # not by extension, but a list of them
    lanes: Array  # for next steps, and for the last step


@kernel
def without_repeats(customers: Array, ticks: Array, codes: Array, scratch: Scratch) -> int:
    """Move up the sorted lines that differ, and count them. Each code's customers are counted too.

    Customers are numbered anew, from 1.
    """
    lines = number = before = 0
    for line in range(len(codes)):
        is_new, code = line == 0 or signed(customers[line]) != before, codes[line]
        number, before = number + int(is_new), signed(customers[line])
        if is_new or ticks[line] != ticks[lines - 1] or code != codes[lines - 1]:
            customers[lines], ticks[lines], codes[lines] = number, ticks[line], code
            scratch.counts[code] += scratch.last_customer[code] != number
            scratch.last_customer[code] = number
            lines += 1
    return lines


@kernel
def lay_out(ticks: Array, gap: int, events: Events, scratch: Scratch) -> None:
    """Fill in what follows each line."""
    next_event = reach = lines = len(ticks)
    later = in_event = np.uint64(0)
    for line in range(lines - 1, -1, -1):
        code, customer = events.codes[line], events.customers[line]
        if line + 1 == lines or events.customers[line + 1] != customer:
            next_event = reach = line + 1
            later = in_event = np.uint64(0)
        elif ticks[line + 1] != ticks[line]:
            next_event, later, in_event = line + 1, later | in_event, np.uint64(0)
        while events.has_gap and ticks[reach - 1] > ticks[line] + gap:
            reach -= 1
        events.next_event[line], events.reach[line] = next_event, reach
        events.words[line, LATER], events.words[line, REST] = later, in_event
        in_event |= events.bits[code]
        is_last = scratch.last_customer[code] != customer
        events.lasts_before[line] = is_last & (events.bits[code] == RARE)
        scratch.last_customer[code] = customer
    lasts = 0
    for line in range(lines):
        is_listed = signed(events.lasts_before[line])
        events.lasts[lasts], events.lasts_before[line] = 2 * events.codes[line], lasts
        lasts += is_listed
    events.next_event[lines], events.reach[lines], events.lasts_before[lines] = 0, lines, lasts


@kernel
def count_extensions(
    events: Events,
    matches: Matches,
    first: int,
    min_count: int,
    by_lines: bool,
    effort: int,
    scratch: Scratch,
    found: Array,
) -> tuple[int, int]:
    """List the frequent extensions of the sequences from `first` on, until room or effort ends.

    Gives the sequence to go on with, and the number of rows in `found`. Only `by_lines` heeds a
    gap, and counts the ends.
    """
    sequence, rows = first, 0
    while sequence + 1 < len(matches.starts) and effort > 0:
        if rows + len(scratch.seen) > len(found):
            break
        ends = matches.ends[matches.starts[sequence] : matches.starts[sequence + 1]]
        if by_lines:
            seen, lines = _count_by_lines(events, ends, scratch)
        else:
            seen, lines = _count_by_bits(events, ends, scratch)
        for extension in scratch.seen[:seen]:
            row = found[rows]
            row[PARENT], row[EXTENSION] = sequence, extension
            row[COUNT], row[ENDS] = scratch.counts[extension], scratch.ends[extension]
            rows += int(scratch.counts[extension] >= min_count)
            scratch.last_customer[extension] = scratch.counts[extension] = 0
            scratch.ends[extension] = 0
        sequence, effort = sequence + 1, effort - lines - len(ends)
    return sequence, rows


@step
def _count_by_lines(events: Events, ends: Array, scratch: Scratch) -> tuple[int, int]:
    """Gives how many extensions were seen, and how many lines were read."""
    seen = lines = read_to = 0
    for at, end in enumerate(ends):
        _prefetch_lines(events, ends, at)
        next_event, reach = signed(events.next_event[end]), signed(events.reach[end])
        for line in range(signed(end) + 1, next_event):
            seen = _count_line(events, np.uint64(line), 1, scratch, seen)
        for line in range(max(next_event, read_to), reach):
            seen = _count_line(events, np.uint64(line), 0, scratch, seen)
        lines += reach - max(signed(end), read_to) + 1 if next_event else reach
        read_to = reach
    return seen, lines


@step
def _count_by_bits(events: Events, ends: Array, scratch: Scratch) -> tuple[int, int]:
    """The same with no gap, where what follows a customer's first end is all that follows."""
    seen = lines = read_to = 0
    in_step = np.uint64(0)  # what can join the last step, for this customer so far
    for first in range(0, len(ends), _BYTE - 1):
        for at in range(first, min(first + _BYTE - 1, len(ends))):
            end = ends[np.uint64(at)]
            _prefetch_bits(events, ends, at)
            if end >= read_to:
                next_event, reach = events.next_event[end], events.reach[end]
                _add_bits(scratch.lanes[0], events.words[end, LATER])
                if in_step:
                    _add_bits(scratch.lanes[1], in_step)
                for last in range(events.lasts_before[next_event], events.lasts_before[reach]):
                    seen = _add(scratch, events.lasts[np.uint64(last)], 1, seen)
                    lines += 1
                read_to, in_step = signed(reach), np.uint64(0)
            in_step |= events.words[end, REST]
            if events.words[end, REST] & RARE:
                for line in range(signed(end) + 1, signed(events.next_event[end])):
                    if events.bits[events.codes[line]] != RARE:
                        break
                    seen = _count_line(events, np.uint64(line), 1, scratch, seen)
        if first + _BYTE > len(ends):
            _add_bits(scratch.lanes[1], in_step)
        seen = _empty_lanes(events, scratch, seen)
    return seen, lines + len(ends)


@step
def _end_ahead(ends: Array, at: int) -> int:
    return signed(ends[np.uint64(min(at + _ENDS_AHEAD, len(ends) - 1))])


@step
def _prefetch_lines(events: Events, ends: Array, at: int) -> None:
    line = _end_ahead(ends, at)
    prefetch(events.reach, line)
    for ahead in (line, line + NUMBERS):
        prefetch(events.next_event, ahead)
        prefetch(events.codes, ahead)
        prefetch(events.customers, ahead)


@step
def _prefetch_bits(events: Events, ends: Array, at: int) -> None:
    """Where an end's lasts lie is known only once its own line has come."""
    line = _end_ahead(ends, at + _ENDS_AHEAD)
    prefetch(events.words, 2 * line)
    prefetch(events.next_event, line)
    prefetch(events.reach, line)
    prefetch(events.lasts_before, line)
    prefetch(events.lasts, signed(events.lasts_before[np.uint64(_end_ahead(ends, at))]))


@step
def _add_bits(lanes: Array, word: np.uint64) -> None:
    for lane in range(LANES):
        lanes[lane] += word >> np.uint64(lane) & _LOW_BITS


@step
def _empty_lanes(events: Events, scratch: Scratch, seen: int) -> int:
    """Into the counts, before a byte can overflow."""
    for joins_step in range(2):
        lanes = scratch.lanes[joins_step]
        for bit in range(len(events.common)):
            count = lanes[bit % LANES] >> np.uint64(bit // LANES * 8) & np.uint64(_BYTE)
            extension = np.uint64(2 * signed(events.common[bit]) + joins_step)
            seen = _add(scratch, extension, signed(count), seen)
        lanes[:] = 0
    return seen


@step
def _add(scratch: Scratch, extension: np.uint64, customers: int, seen: int) -> int:
    count = scratch.counts[extension]
    scratch.seen[np.uint64(seen)] = extension
    scratch.counts[extension] = count + customers
    return seen + int((count == 0) & (customers != 0))


@step
def _count_line(
    events: Events, line: np.uint64, joins_step: int, scratch: Scratch, seen: int
) -> int:
    extension, customer = (
        np.uint64(2 * signed(events.codes[line]) + joins_step),
        events.customers[line],
    )
    is_first = scratch.last_customer[extension] != customer
    scratch.last_customer[extension] = customer
    scratch.ends[extension] += is_first | _is_worth_keeping(events, line)
    return _add(scratch, extension, int(is_first), seen)


@step
def _is_worth_keeping(events: Events, line: np.uint64) -> bool:
    """After a customer's first end, only a gap or the rest of an event gives anything new."""
    return bool(events.has_gap | (signed(events.next_event[line]) > signed(line) + 1))


@kernel
def find_ends(
    events: Events, matches: Matches, found: Array, grown: Matches, scratch: Scratch
) -> None:
    """The ends of these extended sequences, whose parents stand together. Place 0 stays unused."""
    first = 0
    while first < len(found):
        parent, stop = found[first, PARENT], first
        while stop < len(found) and found[stop, PARENT] == parent:
            scratch.ends[found[stop, EXTENSION]] = grown.starts[stop]
            stop += 1
        ends, read_to = matches.ends[matches.starts[parent] : matches.starts[parent + 1]], 0
        for at, end in enumerate(ends):
            _prefetch_lines(events, ends, at)
            next_event, reach = signed(events.next_event[end]), signed(events.reach[end])
            for line in range(signed(end) + 1, next_event):
                _file_line(events, np.uint64(line), 1, scratch, grown.ends)
            for line in range(max(next_event, read_to), reach):
                _file_line(events, np.uint64(line), 0, scratch, grown.ends)
            read_to = reach
        for row in range(first, stop):
            scratch.ends[found[row, EXTENSION]] = scratch.last_customer[found[row, EXTENSION]] = 0
        first = stop


@step
def _file_line(
    events: Events, line: np.uint64, joins_step: int, scratch: Scratch, ends: Array
) -> None:
    """With no branch, which would be hard to foresee: what is not wanted goes to place 0."""
    extension, customer = (
        np.uint64(2 * signed(events.codes[line]) + joins_step),
        events.customers[line],
    )
    place = scratch.ends[extension]
    is_first = scratch.last_customer[extension] != customer
    is_wanted = (place != 0) & (is_first | _is_worth_keeping(events, line))
    ends[np.uint64(place * is_wanted)] = line
    scratch.ends[extension] = place + is_wanted
    scratch.last_customer[extension] = customer * (place != 0)
