"""The report: one HTML file with its data, styles and scripts inside."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from sqlmine.output.report import charts, scope
from sqlmine.output.report.excerpt import Excerpt
from sqlmine.output.report.packing import packed

MOST_RULES = 150_000
MOST_BYTES = 9_900_000
CHARTED_SEGMENTS = 12

_ASSETS = Path(__file__).parent
_SCRIPTS = ("data", "state", "pickers", "table", "export", "charts", "page")
_PLAIN_ROWS = 100  # for a reader whose scripts are off
_MARGIN = 0.97


def render(excerpt: Excerpt, title: str | None) -> str:
    result, items = excerpt.result, excerpt.items.select(["code", "id", "name"]).to_pydict()
    summary, segments = scope.for_mailing(result.summary), _segments(excerpt)
    environment = Environment(
        loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined
    )
    scripts = "".join((_ASSETS / f"scripts/{name}.js").read_text("utf-8") for name in _SCRIPTS)
    plain = excerpt.rules.sort_by([("extra", "descending"), ("confidence", "descending")])
    content = {
        "title": title or "What goes together",
        "excerpt": excerpt,
        "features": result.features,
        "summary": summary,
        "left_out": scope.left_out(
            excerpt, summary, dict(zip(items["id"], items["name"], strict=True))
        ),
        "remarks": scope.remarks(summary),
        "highlights": excerpt.highlights.to_pylist(),
        "plain_rows": plain.slice(0, _PLAIN_ROWS).to_pylist(),
        "names": dict(zip(items["code"], items["name"], strict=True)),
        "segments": segments,
        "charted": CHARTED_SEGMENTS,
        "plotly": Markup(get_plotlyjs()),
        "css": Markup((_ASSETS / "page.css").read_text("utf-8")),
        "js": Markup(scripts),
    }
    template = environment.get_template("page.html")
    if not excerpt.all_rules:
        return template.render(content)
    fixed = {"by": ", ".join(result.features.by), "segments": segments, **_charts(excerpt)}
    room = MOST_BYTES - len(template.render(content, data="").encode())
    return template.render(content, data=Markup(_data_within(room, excerpt, fixed)))


def _segments(excerpt: Excerpt) -> dict[int, dict[str, Any]]:
    by = excerpt.result.features.by_columns
    return {
        (number := run.get("segment", 1)): {
            "name": ", ".join("(none)" if run[c] is None else str(run[c])[:60] for c in by),
            "baskets": run["baskets"],
            "least": run["min_count"],
            "rules": excerpt.rules_by_segment.get(number, 0),
        }
        for run in excerpt.result.runs
    }


def _charts(excerpt: Excerpt) -> dict[str, Any]:
    """The page fills the scatter with the chosen rules, and hides the others' cells and lines."""
    largest = excerpt.segments()[:CHARTED_SEGMENTS]
    charted = {number: excerpt.of_segment(number) for number in largest}
    return {
        "largest": largest,
        "dots": charts.DOTS,
        "scatter": charts.scatter(excerpt.rules.slice(0, 0)),
        "network": {number: charts.network(some) for number, some in charted.items()},
        "heat": {number: charts.heat_map(some) for number, some in charted.items()},
    }


def _data_within(room: int, excerpt: Excerpt, fixed: dict[str, Any]) -> str:
    """With as many of the rules as fit in so many bytes."""
    rules = excerpt.rules
    while True:
        data = json.dumps(fixed | packed(excerpt, rules), ensure_ascii=False, separators=(",", ":"))
        data = data.replace("<", "\\u003c")  # inside a script element, only that can end the data
        size = len(data.encode())
        if size <= room or len(rules) <= _PLAIN_ROWS:
            return data
        rules = rules.slice(0, max(int(len(rules) * _MARGIN * room / size), _PLAIN_ROWS))
