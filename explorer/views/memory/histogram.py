"""The permanences of all synapses."""

from typing import Any

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource, NumeralTickFormatter, Range1d

from explorer.views import palette
from explorer.views.curves import bare_figure, colour_figure
from htm.fields import UNIT

_BIN = UNIT // 50
_FLOOR = 0.5  # The axis is logarithmic, since new synapses can outnumber all others 30 to 1.


class Histogram(pn.viewable.Viewer):
    def __init__(self) -> None:
        super().__init__()
        self._bars = ColumnDataSource({"left": [], "right": [], "weak": [], "all": []})
        self._plot = plot = bare_figure(
            x_range=Range1d(-0.02, 1.04), y_range=Range1d(_FLOOR, 10), y_axis_type="log",
            title="Permanences", min_border_right=12, margin=4,
        )  # fmt: skip
        plot.xaxis.ticker = [0, 0.25, 0.5, 0.75, 1]
        plot.yaxis.ticker = [1, 10]
        plot.yaxis.formatter = NumeralTickFormatter(format="0.[0]a")
        bar = {"left": "left", "right": "right", "source": self._bars, "line_color": None}
        self._weak = plot.quad(bottom=_FLOOR, top="weak", **bar).glyph
        self._connected = plot.quad(bottom="weak", top="all", **bar).glyph
        self._threshold = plot.vspan(0.5, line_dash="dashed", line_width=1.5).glyph
        self._layout = pn.Column(
            pn.pane.Bokeh(plot, sizing_mode="stretch_both"),
            width=304, sizing_mode="stretch_height", margin=(0, 0, 0, 8), styles=palette.CARD,
        )  # fmt: skip

    def __panel__(self) -> pn.Column:
        return self._layout

    def set_theme(self, dark: bool) -> None:
        colours = palette.colours(dark)
        colour_figure(self._plot, colours)
        self._plot.title.update(
            text_color=colours["ink"], text_font_size="12.5px", text_font_style="normal"
        )
        self._weak.fill_color, self._connected.fill_color = colours["faint"], colours["ink"]
        self._threshold.line_color = colours["blue"]

    def show(self, counts: Any, connected: float) -> None:
        """`counts` are those of `TemporalMemory.permanence_counts`."""
        starts = np.arange(0, UNIT + 1, _BIN)
        weak = np.where(np.arange(UNIT + 1) < round(connected * UNIT), counts, 0)
        self._bars.data = {
            "left": starts / UNIT,
            "right": (starts + 0.85 * _BIN) / UNIT,
            "weak": np.add.reduceat(weak, starts).clip(_FLOOR),
            "all": np.add.reduceat(counts, starts).clip(_FLOOR),
        }
        self._threshold.x = connected
        total = counts.sum()
        digits = len(str(total))
        self._plot.y_range.end = 10**digits
        self._plot.yaxis[0].ticker.ticks = [10**n for n in range(0, digits + 1, 1 + digits // 4)]
        share = f": {1 - weak.sum() / total:.0%} of {total:,} connected" if total else ""
        self._plot.title.text = f"Permanences{share}"
