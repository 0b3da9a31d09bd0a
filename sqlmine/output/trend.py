"""A trend as a Plotly figure: a line for each rule, over the segments."""

import html
from collections.abc import Sequence

import pyarrow as pa
lazy import pyarrow.compute as pc
lazy from plotly.graph_objects import Figure

from sqlmine.engines.base import Engine
from sqlmine.errors import SqlmineError

MEASURES = ("confidence", "lift", "support", "count")
_SHARES = ("confidence", "support")


def draw_trend(
    engine: Engine, trend: str, by: Sequence[str], order: Sequence[str], measure: str, n: int
) -> Figure:
    points = engine.arrow(
        engine.render("output/trend", trend=trend, by=by, order=order, measure=measure, n=n)
    )
    if not len(points):
        raise SqlmineError("There is no rule to draw. Check the source and the condition.")
    figure = Figure()
    for number in pc.unique(points["line"]).to_pylist():
        line = points.filter(pc.field("line") == number)
        figure.add_scatter(
            x=_positions(line, len(by)),
            y=line["measure"].to_pylist(),
            name=line["name"][0].as_py(),
            mode="lines+markers",
        )
    x_axis = {"title": html.escape(", ".join(by), quote=False)}
    return figure.update_layout(
        template="plotly_white",
        xaxis=x_axis if _is_a_scale(points, len(by)) else x_axis | {"type": "category"},
        yaxis={
            "title": measure.capitalize(),
            "tickformat": ".3~%" if measure in _SHARES else None,
            "rangemode": "tozero",
        },
        hoverlabel={"namelength": -1},
        showlegend=True,
    )


def _is_a_scale(points: pa.Table, columns: int) -> bool:
    type_ = points["by_1"].type
    is_number = pa.types.is_integer(type_) or pa.types.is_floating(type_)
    return columns == 1 and bool(is_number or pa.types.is_temporal(type_))


def _positions(line: pa.Table, columns: int) -> list[object]:
    """Numbers and dates stay as they are. Anything else becomes text with no tags."""
    if _is_a_scale(line, columns):
        return list(line["by_1"].to_pylist())
    values = (line[f"by_{number + 1}"].to_pylist() for number in range(columns))
    names = (", ".join(map(_text, segment)) for segment in zip(*values, strict=True))
    return [html.escape(name, quote=False) for name in names]


def _text(value: object) -> str:
    return "NULL" if value is None else str(value)
