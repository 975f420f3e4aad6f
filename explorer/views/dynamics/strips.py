"""Plots that share a time axis, and one beside them. They are built once, then given new data.

They are plain Bokeh, because one update through HoloViews takes longer than a repaint may.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import panel as pn
from bokeh import models

from explorer.views.dynamics.scene import DASHES, Plot, Scene
from explorer.views.figures import bare_figure, colour_figure

_STRIPS = 4
_WIDTHS = {"line": 2.5, "steps": 2, "band": 14}
_TEXT = {"text": "text", "text_font": {"value": "Roboto"}, "text_font_size": "12px"}


def _same(old: Any, new: Any) -> bool:
    if isinstance(new, np.ndarray):
        return np.shape(old) == new.shape and np.allclose(old, new, 1e-6, 1e-8, equal_nan=True)
    if isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return bool(old == new)


def _send_if_changed(source: Any, **columns: Any) -> None:
    if not all(_same(source.data[name], values) for name, values in columns.items()):
        source.data = columns


def _set_range(axis_range: Any, start: float, end: float) -> None:
    """Leaves the visitor's zoom alone unless the whole range has changed."""
    if (axis_range.reset_start, axis_range.reset_end) != (start, end):
        axis_range.update(start=start, end=end, reset_start=start, reset_end=end)


def _source(*names: str) -> Any:
    return models.ColumnDataSource({name: [] for name in names})


class _Strip:
    """One plot. Each kind of mark has one source, so a frame is few messages."""

    def __init__(self, x_range: Any, left: int = 52) -> None:
        self.figure = plot = bare_figure(
            x_range=x_range, y_range=models.Range1d(), min_border_left=left, min_border_right=16
        )
        plot.outline_line_color = None  # From the start, or a change of theme brings it back.
        plot.yaxis.major_label_policy = models.NoOverlap(min_distance=1)
        self._lines = _source("x", "y", "colour", "dash", "width", "label")
        self._dots, self._bars = _source("x", "y", "colour"), _source("x", "y", "colour")
        self._marks, self._words = (
            _source("x", "y", "text", "gap", "side"),
            _source("x", "text", "angle"),
        )
        plot.vbar("x", 0.8, "y", color="colour", line_alpha=0, source=self._bars)
        self._rules = plot.vspan("x", line_dash="dotted", source=self._marks).glyph
        self._notes = plot.text(
            "x", "y", x_offset="gap", text_align="side", text_baseline="top", source=self._marks,
            **_TEXT,
        ).glyph  # fmt: skip
        self._tape = plot.text(
            "x", 0.4, angle="angle", text_align="center", text_baseline="middle",
            source=self._words, **_TEXT,
        ).glyph  # fmt: skip
        lines = plot.multi_line(
            "x", "y", line_color="colour", line_dash="dash", line_width="width",
            line_join="round", source=self._lines,
        )  # fmt: skip
        plot.scatter("x", "y", color="colour", size=9, source=self._dots)

        zoom = models.WheelZoomTool(dimensions="width")
        tip = "@label: $snap_y{0.0000} at $snap_x{0.0}"
        hover = models.HoverTool(renderers=[lines], tooltips=tip, line_policy="nearest")
        plot.add_tools(models.PanTool(dimensions="width"), zoom, hover)
        plot.toolbar.active_scroll = zoom
        unzoom = "range.setv({start: range.reset_start, end: range.reset_end})"
        plot.js_on_event("doubletap", models.CustomJS(args={"range": x_range}, code=unzoom))

    def set_colours(self, colours: Mapping[str, str]) -> None:
        colour_figure(self.figure, colours)
        self._rules.line_color = self._notes.text_color = colours["muted"]
        self._tape.text_color = colours["ink"]

    def show(self, plot: Plot, colours: Mapping[str, str], last: bool) -> None:
        low, high = plot.y_range()
        _set_range(self.figure.y_range, low, high)
        self.figure.xaxis.visible = last
        self.figure.yaxis.ticker.desired_num_ticks = min(6, round(1 + 2.5 * plot.weight))
        self.figure.yaxis.visible = self.figure.ygrid.visible = plot.y_axis
        lines = [each for each in plot.series if each.kind in _WIDTHS]
        paths = [each.path(low, high) for each in lines]
        _send_if_changed(
            self._lines,
            x=[x for x, _ in paths],
            y=[y for _, y in paths],
            colour=[colours[each.colour] for each in lines],
            dash=[DASHES[each.dash] for each in lines],
            width=[_WIDTHS[each.kind] if each.dash == "solid" else 2 for each in lines],
            label=[each.label or plot.title for each in lines],
        )
        for kind, source in (("dots", self._dots), ("bars", self._bars)):
            chosen = [each for each in plot.series if each.kind == kind]
            _send_if_changed(
                source,
                x=np.concatenate([[], *(each.x for each in chosen)]),
                y=np.concatenate([[], *(each.y for each in chosen)]),
                colour=[colours[each.colour] for each in chosen for _ in each.x],
            )
        start, end = self.figure.x_range.reset_start, self.figure.x_range.reset_end
        late = [x > start + 0.6 * (end - start) and not plot.words for x, _ in plot.marks]
        _send_if_changed(
            self._marks,
            x=[x for x, _ in plot.marks],
            y=[high] * len(plot.marks),
            text=[text for _, text in plot.marks],
            gap=[-4 if each else 4 for each in late],
            side=["right" if each else "left" for each in late],
        )
        _send_if_changed(
            self._words,
            x=[x for x, _ in plot.words],
            text=[word for _, word in plot.words],
            angle=[np.pi / 2 * (len(word) > 1) for _, word in plot.words],
        )
        for renderer in self.figure.renderers:  # Even an empty one takes time to paint.
            renderer.visible = len(renderer.data_source.data["x"]) > 0


class Strips:
    """The wheel zooms, a drag pans, a double click undoes both, and a click reports its time."""

    def __init__(self, on_click: Callable[[float], object]) -> None:
        self._times = models.Range1d()
        self._cursor = models.Span(dimension="height", line_width=1.5, line_alpha=0.35)
        self._strips = [_Strip(self._times) for _ in range(_STRIPS)]
        self._side = _Strip(models.Range1d(), left=40)
        self._colours: Mapping[str, str] = {}
        for strip in self._strips:
            strip.figure.add_layout(self._cursor)
            strip.figure.on_event("tap", lambda event: on_click(event.x))
        self.panes = [
            pn.pane.Bokeh(strip.figure, sizing_mode="stretch_both", margin=0)
            for strip in (*self._strips, self._side)
        ]

    def show(self, scene: Scene, colours: Mapping[str, str]) -> None:
        if colours != self._colours:
            self._colours, self._cursor.line_color = colours, colours["ink"]
            for strip in (*self._strips, self._side):
                strip.set_colours(colours)
        _set_range(self._times, *scene.span)
        self._cursor.update(location=scene.cursor or 0, visible=scene.cursor is not None)
        for strip, plot in zip(self._strips, scene.plots, strict=False):
            strip.show(plot, colours, last=plot is scene.plots[-1])
        if scene.analysis:
            _set_range(self._side.figure.x_range, *scene.analysis.x_range())
            self._side.show(scene.analysis.plot, colours, last=True)
