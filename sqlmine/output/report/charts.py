"""The three charts, as Plotly's plain dictionaries: the page needs no more, and they are quick."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from plotly.colors import hex_to_rgb, label_rgb, sample_colorscale

from sqlmine.output.report.excerpt import HEAT_ITEMS, LINKS, Excerpt
from sqlmine.output.report.layout import positions

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Chart = dict[str, Any]

DOTS = 3000  # in the scatter

_INK, _GRID = "#1f2933", "#e4e7eb"
# One scale for every chart of every result. Colour follows the logarithm of lift, within these.
_LIFT_COLOURS = {0.25: "#b35806", 1: "#cfd4da", 2: "#7fb2d9", 5: "#2166ac", 20: "#3f007d"}
_HIDDEN = {"visible": False, "fixedrange": True}


class Charts(NamedTuple):
    scatter: Figure
    network: Figure
    heat_map: Figure

    def _ipython_display_(self) -> None:
        for figure in self:
            figure.show()


def figures(excerpt: Excerpt) -> Charts:
    from plotly.graph_objects import Figure

    largest = excerpt.of_segment(next(iter(excerpt.segments()), 1))
    return Charts(*map(Figure, (scatter(excerpt.rules), network(largest), heat_map(largest))))


def scatter(rules: pa.Table) -> Chart:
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
            "size": 7,
            "opacity": 0.85,
            "color": _rounded(np.log(lifts)),
            "coloraxis": "coloraxis",
        },
    }
    axis = {"gridcolor": _GRID, "zeroline": False, "automargin": True, "fixedrange": True}
    return _chart(
        [points],
        xaxis={
            **axis,
            "title": {"text": "Share of the baskets (support)"},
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
    edges = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": _rounded(points[pair, 0]),
            "y": _rounded(points[pair, 1]),
            "meta": codes[pair].tolist(),
            "line": {"width": 3, "color": colour},
            "hoverinfo": "skip",
        }
        for pair, colour in zip(ends.T, _colours(links["lift"].to_numpy()), strict=True)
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
            "color": "#52606d",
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
    items = items.filter(pc.field("on_left") + pc.field("on_right") > 0)
    places = [pc.index_in(excerpt.pairs[end], items["code"]) for end in ("one", "other")]
    pairs = pa.table([*places, excerpt.pairs["lift"]], ["one", "other", "lift"]).drop_null()
    if not len(pairs):
        return _empty("No pair of the commonest items is in a rule.")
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
        "coloraxis": "coloraxis",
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


def _lift_scale() -> Chart:
    logs = np.log(list(_LIFT_COLOURS))
    stops = (logs - logs[0]) / (logs[-1] - logs[0])
    ticks = [f"{lift:g}" for lift in _LIFT_COLOURS]
    return {
        "cmin": logs[0],
        "cmax": logs[-1],
        "colorscale": list(map(list, zip(stops.tolist(), _LIFT_COLOURS.values(), strict=True))),
        "colorbar": {
            "title": {"text": "Lift"},
            "tickvals": logs.tolist(),
            "ticktext": [*ticks[:-1], f"{ticks[-1]}+"],
            "thickness": 10,
            "outlinewidth": 0,
        },
    }


def _colours(lifts: Any) -> list[str]:
    """For lines, which Plotly does not colour by a scale."""
    scale = _lift_scale()
    places = np.interp(np.log(lifts), [scale["cmin"], scale["cmax"]], [0, 1])
    stops = [[stop, label_rgb(hex_to_rgb(colour))] for stop, colour in scale["colorscale"]]
    return list(sample_colorscale(stops, places.tolist()))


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
        "dragmode": False,
        "coloraxis": _lift_scale(),
    }
    return {"data": traces, "layout": shared | layout}
