"""Finds the baskets that hold given itemsets.

The itemsets form a trie, the rarest item first. The baskets of a node are those of its parent that
hold one more item, so itemsets that begin alike share their work.
"""

from sqlmine.baskets.groups import Groups
from sqlmine.baskets.random_keys import seeds
from sqlmine.engines.workspace import Table, Workspace


class Holders:
    def __init__(self, work: Workspace, members: str, lines: str) -> None:
        """`members` has rows of (id, code) for the itemsets, and `lines` of (basket, code)."""
        self._work = work
        rarity = work.store("baskets/holders/rarity", lines=lines)
        for seed in seeds():
            paths = work.store("baskets/holders/paths", members=members, rarity=rarity, seed=seed)
            self._nodes = work.store("baskets/holders/nodes", paths=paths)
            check = work.row("baskets/holders/check", nodes=self._nodes)
            if check["distinct_ids"] == self._nodes.rows:
                break
        self._ends = work.store("baskets/holders/ends", paths=paths)
        self._depth = check["depth"]
        work.drop(rarity, paths)

    def apply(self, template: str, lines: str, packed: bool = True, **parameters: object) -> Table:
        """Store what a template makes of `holders`, for one size of itemset after another.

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
            select = work.engine.render(template, holders=holders, **parameters)
            found = work.append("held", found, select)
        assert found and level
        work.drop(words, level)
        return found

    def counts(self, lines: str) -> Table:
        """A row (id, count) for each itemset that some basket holds."""
        return self.apply("baskets/holders/counts", lines)

    def counts_by_group(self, lines: str, groups: Groups) -> Table:
        """A row (id, group_id, count) for each itemset and group. The lines are the groups' own."""
        return self.apply("baskets/groups/counts", lines, groups=groups)


def members_of(work: Workspace, itemsets: str) -> str:
    """The members of a relation with `id` and `codes`."""
    return work.engine.subquery("baskets/holders/members", itemsets=itemsets)
