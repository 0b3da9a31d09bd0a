"""From itemsets to rules, in SQL, for both miners.

Each item has a random 64-bit key, and an itemset's id is the XOR of its items' keys. A subset's
id is then one XOR away, and rules need only integer joins. Every subset of a frequent itemset is
frequent, so each id that is looked up exists, and the look-up is exact if the ids are unique.
"""

import itertools
from math import comb
from typing import NamedTuple

from sqlmine.limits import too_many_rules
from sqlmine.settings import MAX_RESULTS, Settings
from sqlmine.workspace import Table, Workspace

FIRST_SEED = 0x5EED_0000_0000_0001


class Rules(NamedTuple):
    relation: str  # antecedent, consequent, rule, the three counts, baskets
    tables: list[Table]  # what the relation reads, besides the dictionary


def find_rules(
    work: Workspace, itemsets: Table, dictionary: Table, baskets: int, settings: Settings
) -> Rules:
    work.progress.show("Rules", f"indexing {itemsets.rows:,} itemsets")
    ids, seed, largest = _identify(work, itemsets, settings)
    # Rules that a later filter removes are still needed to grow consequents from.
    allowed = max(settings.max_results, MAX_RESULTS)
    if ids.rows * 2**largest > allowed and _surely_confident(work, ids, settings) > allowed:
        raise too_many_rules(settings)

    levels: list[Table] = []
    found = 0
    for size in range(1, min(settings.max_consequent or largest, max(largest - 1, 1)) + 1):
        work.progress.show(f"Rules, consequents of {size}", f"{found:,} rules so far")
        level = work.store(
            "rules/level",
            splits=work.engine.subquery(
                "rules/grow" if levels else "rules/split",
                source=levels[-1] if levels else ids,
                size=size,
                largest=largest,
                seed=seed,
            ),
            ids=ids,
            settings=settings,
            limit=allowed - found + 1,
        )
        levels.append(level)
        found += level.rows
        if found > allowed:
            raise too_many_rules(settings)
        if level.rows < 2:
            break

    relation = work.engine.subquery(
        "rules/sides",
        levels=levels,
        ids=ids,
        dictionary=dictionary,
        baskets=baskets,
        settings=settings,
    )
    if found > settings.max_results:
        kept = work.row("results/count", relation=relation)["count"]
        if kept > settings.max_results:
            raise too_many_rules(settings)
    return Rules(relation, [ids, *levels])


def _identify(work: Workspace, itemsets: Table, settings: Settings) -> tuple[Table, int, int]:
    """Give ids to the itemsets that rules can come from. Also return the seed and the top size."""
    sides = settings.max_antecedent, settings.max_consequent
    max_size = sides[0] + sides[1] if sides[0] and sides[1] else None
    for seed in itertools.count(FIRST_SEED, 1 << 32):
        ids = work.store("rules/ids", itemsets=itemsets, seed=seed, max_size=max_size)
        check = work.row("rules/check_ids", ids=ids)
        if check["distinct_ids"] == ids.rows:
            break
        work.drop(ids)
    return ids, seed, check["largest"]


def _surely_confident(work: Workspace, ids: Table, settings: Settings) -> int:
    """A lower bound on the rules, which refuses a hopeless run before it makes any."""
    sizes = work.rows("rules/sure", ids=ids, settings=settings)
    return sum(
        row["itemsets"] * comb(row["size"], consequent)
        for row in sizes
        for consequent in range(1, min(row["size"] - 1, settings.max_consequent or 64) + 1)
    )
