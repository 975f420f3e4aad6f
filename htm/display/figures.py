"""Charts drawn by HoloViews on matplotlib: as SVG and PDF files, and in notebooks."""

import textwrap
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

import htpy as h
import matplotlib.cm
import matplotlib.colors
import matplotlib.figure
from holoviews.plotting.mpl import MPLRenderer
from markupsafe import Markup
from matplotlib import lines, patches, ticker

from htm import charts
from htm.charts import Axis, Chart, Figure, Mark, Plot
from htm.display import files, palette
from htm.display.elements import Elements, gradient
from htm.display.files import FileFormat, printable

_WIDTH = 7.0  # Inches: the width of a journal's page, within its margins.
_PLOT_HEIGHT, _STACKED_HEIGHT, _LINE_HEIGHT = 2.5, 1.05, 0.17
_LETTERS_PER_INCH = 15
_DPI = 96
_COLUMNS = 600
_RASTER_CELLS = 2_500  # A larger heat map is saved as an image.
_CROP = {"bbox_inches": "tight", "pad_inches": 0.06}
_SVG = "{http://www.w3.org/2000/svg}"


def figure_bytes(shown: Chart | Figure, file_format: FileFormat) -> bytes:
    """The content of a file, in dark ink on white."""
    with files.drawing():
        return files.saved(_draw(shown, palette.LIGHT), file_format, facecolor="white", **_CROP)


def notebook_figure(shown: Chart | Figure) -> h.Element:
    """Inline SVG with no background, whose text takes the notebook's own colour."""
    with files.drawing():
        saved = files.saved(_draw(shown, palette.EITHER_THEME), "svg", transparent=True, **_CROP)
    svg = ElementTree.fromstring(saved)
    # A style sheet within an inline SVG would apply to the whole notebook.
    for parent in list(svg.iter()):
        parent[:] = [each for each in parent if each.tag not in (f"{_SVG}style", f"{_SVG}metadata")]
    for part in svg.iter():
        part.tag = part.tag.removeprefix(_SVG)
        part.attrib = {name.rpartition("}")[2]: value for name, value in part.items()}
        if part.tag == "g":
            part.attrib.pop("id", None)  # Every figure has the same ones.
        if style := part.get("style"):
            part.set("style", style.replace(palette.EITHER_THEME["ink"], "currentColor"))
    svg.attrib |= {"role": "img", "aria-label": printable(shown.described())}
    svg.set("style", "max-width: 100%; height: auto; stroke-linejoin: round")
    drawn = Markup(ElementTree.tostring(svg, "unicode"))
    return h.div(".tex2jax_ignore.mathjax_ignore")[drawn]


def _draw(shown: Chart | Figure, colours: Mapping[str, str]) -> Any:
    whole = shown if isinstance(shown, Figure) else Figure([shown])
    columns = max(1, min(whole.columns, len(whole.charts)))
    drawable = [chart.drawable(_COLUMNS) for chart in whole.charts]
    rows = [drawable[first : first + columns] for first in range(0, len(drawable), columns)]
    width = _WIDTH * 0.6 if len(drawable) == 1 and drawable[0].square else _WIDTH
    width = max(width, whole.characters / _LETTERS_PER_INCH * 1.1)
    each = width / columns
    heights = [max(_chart_height(chart, each) for chart in row) for row in rows] or [0.1]
    title, caption = _wrapped(whole.title, width * 0.8), _wrapped(whole.caption, width * 1.1)
    text_height = _LINE_HEIGHT * (1.3 * len(title.splitlines()) + len(caption.splitlines()))

    figure = matplotlib.figure.Figure((width, sum(heights) + text_height), layout="constrained")
    at_left = {"x": 0.01, "ha": "left", "color": colours["ink"]}
    if title:
        figure.suptitle(title, size=10.5, weight="bold", **at_left)
    if caption:
        figure.supxlabel(caption, size=8, **at_left)
    places = figure.subfigures(len(heights), columns, squeeze=False, height_ratios=heights)
    stacks = [
        _draw_stack(place, chart, colours, each)
        for place, chart in zip(places.flat, drawable, strict=False)
    ]
    # Only now, because HoloViews names the figure's first axes whenever it draws a rule.
    for stack, chart in zip(stacks, drawable, strict=True):
        for axes, elements in stack:
            _set_axes(axes, elements, chart, each)
            _add_legend(axes, elements, each)
        for axes, _ in stack[:-1]:
            axes.set_xlabel("")
            axes.tick_params(bottom=False, labelbottom=False)
    for place in places.flat:
        place.align_ylabels()
    return figure


def _draw_stack(
    place: Any, chart: Chart, colours: Mapping[str, str], width: float
) -> list[tuple[Any, Elements]]:
    """Draws the marks of each plot, on axes of its own."""
    heights = [_plot_height(plot, chart, width) for plot in chart.plots]
    stack = []
    grid = place.add_gridspec(len(heights) or 1, height_ratios=heights or None)
    for row, (plot, height) in enumerate(zip(chart.plots, heights, strict=True)):
        size = (width - 0.8) * _DPI, height * _DPI
        axes, elements = (
            place.add_subplot(grid[row]),
            Elements(plot, chart.x, colours, "matplotlib", size),
        )
        _draw_marks(axes, elements, chart.cursor)
        stack.append((axes, elements))
    return stack


def _wrapped(text: str, inches: float) -> str:
    letters = max(8, int(inches * _LETTERS_PER_INCH))
    return "\n".join(textwrap.fill(line, letters) for line in text.splitlines())


def _plot_height(plot: Plot, chart: Chart, width: float) -> float:
    if chart.square:
        return width - 0.8
    usual = _PLOT_HEIGHT if len(chart.plots) == 1 else _STACKED_HEIGHT
    heaviest = max(1, *(each.weight / 2 for each in chart.plots))
    return max(usual * plot.weight / heaviest, 0.3, 0.2 * len(plot.y.ticks or ()))


def _chart_height(chart: Chart, width: float) -> float:
    rows = sum(
        len(_wrapped(plot.title, width - 1).splitlines())
        + -(-len(plot.legend()) // _legend_columns(plot, width))
        for plot in chart.plots
    )
    plots = sum(_plot_height(plot, chart, width) + 0.12 for plot in chart.plots)
    return plots + _LINE_HEIGHT * rows + 0.45


def _key_text(mark: Mark, width: float) -> str:
    text = f"{mark.label} {mark.reading}".strip()
    return _wrapped(text, width - 1.5)


def _legend_columns(plot: Plot, width: float) -> int:
    """As many as fit side by side."""
    lengths = [len(_key_text(mark, width)) + 7 for mark in plot.legend()]
    for rows in range(1, len(lengths)):
        columns = [lengths[first : first + rows] for first in range(0, len(lengths), rows)]
        if sum(map(max, columns)) <= (width - 1) * _LETTERS_PER_INCH * 1.1:
            return len(columns)
    return 1


def _draw_marks(axes: Any, elements: Elements, cursor: float | None) -> None:
    renderer = MPLRenderer.instance()
    renderer.notebook_context = True  # Or it would turn off the user's interactive pyplot.
    for layer, mark in enumerate(elements.marks(cursor), start=2):
        before = set(axes.get_children())
        renderer.get_plot(elements.element(mark), fig=axes.get_figure(root=True), axis=axes)
        large = isinstance(mark, charts.HeatMap) and mark.values.size > _RASTER_CELLS
        for artist in set(axes.get_children()) - before:
            artist.set(zorder=layer, rasterized=large, in_layout=False)


def _set_axes(axes: Any, elements: Elements, chart: Chart, width: float) -> None:
    """Not through HoloViews, which would read the texts as templates."""
    plot, colours = elements.plot, elements.colours
    axes.set(aspect="auto", title="", box_aspect=1 if chart.square else None)
    _set_axis(axes, "x", chart.x, colours, width)
    _set_axis(axes, "y", plot.y, colours, elements.size[1] / _DPI)
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.spines["bottom"].set(color=colours["faint"], visible=chart.x.visible)
    axes.set_axisbelow(True)
    if plot.y.visible and plot.y.ticks is None:
        axes.grid(axis="y", color=colours["empty"], linewidth=0.7)
    if plot.right:
        twin = axes.twinx()
        twin.spines[:].set_visible(False)
        _set_axis(twin, "y", plot.right, colours, elements.size[1] / _DPI)


def _set_axis(axes: Any, name: str, axis: Axis, colours: Mapping[str, str], inches: float) -> None:
    axes.set(**{f"{name}scale": "log" if axis.log else "linear"})
    drawn = getattr(axes, f"{name}axis")
    low, high = sorted(axis.range or (0, 1))
    if axis.ticks is not None:
        inside = [(value, printable(text)) for value, text in axis.ticks if low <= value <= high]
        drawn.set_ticks([value for value, _ in inside], [text for _, text in inside])
        if name == "x" and sum(len(text) + 2 for _, text in inside) > inches * _LETTERS_PER_INCH:
            drawn.set_tick_params(rotation=90)
    else:
        if not axis.log or high / low < 20:
            count = max(3, int(inches * (1.4 if name == "x" else 2.5)))
            whole = axis.format == "integer"
            drawn.set_major_locator(ticker.MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole))
        drawn.set_major_formatter(lambda value, _: _tick_text(value, axis))
    drawn.set_minor_locator(ticker.NullLocator())
    drawn.set_tick_params(color=colours["faint"], labelcolor=colours["ink"], labelsize=8)
    drawn.set_tick_params(length=3 if name == "x" else 0)
    drawn.set_label_text(_wrapped(axis.label, max(1, inches)), color=colours["ink"], size=8.5)
    drawn.set_visible(axis.visible)
    axes.set(**{f"{name}lim": axis.range})


def _tick_text(value: float, axis: Axis) -> str:
    low, high = axis.range or (0, 1)
    if not axis.log and abs(value) < 1e-9 * abs(high - low):  # Zero, but for rounding.
        value = 0
    text = f"{100 * value:,.10g}%" if axis.format == "percent" else f"{value:,.12g}"
    return text.replace("-", "−")


def _add_legend(axes: Any, elements: Elements, width: float) -> None:
    """Above the plot, under its title, where it hides nothing."""
    plot, colours = elements.plot, elements.colours
    keys = [
        (_handle(mark, elements), _key_text(mark, width))
        for mark in plot.legend()
        if not isinstance(mark, charts.HeatMap)
    ]
    for mark in plot.legend():
        if isinstance(mark, charts.HeatMap):
            _add_colour_bar(axes, mark, elements)
    title = _wrapped(plot.title, width - 1)
    if not keys:
        axes.set_title(title, loc="left", size=9, weight="bold", color=colours["ink"], pad=4)
        return
    legend = axes.legend(
        *zip(*keys, strict=True),
        title=title,
        title_fontproperties={"size": 9, "weight": "bold"},
        ncols=_legend_columns(plot, width),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        alignment="left",
        frameon=False,
        borderaxespad=0.2,
        borderpad=0,
        labelspacing=0.25,
        columnspacing=1.2,
        handletextpad=0.5,
        labelcolor=colours["ink"],
    )
    legend.get_title().set_color(colours["ink"])


def _add_colour_bar(axes: Any, mark: charts.HeatMap, elements: Elements) -> None:
    shades = matplotlib.colors.ListedColormap(gradient(mark, elements.colours, 32))
    scale = matplotlib.cm.ScalarMappable(matplotlib.colors.Normalize(*mark.limits or ()), shades)
    bar = axes.figure.colorbar(scale, cax=axes.inset_axes((1.015, 0, 0.02, 1)), alpha=mark.opacity)
    bar.outline.set_visible(False)
    _set_axis(
        bar.ax,
        "y",
        Axis(mark.label, mark.limits),
        elements.colours,
        elements.size[1] / _DPI,
    )


def _handle(mark: Mark, elements: Elements) -> Any:
    style = elements.style(mark)
    match mark:
        case charts.Rule(horizontal=False):
            return lines.Line2D(
                [], [], color=style["color"], linestyle="", marker="|", markersize=9
            )
        case charts.Line() | charts.Rule():
            return lines.Line2D([], [], **style)
        case charts.Points():
            paint = {
                "mfc": style["facecolors"],
                "mec": style["edgecolors"],
                "mew": style["linewidth"],
            }
            return lines.Line2D(
                [], [], linestyle="", marker=style["marker"], markersize=5.5, **paint
            )
    return patches.Patch(facecolor=elements.colours[mark.colour], alpha=max(0.3, mark.opacity))
