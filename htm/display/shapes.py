"""A detector's shapes, as outlines on a pair of axes, and its charts."""

from collections.abc import Iterable

import numpy as np
from htpy import Node

from htm.display import charts, markup
from htm.display.charts import Array, Axes
from htm.display.markup import AMBER, BLUE
from htm.novelty import shapes
from htm.novelty.rows import thinned

MOST_MARKS = 400
_MOST_SIDE = 40  # Cells of a heat map.
_ANGLES = np.linspace(0, 2 * np.pi, 49)


def some(marks: Array) -> Array:
    return thinned(marks, MOST_MARKS)


def lines(axes: Axes, paths: Iterable[Array]) -> str:
    """A path of one point is a dot, if it is stroked with round caps."""
    return "".join(
        "M"
        + " ".join(f"{x:.1f},{y:.1f}" for x, y in np.c_[axes.x(p[:, 0]), axes.y(p[:, 1])])
        + "h0"
        for p in paths
    )


def paths_of(shape: shapes.Shape) -> list[Array]:
    match shape:
        case shapes.Points():
            return list(some(shape.places)[:, None])
        case shapes.Segments():
            return list(some(np.stack([shape.starts, shape.ends], axis=1)))
        case shapes.Graph():
            return [*some(shape.nodes[shape.edges]), *some(shape.nodes)[:, None]]
        case shapes.Band():
            return [shape.lower, shape.upper]
        case shapes.Boxes():
            corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], bool)
            return list(some(np.where(corners, shape.highs[:, None], shape.lows[:, None])))
        case shapes.Ellipses():
            (halves, turns), angles = shape.axes(), _ANGLES[:: 1 if len(shape.centres) < 30 else 4]
            flat = halves[:, :1] * np.cos(angles) + 1j * halves[:, 1:] * np.sin(angles)
            turned = flat * np.exp(1j * turns[:, None])
            return list(some(np.stack([turned.real, turned.imag], 2) + shape.centres[:, None]))
        case shapes.Paths():
            return list(shape.lines)
    return []


def chart(shown: shapes.Chart) -> Node:
    match shown:
        case shapes.Histogram():
            edges, counts = shown.counts()
            dashes = ("2 3", "6 2")
            rules = [(k, dashes[n % 2], [x]) for n, (k, x) in enumerate(shown.marks.items())]
            steps = {name: np.repeat(each, 2) for name, each in counts.items()}
            across = np.repeat(edges, 2)[1:-1]
            return charts.curves(shown.label, across, steps, axis=shown.x_label, rules=rules)
        case shapes.Curves() if len(shown.x):
            return _curves(shown)
        case shapes.HeatMap():
            return _heat_map(shown)
    return None


def _curves(shown: shapes.Curves) -> Node:
    title, axis, xs = f"{shown.label} ({shown.y_label})", shown.x_label, np.asarray(shown.x, float)
    if shown.log_x:
        axis, xs = f"log₁₀ {axis}", np.log10(xs)
    if shown.style == "bars":
        half = np.diff(xs).min() / 2 if len(xs) > 1 else 0.5
        across = (xs[:, None] + 0.8 * half * np.array([-1, -1, 1, 1])).ravel()
        bars = {name: np.outer(ys, [0, 1, 1, 0]).ravel() for name, ys in shown.lines.items()}
        return charts.curves(title, across, bars, axis=axis)
    if shown.style != "dots":
        return charts.curves(title, xs, shown.lines, axis=axis)
    axes = Axes(charts.extent([xs]), charts.extent(shown.lines.values()), 160, 320)
    dots = [lines(axes, some(np.c_[xs, ys])[:, None]) for ys in shown.lines.values()]
    marks = markup.stroked("".join(dots), BLUE, 3, stroke_linecap="round")
    return [markup.legend(title, ()), axes.picture(title, marks, axis=axis)]


def _heat_map(shown: shapes.HeatMap) -> Node:
    low, high = shown.limits or charts.extent([shown.values.ravel()])
    step = -(-max(shown.values.shape) // _MOST_SIDE)
    values = np.nan_to_num(shown.values[::step, ::step])
    side, zero = min(12, 480 / values.shape[1]), min(max(low, 0), high)
    strengths = np.round((values - zero) / max(high - zero, zero - low, 1e-300) * 8).clip(-8, 8)
    cells = [
        markup.filled(
            "".join(
                markup.box(x * side, y * side, side, side) for y, x in np.argwhere(strengths == n)
            ),
            BLUE if n > 0 else AMBER,
            opacity=f"{abs(n) / 8:g}",
        )
        for n in np.unique(strengths[strengths != 0])
    ]
    ends = [(BLUE, high), (AMBER, low)]
    keys = [(markup.filled("M5 0h12v12H5z", c), f"{end:.3g}") for c, end in ends if end != zero]
    height, width = values.shape[0] * side, values.shape[1] * side
    frame = markup.stroked(markup.box(0, 0, width, height), markup.GREY)
    picture = markup.picture(shown.label, height, *cells, frame, width=round(width))
    return [markup.legend(shown.label, keys), picture]
