"""Draws an `Analysis` with HoloViews, which is slow to import: do so only when one is shown."""

from collections.abc import Mapping
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np

from explorer.views.curves import colour_figure
from explorer.views.dynamics.scene import Analysis

_COMMON = {"backend": "bokeh", "framewise": True}


class AnalysisPlot:
    """Sends new data to the plot in `pane`, and replaces that only if its layers change."""

    def __init__(self, pane: Any) -> None:
        self._pane = pane
        self._layers: object = None
        self._content: object = None

    def show(self, analysis: Analysis, colours: Mapping[str, str]) -> None:
        plot = analysis.plot
        styles = [(each.kind, each.colour) for each in plot.series]
        layers = analysis.x_label, styles, len(plot.marks), colours
        content = plot.marks, [np.array([each.x, each.y], float).tobytes() for each in plot.series]
        if layers != self._layers:
            self._analyses = hv.streams.Pipe(data=analysis)
            drawn = hv.DynamicMap(lambda data: _overlay(data, colours), streams=[self._analyses])
            self._pane.object = drawn if plot.series else None
        elif content != self._content:
            self._analyses.send(analysis)
        self._layers, self._content = layers, content


def _overlay(analysis: Analysis, colours: Mapping[str, str]) -> Any:
    plot = analysis.plot
    low, high = plot.y_range()
    xs = np.concatenate([each.x for each in plot.series])
    middle, margin = (xs.min() + xs.max()) / 2, 0.03 * (np.ptp(xs) or 1)
    layers = [
        hv.Scatter((each.x, each.y)).opts(color=colours[each.colour], size=7, alpha=0.8, **_COMMON)
        if each.kind == "dots"
        else hv.Curve((each.x, each.y)).opts(color=colours[each.colour], line_width=2.5, **_COMMON)
        for each in plot.series
    ]
    for x, text in plot.marks:
        line = hv.VLine(x).opts(color=colours["muted"], line_dash="dotted", line_width=1, **_COMMON)
        side = "left" if x < middle else "right"
        label = hv.Text(x, high, f" {text} ", fontsize=9, halign=side, valign="top")
        layers += [line, label.opts(text_color=colours["muted"], **_COMMON)]

    def dress(drawn: Any, _: Any) -> None:
        colour_figure(drawn.state, colours)
        drawn.state.output_backend = "canvas"  # Without a GPU, WebGL is far slower.
        drawn.state.yaxis.ticker.desired_num_ticks = 4

    return hv.Overlay(layers).opts(
        xlabel=analysis.x_label,
        ylabel=analysis.y_label,
        xlim=(xs.min() - margin, xs.max() + margin),
        ylim=(low, high),
        responsive=True,
        toolbar=None,
        show_legend=False,
        active_tools=[],
        hooks=[dress],
        **_COMMON,
    )
