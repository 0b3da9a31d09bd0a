"""What a result consists of, as relations with the columns of its stored tables."""

from sqlmine.engines.base import Row
from sqlmine.results.summary import COLUMNS
from sqlmine.rules import Rules, with_simpler_confidence
from sqlmine.selection.choosing import Selection
from sqlmine.workspace import Steps


def stored_parts(work: Steps, chosen: Selection, summary: Row) -> dict[str, str]:
    """The rules lack `simpler_confidence`, which takes work that may never be needed."""
    sql, dictionary = work.engine, chosen.found.dictionary
    itemsets = sql.subquery(
        "results/decoded", itemsets=chosen.itemsets, dictionary=dictionary, baskets=chosen.baskets
    )
    return {
        "items": f"(select code, item from {dictionary})",
        "itemsets": itemsets,
        "rules": chosen.rules or sql.subquery("rules/none", itemsets=itemsets),
        "run": sql.subquery("results/run", summary=summary, columns=COLUMNS),
    }


def with_improvement(work: Steps, chosen: Selection, parts: dict[str, str]) -> Rules:
    if not (chosen.rules and chosen.index):
        return Rules(parts["rules"], [])
    return with_simpler_confidence(work, chosen.rules, chosen.index, chosen.baskets)
