"""Runs the search of one tree on all threads. A busy thread gives work to an idle one."""

import threading
from typing import Protocol

from sqlmine.miners.fpgrowth import growth
from sqlmine.miners.fpgrowth.condensed import FREQUENT, HashedFamilies, empty_index, enlarged
from sqlmine.miners.fpgrowth.families import BATCH_ITEMSETS, FAMILIES, no_families, take_all
from sqlmine.miners.fpgrowth.stacks import (
    copy_stack,
    divide,
    first_capacity,
    new_scratch,
    start_stack,
)
from sqlmine.miners.fpgrowth.state import DEPTH, Limits, Stack
from sqlmine.miners.fpgrowth.tree import CODE, Tree
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.threads import run_all

PAUSE_AFTER = 400_000  # entries of pattern bases: a few milliseconds
_MEMBERS_PER_FAMILY = 8  # on average, in a batch
_GROWTH = 4


class Collector(Protocol):
    """What a search reports to. Its calls come one at a time."""

    limits: Limits  # it may raise min_count as the search goes on
    batch: int  # itemsets that it wants at a time

    def add(self, hashed: HashedFamilies) -> bool:
        """Take these, and say whether the search should stop for now."""

    def overflows(self, held: int) -> bool:
        """Whether one thread's closed or maximal itemsets are too many already."""


class Search:
    def __init__(self, tree: Tree, items: range, collector: Collector, threads: int) -> None:
        self._tree, self._collector, self._threads = tree, collector, threads
        self._waiting = [start_stack(tree, items)]
        while len(self._waiting) < threads and (other := divide(self._waiting[0])):
            self._waiting = [*self._waiting[1:], self._waiting[0], other]
        self._changed = threading.Condition()
        self._busy = 0
        self._stopped = False
        self.too_many = False

    @property
    def finished(self) -> bool:
        return not self._waiting

    def run(self) -> None:
        """Search until done, or until the collector has enough. It can then be run again."""
        self._stopped = False
        run_all([self._work] * self._threads, stop=self._stop)

    def _stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _work(self) -> None:
        worker = _Worker(self._tree, self._collector)
        try:
            while stack := self._take():
                worker.adopt(stack)
                status = growth.PAUSED
                while status != growth.DONE and not self._stopped:
                    status = worker.grow()
                    if status == growth.TOO_LONG:
                        self.too_many = True
                        self._stop()
                    elif status == growth.FULL:
                        self._deliver(worker.take())
                    self._share(worker.stack)
                self._release(None if status == growth.DONE else worker.stack)
            self._deliver(worker.take())
        finally:
            self._stop()

    def _take(self) -> Stack | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopped or not self._busy)
            if self._stopped or not self._waiting:
                return None
            self._busy += 1
            return self._waiting.pop()

    def _release(self, unfinished: Stack | None) -> None:
        with self._changed:
            self._busy -= 1
            if unfinished:
                self._waiting.append(unfinished)
            self._changed.notify_all()

    def _share(self, stack: Stack) -> None:
        if self._busy + len(self._waiting) < self._threads and (other := divide(stack)):
            with self._changed:
                self._waiting.append(other)
                self._changed.notify()

    def _deliver(self, hashed: HashedFamilies) -> None:
        with self._changed:
            if len(hashed.found.ends) and self._collector.add(hashed):
                self._stop()


class _Worker:
    """One thread's memory, which grows when the kernel asks for more."""

    stack: Stack

    def __init__(self, tree: Tree, collector: Collector) -> None:
        self._tree, self._collector, self._kind = tree, collector, collector.limits.kind
        self._items, self._capacity = len(tree.header), first_capacity(tree)
        self._codes = int(tree.header[:, CODE].max()) + 1
        self._scratch = new_scratch(self._items, self._capacity)
        batch = min(collector.batch, BATCH_ITEMSETS)
        self._found = no_families(_MEMBERS_PER_FAMILY * batch + self._items, batch)
        self._index = empty_index(self._found, self._kind, self._codes)

    def adopt(self, stack: Stack) -> None:
        self.stack = copy_stack(stack, stack.position[DEPTH], self._capacity)

    def grow(self) -> int:
        state = self._tree, self.stack, self._scratch, self._found, self._index
        status = growth.grow(*state, self._collector.limits, PAUSE_AFTER)
        if status == growth.NEEDS_ROOM:
            self._capacity *= _GROWTH
            self._scratch = new_scratch(self._items, self._capacity)
            self.adopt(self.stack)
        elif status == growth.FULL and self._kind != FREQUENT:  # these must stay known
            if self._collector.overflows(int(self._found.totals[FAMILIES])):
                return growth.TOO_LONG
            self._found, self._index = enlarged(self.take(), self._kind, self._codes)
            return growth.PAUSED
        return status

    def take(self) -> HashedFamilies:
        hashes: Array = self._index.hashes[: self._found.totals[FAMILIES]].copy()
        return HashedFamilies(take_all(self._found), hashes)
