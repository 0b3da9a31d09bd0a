"""The rules, counted again on other data; and the baskets behind one rule."""

from contextlib import suppress

from sqlmine.applying.rereading import Reread
from sqlmine.errors import UsageError
from sqlmine.holders import Holders, members_of
from sqlmine.results.handle import Answer
from sqlmine.selection.constraints import checked_items
from sqlmine.settings import Items, Settings

_MINED = ["mined_support", "mined_confidence", "mined_lift"]


def evaluate(other: Reread) -> Answer:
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
    return Answer(
        sql.render("applying/evaluated", rules=recounted, features=features._replace(sums=()))
    )


def as_rule(antecedent: Items, consequent: Items) -> Settings:
    with suppress(UsageError):
        rule = Settings(antecedent=antecedent, consequent=consequent)
        if rule.antecedent and rule.consequent and not set(rule.antecedent) & set(rule.consequent):
            return rule
    raise UsageError(
        "antecedent and consequent each take one item or more, and share none; "
        f"got {antecedent!r} and {consequent!r}."
    )


def baskets_behind(same: Reread, rule: Settings, missing: bool) -> Answer:
    work, lines = same.work, same.lines
    rule = checked_items(work, lines, rule)
    sides = {"antecedent": rule.antecedent, "consequent": rule.consequent}
    keys, names = same.named(work.store("applying/baskets", lines=lines, **sides, missing=missing))
    select = work.engine.render("applying/named_baskets", keys=keys, names=names)
    return Answer(select, list(names.values()))
