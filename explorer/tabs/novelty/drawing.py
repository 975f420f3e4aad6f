"""Turns scores and a detector's insides into the charts and marks of a frame."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from contourpy import contour_generator

from htm.charts import Axis, Chart, Colour, HeatMap, Mark, Plot, Range
from htm.display.shapes import charts_of, marks_of, outlines
from htm.novelty import shapes
from htm.novelty.rows import Floats

Part = object  # Of a frame: plain JSON.
Inside = shapes.Shape | shapes.Chart

_SHAPE_COLOURS: tuple[Colour, ...] = ("green", "purple", "blue", "muted")
_MOST_MARKS = 2_000
_HUGE = 1e150


def layer(marks: Sequence[Mark], across: Range = (-_HUGE, _HUGE)) -> Part:
    """Marks that the view lays over a chart. Each layer is sent only when it changes."""
    chart = Chart([Plot(marks, y=Axis(range=(0, 1)))], Axis(range=across))
    return chart.to_dict()["plots"][0]["marks"]


def shape_marks(insides: Iterable[Inside], colour: Colour | None = None) -> list[Mark]:
    """Each shape has a colour of its own, unless one is given for all."""
    found = [each for each in insides if isinstance(each, shapes.Shape)]
    return [
        mark
        for place, shape in enumerate(found)
        for mark in marks_of(shape, colour or _SHAPE_COLOURS[place % 4], _MOST_MARKS)
    ]


def small_charts(insides: Iterable[Inside]) -> list[Part]:
    return [chart.to_dict(200) for chart in charts_of(insides)]


def verdict_chart(normal: Floats, threshold: float, score: float) -> list[Part]:
    """Where the threshold and one score fall among normal scores, if there are any."""
    normal = normal[np.isfinite(normal)]
    if not len(normal) or np.isnan([threshold, score]).any():
        return []
    low, high = min(normal.min(), threshold), max(np.quantile(normal, 0.995), threshold)
    place = float(np.clip(score, low - 0.1 * (high - low), high + 0.5 * (high - low)))
    marks = {"threshold": threshold, "probe" if place == score else "probe, or further": place}
    groups = {"normal points": normal[normal <= high]}
    return small_charts([shapes.Histogram("", "Score", groups, marks)])


class Landscape:
    """Scores on a square grid of places, to be drawn for any threshold.

    Shades go by rank, from −127 to 127, since no two detectors' scores are on one scale.

    >>> grid = np.stack(np.meshgrid([0.0, 1], [0.0, 1]), axis=-1)
    >>> Landscape(np.array([[0.0, 1], [10, 1000]]), grid).marks(5)[0].values.tolist()
    [[-102.0, -51.0], [51.0, 102.0]]
    """

    def __init__(self, scores: Floats, places: Floats) -> None:
        self._scores = np.nan_to_num(scores, nan=-_HUGE).clip(-_HUGE, _HUGE)  # NaN raises no alarm.
        _, which, counts = np.unique(self._scores, return_inverse=True, return_counts=True)
        self._ranks = (counts.cumsum() - counts / 2)[which].reshape(scores.shape)
        self._contours = contour_generator(places[..., 0], places[..., 1], self._scores)
        low, high = places[0, 0], places[-1, -1]
        half = (high - low) / (len(places) - 1) / 2
        self._edges = np.linspace(low - half, high + half, len(places) + 1).T
        self._is_blank = bool(np.isnan(scores).all())

    def marks(self, threshold: float) -> list[Mark]:
        """The shades, and the boundary between normal and novel."""
        if math.isnan(threshold) or self._is_blank:
            return []
        normal = np.count_nonzero(self._scores <= threshold)
        past = self._ranks - normal
        shares = past / np.where(past > 0, past.size - normal, normal)
        shades = np.rint(127 * (0.2 * np.sign(past) + 0.8 * shares))
        colours: list[Colour] = ["blue", "card", "amber"]
        return [
            HeatMap(
                shades, *self._edges, limits=(-127, 127), colours=colours, opacity=0.5, smooth=True
            ),
            outlines(map(np.asarray, self._contours.lines(threshold)), "ink"),
        ]
