"""The rules, counted again on other data; and the baskets behind one rule."""

from contextlib import suppress

from sqlmine.analysis.answer import Answer
from sqlmine.analysis.rereading import Reread
from sqlmine.arguments.settings import Items, Settings
from sqlmine.baskets.holders import holders_of, members_of
from sqlmine.errors import UsageError
from sqlmine.features.constraints import checked_items
from sqlmine.features.labels import with_ids_for_labels

_MINED = ["mined_support", "mined_confidence", "mined_lift"]


def evaluate(other: Reread) -> Answer:
    work, result, sql = other.work, other.result, other.work.engine
    rules, features = result.parts.rules, result.features
    lines = other.baskets.coded(other.work, other.codes())
    work.progress.show("Counting the rules")
    used = sql.subquery(
        "analysis/itemsets_of_rules",
        itemsets=result.parts.itemsets,
        rules=rules,
        antecedents_only=False,
    )
    recounted = sql.subquery(
        "analysis/recounted_rules",
        rules=sql.subquery("analysis/evaluate/mined_measures", rules=rules),
        columns=[*features.by_columns, "antecedent", "consequent", "rule", *_MINED],
        counts=holders_of(work, members_of(work, used), lines).counts(lines),
        segments=other.segments,
        baskets=other.baskets.census.baskets,
    )
    return Answer(
        sql.render(
            "analysis/evaluate/evaluated",
            rules=recounted,
            features=features._replace(sums=(), customer=None),
        )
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
    if same.result.features.label:
        rule = with_ids_for_labels(work, same.result.parts.items, rule, one_each=True)
    rule = checked_items(work, lines, rule)
    keys, names = same.named(
        work.store(
            "analysis/baskets/holding_a_rule",
            lines=lines,
            antecedent=rule.antecedent,
            consequent=rule.consequent,
            missing=missing,
        )
    )
    select = work.engine.render("analysis/baskets/named", keys=keys, names=names)
    return Answer(select, list(names.values()))
