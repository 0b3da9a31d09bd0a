"""The report: one HTML file with its data, styles and scripts inside."""

import json
import os
import re
from pathlib import Path

import pyarrow.compute as pc
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from sqlmine.engines.base import Row
from sqlmine.engines.quoting import as_query
from sqlmine.output.report import charts
from sqlmine.output.report.excerpt import Excerpt
from sqlmine.runtime.masking import masked

CHARTED_SEGMENTS = 12

_ASSETS = Path(__file__).parent
_SETTINGS = """min_support min_confidence min_lift top_k max_size max_antecedent max_consequent
    antecedent consequent exclude where max_basket_size levels across customer
    min_customers target"""
# The folders of a path that is a string in SQL.
_QUOTED_FOLDERS = re.compile(
    r"""(?<=['"])[^'"]*[/\\](?=[^'"/\\]*\.[a-z][\w.]*['"?]|' *(?:\|\||,))""", re.IGNORECASE
)


def _for_mailing(summary: Row) -> Row:
    """Without secrets, and with files by their name alone: folders name people and machines."""
    source, path = summary["source"], summary["reread_from"]
    is_file = path and not as_query(path) and re.search(r"[/\\]", path)
    # Of a glob, the folders that all its files share.
    folder = re.split(r"[*?[]", source.rstrip("/\\"))[0] if is_file else ""
    folder = re.sub(r"[^/\\]*$", "", folder)

    def shown(text: str) -> str:
        for spelling in (folder, os.path.expanduser(folder)):  # noqa: PTH111  (keeps the slash)
            text = text.replace(spelling, "")
        return _QUOTED_FOLDERS.sub("", masked(text))

    where, notes = summary["where"], list(map(shown, summary["notes"]))
    return summary | {"source": shown(source), "where": where and shown(where), "notes": notes}


def render(excerpt: Excerpt, title: str | None) -> str:
    result, present = excerpt.result, excerpt.segments()
    features, runs = result.features, {run.get("segment", 1): run for run in result.runs}
    summary = _for_mailing(result.summary)
    names = dict(zip(*(excerpt.items[c].to_pylist() for c in ("code", "name")), strict=True))
    segments = {
        number: ", ".join(
            "(none)" if runs[number][c] is None else str(runs[number][c])[:60]
            for c in features.by_columns
        )
        for number in sorted(present)
    }
    charted = {number: excerpt.of_segment(number) for number in present[:CHARTED_SEGMENTS]}
    data = {
        "rules": excerpt.rules.drop_columns(
            ["hover", "antecedent_count", "adjusted_lift"]
        ).to_pydict(),
        "names": names,
        "segments": segments,
        "by": ", ".join(features.by),
        "sums": dict(zip(features.value_columns, features.sums, strict=True)),
        "largest": next(iter(present), None),
        "scatter": charts.scatter(excerpt),
        "network": {number: charts.network(some) for number, some in charted.items()},
        "heat": {number: charts.heat_map(some) for number, some in charted.items()},
    }
    highlights = excerpt.rules.filter(pc.field("highlight") > 0)
    environment = Environment(
        loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("page.html").render(
        title=title or "What goes together",
        excerpt=excerpt,
        summary=summary,
        settings={name: summary[name] for name in _SETTINGS.split() if summary[name]},
        highlights=highlights.sort_by("highlight").to_pylist(),
        names=names,
        segments=segments,
        charted=CHARTED_SEGMENTS,
        # Inside a script element, only "<" can end the data.
        data=Markup(
            json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        ),
        plotly=Markup(get_plotlyjs()),
        **{kind: Markup((_ASSETS / f"page.{kind}").read_text("utf-8")) for kind in ("css", "js")},
    )
