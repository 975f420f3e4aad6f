"""The gallery as cards: what the paper prints, what the code does, and a button to see it."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any

from panel.custom import Child, JSComponent

from explorer.views import equations
from explorer.views.compare.style import sheets
from htm.runs.comparison import Scenario
from htm.runs.series.gallery import Entry


class GalleryView(JSComponent):
    """Reports {open: name} and {trace: name}, or for a pipeline {paper: name} and {code: name}."""

    cards = Child()

    _esm = Path(__file__).with_suffix(".js")

    def __init__(
        self, groups: Mapping[str, Iterable[Scenario | Entry]], note: str, **params: Any
    ) -> None:
        # One pane for all the cards: a pane for each formula would take seconds to lay out.
        cards = equations.typeset(margin=0, sizing_mode="stretch_width")
        cards.stylesheets = [*cards.stylesheets, *sheets("gallery")]
        sections = "".join(
            f"<h2>{escape(title)}</h2><div class='cards'>{''.join(map(_card, entries))}</div>"
            for title, entries in groups.items()
        )
        cards.object = f"<div class='root'><p class='muted'>{escape(note)}</p>{sections}</div>"
        super().__init__(cards=cards, **params)


def _card(entry: Scenario | Entry) -> str:
    name, title = escape(entry.name), escape(entry.title)
    a, b = entry.sides if isinstance(entry, Scenario) else Scenario.sides
    formula = escape(equations.inline(entry.formula)) or "<span class='muted'>Not printed</span>"
    printed = f'<div class="formula">{formula}</div>' if a == "Paper" else ""
    if isinstance(entry, Scenario):
        actions = {"open": f"Show it at step {entry.step}", "trace": "Save as a trace"}
    else:
        actions = {"paper": "Run the paper’s", "code": "Run the code’s"}
    buttons = "".join(
        f'<button class="{"main" * (action != "trace")}" name="{action}" value="{name}">'
        f"{label}</button>"
        for action, label in actions.items()
    )
    return f"""<article aria-label="{title}">
        <h3>{title} <code>{escape(entry.field)}</code></h3>
        {printed}
        <p><span class="chip a">A</span><b>{a}.</b> {escape(entry.paper)}</p>
        <p><span class="chip b">B</span><b>{b}.</b> {escape(entry.code)}</p>
        <footer>{buttons}</footer>
    </article>"""
