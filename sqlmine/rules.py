"""From itemsets to rules, in SQL, for both miners.

Each item has a random 64-bit key, and an itemset's id is the XOR of its items' keys. A subset's
id is then one XOR away, and rules need only integer joins. Every subset of a frequent itemset is
frequent, so each id that is looked up exists, and the look-up is exact if the ids are unique.
"""

import itertools
from collections.abc import Iterator
from functools import partial
from math import comb
from typing import NamedTuple

from sqlmine.features import Features
from sqlmine.limits import too_many_rules
from sqlmine.quoting import Number
from sqlmine.settings import MAX_RESULTS, Settings
from sqlmine.workspace import Steps, Table, Workspace

FIRST_SEED = 0x5EED_0000_0000_0001


class Index(NamedTuple):
    ids: Table  # id, size, codes, count, kept
    seed: int
    largest: int
    features: Features

    def splits(self, work: Steps, condition: str = "", codes: list[int] | None = None) -> str:
        """Each itemset, with the id of each subset that lacks one item."""
        return work.engine.subquery(
            "rules/split", source=self.ids, condition=condition, codes=codes, **self._asdict()
        )


class Sides(NamedTuple):
    """The codes of the items that a rule's sides are asked to hold."""

    antecedent: list[int] | None
    consequent: list[int] | None


class Rules(NamedTuple):
    relation: str  # the sides as items, codes and ids; rule; the three counts; baskets
    tables: list[Table]  # what the relation reads, besides the index and the dictionary


def seeds() -> Iterator[int]:
    return itertools.count(FIRST_SEED, 1 << 32)


def index_itemsets(work: Workspace, itemsets: str, features: Features) -> Index:
    work.progress.show("Indexing itemsets")
    for seed in seeds():
        ids = work.store("rules/ids", itemsets=itemsets, seed=seed, features=features)
        check = work.row("rules/check_ids", ids=ids)
        if check["distinct_ids"] == ids.rows:
            break
        work.drop(ids)
    return Index(ids, seed, check["largest"], features)


def find_rules(
    work: Workspace,
    index: Index,
    dictionary: Table,
    baskets: Number,
    settings: Settings,
    sides: Sides,
) -> Rules:
    # Rules that a later filter removes are still needed to grow consequents from.
    allowed = max(settings.max_results, MAX_RESULTS)
    could_explode = sides.consequent is None and index.ids.rows * 2**index.largest > allowed
    if could_explode and _surely_confident(work, index, settings) > allowed:
        raise too_many_rules(settings)

    levels: list[Table] = []
    found = 0
    for level in grow_rules(work, index, settings, sides, limit=allowed + 1):
        levels.append(level)
        found += level.rows
        if found > allowed:
            raise too_many_rules(settings)
        if level.rows < 2:
            break
    relation = rules_from(work, levels, index, dictionary, baskets, settings, sides)
    if (
        found > settings.max_results
        and not settings.top_k
        and work.engine.count(relation) > settings.max_results
    ):
        raise too_many_rules(settings)
    return Rules(relation, levels)


def grow_rules(
    work: Steps, index: Index, settings: Settings, sides: Sides, limit: int | None = None
) -> Iterator[Table]:
    """The confident rules with consequents of one item, then of two, and so on."""
    widest = min(settings.max_consequent or index.largest, max(index.largest - 1, 1))
    longest = (settings.max_antecedent or index.largest) + widest
    splits = index.splits(work, f"kept and size <= {longest}", sides.consequent)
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


def rules_from(
    work: Steps,
    levels: list[Table],
    index: Index,
    dictionary: Table,
    baskets: Number,
    settings: Settings,
    sides: Sides,
) -> str:
    return work.engine.subquery(
        "rules/sides",
        levels=levels,
        ids=index.ids,
        dictionary=dictionary,
        baskets=baskets,
        settings=settings,
        antecedent_codes=sides.antecedent,
        features=index.features,
    )


def _surely_confident(work: Workspace, index: Index, settings: Settings) -> int:
    """A lower bound on the rules, which refuses a hopeless run before it makes any."""
    return sum(
        row["itemsets"] * comb(row["size"], consequent)
        for row in work.rows("rules/sure", ids=index.ids, settings=settings)
        if row["size"] <= (settings.max_antecedent or 64) + (settings.max_consequent or 64)
        for consequent in range(1, min(row["size"] - 1, settings.max_consequent or 64) + 1)
    )


def with_simpler_confidence(work: Steps, rules: str, index: Index, baskets: Number) -> Rules:
    """Add to each rule the best confidence of any rule with a part of its antecedent.

    Those rules need not have been found. So go down, listing them an item shorter at a time, and
    come back up with the best so far: a step for each item of a rule, not for each of its subsets.
    """
    wanted = work.store("rules/wanted", rules=rules)
    longest = max(index.largest - 1, 1)
    shorten = partial(work.engine.subquery, "rules/shorten", seed=index.seed)
    levels: dict[int, Table] = {}
    for size in range(longest, 0, -1):
        work.progress.show("Comparing rules with simpler ones", f"antecedents of {size}")
        shortened = shorten(rules=levels[size + 1], size=size + 1) if levels else None
        levels[size] = work.store(
            "rules/simpler", wanted=wanted, size=size, shortened=shortened, ids=index.ids
        )
    best: list[Table] = []
    for size in range(1, longest + 1):
        level = work.store(
            "rules/best",
            rules=levels[size],
            shortened=shorten(rules=levels[size], size=size),
            below=best[-1] if best else None,
            ids=index.ids,
            baskets=baskets,
        )
        best.append(level)
    work.drop(wanted, *levels.values())
    return Rules(
        work.engine.subquery("rules/measured", rules=rules, levels=best, features=index.features),
        best,
    )
