"""The look that all Bokeh plots share."""

from collections.abc import Mapping
from typing import Any

from bokeh.plotting import figure


def bare_figure(**options: Any) -> Any:
    return figure(
        toolbar_location=None,
        tools="",
        sizing_mode="stretch_both",
        min_border_top=8,
        styles={"font-size": "calc(12px * var(--zoom, 1))"},
        **options,
    )


def colour_figure(plot: Any, colours: Mapping[str, str]) -> None:
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.xgrid.visible = False
    plot.ygrid.grid_line_color, plot.ygrid.grid_line_alpha = colours["empty"], 1
    for axis in plot.axis:
        axis.update(
            major_label_text_color=colours["muted"], major_label_text_font_size="0.92em",
            axis_line_color=None, major_tick_line_color=None, minor_tick_line_color=None,
            major_tick_out=0, minor_tick_out=0,
        )  # fmt: skip
