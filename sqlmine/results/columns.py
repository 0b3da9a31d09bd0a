"""The columns of the views, so that names can be checked before any work is done."""

from sqlmine.arguments.features import Features
from sqlmine.errors import UsageError, wrong_value
from sqlmine.results.summary import SHOWN

ITEMSETS = ["items", "size", "count", "support"]
RULES = """antecedent consequent count antecedent_count consequent_count support confidence lift
    leverage conviction rule""".split()  # noqa: SIM905
FURTHER_MEASURES = """jaccard cosine kulczynski imbalance certainty zhang odds_ratio phi kappa
    chi_squared improvement""".split()  # noqa: SIM905
OF_HIGHLIGHTS = """base_rate expected_count adjusted_lift p_value adjusted_p_value
    significant""".split()  # noqa: SIM905
BY_VIEW = {
    "itemsets": ITEMSETS,
    "rules": RULES,
    "measures": RULES + FURTHER_MEASURES,
    "summary": SHOWN,
    "highlights": ["rank", *RULES, *OF_HIGHLIGHTS],
}
OF_PARTNERS = ["item", "rank", "related_item", "count", "confidence", "lift", "leverage"]
OF_SEQUENCES = ["sequence", "items", "steps", "size", "count", "support", "confidence"]
_OF_ANSWERS = ["labels", "mined_support", "mined_confidence", "mined_lift", "segment_number"]


def check_names(features: Features) -> None:
    """Refuse a column of `by` or `values` that would clash with another."""
    taken = {*_OF_ANSWERS, *(name for names in BY_VIEW.values() for name in names)}
    for name in (*features.measure_names, *features.by):
        if name.lower() in taken:
            raise UsageError(
                f'The result has a column "{name}" already. Give the source\'s column another '
                "name, with a SELECT or a named expression."
            )
        taken.add(name.lower())


def view_to_order(order_by: str | None, has_rules: bool = True) -> str:
    """The smallest view that can be put in this order."""
    if not has_rules:
        return "itemsets"
    return "measures" if str(order_by).lower() in FURTHER_MEASURES else "rules"


def check_order(
    order_by: str | None, features: Features, has_rules: bool = True, with_measures: bool = True
) -> None:
    of_rules = [*RULES, *features.measure_names, *(FURTHER_MEASURES if with_measures else [])]
    check_among(order_by, [*features.by, *(of_rules if has_rules else [*ITEMSETS, "labels"])])


def check_among(order_by: str | None, names: list[str]) -> None:
    if order_by and order_by.lower() not in map(str.lower, names):
        raise wrong_value("order_by", f"one of {', '.join(names)}", order_by)
