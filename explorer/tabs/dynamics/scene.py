"""What one frame shows, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from explorer.tabs.dynamics.drawing import Drawing
from htm import charts

_COLUMNS = 1_500  # Detail enough to zoom into.


def series_colour(position: int) -> charts.Colour:
    return charts.series_style(position)[0]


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

    def mark(self) -> charts.Mark:
        style: dict[str, Any] = {"label": self.label, "colour": self.colour, "scaled": self.scaled}
        if self.kind == "dots":
            return charts.Points(self.x, self.y, size=9, **style)
        if self.kind == "bars":
            return charts.bars(self.x, self.y, 0.8, **style)
        style |= {"dash": self.dash, "steps": self.kind == "steps"}
        return charts.Line(self.x, self.y, width=14 if self.kind == "band" else 2.3, **style)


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

    def charted(self) -> charts.Plot:
        marks = [each.mark() for each in self.series]
        marks += [charts.Rule([x], text=text, dash="dotted") for x, text in self.marks]
        if self.words:
            places, words = zip(*self.words, strict=True)
            marks.append(charts.Labels(places, 0.4, words, upright=max(map(len, words)) > 1))
        y = charts.Axis(include=self.covers, visible=self.y_axis)
        return charts.Plot(marks, self.title, y=y, weight=self.weight)


class Analysis(NamedTuple):
    """A plot against something other than time."""

    plot: Plot
    x_label: str = ""
    note: str = ""

    def to_dict(self) -> dict[str, object]:
        chart = charts.Chart([self.plot.charted()], charts.Axis(self.x_label))
        return {"chart": chart.to_dict(), "note": self.note}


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

    def chart(self) -> charts.Chart:
        plots = [plot.charted() for plot in self.plots]
        return charts.Chart(plots, charts.Axis(self.x_label, self.span), cursor=self.cursor)

    def to_dict(self) -> dict[str, object]:
        """For view.js."""
        words = ("headline", "detail", "warning", "clock", "equations")
        return {
            **{name: getattr(self, name) for name in words},
            "chart": self.chart().to_dict(_COLUMNS),
            "drawing": self.drawing and self.drawing.as_data(),
            "matrix": self.matrix and self.matrix._asdict(),
            "analysis": self.analysis and self.analysis.to_dict(),
        }
