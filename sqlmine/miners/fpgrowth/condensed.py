"""Closed and maximal itemsets: the ones found so far, indexed so that a superset is found fast.

The search visits rarer items first, so an itemset that covers another is found before it, and the
covered one is cut off with all below it (Grahne and Zhu's FPclose and FPmax*). Each thread knows
only its own finds; merging them, the largest first, removes what slipped through.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.miners.fpgrowth.families import FAMILIES, MEMBERS, Families, no_families, record
from sqlmine.runtime.kernels.compiling import Array, kernel, step

FREQUENT, CLOSED, MAXIMAL = range(3)
NEWEST, LENGTH = range(2)
OLDER, FAMILY = range(2)

_ANY_SIZE = 2**31
_MERGE_STEP = 1 << 16  # families between two looks at Ctrl-C


class SupersetIndex(NamedTuple):
    """Lists of families by key. A closed set's key is a hash of its baskets, which its covers
    share; a maximal set is listed under each of its items."""

    lists: Array  # per key: NEWEST entry, LENGTH
    entries: Array  # per entry, from 1: the OLDER entry, FAMILY
    signatures: Array  # per family: a bit for each item, modulo 63
    hashes: Array  # per family


def empty_index(found: Families, kind: int, items: int) -> SupersetIndex:
    families = len(found.ends) if kind != FREQUENT else 0
    keys = 2 ** (families if kind == CLOSED else items if kind == MAXIMAL else 0).bit_length()
    entries = len(found.members) if kind == MAXIMAL else families
    return SupersetIndex(
        np.zeros((keys, 2), np.uint32),
        np.empty((entries + 1, 2), np.uint32),
        np.empty(families, np.int64),
        np.empty(families, np.int64),
    )


class HashedFamilies(NamedTuple):
    found: Families
    hashes: Array


def enlarged(hashed: HashedFamilies, kind: int, items: int) -> tuple[Families, SupersetIndex]:
    """A thread's finds and their index, with room for many more."""
    return _uncovered(hashed, np.arange(len(hashed.hashes)), kind, items, growth=4)


def merge(parts: list[HashedFamilies], kind: int) -> Families:
    """The families of all threads and shards. One that another covers gets a count of 0."""
    found, hashes = zip(*parts, strict=True)
    sizes = np.concatenate([np.diff(part.ends, prepend=0) for part in found])
    every: Families = found[0]._replace(
        members=np.concatenate([part.members for part in found]),
        ends=np.cumsum(sizes, dtype=np.uint32),
        counts=np.concatenate([part.counts for part in found]),
        totals=np.sum([part.totals for part in found], axis=0),
    )
    hashed, suspects = HashedFamilies(every, np.concatenate(hashes)), np.arange(len(sizes))
    if kind == CLOSED:  # only an itemset that shares its hash can be covered, or cover another
        ordered = np.sort(hashed.hashes)
        mask = 2 ** (len(sizes).bit_length() + 3) - 1
        shared = np.zeros(mask + 1, bool)
        shared[ordered[1:][ordered[1:] == ordered[:-1]] & mask] = True
        suspects = np.flatnonzero(shared[hashed.hashes & mask])
    largest_first = suspects[np.argsort(-sizes[suspects], kind="stable")]
    _uncovered(hashed, largest_first, kind, int(every.members.max()) // 2 + 1, growth=1)
    return every


def _uncovered(
    hashed: HashedFamilies, order: Array, kind: int, items: int, growth: int
) -> tuple[Families, SupersetIndex]:
    found = no_families(items + growth * len(hashed.found.members), growth * len(order) + 1)
    index = empty_index(found, kind, items)
    for start in range(0, len(order) or 1, _MERGE_STEP):
        some = order[start : start + _MERGE_STEP]
        add_uncovered(found, index, kind, *hashed, some, np.empty(items, np.int64))
    return found, index


@kernel
def add_uncovered(
    found: Families,
    index: SupersetIndex,
    kind: int,
    new: Families,
    hashes: Array,
    order: Array,
    scratch: Array,
) -> None:
    for family in order:
        start = new.ends[family - 1] if family else 0
        members = scratch[: new.ends[family] - start]
        for position in range(len(members)):
            members[position] = new.members[start + position]
        count = int(new.counts[family])
        if is_covered(found, index, kind, members, count, hashes[family]):
            new.counts[family] = 0
        else:
            remember(found, index, kind, members, count, hashes[family])


@step
def is_covered(
    found: Families, index: SupersetIndex, kind: int, members: Array, count: int, hash_: int
) -> bool:
    """Whether a known itemset holds all the members; for closed ones, with the same count."""
    key = hash_ & (len(index.lists) - 1)
    if kind == MAXIMAL:
        key = _code(members[0])
        for member in members:
            if index.lists[_code(member), LENGTH] < index.lists[key, LENGTH]:
                key = _code(member)
    signature = _signature(members)
    entry = index.lists[key, NEWEST]
    while entry:
        family = np.int64(index.entries[entry, FAMILY])
        entry = index.entries[entry, OLDER]
        if signature & ~index.signatures[family] or (
            kind == CLOSED and found.counts[family] != count
        ):
            continue
        matched = 0
        for member in found.members[found.ends[family - 1] if family else 0 : found.ends[family]]:
            matched += int(matched < len(members) and member >> 1 == _code(members[matched]))
        if matched == len(members):
            return True
    return False


@step
def remember(
    found: Families, index: SupersetIndex, kind: int, members: Array, count: int, hash_: int
) -> None:
    family = found.totals[FAMILIES]
    index.signatures[family], index.hashes[family] = _signature(members), hash_
    for position in range(len(members) if kind == MAXIMAL else 1):
        key = _code(members[position]) if kind == MAXIMAL else hash_ & (len(index.lists) - 1)
        entry = 1 + (found.totals[MEMBERS] + position if kind == MAXIMAL else family)
        index.entries[entry, OLDER], index.entries[entry, FAMILY] = index.lists[key, NEWEST], family
        index.lists[key, NEWEST] = entry
        index.lists[key, LENGTH] += 1
    record(found, members, count, _ANY_SIZE)


@step
def _code(member: int) -> int:
    return (member & 0xFFFFFFFF) >> 1


@step
def _signature(members: Array) -> int:
    signature = 0
    for member in members:
        signature |= 1 << (_code(member) % 63)
    return signature
