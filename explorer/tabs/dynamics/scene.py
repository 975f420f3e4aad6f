"""What one frame shows, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.tabs.dynamics.drawing import Drawing
from htm.charts import Axis, Chart, Colour, Mark, Plot, Rule, series_style

PINNED = "pinned"  # The `key` of the curves that a pin keeps.
_COLUMNS = 1_500  # Detail enough to zoom into.


def series_colour(position: int) -> Colour:
    return series_style(position)[0]


def plot(
    title: str,
    marks: Sequence[Mark] = (),
    weight: float = 1,
    covers: tuple[float, float] = (0, 0),
    y_axis: bool = True,
) -> Plot:
    """`covers` is the least range of y to show, and `weight` the plot's share of the height."""
    return Plot(marks, title, y=Axis(include=covers, visible=y_axis), weight=weight)


def landmark(x: float, text: str) -> Rule:
    return Rule([x], text=text, dash="dotted")


class Analysis(NamedTuple):
    """A plot against something other than time."""

    plot: Plot
    x_label: str = ""
    note: str = ""

    def to_dict(self) -> dict[str, object]:
        chart = Chart([self.plot], Axis(self.x_label))
        return {"chart": chart.to_dict(), "note": self.note}


class Cell(NamedTuple):
    """A button of a `Matrix`. `level`, from 0 to 1, is its shade."""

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

    def to_dict(self) -> dict[str, object]:
        """For view.js."""
        chart = Chart(self.plots, Axis(self.x_label, self.span), cursor=self.cursor)
        words = ("headline", "detail", "warning", "clock", "equations")
        return {
            **{name: getattr(self, name) for name in words},
            "chart": chart.to_dict(_COLUMNS),
            "drawing": self.drawing and self.drawing.as_data(),
            "matrix": self.matrix and self.matrix._asdict(),
            "analysis": self.analysis and self.analysis.to_dict(),
        }
