"""The three charts, as Plotly's plain dictionaries: the page needs no more, and they are quick."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.output.report.excerpt import HEAT_ITEMS, LINKS, Excerpt
from sqlmine.output.report.layout import positions

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Chart = dict[str, Any]

_INK, _GRID, _BLUE = "#1f2933", "#e4e7eb", "#2166ac"
_RISING = [[0, "#b7d4ea"], [0.35, "#4393c3"], [0.7, "#7b3294"], [1, "#e8590c"]]
_AROUND_CHANCE = [[0, "#b35806"], [0.5, "#f1f1f1"], [1, _BLUE]]
_LIFTS = np.array([0.1, 0.25, 0.5, 0.8, 1, 1.25, 1.5, 2, 3, 5, 10, 20, 50, 100, 300, 1000, 10_000])
_HIDDEN = {"visible": False, "fixedrange": True}


class Charts(NamedTuple):
    scatter: "Figure"
    network: "Figure"
    heat_map: "Figure"

    def _ipython_display_(self) -> None:
        for figure in self:
            figure.show()


def figures(excerpt: Excerpt) -> Charts:
    from plotly.graph_objects import Figure

    largest = excerpt.of_segment(next(iter(excerpt.segments()), 1))
    return Charts(*map(Figure, (scatter(excerpt), network(largest), heat_map(largest))))


def scatter(excerpt: Excerpt) -> Chart:
    rules = excerpt.rules
    lifts = rules["lift"].to_numpy()
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": _rounded(rules["support"].to_numpy(), 9),
        "y": _rounded(rules["confidence"].to_numpy()),
        "text": rules["hover"].to_pylist(),
        "customdata": _rounded(lifts),
        "hovertemplate": "%{text}<br>support %{x:.2%}, confidence %{y:.0%}, "
        "lift %{customdata:.2f}<extra></extra>",
        "marker": {
            "size": 8 if len(rules) < 500 else 6,
            "opacity": 0.8,
            "color": _rounded(np.log(lifts)),
            "colorscale": _RISING,
            "colorbar": _lift_bar(lifts),
        },
        "unselected": {"marker": {"opacity": 0.06}},
    }
    axis = {"gridcolor": _GRID, "zeroline": False, "automargin": True}
    return _chart(
        [points],
        xaxis={
            **axis,
            "title": {"text": "Support"},
            "type": "log",
            "tickformat": ".3~%",
            "dtick": "D2",
        },
        yaxis={**axis, "title": {"text": "Confidence"}, "tickformat": ".0%", "rangemode": "tozero"},
        dragmode="select",
    )


def network(excerpt: Excerpt) -> Chart:
    links = excerpt.pairs.filter(pc.field("link") <= LINKS)
    if not len(links):
        return _empty("No pair of items clearly beats chance.")
    codes, ends = np.unique(_ends(links), return_inverse=True)
    items = excerpt.items.take(pc.index_in(pa.array(codes), excerpt.items["code"]))
    points, ends = positions(len(codes), ends.reshape(2, -1)), ends.reshape(2, -1)
    strength = np.log(links["lift"].to_numpy())
    widths = np.ceil(4 * strength / strength.max())
    gaps = np.full((1, len(links), 2), None)
    paths = np.concatenate([points[ends].round(4), gaps]).transpose(2, 1, 0)
    edges = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": paths[0, widths == width].ravel().tolist(),
            "y": paths[1, widths == width].ravel().tolist(),
            "line": {"width": width, "color": "#b8c4ce"},
            "hoverinfo": "skip",
        }
        for width in np.unique(widths).tolist()
    ]
    counts = items["count"].to_numpy()
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": _rounded(points[:, 0]),
        "y": _rounded(points[:, 1]),
        "text": items["tick"].to_pylist(),
        "hovertext": items["hover"].to_pylist(),
        "textposition": "top center",
        "textfont": {"size": 11},
        "cliponaxis": False,
        "customdata": np.column_stack([codes, counts]).tolist(),
        "hovertemplate": "%{hovertext}<br>%{customdata[1]:,} baskets<extra></extra>",
        "marker": {
            "size": _rounded(7 + 13 * np.sqrt(counts / counts.max())),
            "color": _BLUE,
            "opacity": 1,
        },
    }
    return _chart(
        [*edges, nodes],
        xaxis={**_HIDDEN, "range": [-0.12, 1.12]},
        yaxis={**_HIDDEN, "range": [-0.04, 1.08]},
    )


def heat_map(excerpt: Excerpt) -> Chart:
    items = excerpt.items.slice(0, HEAT_ITEMS)
    places = [pc.index_in(excerpt.pairs[end], items["code"]) for end in ("one", "other")]
    pairs = pa.table([*places, excerpt.pairs["lift"]], ["one", "other", "lift"]).drop_null()
    if not len(pairs):
        return _empty("No pair of the commonest items is frequent.")
    lifts, (one, other) = np.full((len(items), len(items)), np.nan), _ends(pairs)
    lifts[one, other] = lifts[other, one] = pairs["lift"].to_numpy()
    names, codes = np.array(items["hover"].to_pylist(), object), items["code"].to_numpy()
    cells = {
        "type": "heatmap",
        "z": np.where(np.isnan(lifts), np.array(None), np.log(lifts).round(4)).tolist(),
        "text": (names[:, None] + "<br>and " + names).tolist(),
        "customdata": np.dstack(
            [*np.meshgrid(codes, codes), np.nan_to_num(lifts).round(2)]
        ).tolist(),
        "hovertemplate": "%{text}<br>lift %{customdata[2]}<extra></extra>",
        "hoverongaps": False,
        "colorscale": _AROUND_CHANCE,
        "zmid": 0,
        "colorbar": _lift_bar(
            np.concatenate([pairs["lift"].to_numpy(), 1 / pairs["lift"].to_numpy()])
        ),
        "xgap": 2,
        "ygap": 2,
    }
    axis = {
        "tickvals": list(range(len(items))),
        "ticktext": items["tick"].to_pylist(),
        "tickfont": {"size": 11},
        "automargin": True,
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
    }
    return _chart(
        [cells], xaxis={**axis, "tickangle": -55}, yaxis={**axis, "autorange": "reversed"}
    )


def _ends(pairs: pa.Table) -> Any:
    return np.array([pairs["one"].to_numpy(), pairs["other"].to_numpy()])


def _rounded(values: Any, digits: int = 4) -> Any:
    return np.round(values, digits).tolist()


def _lift_bar(lifts: Any) -> Chart:
    """Colour follows the logarithm of lift, and the bar shows lift itself."""
    ticks = _LIFTS[(lifts.min(initial=np.inf) <= _LIFTS) & (lifts.max(initial=0) >= _LIFTS)]
    if len(ticks) < 3 and len(lifts):
        ticks = np.unique(np.geomspace(lifts.min(), lifts.max(), 3).round(2))
    ticks = ticks[:: 1 + len(ticks) // 9]
    return {
        "title": {"text": "Lift"},
        "tickvals": np.log(ticks).tolist(),
        "ticktext": [f"{tick:g}" for tick in ticks],
        "thickness": 10,
        "outlinewidth": 0,
    }


def _empty(reason: str) -> Chart:
    return _chart(
        [], xaxis=_HIDDEN, yaxis=_HIDDEN, annotations=[{"text": reason, "showarrow": False}]
    )


def _chart(traces: list[Chart], **layout: object) -> Chart:
    shared = {
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": _INK},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "plot_bgcolor": "white",
        "showlegend": False,
        "hovermode": "closest",
    }
    return {"data": traces, "layout": shared | layout}
