"""A reproduced figure and a sweep's heat map, in a notebook or as a file of their own."""

import itertools
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

import htpy as h
import numpy as np
from htpy import Element, Node

from htm.display import markup
from htm.display.charts import PENS, Axes
from htm.display.markup import BLUE, INK, WIDTH, caption, filled, stroked

if TYPE_CHECKING:
    from htm.experiments.heat_map import HeatMap
    from htm.experiments.summary import Line, Plot, Summary

# Light enough for black text throughout, and told apart without red or green.
_WORST, _BEST = np.array([253, 236, 200]), np.array([92, 164, 226])
_COLOURS = (*(colour for colour, _ in PENS), "#d1495b", "#8c6d31", "#14a0b4")
_LETTER, _ROW = 6.6, 22  # About a character's width, and a row's height.
_BAR_LEFT, _BAR_RIGHT = 120, 100


def page(title: str, cards: Iterable[Node]) -> bytes:
    head = h.head[h.meta(charset="utf-8"), h.title[f"htm-explorer: {title}"]]
    return str(h.html(lang="en")[head, h.body(style="margin: 24px")[list(cards)]]).encode()


def summary(shown: "Summary") -> Element:
    remarks = (
        ("Cut to save time: ", shown.cuts), ("Not run: ", shown.missing), ("Failed: ", shown.errors)
    )  # fmt: skip
    return markup.card(
        shown.title,
        [shown.setup],
        h.p[shown.about, " The paper's claim: ", shown.claim],
        [[_bars(p) if p.kind == "bars" else _lines(p), _table(p)] for p in shown.plots],
        [h.p[markup.quiet(words)] for words in (shown.legend, *shown.notes)],
        [markup.note(start + " ".join(lines)) for start, lines in remarks if lines],
        h.p(".htm-name")[shown.command],
    )


def _table(plot: "Plot") -> Node:
    rows = [(row.reading, row.label, row.ours.text, row.published_text) for row in plot.rows]
    table = markup.table(("Measure", "Model", "Ours", "Published"), rows)
    return markup.folded("The numbers", table) if rows else None


def _diamond(x: float, y: float, colour: str) -> Node:
    return stroked(f"M{x - 4.5:.1f} {y:.1f}l4.5-4.5l4.5 4.5l-4.5 4.5z", colour, 1.5)


def _highest(plot: "Plot") -> float:
    ours = (m + (sd or 0) for ln in plot.lines for m, sd in zip(ln.mean, ln.sd, strict=True))
    theirs = (each.value for row in plot.rows if row.x is not None for each in row.published)
    return 1.05 * max([*ours, *theirs, 1e-9])


def _lines(plot: "Plot") -> Node:
    low, high = plot.x_range
    axes = Axes((low, high if high > low else low + 1), plot.y_range or (0, _highest(plot)), 200)
    pens = zip(itertools.cycle(_COLOURS), itertools.cycle(dashes for _, dashes in PENS))
    marks, keys, colours = [], [], {}
    for line, (colour, dashes) in zip(plot.lines, pens, strict=False):
        marks.append(_line(axes, line, colour, dashes, plot.kind == "points"))
        keys.append((stroked("M0 6h22", colour, 2, dashes), line.label))
        colours[line.model] = colour
    published = [
        _diamond(axes.x(row.x), axes.y(each.value), colours[row.model])
        for row in plot.rows
        for each in row.published
        if row.x is not None and low <= row.x <= high
    ]
    keys += [(_diamond(11, 6, INK), "published")] * bool(published)
    for x, meaning in plot.marks:
        marks.append(axes.upright(min(x, high), "3 3"))
        keys.append((stroked("M16 0v12", INK, 1, "3 3"), meaning))
    title = f"{plot.title}. {plot.y_label}"
    return [markup.legend(title, keys), axes.picture(title, marks, published, axis=plot.x_label)]


def _line(axes: Axes, line: "Line", colour: str, dashes: str, whiskers: bool) -> Node:
    xs, means = np.array(line.x, float), np.array(line.mean, float)
    sds = np.array([sd or 0 for sd in line.sd], float)
    across = axes.x(xs)
    lower, upper = (axes.y((means + way * sds).clip(*axes.up)) for way in (-1, 1))
    if whiskers:
        ends = zip(across, lower, upper, strict=True)
        outline = "".join(f"M{x - 3:.1f} {a:.1f}h6m-3 0V{b:.1f}m-3 0h6" for x, a, b in ends)
        spread = stroked(outline, colour, 1.2)
    else:
        around = zip(np.r_[across, across[::-1]], np.r_[lower, upper[::-1]], strict=True)
        outline = " ".join(f"{x:.1f},{y:.1f}" for x, y in around)
        spread = filled(outline and f"M{outline}z", colour, opacity="0.15")
    return [spread, stroked(axes.curve(xs, means), colour, 1.7, dashes)]


def _bars(plot: "Plot") -> Node:
    scale, parts = (WIDTH - _BAR_LEFT - _BAR_RIGHT) / _highest(plot), []
    for place, row in enumerate(plot.rows):
        y, mean, sd = _ROW * (place + 0.5), row.ours.mean or 0, row.ours.sd or 0
        parts += [
            caption(row.label, _BAR_LEFT - 8, y + 4, "end"),
            filled(markup.box(_BAR_LEFT, y - 7, mean * scale, 14), BLUE, opacity="0.6"),
            stroked(f"M{_BAR_LEFT + (mean - sd) * scale:.1f} {y}h{2 * sd * scale:.1f}", INK, 1.5),
            [_diamond(_BAR_LEFT + each.value * scale, y, INK) for each in row.published],
            caption(row.ours.text, WIDTH - _BAR_RIGHT + 8, y + 4),
        ]
    ours = filled(markup.box(0, 1, 22, 10), BLUE, opacity="0.6")
    keys = [(ours, f"ours: {plot.y_label}"), (_diamond(11, 6, INK), "published")]
    picture = markup.picture(plot.title, _ROW * len(plot.rows), parts)
    return [markup.legend(plot.title, keys), picture]


def heat_colour(shade: float) -> str:
    """
    >>> heat_colour(0), heat_colour(1)
    ('#fdecc8', '#5ca4e2')
    """
    return "#" + bytes((_WORST + shade * (_BEST - _WORST)).round().astype(np.uint8)).hex()


def heat_map(shown: "HeatMap") -> Element:
    return markup.card("Sweep", shown.facts(), heat_picture(shown), h.p(".htm-name")[shown.command])


def heat_picture(shown: "HeatMap") -> Element:
    """Whole in itself, with its title and its key, so that it can be saved as an SVG file."""
    left = 16 + _LETTER * max(map(len, [shown.row_label, *shown.rows]))
    step = 12 + _LETTER * max(map(len, [*shown.columns, *(cell.text for cell in shown.cells)]))
    width = round(max(left + step * len(shown.columns) + 8, 480))
    title, legend = (textwrap.wrap(w, int(width / _LETTER)) for w in (shown.title, shown.legend))
    top = 16 * len(title) + 50
    foot = top + _ROW * len(shown.rows) + 10

    def words(text: str, x: float, y: float, anchor: str = "start", **style: str) -> Node:
        return caption(text, x, y, anchor, fill="#000", opacity="1", **style)

    parts = [words(line, 8, 18 + 16 * i, font_weight="bold") for i, line in enumerate(title)]
    parts += [words(shown.column_label, left + step * len(shown.columns) / 2, top - 24, "middle")]
    parts += [words(shown.row_label, left - 8, top - 7, "end", font_style="italic")]
    parts += [
        words(c, left + step * (i + 0.5), top - 7, "middle") for i, c in enumerate(shown.columns)
    ]
    parts += [words(r, left - 8, top + _ROW * i + 15, "end") for i, r in enumerate(shown.rows)]
    for cell in shown.cells:
        x, y = left + step * cell.column, top + _ROW * cell.row
        colour = "#eee" if cell.shade is None else heat_colour(cell.shade)
        parts.append(filled(markup.box(x, y, step - 1, _ROW - 1), colour))
        parts.append(words(cell.text, x + step / 2, y + 15, "middle"))
    parts += [filled(markup.box(44 + 12 * i, foot, 12, 12), heat_colour(i / 7)) for i in range(8)]
    parts += [words("worst", 8, foot + 10), words("best", 146, foot + 10)]
    parts += [words(line, 8, foot + 30 + 15 * i) for i, line in enumerate(legend)]
    height = foot + 26 + 15 * len(legend)
    return h.svg(
        xmlns="http://www.w3.org/2000/svg", width=width, height=height, role="img",
        viewBox=f"0 0 {width} {height}", aria_label=shown.title,
        style="font: 11px system-ui, sans-serif",
    )[filled(markup.box(0, 0, width, height), "#fff"), parts]  # fmt: skip
