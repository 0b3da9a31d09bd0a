"""Itemsets as the search finds them, and their expansion into Arrow.

A family is some required items with any subset of some optional ones; all its itemsets have one
count. Families are small, so a search that finds too many is refused before memory is spent.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.runtime.arrays import as_arrow, pooled
from sqlmine.runtime.kernels.compiling import Array, kernel, signed, step
from sqlmine.runtime.kernels.vectors import NUMBERS, copy_numbers

FAMILIES, MEMBERS, ITEMSETS, CODES = range(4)
BATCH_ITEMSETS = 1 << 16
SCHEMA = pa.schema({"codes": pa.list_(pa.int32()), "count": pa.int64()})


class Families(NamedTuple):
    members: Array  # family after family, ascending: code * 2, plus 1 if optional
    ends: Array  # per family: where its members end
    counts: Array  # per family
    larger: Array  # per family: how many of its itemsets have two items or more
    totals: Array  # FAMILIES, MEMBERS; and the ITEMSETS and CODES of their expansion


def no_families(members: int, families: int) -> Families:
    ends, counts, larger = (pooled(families, np.uint32) for _ in range(3))
    return Families(pooled(members, np.uint32), ends, counts, larger, np.zeros(4, np.int64))


def take_all(found: Families) -> Families:
    """Move the families to arrays of their own size, and leave the buffers empty."""
    families, members = found.totals[FAMILIES], found.totals[MEMBERS]
    taken = no_families(members, families)
    for target, source in zip(taken, found, strict=True):
        target[:] = source[: len(target)]
    found.totals[:] = 0
    return taken


@step
def is_full(found: Families, items: int) -> bool:
    totals = found.totals
    return bool(totals[ITEMSETS] >= len(found.ends) or totals[MEMBERS] + items > len(found.members))


@step
def record(found: Families, members: Array, count: int, max_size: int) -> None:
    """Add a family. Only the low 32 bits of a member are kept."""
    totals = found.totals
    target = found.members[totals[MEMBERS] :]
    optional = 0
    for position in range(len(members)):
        target[position] = members[position] & 0xFFFFFFFF
        optional += members[position] & 1
    totals[MEMBERS] += len(members)
    found.ends[totals[FAMILIES]] = totals[MEMBERS]
    found.counts[totals[FAMILIES]] = count
    required = len(members) - optional
    ways, before = 1, totals[ITEMSETS]
    for chosen in range(min(optional, max_size - required) + 1):
        if chosen:
            ways = ways * (optional - chosen + 1) // chosen
        totals[ITEMSETS] += ways
        totals[CODES] += ways * (required + chosen)
    found.larger[totals[FAMILIES]] = totals[ITEMSETS] - before - int(required == 1)
    totals[FAMILIES] += 1


def to_arrow(found: Families, min_count: int, max_size: int) -> pa.RecordBatch:
    """The itemsets of the families that still reach the threshold."""
    rows, size = int(found.totals[ITEMSETS]), int(found.totals[CODES])
    offsets, codes = pooled(rows + 1, np.int32), pooled(size + NUMBERS, np.int32)
    counts = pooled(rows, np.int64)
    rows, size = expand(found, min_count, max_size, offsets, codes, counts)
    lists = pa.ListArray.from_arrays(as_arrow(offsets[: rows + 1]), as_arrow(codes[:size]))
    return pa.record_batch([lists, as_arrow(counts[:rows])], SCHEMA)


@kernel
def expand(
    found: Families, min_count: int, max_size: int, offsets: Array, codes: Array, counts: Array
) -> tuple[int, int]:
    """Write the itemsets into the buffers of an Arrow list column; return its rows and codes."""
    row = size = start = 0
    offsets[0] = 0
    for family in range(len(found.ends)):
        members, count = found.members[start : found.ends[family]], found.counts[family]
        start += len(members)
        if count < min_count:
            continue
        first = row
        for member in members:
            codes[np.uint64(size)] = member >> 1
            size += 1 - signed(member & 1)
        row += 1
        offsets[row], required_end = size, size
        # Each optional item doubles the itemsets. It goes before their last `later` items.
        later = size - offsets[first]
        for member in members if later < len(members) else members[:0]:
            later -= 1 - signed(member & 1)
            for earlier in range(first, row if member & 1 else first):
                begin, end = offsets[np.uint64(earlier)], offsets[np.uint64(earlier + 1)]
                if end - begin < max_size:
                    size = _append(codes, begin, end - later, size)
                    codes[np.uint64(size)] = member >> 1
                    size = _append(codes, required_end - later, required_end, size + 1)
                    row += 1
                    offsets[np.uint64(row)] = size
        counts[first:row] = count
    return row, size


@step
def _append(codes: Array, begin: int, end: int, size: int) -> int:
    """Copy earlier codes to the end, in whole vectors. What is too much will be written over."""
    done = 0
    while True:
        copy_numbers(codes, begin + done, codes, size + done)
        done += NUMBERS
        if begin + done >= end:
            return size + end - begin
