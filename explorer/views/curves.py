"""Live curves over the steps of a run, with its edits marked and a scrubber laid over them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import panel as pn
import param
from bokeh.models import ColumnDataSource, LinearAxis, NumeralTickFormatter, Range1d
from bokeh.plotting import figure
from panel.custom import JSComponent

from explorer.views import palette, scripts

_LEFT, _RIGHT, _BOTTOM = 44, 48, 22  # Fixed, so that the scrubber lines up with the axis.
_MOST_LABELS = 3


class Series(NamedTuple):
    label: str
    colour: str  # A name in the palette.
    dash: str = "solid"
    is_count: bool = False  # A count goes on the right axis. Anything else is a share, on the left.


def bare_figure(**options: Any) -> Any:
    return figure(
        toolbar_location=None, tools="", sizing_mode="stretch_both", min_border_top=8, **options
    )


def colour_figure(plot: Any, colours: Mapping[str, str]) -> None:
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.xgrid.visible = False
    plot.ygrid.grid_line_color, plot.ygrid.grid_line_alpha = colours["empty"], 1
    for axis in plot.axis:
        axis.update(
            major_label_text_color=colours["muted"], major_label_text_font_size="11px",
            axis_line_color=None, major_tick_line_color=None, minor_tick_line_color=None,
            major_tick_out=0, minor_tick_out=0,
        )  # fmt: skip


class Scrubber(JSComponent):
    """The legend, and a slider whose handle is a line across the plot. Reports {seek: step}."""

    state = param.Dict({"step": 0, "end": 0, "span": 1, "legend": [], "note": ""})

    _esm = scripts.module(Path(__file__).with_name("scrubber.js"))
    _stylesheets = [
        f":host {{ --left: {_LEFT + 4}px; --right: {_RIGHT + 4}px; --bottom: {_BOTTOM + 4}px; }}",
        Path(__file__).with_name("scrubber.css").read_text(encoding="utf-8"),
    ]


class Curves(pn.viewable.Viewer):
    """`on_seek` gets the step that the scrubber is dragged to. Give it a height, or stretch it."""

    def __init__(
        self, series: Mapping[str, Series], on_seek: Callable[[int], object], **layout: Any
    ) -> None:
        super().__init__()
        self._series = series
        self._points = ColumnDataSource({name: [] for name in ("step", *series)})
        self._edits = ColumnDataSource({"step": [], "label": [], "level": [], "align": []})
        self._counts = Range1d(0, 1)
        self._plot = plot = bare_figure(
            x_range=Range1d(0, 1), y_range=Range1d(-0.02, 1.02), extra_y_ranges={"n": self._counts},
            min_border_left=_LEFT, min_border_right=_RIGHT, min_border_bottom=_BOTTOM,
            margin=(26, 4, 4, 4),
        )  # fmt: skip
        plot.yaxis[0].update(ticker=[0, 0.5, 1], formatter=NumeralTickFormatter(format="0%"))
        plot.xaxis.formatter = NumeralTickFormatter(format="0,0")
        if any(each.is_count for each in series.values()):
            axis = LinearAxis(y_range_name="n", formatter=NumeralTickFormatter(format="0.[0]a"))
            axis.ticker.update(desired_num_ticks=3, min_interval=1)
            plot.add_layout(axis, "right")
        self._lines = {
            name: plot.line(
                "step", name, source=self._points, line_width=2, line_dash=each.dash,
                y_range_name="n" if each.is_count else "default",
            ).glyph
            for name, each in series.items()
        }  # fmt: skip
        self._rules = plot.vspan("step", source=self._edits, line_dash="dotted").glyph
        self._labels = plot.text(
            "step", "level", "label", source=self._edits, text_font_size="11px",
            text_align="align", text_baseline="middle", padding=3, background_fill_alpha=0.8,
        ).glyph  # fmt: skip
        self._scrubber = Scrubber(
            styles={"position": "absolute", "inset": "0"}, margin=0, sizing_mode="stretch_both"
        )
        self._scrubber.on_msg(lambda event: on_seek(event.data["seek"]))
        pane = pn.pane.Bokeh(plot, sizing_mode="stretch_both")
        layout["styles"] = {**layout.get("styles", {}), "position": "relative"}
        self._layout = pn.Column(pane, self._scrubber, **layout)

    def __panel__(self) -> pn.Column:
        return self._layout

    def set_theme(self, dark: bool) -> None:
        colours = palette.colours(dark)
        colour_figure(self._plot, colours)
        for name, line in self._lines.items():
            line.line_color = colours[self._series[name].colour]
        self._rules.line_color = colours["purple"]
        self._labels.update(text_color=colours["purple"], background_fill_color=colours["card"])

    def show(
        self,
        points: Mapping[str, Any],
        step: int,
        end: int,
        edits: Sequence[tuple[int, str]] = (),
        note: str = "",
    ) -> None:
        """`points` has an array for "step" and for each series. `step` is the one on screen."""
        span = _round_up(max(end, 20))
        data = {name: np.asarray(points[name], float) for name in ("step", *self._series)}
        if not all(np.array_equal(data[k], self._points.data[k], equal_nan=True) for k in data):
            self._points.data = data
        counts = [data[name].max(initial=1) for name, each in self._series.items() if each.is_count]
        top = _round_up(max(counts, default=1))
        self._counts.update(start=-0.02 * top, end=1.02 * top)
        self._plot.x_range.end = span
        self._show_edits(edits, span)
        place = min(int(np.searchsorted(data["step"], step)), data["step"].size - 1)
        legend = [
            {**each._asdict(), "value": _reading(data[name][place], each) if step else ""}
            for name, each in self._series.items()
        ]
        state = {"step": step, "end": end, "span": span, "legend": legend, "note": note}
        self._scrubber.state = state

    def _show_edits(self, edits: Sequence[tuple[int, str]], span: int) -> None:
        unlabelled = len(edits) - _MOST_LABELS
        data = {
            "step": [step for step, _ in edits],
            "label": [label * (i >= unlabelled) for i, (_, label) in enumerate(edits)],
            "level": [0.85 - 0.2 * (i % _MOST_LABELS) for i in range(len(edits))],
            "align": ["left" if step < span / 2 else "right" for step, _ in edits],
        }
        if data != self._edits.data:
            self._edits.data = data


def _reading(value: float, series: Series) -> str:
    return "" if np.isnan(value) else f"{value:,.0f}" if series.is_count else f"{value:.0%}"


def _round_up(value: float) -> int:
    """An axis that grows in a few jumps is easier to read than one that creeps.

    >>> [_round_up(value) for value in (1, 31, 100, 101, 20_000)]
    [1, 40, 100, 150, 20000]
    """
    unit = 10 ** int(np.log10(value))
    return next(int(unit * k) for k in (1, 1.5, 2, 3, 4, 6, 8, 10) if int(unit * k) >= value)
