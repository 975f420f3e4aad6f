"""A novelty detector's insides: its shapes as marks, and its own charts as charts."""

from collections.abc import Iterable

import numpy as np

from htm import charts
from htm.charts import Axis, Chart, Colour, Floats, Mark, Plot, series_style
from htm.novelty import shapes
from htm.novelty.rows import thinned

_ANGLES = np.linspace(0, 2 * np.pi, 49)
_BOX_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], bool)
_SHADE_LEVELS = 4
_RULE_STYLES: tuple[tuple[Colour, charts.Dash], ...] = (
    ("red", "dashed"),
    ("ink", "solid"),
    ("purple", "dotted"),
)


def outlines(paths: Iterable[Floats], colour: Colour, label: str = "") -> charts.Line:
    """Paths of (x, y) rows as one line. Many are drawn finer, or they would hide all else."""
    pieces, gap = list(paths), np.full((1, 2), np.nan)
    x, y = np.concatenate([gap[:0], *(part for path in pieces for part in (path, gap))]).T
    width, opacity = (1.8, 1) if len(pieces) <= 3 else (1.2, 1) if len(pieces) <= 40 else (0.8, 0.5)
    return charts.Line(x, y, label=label, colour=colour, width=width, opacity=opacity, scaled=False)


def marks_of(shape: shapes.Shape, colour: Colour, most: int = 400) -> list[Mark]:
    """At most `most` of the shape's points or outlines. They do not widen a plot's axes."""
    match shape:
        case shapes.Points(groups=np.ndarray() as groups):
            places, groups = thinned(shape.places, most), thinned(groups, most)
            return [
                charts.Points(
                    *places[groups == group].T,
                    size=5,
                    colour=series_style(group)[0],
                    label=f"{shape.label}, a colour each",
                    scaled=False,
                )
                for group in np.unique(groups).tolist()
            ]
        case shapes.Points():
            return _shaded(shape.places, shape.shades, colour, shape.label, most, hollow=True)
        case shapes.Graph():
            edges = outlines(thinned(shape.nodes[shape.edges], most), colour)
            return [edges, *_shaded(shape.nodes, shape.shades, colour, shape.label, most)]
        case shapes.Band():
            (x, low), high = shape.lower.T, shape.upper[:, 1]
            return [charts.Band(x, low, high, label=shape.label, colour=colour, scaled=False)]
    return [outlines(_paths(shape, most), colour, shape.label)]


def _shaded(
    places: Floats,
    shades: Floats | None,
    colour: Colour,
    label: str,
    most: int,
    hollow: bool = False,
) -> list[Mark]:
    """A mark for each of a few levels of shade, the strongest first."""
    places = thinned(places, most)
    shades = np.ones(len(places)) if shades is None else np.nan_to_num(thinned(shades, most))
    levels = np.ceil(shades * _SHADE_LEVELS).clip(1, _SHADE_LEVELS) / _SHADE_LEVELS
    size = 4 if len(places) > 150 else 7
    return [
        charts.Points(
            *places[levels == level].T,
            label=label,
            colour=colour,
            size=size,
            hollow=hollow,
            opacity=float(level),
            scaled=False,
        )
        for level in np.unique(levels)[::-1]
    ]


def _paths(shape: shapes.Shape, most: int) -> Iterable[Floats]:
    match shape:
        case shapes.Segments():
            return thinned(np.stack([shape.starts, shape.ends], axis=1), most)
        case shapes.Boxes():
            return thinned(np.where(_BOX_CORNERS, shape.highs[:, None], shape.lows[:, None]), most)
        case shapes.Ellipses():
            (halves, turns), angles = shape.axes(), _ANGLES[:: 1 if len(shape.centres) < 30 else 3]
            flat = halves[:, :1] * np.cos(angles) + 1j * halves[:, 1:] * np.sin(angles)
            turned = flat * np.exp(1j * turns[:, None])
            return thinned(np.stack([turned.real, turned.imag], 2) + shape.centres[:, None], most)
        case shapes.Paths():
            return shape.lines
    raise TypeError(f"No mark draws {type(shape).__name__}.")


def charts_of(insides: Iterable[shapes.Shape | shapes.Chart]) -> list[Chart]:
    """The charts among a detector's insides. If the first map is a pattern of pixels that are on or
    off, it is drawn as ink on paper, and so is whatever is on its scale and not mostly 0."""
    shown = [each for each in insides if isinstance(each, shapes.Chart)]
    first = next((each for each in shown if isinstance(each, shapes.HeatMap)), None)
    pattern = first.limits if first and np.isin(first.values, first.limits or ()).all() else None

    def is_inked(heat: shapes.HeatMap) -> bool:
        if pattern is None or heat.limits != pattern:
            return False
        return bool(pattern[0] >= 0 or np.mean(heat.values == 0) <= 0.3)

    return [
        _heat_map(each, is_inked(each)) if isinstance(each, shapes.HeatMap) else chart_of(each)
        for each in shown
    ]


def chart_of(shown: shapes.Chart) -> Chart:
    match shown:
        case shapes.Histogram():
            return _histogram(shown)
        case shapes.Curves():
            return _curves(shown)
        case shapes.HeatMap():
            return _heat_map(shown)
    raise TypeError(f"No chart draws {type(shown).__name__}.")


def _histogram(shown: shapes.Histogram) -> Chart:
    edges, counts = shown.counts()
    opacity = 0.65 if len(counts) > 1 else 1
    marks: list[Mark] = [
        charts.Boxes(
            edges[:-1],
            edges[1:],
            0,
            each,
            label=name,
            colour=series_style(place)[0],
            opacity=opacity,
        )
        for place, (name, each) in enumerate(counts.items())
    ]
    for place, (name, x) in enumerate(shown.marks.items()):
        colour, dash = _RULE_STYLES[place % len(_RULE_STYLES)]
        marks.append(charts.Rule(x, label=name, colour=colour, dash=dash, width=1.8))
    return Chart([Plot(marks, shown.label, y=Axis("count", format="integer"))], Axis(shown.x_label))


def _curves(shown: shapes.Curves) -> Chart:
    marks: list[Mark] = []
    x, below = shown.x, np.zeros(len(shown.x))
    for place, (label, y) in enumerate(shown.lines.items()):
        colour, dash = series_style(place)
        match shown.style:
            case "lines":
                marks.append(charts.Line(x, y, label=label, colour=colour, dash=dash, width=1.6))
            case "dots":
                points = thinned(np.column_stack([x, y]), 400).T
                marks.append(charts.Points(*points, label=label, colour=colour, size=4.5))
            case "bars":
                opacity = 0.65 if len(shown.lines) > 1 else 1
                marks.append(charts.bars(x, y, label=label, colour=colour, opacity=opacity))
            case "stacked":
                marks.append(
                    charts.Band(x, below, below + y, label=label, colour=colour, opacity=1)
                )
                below = below + np.nan_to_num(y)
    whole = bool(np.all(np.mod(x, 1) == 0))
    across = Axis(shown.x_label, log=shown.log_x, format="integer" if whole else "number")
    return Chart([Plot(marks, shown.label, y=Axis(shown.y_label))], across)


def _heat_map(shown: shapes.HeatMap, inked: bool = False) -> Chart:
    low, high = Axis(range=shown.limits).fit([shown.values], 0)
    if inked:
        heat = charts.HeatMap(shown.values, limits=(low, high), colours=("empty", "ink"))
    elif low < 0 < high:
        reach = max(-low, high)
        heat = charts.HeatMap(
            shown.values, label="value", limits=(-reach, reach), colours=("blue", "empty", "red")
        )
    else:
        heat = charts.HeatMap(shown.values, label="value", limits=(low, high))
    rows, columns = shown.values.shape
    plot = Plot([heat], shown.label, y=Axis(range=(rows - 0.5, -0.5), visible=False))
    return Chart([plot], Axis(visible=False), square=rows == columns)
