"""The charts of the Series bench, over the rows in view. Rows are numbered from 1 on them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from explorer.tabs.novelty import drawing
from explorer.tabs.novelty.benches.faults import LabelledSeries
from explorer.tabs.novelty.drawing import Inside, Part
from htm.charts import Axis, Chart, Line, Mark, Plot, Points, Range, Rule, spans
from htm.display.shapes import chart_of
from htm.novelty import shapes
from htm.novelty.parts.scaling import Scale
from htm.novelty.rows import Bools, Floats
from htm.novelty.tracing import SAMPLE

_COLUMNS = 700
_HEADROOM = 3  # A lane of scores ends at so many times the threshold's height, so that it shows.
_FROM_ONE = Scale(np.array([1.0, 0.0]), np.ones(2))


def scene(labelled: LabelledSeries, rows: range, normal: int) -> Part:
    values = labelled.series.values[rows.start : rows.stop]
    width = 1 if len(rows) > 600 else 1.5
    line = Line(np.add(rows, 1), values, label="value", colour="ink", width=width)
    plot = Plot([*_shading(labelled, normal), line], y=Axis(labelled.series.column[:40]))
    legend: list[Mark] = [
        Line([], [], label="score, cut off at the top"),
        Rule([], horizontal=True, label="threshold", colour="red"),
        Points([], [], label="alarm", marker="diamond", colour="red"),
    ]
    notes = [labelled.note]
    if any(fault.start < normal for fault in labelled.faults):
        notes.append("A fault in the normal start is learnt as normal, and is not counted.")
    return {
        "chart": Chart([plot], Axis("Row", _range(rows), format="integer")).to_dict(),
        "legend": drawing.layer(legend),
        "note": " ".join(notes).strip(),
    }


def scores(
    labelled: LabelledSeries,
    rows: range,
    normal: int,
    scored: Floats,
    alarms: Bools,
    threshold: float,
) -> Part:
    low, high = Axis().fit([scored[normal // 2 :], [threshold]], 0)
    if threshold > low:
        high = min(1.08 * (high - low), _HEADROOM * (threshold - low)) + low
    raised = np.flatnonzero(alarms[rows.start : rows.stop])
    raised = raised[np.unique(raised * _COLUMNS // len(rows), return_index=True)[1]]
    marks = [
        *_shading(labelled, normal),
        Line(np.add(rows, 1), scored[rows.start : rows.stop].clip(low, high), width=1.1),
        Rule(threshold, horizontal=True, colour="red"),
        Points(raised + rows.start + 1, high, marker="diamond", colour="red", key="alarm"),
    ]
    plot = Plot(marks, y=Axis("Score", (low, high + 0.1 * (high - low))))
    return Chart([plot], Axis(range=_range(rows), visible=False)).to_dict()


def insides(things: Iterable[Inside], rows: range) -> Part:
    """Shapes lie over the series, and curves along it get lanes of their own."""
    over, along, beside = [], [], []
    for each in things:
        if isinstance(each, shapes.Shape):
            over.append(_cropped(each, rows).unscaled(_FROM_ONE))
        elif isinstance(each, shapes.Curves) and each.x_label == SAMPLE:
            kept = (rows.start <= each.x) & (each.x < rows.stop)
            lines = {name: np.asarray(line)[kept] for name, line in each.lines.items()}
            chart = chart_of(replace(each, x=each.x[kept] + 1, lines=lines))
            along.append(replace(chart, x=Axis(range=_range(rows), visible=False)).to_dict())
        else:
            beside.append(each)
    marks = drawing.layer(drawing.shape_marks(over), _range(rows))
    return {"marks": marks, "lanes": along, "charts": drawing.small_charts(beside)}


def _cropped(shape: shapes.Shape, rows: range) -> shapes.Shape:
    """Points are thinned evenly, so those out of view go first."""
    if not isinstance(shape, shapes.Points):
        return shape
    kept = (rows.start <= shape.places[:, 0]) & (shape.places[:, 0] < rows.stop)
    shades = None if shape.shades is None else shape.shades[kept]
    groups = None if shape.groups is None else shape.groups[kept]
    return shapes.Points(shape.label, shape.places[kept], shades, groups)


def _range(rows: range) -> Range:
    return rows.start + 0.5, rows.stop + 0.5


def _shading(labelled: LabelledSeries, normal: int) -> list[Mark]:
    marks: list[Mark] = [spans(0.5, normal + 0.5, label="taken as normal", opacity=0.08)]
    if labelled.faults:
        starts, ends = np.transpose([_range(fault) for fault in labelled.faults])
        marks.append(spans(starts, ends, label="known fault", colour="amber", opacity=0.35))
    return marks
