"""Which columns people want to see first, and how their cells read."""

import html
import re
from collections.abc import Iterable

import pyarrow as pa

_DETAILS = re.compile(
    r"(antecedent|consequent)_count|consequent|antecedent|size|leverage|conviction|jaccard"
    r"|cosine|kulczynski|imbalance|certainty|zhang|odds_ratio|phi|kappa|chi_squared|improvement"
    r"|p_value|significant|baskets|mined_support"
    r"|base_rate|top_customer_share|segment_number"
)
_NUMBERS = {
    r"min_support": "{:g}",
    r"(min_)?count(_a|_b)?|customers|baskets|items_offered": "{:,}",
    r"(mined_)?support": "{:.2%}",
    r"(mined_)?confidence(_a|_b)?|base_rate|hit_rate|served|top_customer_share": "{:.1%}",
    r"difference": "{:+.1%}",
    r"(mined_|adjusted_)?lift(_a|_b)?": "{:.2f}",
    r"expected_count": "{:,.1f}",
    r".*_(sum|consequent|excess)": "{:,.2f}",
}
_OF_A_COMPARISON = """rule count_a count_b confidence_a confidence_b lift_a lift_b
    adjusted_affinity_p_value""".split()  # noqa: SIM905
_STAND_INS = {"items": "labels", "item": "label", "related_item": "related_label"}


def brief(columns: list[str]) -> list[str]:
    """Names in place of ids, a rule's text in place of its sides, and the main measures."""
    if "format_version" in columns or "hit_rate" in columns:
        return columns
    if "affinity_p_value" in columns:
        return _OF_A_COMPARISON
    if "steps" in columns and "sequence" in columns:
        return ["sequence", "count", "support", "confidence"]
    stand_ins = _STAND_INS | ({} if "item" in columns else {"antecedent": "rule"})
    named = (stand_ins[name] if stand_ins.get(name) in columns else name for name in columns)
    return [name for name in dict.fromkeys(named) if not _DETAILS.fullmatch(name)]


def brief_highlights(highlights: pa.Table, with_base_rate: bool) -> list[str]:
    """With the adjusted lift only where it says something new."""
    lifts, adjusted = (highlights[name].to_pylist() for name in ("lift", "adjusted_lift"))
    hidden = {"rank", "expected_count", "adjusted_p_value", "adjusted_lift"}
    names = [name for name in brief(highlights.column_names) if name not in hidden]
    if adjusted != lifts and None not in adjusted:
        names.insert(names.index("lift") + 1, "adjusted_lift")
    if with_base_rate:
        names.insert(names.index("lift"), "base_rate")
    return names if _are_significant(highlights) else [*names, "leverage"]


def highlights_title(highlights: pa.Table) -> str:
    if _are_significant(highlights) and highlights["adjusted_lift"].null_count:
        return "Highlights, by plain lift: the baskets are not at hand to allow for their size"
    if _are_significant(highlights):
        return (
            "Highlights: significant rules that beat their simpler forms, the most evidence first"
        )
    return "No rule is significant: chance or basket size could explain each. By leverage"


def _are_significant(highlights: pa.Table) -> bool:
    return any(highlights["significant"].to_pylist())


def html_table(rows: pa.Table, total: int) -> str:
    """For a notebook. The class keeps MathJax from reading prices as formulas."""

    def line(tag: str, texts: Iterable[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    names = brief(rows.column_names)
    sides = ["right" if is_number(rows[name].type) else "left" for name in names]
    body = "".join(
        line("td", map(cell, names, row.values(), strict=True))
        for row in rows.select(names).to_pylist()
    )
    more = [name for name in rows.column_names if name not in names]
    footer = f"{len(rows):,} of {total:,} rows." + (
        f" More columns: {', '.join(more)}." if more else ""
    )
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><table><thead>{line("th", names)}</thead>'
        f"<tbody>{body}</tbody></table><small>{html.escape(footer)}</small></div>"
    )


def is_number(type_: pa.DataType) -> bool:
    return bool(pa.types.is_integer(type_) or pa.types.is_floating(type_))


def cell(name: str, value: object) -> str:
    if value is None:
        return "NULL"
    if name == "exact" and isinstance(value, bool):
        return "exact" if value else "estimated"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if name == "support" and value < 0.001:
        return f"{value * 100:.2g}%"
    if name == "itemsets" and isinstance(value, float):
        return f"{value:,.0f}" if value < 1e9 else f"{value:.0e}"
    styles = (style for names, style in _NUMBERS.items() if re.fullmatch(names, name))
    return next(styles, "{:.3g}" if isinstance(value, float) else "{}").format(value)
