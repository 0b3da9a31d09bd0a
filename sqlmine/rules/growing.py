"""Grows consequents an item at a time, pruned by confidence. Lift cannot prune them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from sqlmine.limits import too_many_rules
from sqlmine.quoting import Number
from sqlmine.rules.index import Index
from sqlmine.settings import MAX_RESULTS, Settings
from sqlmine.workspace import Steps, Table, Workspace


class Sides(NamedTuple):
    """The codes of the items that a rule's sides are asked to hold."""

    antecedent: list[int] | None
    consequent: list[int] | None


class Rules(NamedTuple):
    relation: str  # the sides as items, codes and ids; rule; the three counts; baskets
    tables: list[Table]  # what the relation reads, besides the index and the dictionary


@dataclass(frozen=True)
class RuleFinder:
    index: Index
    dictionary: Table
    baskets: Number
    settings: Settings
    sides: Sides

    def find(self, work: Workspace, most_made: int | None = None) -> Rules:
        """With a look at each level, to stop early or refuse."""
        settings, index = self.settings, self.index
        # Rules that a later filter removes are still needed to grow consequents from.
        allowed = most_made or max(settings.max_results, MAX_RESULTS)
        could_explode = not self.sides.consequent and index.ids.rows * 2**index.largest > allowed
        if could_explode and _surely_confident(work, index, settings) > allowed:
            raise too_many_rules(settings)

        levels: list[Table] = []
        found = 0
        for level in self._levels(work, limit=allowed + 1):
            levels.append(level)
            found += level.rows
            if found > allowed:
                raise too_many_rules(settings)
            if level.rows < 2:
                break
        rules = self._rules(work, levels)
        may_be_too_many = found > settings.max_results and not settings.top_k
        if may_be_too_many and work.engine.count(rules.relation) > settings.max_results:
            raise too_many_rules(settings)
        return rules

    def find_unwatched(self, work: Steps) -> Rules:
        return self._rules(work, list(self._levels(work, limit=None)))

    def _levels(self, work: Steps, limit: int | None) -> Iterator[Table]:
        """The confident rules with consequents of one item, then of two, and so on."""
        settings, index = self.settings, self.index
        widest = min(settings.max_consequent or index.largest, max(index.largest - 1, 1))
        longest = (settings.max_antecedent or index.largest) + widest
        splits = index.splits(work, f"kept and size <= {longest}", self.sides.consequent)
        for size in range(1, widest + 1):
            work.progress.show(f"Rules, consequents of {size}")
            level = work.store(
                "rules/level", splits=splits, ids=index.ids, settings=settings, limit=limit
            )
            yield level
            if size < widest:
                splits = work.engine.subquery(
                    "rules/grow", source=level, size=size + 1, seed=index.seed
                )

    def _rules(self, work: Steps, levels: list[Table]) -> Rules:
        relation = work.engine.subquery(
            "rules/sides", levels=levels, **vars(self), **self.index._asdict()
        )
        return Rules(relation, levels)


def _surely_confident(work: Workspace, index: Index, settings: Settings) -> int:
    """A lower bound on the rules, which refuses a hopeless run before it makes any."""
    return sum(
        row["itemsets"] * comb(row["size"], consequent)
        for row in work.rows("rules/sure", ids=index.ids, settings=settings)
        if row["size"] <= (settings.max_antecedent or 64) + (settings.max_consequent or 64)
        for consequent in range(1, min(row["size"] - 1, settings.max_consequent or 64) + 1)
    )
