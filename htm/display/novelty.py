"""A novelty detector: its card, its settings and, once it is fitted, its insides."""

from contextlib import suppress

import htpy as h
import numpy as np
from htpy import Element, Node

from htm.display import charts, fields, markup, shapes
from htm.display.charts import Array, Axes
from htm.display.markup import GREY, INK
from htm.novelty import Detector
from htm.novelty.plane import contours
from htm.novelty.shapes import Chart, Points, Shape

_SIDE = 300
_MARGIN = 0.3


def detector(shown: Detector) -> Element:
    card = shown.card
    source = f"survey section {card.section}" if card.section else "not from the survey"
    facts = [shown.kind, "online" if shown.online else "batch", source]
    caveats = [h.p[h.b[heading], ": ", remark] for heading, remark in card.caveats().items()]
    return markup.card(
        card.title,
        facts if shown.fitted else [*facts, "not fitted"],
        h.p[card.idea],
        _insides(shown) if shown.fitted else None,
        [markup.note(each) for each in shown.notes],
        markup.folded("Settings", _settings(shown)),
        markup.folded("Where it fails, and other caveats", h.p[card.failure.sentence], caveats),
    )


def _settings(shown: Detector) -> Element:
    kind, rows = type(shown), []
    for name, value in shown.to_dict().items():
        words = "from the data" if value is None else fields.worded(kind, name, value)
        chosen = f": {shown.chosen[name]:.3g}" if name in shown.chosen else ""
        rows.append([*fields.naming(kind, name), words + chosen])
    return markup.table((), rows)


def _insides(shown: Detector) -> Node:
    insides, rows = shown.insides(), shown.normal_rows
    in_plane = shown.kind == "vectors" and rows.shape[1] == 2 and len(rows)
    return [
        _plane(shown, rows, [e for e in insides if isinstance(e, Shape)]) if in_plane else None,
        [shapes.chart(each) for each in insides if isinstance(each, Chart)],
    ]


def _plane(shown: Detector, rows: Array, inside: list[Shape]) -> Node:
    low, high = np.array([charts.extent([column], 0.01) for column in rows.T]).T
    low, high = low - _MARGIN * (high - low), high + _MARGIN * (high - low)
    axes = Axes((low[0], high[0]), (low[1], high[1]), _SIDE, _SIDE + 74)
    layers = [("Training rows", list(shapes.some(rows)[:, None]), GREY, 3.0, "")]
    for shape, (colour, dashes) in zip(inside, charts.PENS, strict=False):
        dots = isinstance(shape, Points)
        pen = (4.5, "") if dots else (1.0, dashes)
        layers.append((shape.label, shapes.paths_of(shape), colour, *pen))
    with suppress(ValueError):  # There may be too few rows for a threshold.
        boundary = contours(shown.novelty, low, high, shown.threshold(), 80)
        layers.append(("Threshold for 5% false alarms", boundary, INK, 1.8, ""))
    marks, keys = [], []
    for label, paths, colour, width, dashes in layers:
        style = {"stroke_linecap": "round"}
        marks.append(markup.stroked(shapes.lines(axes, paths), colour, width, dashes, **style))
        key = "M11 6h0" if width >= 3 else "M0 6h22"
        keys.append((markup.stroked(key, colour, max(width, 2), dashes, **style), label))
    x, y = round(axes.x(low[0])), round(axes.y(high[1]))
    # An inner picture cuts off whatever passes its edge.
    clipped = h.svg(x=x, y=y, width=_SIDE, height=_SIDE, viewBox=f"{x} {y} {_SIDE} {_SIDE}")[marks]
    label = f"{shown.card.title}: {', '.join(layer[0] for layer in layers)}"
    picture = axes.picture(label, clipped, axis="first column (the second is upright)")
    return [markup.legend("", keys), picture]
