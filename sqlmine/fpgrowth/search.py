"""Runs the search of one tree on all threads. A busy thread gives work to an idle one."""

import threading
from collections.abc import Callable

from sqlmine.fpgrowth import growth
from sqlmine.fpgrowth.families import ITEMSETS, Families, no_families, take_all
from sqlmine.fpgrowth.growth import DEPTH, Limits, Stack
from sqlmine.fpgrowth.stacks import FIRST_CAPACITY, copy_stack, divide, new_scratch, start_stack
from sqlmine.fpgrowth.tree import Tree
from sqlmine.interrupts import run_all

PAUSE_AFTER = 400_000  # entries of pattern bases: a few milliseconds


class Search:
    def __init__(self, tree: Tree, items: range, limits: Limits, threads: int) -> None:
        self._tree, self._limits, self._threads = tree, limits, threads
        self._waiting = [start_stack(items)]
        while len(self._waiting) < threads and (other := divide(self._waiting[0])):
            self._waiting = [*self._waiting[1:], self._waiting[0], other]
        self._changed = threading.Condition()
        self._busy = 0
        self._stopped = False
        self._found: list[Families] = []
        self.too_long = False

    @property
    def finished(self) -> bool:
        return not self._waiting

    def run(self, enough: Callable[[Families], bool]) -> list[Families]:
        """Search until done, or until `enough` says so of a batch. It can then be run again."""
        self._stopped, self._found = False, []
        run_all([lambda: self._work(enough)] * self._threads, stop=self._stop)
        return self._found

    def _stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _work(self, enough: Callable[[Families], bool]) -> None:
        items, capacity = len(self._tree.header), FIRST_CAPACITY
        found, scratch = no_families(items), new_scratch(items, capacity)
        try:
            while stack := self._take():
                stack = copy_stack(stack, stack.position[DEPTH], capacity)
                status = growth.PAUSED
                while status != growth.DONE and not self._stopped:
                    status = growth.grow(
                        self._tree, stack, scratch, found, self._limits, PAUSE_AFTER
                    )
                    if status == growth.FULL:
                        self._deliver(found, enough)
                    elif status == growth.NEEDS_ROOM:
                        capacity *= 4
                        scratch = new_scratch(items, capacity)
                        stack = copy_stack(stack, stack.position[DEPTH], capacity)
                    elif status == growth.TOO_LONG:
                        self.too_long = True
                        self._stop()
                    self._share(stack)
                self._release(None if status == growth.DONE else stack)
            self._deliver(found, enough)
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

    def _deliver(self, found: Families, enough: Callable[[Families], bool]) -> None:
        if found.totals[ITEMSETS]:
            batch = take_all(found)
            with self._changed:
                self._found.append(batch)
                if enough(batch):
                    self._stop()
