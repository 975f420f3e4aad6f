"""One segment's life: the cause of each change, and each synapse's permanence."""

from collections.abc import Sequence
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np
from bokeh.palettes import Cividis256

from explorer.kit import palette
from explorer.views.figures import colour_figure
from htm.memory import Change
from htm.runs.life import described

_MOST_DRAWN = 600  # About one for each pixel across.
_CAUSES = {
    "given": ("ink", "circle"),
    "created": ("blue", "star"),
    "grew": ("blue", "plus"),
    "reinforced": ("green", "triangle"),
    "punished": ("red", "inverted_triangle"),
    "edited": ("blue", "diamond"),
    "evicted": ("ink", "square"),
    "pruned": ("red", "square"),
}


def life_plots(life: Sequence[Change], last_step: int, connected: float, dark: bool) -> list[Any]:
    """Synapses that move together hide each other as lines, so each also has a row of a map."""
    colours = palette.colours(dark)
    by_step = list({change.step: change for change in life}.values())
    drawn = _thinned(by_step)
    sources = sorted({source for change in life for source in change.after or ()})
    edges = np.array([*(change.step for change in drawn), last_step + 1])
    levels = np.array([[(change.after or {}).get(s, np.nan) for change in drawn] for s in sources])

    def style(plot: Any, _: Any) -> None:
        colour_figure(plot.state, colours)
        # The same borders for all three, so that their steps line up.
        plot.state.update(min_border_left=80, min_border_right=70, output_backend="canvas")
        plot.state.axis.axis_label_text_color = colours["muted"]
        for bar in plot.state.right:
            bar.update(background_fill_color=None, major_label_text_color=colours["muted"])

    margin = (edges[-1] - edges[0]) / 50
    shared = {
        "responsive": True, "xlim": (edges[0] - margin, edges[-1]), "hooks": [style],
        "toolbar": None, "backend": "bokeh", "show_legend": False,
    }  # fmt: skip
    causes = hv.Overlay([
        hv.Scatter(
            [(c.step, cause, described(c)) for c in _thinned(changes)], "step", ["cause", "change"]
        ).opts(color=colours[colour], marker=marker, size=9, tools=["hover"], backend="bokeh")
        for cause, (colour, marker) in _CAUSES.items()
        if (changes := [change for change in life if change.cause == cause])
    ]).opts(height=110, xaxis=None, ylabel="", **shared)  # fmt: skip
    lines = hv.Path(
        [(np.repeat(edges, 2)[1:-1], np.repeat(row, 2)) for row in levels], ["step", "permanence"]
    ).opts(color=colours["ink"], alpha=0.45, line_width=1.5, backend="bokeh")
    threshold = hv.HLine(connected).opts(
        color=colours["blue"], line_dash="dashed", line_width=1.5, backend="bokeh"
    )
    steps = (lines * threshold).opts(min_height=140, xaxis=None, ylim=(-0.03, 1.03), **shared)
    rows = np.arange(len(sources))
    every = max(1, len(sources) // 9)
    heat = hv.QuadMesh(
        (edges, np.arange(len(sources) + 1) - 0.5, levels), ["step", "source cell"], "level"
    ).opts(
        min_height=160, cmap=list(Cividis256), clim=(0, 1), colorbar=True, clabel="",
        tools=["hover"],
        yticks=list(zip(rows[::every].tolist(), map(str, sources[::every]), strict=True)), **shared,
    )  # fmt: skip
    return [causes, steps, heat]


def _thinned(changes: list[Change]) -> list[Change]:
    places = np.linspace(0, len(changes) - 1, min(len(changes), _MOST_DRAWN))
    return [changes[place] for place in places.round().astype(int)]
