"""A novelty detector: its card, its settings and, once it is fitted, its insides."""

from contextlib import suppress

import htpy as h
import numpy as np
from htpy import Element, Node

from htm import charts
from htm.charts import Axis, Floats, Mark, Plot, series_style
from htm.display import fields, markup, shapes
from htm.novelty import Detector
from htm.novelty.plane import contours
from htm.novelty.rows import thinned
from htm.novelty.shapes import Shape

_MOST_ROWS = 400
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
    drawn = shapes.charts_of(insides)
    if in_plane:
        drawn.insert(0, _plane(shown, rows, [e for e in insides if isinstance(e, Shape)]))
    return markup.chart(charts.Figure(drawn, columns=2)) if drawn else None


def _plane(shown: Detector, rows: Floats, inside: list[Shape]) -> charts.Chart:
    across, up = (Axis().fit([column], _MARGIN) for column in rows.T)
    training = thinned(rows, _MOST_ROWS).T
    marks: list[Mark] = [charts.Points(*training, label="Training rows", colour="muted", size=3)]
    for place, shape in enumerate(inside):
        marks += shapes.marks_of(shape, series_style(place)[0])
    with suppress(ValueError):  # There may be too few rows for a threshold.
        low, high = np.transpose([across, up])
        boundary = contours(shown.novelty, low, high, shown.threshold(), 80)
        marks.append(shapes.outlines(boundary, "ink", "Threshold for 5% false alarms"))
    plot = Plot(marks, y=Axis("second column", up))
    return charts.Chart([plot], Axis("first column", across), square=True)
