"""The five phases of a step, with the present one and its equation lit."""

from typing import Any

import panel as pn

from explorer.kit import palette
from explorer.views import equations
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
_UNLIT = {**palette.CARD, "overflow": "hidden", "opacity": "0.7"}
_LIT = {**_UNLIT, "opacity": "1", "background": "var(--notice)", "border": "1px solid var(--amber)"}


class PhaseStrip(pn.viewable.Viewer):
    """Its cards are built when it is first shown, since most visitors never ask for them."""

    def __init__(self, switch: Any) -> None:
        super().__init__()
        self._layout = pn.Row(
            visible=False, sizing_mode="stretch_width", margin=(8, 0, 0, 0), styles={"gap": "6px"}
        )
        self._panes: list[Any] = []
        self._settings, self._phase = Settings(), len(_PHASES) - 1
        switch.param.watch(lambda event: self._reveal(event.new), "value")
        self._reveal(switch.value)

    def __panel__(self) -> pn.Row:
        return self._layout

    def show(self, settings: Settings) -> None:
        if settings is not self._settings:
            self._settings = settings
            self._redraw()

    def light(self, phase: int) -> None:
        if phase != self._phase:
            self._phase = phase
            self._redraw()

    def _reveal(self, shown: bool) -> None:
        if shown and not self._panes:
            blank = r"\text{columns}"
            self._panes = [equations.typeset(blank, margin=(0, 10, 4, 10)) for _ in _PHASES]
            titles = (text(title, bold=True, margin=(4, 10, 0, 10)) for title, *_ in _PHASES)
            self._layout.objects = list(map(pn.Column, titles, self._panes))
            self._redraw()
        self._layout.visible = shown

    def _redraw(self) -> None:
        for place, (card, pane) in enumerate(zip(self._layout, self._panes, strict=True)):
            _, number, share = _PHASES[place]
            if number:
                pane.object = equations.inline(equations.equation(number, self._settings))
            lit = place == self._phase
            styles = {**(_LIT if lit else _UNLIT), "flex": f"{share} 1 0"}
            card.param.update(styles=styles, css_classes=["lit"] * lit)
