"""The five phases of a step, with the present one and its equation lit."""

from typing import Any

import panel as pn

from explorer.views import equations, palette
from explorer.views.controls import text
from htm.memory import Settings

# Title, the equation that it applies, and its share of the width.
_PHASES = (
    ("1 Input", None, 3),
    ("2 Activate · eq. 2", 2, 9),
    ("3 Reinforce and grow · eq. 3", 3, 11),
    ("4 Punish · eq. 4", 4, 6),
    ("5 Predict · eq. 1", 1, 6),
)
_UNLIT = {**palette.CARD, "overflow": "hidden", "opacity": "0.6"}
_LIT = {**_UNLIT, "opacity": "1", "background": "var(--notice)", "border": "1px solid var(--amber)"}


class PhaseStrip(pn.viewable.Viewer):
    def __init__(self, visible: Any) -> None:
        super().__init__()
        self._panes = [equations.typeset(r"\text{columns}", margin=(0, 10, 4, 10)) for _ in _PHASES]
        self._cards = [
            pn.Column(text(title, bold=True, margin=(4, 10, 0, 10)), pane)
            for (title, *_), pane in zip(_PHASES, self._panes, strict=True)
        ]
        self._layout = pn.Row(
            *self._cards, visible=visible, sizing_mode="stretch_width", margin=(8, 0, 0, 0),
            styles={"gap": "6px"},
        )  # fmt: skip

    def __panel__(self) -> pn.Row:
        return self._layout

    def show(self, settings: Settings) -> None:
        for (_, number, _), pane in zip(_PHASES, self._panes, strict=True):
            if number:
                pane.object = equations.inline(equations.equation(number, settings))

    def light(self, phase: int) -> None:
        for place, card in enumerate(self._cards):
            card.param.update(
                styles={**(_LIT if place == phase else _UNLIT), "flex": f"{_PHASES[place][2]} 1 0"},
                css_classes=["lit"] * (place == phase),
            )
