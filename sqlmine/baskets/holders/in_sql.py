"""Holders in SQL, as words of 64 baskets.

The itemsets form a trie, the rarest item first. The baskets of a node are those of its parent that
hold one more item, so itemsets that begin alike share their work.
"""

from collections.abc import Callable, Sequence
from functools import partial

from sqlmine.baskets.holders.contract import Holders
from sqlmine.baskets.random_keys import seeds
from sqlmine.engines.workspace import Steps, Table


class HoldersInSql(Holders):
    def __init__(self, work: Steps, members: str, lines: Table, largest: int = 0) -> None:
        """A script, which cannot look, takes the itemsets to have up to `largest` items."""
        self._work, self._members, self._depth = work, members, largest
        rarity = work.store("baskets/holders/rarity", lines=lines)
        for seed in seeds():
            paths = work.store("baskets/holders/paths", members=members, rarity=rarity, seed=seed)
            self._nodes = work.store("baskets/holders/nodes", paths=paths)
            if not work.live:
                self._nodes = work.store("baskets/checked_ids", ids=self._nodes, id="node")
                break
            check = work.live.row("baskets/holders/check", nodes=self._nodes)
            self._depth = check["depth"]
            if check["distinct_ids"] == self._nodes.rows:
                break
        self._ends = work.store("baskets/holders/ends", paths=paths)
        work.drop(rarity, paths)

    def counts(self, lines: Table) -> Table:
        return self._walk(lines.name, partial(self._work.engine.render, "baskets/holders/counts"))

    def counts_by_group(self, lines: Table, groups: Table | None, then: str | None = None) -> Table:
        sql, grouped = self._work.engine, lines.name
        baskets = groups and self._work.store("baskets/holders/grouped_baskets", baskets=groups)
        if baskets:
            grouped = sql.subquery("baskets/holders/grouped_lines", lines=lines, baskets=baskets)

        def select(holders: str) -> str:
            counts = sql.render("baskets/holders/by_group", holders=holders, baskets=baskets)
            return sql.render(then, counts=f"({counts})") if then else counts

        return self._walk(grouped, select, packed=bool(groups))

    def sums(self, lines: Table, columns: Sequence[str]) -> Table:
        parameters = {"members": self._members, "lines": lines, "columns": columns}
        render = self._work.engine.render
        return self._walk(lines.name, partial(render, "baskets/holders/sums", **parameters))

    def _walk(self, lines: str, select: Callable[..., str], packed: bool = True) -> Table:
        """Store what a SELECT makes of `holders`, for one size of itemset after another.

        A row of holders is (id, word, bits): the baskets from 64 * word on that hold the itemset.
        Unless `packed`, the word is one basket.
        """
        work = self._work
        found: Table | None = None
        level: Table | None = None
        words = work.store("baskets/holders/words", lines=lines, nodes=self._nodes, packed=packed)
        for depth in range(1, self._depth + 1):
            above = level
            level = work.store(
                "baskets/holders/level", nodes=self._nodes, depth=depth, above=above, words=words
            )
            if above:
                work.drop(above)
            holders = work.engine.subquery("baskets/holders/holders", ends=self._ends, level=level)
            found = work.append("held", found, select(holders=holders))
        assert found and level
        work.drop(words, level)
        return found
