"""What one frame shows, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.views.dynamics.drawing import Drawing

# Palette names, in an order that keeps the first five apart, also for the colour-blind.
_COLOURS = ("blue", "amber", "green", "ink", "red", "purple", "muted")
DASHES = {"solid": [], "dashed": [7, 4], "dotted": [2, 3], "dotdash": [2, 4, 7, 4]}


def series_colour(position: int) -> str:
    return _COLOURS[position % len(_COLOURS)]


@dataclass(frozen=True)
class Series:
    """A `lead` series is what a pin keeps. One that is not `scaled` may leave the plot."""

    label: str
    x: Any
    y: Any
    colour: str
    kind: Literal["line", "steps", "band", "dots", "bars"] = "line"
    dash: str = "solid"
    lead: bool = False
    scaled: bool = True

    def path(self, low: float, high: float) -> tuple[Any, Any]:
        """The points to join, in a plot with this range of y."""
        # A canvas drops a line whose far end is astronomically far away.
        reach = 100 * (high - low)
        x, y = np.asarray(self.x, float), np.clip(self.y, low - reach, high + reach)
        if self.kind == "steps":
            x, y = np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
        return x, y.astype(np.float32)


@dataclass(frozen=True)
class Plot:
    """`covers` is the least range of y to show, and `weight` the plot's share of the height.

    `marks` are labelled vertical lines, and `words` are written along the x axis.
    """

    title: str
    series: Sequence[Series] = ()
    weight: float = 1
    covers: tuple[float, float] = (0, 0)
    marks: Sequence[tuple[float, str]] = ()
    words: Sequence[tuple[float, str]] = ()
    y_axis: bool = True

    def y_range(self) -> tuple[float, float]:
        values = np.concatenate([self.covers, *(each.y for each in self.series if each.scaled)])
        # Rounded, so that the solver's noise neither sets a scale nor counts as a change.
        values = np.clip(values[np.isfinite(values)], -1e30, 1e30).round(6)
        low, high = float(values.min()), float(values.max())
        margin = 0.08 * ((high - low) or 1)
        return low - margin, high + margin * (2.5 if self.marks else 1)

    def as_data(
        self, span: tuple[float, float], cursor: float | None, last: bool
    ) -> dict[str, Any]:
        """For a recording. Only the `last` plot of a stack has numbers on its x axis."""
        ys, series = self.y_range(), []
        for each in self.series:
            points = np.array(each.path(*ys), float)
            x, y = points[:, np.isfinite(points).all(axis=0)].round(4)
            series.append(
                {"x": x, "y": y, "colour": each.colour, "kind": each.kind, "dash": each.dash}
            )
        return {"xs": span, "ys": ys, "series": series, "cursor": cursor, "last": last}

    def legend(self) -> dict[str, Any]:
        """A key for each label: its first series stands for all that share it."""
        keys: dict[str, dict[str, Any]] = {}
        for each in self.series:
            key = {"colour": each.colour, "kind": each.kind, "dash": DASHES[each.dash]}
            keys.setdefault(each.label, {"label": each.label, **key})
        shown = [key for label, key in keys.items() if label]
        return {"title": self.title, "weight": self.weight, "keys": shown}


class Analysis(NamedTuple):
    """A plot against something other than time."""

    plot: Plot
    x_label: str = ""
    note: str = ""

    def x_range(self) -> tuple[float, float]:
        xs = np.concatenate([each.x for each in self.plot.series] or [[0]])
        margin = 0.03 * (np.ptp(xs) or 1)
        return float(xs.min() - margin), float(xs.max() + margin)

    def legend(self) -> dict[str, Any]:
        return self.plot.legend() | {"x_label": self.x_label, "note": self.note}


class Cell(NamedTuple):
    text: str
    small: str
    level: float


class Matrix(NamedTuple):
    """A table of buttons, shaded by level. `chosen` is a (row, column)."""

    title: str
    corner: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Cell]]
    chosen: tuple[int, int]
    colour: str
    note: str
    totals: Sequence[str] = ()


@dataclass(frozen=True)
class Scene:
    """`headline` and `detail` say what is happening."""

    headline: str
    detail: str = ""
    warning: str = ""
    clock: str = ""
    plots: Sequence[Plot] = ()
    span: tuple[float, float] = (0, 1)
    x_label: str = "time"
    cursor: float | None = None
    equations: Sequence[tuple[str, str]] = ()
    drawing: Drawing | None = None
    matrix: Matrix | None = None
    analysis: Analysis | None = None
