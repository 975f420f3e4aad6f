"""A plot's marks as HoloViews elements, styled for Bokeh or for matplotlib."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import holoviews as hv
import numpy as np

from htm import charts
from htm.charts import Axis, Floats, Mark, Plot

Backend = Literal["bokeh", "matplotlib"]

DASHES = {"solid": (), "dashed": (6, 4), "dotted": (2, 3), "dotdash": (2, 4, 7, 4)}
POINTS_PER_PIXEL = 0.75
_MATPLOTLIB_MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "triangle": "^",
    "inverted_triangle": "v",
    "cross": "X",
    "plus": "P",
    "star": "*",
}
_LETTER_WIDTH, _LINE_HEIGHT, _MOST_TEXT_ROWS = 6.3, 15, 3


def share_of(axis: Axis, values: Any) -> Floats:
    """How far along an axis values lie: 0 at its start, and 1 at its end."""
    scaled = np.log10 if axis.log else np.asarray
    with np.errstate(all="ignore"):
        low, high = scaled(np.array(axis.range))
        return (scaled(values) - low) / (high - low)


def value_at(axis: Axis, shares: Any) -> Floats:
    """The inverse of `share_of`."""
    low, high = (np.log10 if axis.log else np.asarray)(np.array(axis.range))
    values = low + np.asarray(shares) * (high - low)
    return 10**values if axis.log else values


def gradient(mark: charts.HeatMap, colours: Mapping[str, str], count: int = 256) -> list[str]:
    """Colours that run through the heat map's own, as #rrggbbaa."""
    stops = np.array([list(bytes.fromhex(f"{colours[name]}ff"[1:9])) for name in mark.colours])
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, np.arange(len(stops)), channel) for channel in stops.T]
    return ["#" + bytes(rgb).hex() for rgb in np.transpose(channels).round().astype(np.uint8)]


def _has_ink(mark: Mark) -> bool:
    arrays = [mark.values] if isinstance(mark, charts.HeatMap) else mark.extents()
    return not all(np.isnan(each).all() for each in arrays)


@dataclass(frozen=True)
class Elements:
    """Converts the marks of one plot of a `Chart.drawable`. `size` is about its size in pixels."""

    plot: Plot
    x: Axis
    colours: Mapping[str, str]
    backend: Backend
    size: tuple[float, float]

    def marks(self, cursor: float | None) -> list[Mark]:
        """The plot's own marks, then the cursor and the texts of its rules."""
        at = np.nan if cursor is None else cursor
        cursor_rule = charts.Rule(at, dash="solid", colour="ink", opacity=0.45, width=1.5)
        marks = [*self.plot.marks, cursor_rule, *self._rule_texts()]
        return [mark for mark in marks if _has_ink(mark)]

    def element(self, mark: Mark) -> Any:
        return self._data(mark).opts(backend=self.backend, show_legend=False, **self.style(mark))

    def _data(self, mark: Mark) -> Any:
        match mark:
            case charts.Line():
                axis = self.plot.right if mark.right and self.plot.right else self.plot.y
                # A renderer drops a line whose far end is astronomically far away.
                return hv.Curve(
                    (mark.x, value_at(self.plot.y, share_of(axis, mark.y).clip(-10, 10)))
                )
            case charts.Band():
                return hv.Area((mark.x, mark.low, mark.high), "x", ["y", "high"])
            case charts.Points():
                return hv.Scatter((mark.x, mark.y))
            case charts.Boxes():
                return hv.Rectangles((mark.left, mark.bottom, mark.right, mark.top))
            case charts.Rule():
                return hv.HLines(mark.at) if mark.horizontal else hv.VLines(mark.at)
            case charts.Labels():
                return hv.Labels((mark.x, mark.y, list(mark.texts)), ["x", "y"], "text")
            case charts.HeatMap():
                return hv.QuadMesh((mark.x_edges, mark.y_edges, mark.values), vdims="value")
        raise TypeError(f"No element draws {type(mark).__name__}.")

    def style(self, mark: Mark) -> dict[str, Any]:
        """Options in the backend's own names."""
        colour, bokeh = self.colours[mark.colour], self.backend == "bokeh"
        common = {"color": colour, "alpha": mark.opacity}
        match mark:
            case charts.Line() | charts.Rule() if bokeh:
                return common | {"line_width": mark.width, "line_dash": mark.dash}
            case charts.Line() | charts.Rule():
                dashes = tuple(length / mark.width for length in DASHES[mark.dash])
                width = mark.width * POINTS_PER_PIXEL
                return common | {"linewidth": width, "linestyle": (0, dashes) if dashes else "-"}
            case charts.Points():
                return self._marker_style(mark)
            case charts.Labels() if bokeh:
                angle = 90 if mark.upright else 0
                font = {"text_font_size": "12px", "text_color": colour}
                return font | {"text_align": mark.align, "angle": angle}
            case charts.Labels():
                angle = 90 if mark.upright else 0
                return common | {"horizontalalignment": mark.align, "rotation": angle, "size": 8.5}
            case charts.HeatMap():
                shades = gradient(mark, self.colours)
                scale = {"cmap": shades, "clim": mark.limits, "alpha": mark.opacity}
                return scale | {"clipping_colors": {"NaN": (0, 0, 0, 0)}}
        if bokeh:
            return common | {"line_alpha": 0}
        return {"facecolor": colour, "alpha": mark.opacity, "linewidth": 0}

    def _marker_style(self, mark: charts.Points) -> dict[str, Any]:
        colour = self.colours[mark.colour]
        fill, edge = (self.colours["card"], 1.8) if mark.hollow else (colour, 0)
        if self.backend == "bokeh":
            # Bokeh's cross is upright, and its diamond is narrow.
            marker = {"cross": "plus", "diamond": "square"}.get(mark.marker, mark.marker)
            shape: dict[str, Any] = {"marker": marker, "angle": 45 if marker != mark.marker else 0}
            paint = {"fill_color": fill, "line_color": colour, "line_width": edge}
            return shape | paint | {"size": mark.size, "alpha": mark.opacity}
        shape = {
            "marker": _MATPLOTLIB_MARKERS[mark.marker],
            "s": (mark.size * POINTS_PER_PIXEL) ** 2,
        }
        paint = {"facecolors": fill, "edgecolors": colour, "linewidth": edge * POINTS_PER_PIXEL}
        return shape | paint | {"alpha": mark.opacity}

    def _rule_texts(self) -> Iterator[charts.Labels]:
        """Each text in the highest row in which it overprints none. The latest come first."""
        width, height = self.size
        gap, line = 4 / width, _LINE_HEIGHT / height
        top_rows = 1 - line * (0.5 + np.arange(min(_MOST_TEXT_ROWS, max(1, int(1 / line)))))
        taken: list[tuple[float, float, float]] = []
        rules = [mark for mark in self.plot.marks if isinstance(mark, charts.Rule) and mark.text]
        places = [(rule, at) for rule in rules for at in rule.at]
        for rule, at in reversed(places):
            anchor = 1 if rule.horizontal else float(share_of(self.x, at))
            length = _LETTER_WIDTH * len(rule.text) / width
            before = anchor + length > 1 and anchor > 0.5
            start, end = (anchor - length, anchor) if before else (anchor, anchor + length)
            level = float(share_of(self.plot.y, at))
            rows = [level + 0.6 * line, level - 0.6 * line] if rule.horizontal else top_rows
            crossed = [row for left, right, row in taken if left < end and start < right]
            free = [
                row for row in rows if row < 1 and all(abs(row - c) > 0.8 * line for c in crossed)
            ]
            if free:
                taken.append((start, end, free[0]))
                x = value_at(self.x, anchor - gap if before else anchor + gap)
                label = charts.Labels(x, value_at(self.plot.y, free[0]), [rule.text])
                yield replace(label, align="right" if before else "left", colour=rule.colour)
