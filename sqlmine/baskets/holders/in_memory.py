"""Holders in Python's memory, by the kernels of kernels.py."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.baskets.holders import kernels
from sqlmine.baskets.holders.contract import Holders
from sqlmine.baskets.holders.kernels import Floats, Found, Grid, Itemsets, Scratch
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.runtime.arrays import as_arrow, as_numpy, numbers, pooled
from sqlmine.runtime.kernels.compiling import Array
from sqlmine.runtime.kernels.vectors import WORDS
from sqlmine.runtime.threads import map_in_threads

BLOCK_STEPS = 1 << 21  # at least, in what a thread takes at a time
BLOCK_LINES = 1 << 16  # that are sorted at a time
_LINES_PER_BUCKET = 8  # at least, in a block, which has a bucket for every item
_STEPS_PER_ROW = 4  # that is written
_NO_NUMBERS, _NO_AMOUNTS = np.zeros(0, np.uint32), np.zeros((0, 0))


class HoldersInMemory(Holders):
    def __init__(self, work: Workspace, members: str) -> None:
        self._work = work
        select = f"select id, code from {members} as members order by id asc, code asc"
        table = work.engine.arrow(select)
        ids = table["id"].combine_chunks()
        self._codes = numbers(table, "code")
        same = as_numpy(ids, f"int{ids.type.bit_width}")
        firsts = np.flatnonzero(np.append(len(same) > 0, same[1:] != same[:-1]))
        self._ids, self._starts = ids.take(as_arrow(firsts)), np.append(firsts, len(ids))

    def counts(self, lines: Table) -> Table:
        counts = self._search(self._fetch(lines)).counts()
        return self._held({"count": as_arrow(counts)}, counts)

    def counts_by_group(self, lines: Table, groups: Table | None, then: str | None = None) -> Table:
        work, fetched = self._work, self._fetch(lines)
        baskets = numbers(fetched, "basket")
        group_ids: Array = np.arange(baskets.max(initial=0) + 1)
        if groups:  # numbered anew, so that those of a group lie side by side
            listed = work.engine.arrow(f"select basket, group_id from {groups} as g order by 2")
            old, group_ids = numbers(listed, "basket"), numbers(listed, "group_id")
            new = np.zeros(old.max(initial=0) + 1, np.uint32)
            new[old] = np.arange(len(old))
            baskets = new[baskets]
        found = None
        for rows in self._search(fetched, baskets).by_group(group_ids.astype(np.uint32)):
            with work.step() as keep:
                named = rows.set_column(0, "id", self._ids.take(rows[0]))
                counts = work.expose("counts", named)
                select = f"select * from {counts}"
                select = work.engine.render(then, counts=counts) if then else select
                found = work.append("held", found, select)
                keep.append(found)
        assert found
        return found

    def sums(self, lines: Table, columns: Sequence[str]) -> Table:
        sql = self._work.engine
        fetched = self._fetch(lines, columns)
        empty = sql.arrow(f"select {', '.join(columns)} from {lines} limit 0")
        # Decimals are added as whole numbers of their last place, and so exactly.
        scales = [10.0 ** getattr(type_, "scale", 0) for type_ in empty.schema.types]
        amounts = [
            np.rint(numbers(fetched, name) * scale) if scale > 1 else numbers(fetched, name)
            for name, scale in zip(columns, scales, strict=True)
        ]
        counts, sums = self._search(fetched).sums(amounts)
        named, offsets = {}, as_arrow(self._starts.astype(np.int32))
        for name, scale, by_item in zip(columns, scales, sums, strict=True):
            named[name] = as_arrow(np.add.reduceat(by_item, self._starts[:-1]) / scale)
            named[f"{name}_by_item"] = pa.ListArray.from_arrays(offsets, as_arrow(by_item / scale))
        return self._held(named, counts)

    def _fetch(self, lines: Table, columns: Sequence[str] = ()) -> pa.Table:
        sql = self._work.engine
        return sql.arrow(sql.render("baskets/holders/fetched", lines=lines, columns=columns))

    def _search(self, lines: pa.Table, baskets: Array | None = None) -> _Search:
        baskets = numbers(lines, "basket") if baskets is None else baskets
        threads = self._work.resources.threads
        return _Search(baskets, numbers(lines, "code"), self._codes, self._starts, threads)

    def _held(self, columns: dict[str, pa.Array], counts: Array) -> Table:
        rows = pa.table({"id": self._ids, **columns})
        with self._work.step() as keep:
            held = self._work.expose("held", rows.take(as_arrow(np.flatnonzero(counts))))
            keep.append(self._work.store_copy("held", held))
        return keep[0]


class _Block(NamedTuple):
    itemsets: Array  # their numbers
    rows: int  # at most, that it writes


class _Search:
    """Lines and itemsets as the kernels take them: with each item as its rank."""

    def __init__(
        self, baskets: Array, codes: Array, members: Array, starts: Array, threads: int
    ) -> None:
        lines = np.bincount(codes, minlength=members.max(initial=0) + 1)
        used = np.flatnonzero(np.bincount(members))
        ranks = np.full(len(lines), len(used), np.uint32)
        ranks[used[np.argsort(-lines[used], kind="stable")]] = np.arange(len(used))
        self._grid, self._entry_of_line = _grid(baskets.astype(np.uint32), ranks[codes], len(used))
        rarest = np.maximum.reduceat(ranks[members], starts[:-1])
        self._itemsets = Itemsets(ranks[members], starts, rarest)
        self._order, self._threads = np.argsort(rarest, kind="stable"), threads

    def counts(self) -> Array:
        return self.sums([])[0]

    def sums(self, amounts: Sequence[Floats]) -> tuple[Array, Floats]:
        """The itemsets' counts, and for each kind of amount the sums of their members."""
        entries = len(self._grid.ranks)
        by_entry = [np.bincount(self._entry_of_line, some, entries) for some in amounts]
        found = self._nothing_found()._replace(
            amounts=np.array(by_entry, np.float64).reshape(len(amounts), entries),
            sums=np.zeros((len(amounts), len(self._itemsets.ranks))),
        )
        map_in_threads(partial(self._run, found), self._blocks(), self._threads)
        return found.counts, found.sums

    def by_group(self, groups: Array) -> Iterator[pa.Table]:
        """Tables of an itemset's number, group_id and count. There is at least one."""
        shared = self._nothing_found()._replace(groups=groups)

        def rows_of(block: _Block) -> pa.RecordBatch:
            found = shared._replace(by_group=pooled((3, block.rows), np.uint32))
            columns = found.by_group[:, : self._run(found, block)]
            names = ["itemset", "group_id", "count"]
            return pa.record_batch([as_arrow(some.astype(np.int64)) for some in columns], names)

        # A bound on each itemset's rows spares a search for its count, unless it is far too high.
        most = np.minimum(self._baskets_of_rarest, np.count_nonzero(np.diff(groups)) + 1)
        blocks = self._blocks(most if most.sum() <= BLOCK_STEPS else self.counts())
        for at in range(0, len(blocks), self._threads):
            some = blocks[at : at + self._threads]
            yield pa.Table.from_batches(map_in_threads(rows_of, some, self._threads))

    @property
    def _baskets_of_rarest(self) -> Array:
        return np.diff(self._grid.item_starts)[self._itemsets.rarest]

    def _nothing_found(self) -> Found:
        counts = np.zeros(len(self._order), np.int64)
        return Found(counts, _NO_AMOUNTS, _NO_AMOUNTS, _NO_NUMBERS, np.zeros((3, 0), np.uint32))

    def _blocks(self, rows: Array | None = None) -> list[_Block]:
        """Of about equal work, each more than it takes to read the baskets of any one item."""
        grid, itemsets, order = self._grid, self._itemsets, self._order
        rarest = itemsets.rarest[order]
        rows = np.zeros(len(order), np.int64) if rows is None else rows[order]
        words = self._baskets_of_rarest[order] // 64 + 1
        steps = words * np.diff(itemsets.starts)[order] + rows * _STEPS_PER_ROW
        steps += grid.reading_steps[rarest] * (np.diff(rarest, prepend=-1) > 0)
        block = np.cumsum(steps) // max(BLOCK_STEPS, int(grid.reading_steps.max()))
        ends = [0, *(np.flatnonzero(np.diff(block)) + 1), len(order)]
        return [_Block(order[a:b], int(rows[a:b].sum())) for a, b in pairwise(ends)]

    def _run(self, found: Found, block: _Block) -> int:
        """The rows of bits are as long as the rarest item's baskets, and no item has fewer."""
        items, entries = len(self._grid.item_starts), len(self._grid.ranks)
        most = entries + (items + 1) * 64 * WORDS
        scratch = Scratch(
            slots=np.zeros(items, np.uint32),
            words=pooled(2 * most // 64, np.uint64),
            entries=pooled(2 * entries * bool(len(found.sums)), np.uint32),
        )
        return kernels.find_holders(self._grid, self._itemsets, block.itemsets, scratch, found)


def _grid(baskets: Array, ranks: Array, items: int) -> tuple[Grid, Array]:
    """Also the entry of each line. Those of other items share the last entry."""
    lines, span = len(ranks), int(baskets.max(initial=0)) + 1
    grid = Grid(
        ranks=pooled(lines + 1, np.uint32),
        basket_starts=np.zeros(span + 2, np.uint32),
        baskets=pooled(lines, np.uint32),
        item_starts=np.zeros(items + 3, np.int64),
        reading_steps=np.zeros(items + 1, np.int64),
    )
    entry_of_line = pooled(lines, np.uint32)
    blocks = lines // max(BLOCK_LINES, _LINES_PER_BUCKET * items) + 1
    block_bits = (span // blocks).bit_length()
    starts = np.zeros(((span >> block_bits) + 1) * (items + 1) + 1, np.int64)
    lengths = np.zeros(span, np.uint32)
    kernels.lay_out(baskets, ranks, block_bits, starts, grid, lengths, entry_of_line)
    return grid, entry_of_line
