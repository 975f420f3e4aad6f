"""The parts that every drawing is made of."""

from collections.abc import Iterable, Sequence
from importlib import resources
from typing import Any

import htpy as h
from htpy import Element, Node
from markupsafe import Markup

from htm.charts import Chart, Figure
from htm.display.palette import EITHER_THEME

WIDTH = 680
INK, BROWN = "currentColor", "#2e1a00"
BLUE, AMBER = EITHER_THEME["blue"], EITHER_THEME["amber"]

path, text = Element("path"), Element("text")
_STYLE = Markup(resources.files(__package__).joinpath("style.css").read_text(encoding="utf-8"))
# Without these, Jupyter would typeset a symbol such as $x$.
_CLASSES = "htm tex2jax_ignore mathjax_ignore"


def card(title: str, facts: Iterable[str], *body: Node) -> Element:
    heading = h.p[h.b(".htm-title")[title], quiet("".join(f" · {fact}" for fact in facts))]
    return h.div(class_=_CLASSES)[h.style[_STYLE], heading, body]


def quiet(words: Node) -> Element:
    return h.span(".htm-quiet")[words]


def note(words: str | None) -> Node:
    return h.div(".htm-note")[words] if words else None


def folded(summary: str, *body: Node) -> Element:
    return h.details[h.summary[quiet(summary)], body]


def table(heads: Sequence[Node], rows: Iterable[Sequence[Node]]) -> Element:
    return h.table[
        h.thead[h.tr[[h.th[head] for head in heads]]] if heads else None,
        h.tbody[[h.tr[[h.td[cell] for cell in row]] for row in rows]],
    ]


def chart(shown: Chart | Figure) -> Element:
    from htm.display.figures import notebook_figure  # Loads HoloViews, which takes a second.

    return notebook_figure(shown)


def legend(title: str, entries: Iterable[tuple[Node, str]]) -> Element:
    """Each entry is a mark, drawn within 22 × 12, and its meaning."""
    keys = [
        h.span[h.svg(width=22, height=12, aria_hidden="true")[mark], " ", meaning]
        for mark, meaning in entries
    ]
    return h.div(".htm-row")[h.b[title] if title else None, keys]


def picture(label: str, height: float, *parts: Node, width: int = WIDTH) -> Element:
    """`label` is what a screen reader says."""
    size = {"width": width, "height": round(height)}
    view = f"0 0 {width} {round(height)}"
    return h.div[h.svg(size, viewBox=view, role="img", aria_label=label)[parts]]


def caption(words: str, x: float, y: float, anchor: str = "start", **style: Any) -> Element:
    style = {"fill": INK, "opacity": "0.72", "text_anchor": anchor, **style}
    return text(x=f"{x:.1f}", y=f"{y:.1f}", **style)[words]


def filled(outline: str, colour: str, **style: Any) -> Node:
    return path(d=outline, fill=colour, **style) if outline else None


def stroked(outline: str, colour: str, width: float = 1, dashes: str = "", **style: Any) -> Node:
    style |= {"stroke": colour, "stroke_width": f"{width:.3g}", "stroke_dasharray": dashes or None}
    return path(d=outline, fill="none", **style) if outline else None


def box(x: float, y: float, width: float, height: float) -> str:
    return f"M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}h{-width:.1f}z"
