"""The rules, counted again on other data; and the baskets behind one rule."""

from sqlmine.applying.rereading import Reread
from sqlmine.holders import Holders, members_of
from sqlmine.selection.constraints import check_items
from sqlmine.settings import Settings

_MINED = ["mined_support", "mined_confidence", "mined_lift"]


def evaluate(other: Reread) -> str:
    work, result, sql = other.work, other.result, other.work.engine
    rules, features = result.parts["rules"], result.features
    lines = other.coded(other.codes())
    work.progress.show("Counting the rules")
    used = sql.subquery("applying/used", **result.parts, antecedents_only=False)
    recounted = sql.subquery(
        "applying/recounted",
        rules=sql.subquery("applying/mined", rules=rules),
        columns=[*features.by_columns, "antecedent", "consequent", "rule", *_MINED],
        counts=Holders(work, members_of(work, used), lines).counts(lines),
        segments=other.segments,
        baskets=other.baskets.census.baskets,
    )
    return sql.render("applying/evaluated", rules=recounted, features=features._replace(sums=()))


def baskets_behind(same: Reread, rule: Settings, missing: bool) -> str:
    work, lines = same.work, same.lines
    check_items(work, str(same.baskets.item_rows), lines.item, rule)
    sides = {"antecedent": rule.antecedent, "consequent": rule.consequent}
    keys, names = same.named(work.store("applying/baskets", lines=lines, **sides, missing=missing))
    return work.engine.render("applying/named_baskets", keys=keys, names=names)
