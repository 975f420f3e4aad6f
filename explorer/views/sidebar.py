"""A sidebar whose controls can be hidden, and which gives up its room when few are left."""

from collections.abc import Callable, Sequence
from typing import Any

import panel as pn

FEW = 3


def when_narrow(css: str) -> str:
    return f"@container (max-width: 860px) {{ {css} }}"


# The row of a sidebar and its view becomes a column, and the sidebar a band across its top.
STACKED = ":host { flex-direction: column !important; }"
BAND = """:host {
  flex: none !important; align-self: stretch !important; contain: none !important;
  width: auto !important; max-width: none !important; height: auto !important;
}"""
FULL_WIDTH = ":host > div { width: 100% !important; }"  # For the inside of a JSComponent.
_WRAPPED = """:host { flex-flow: row wrap !important; align-items: center; }
:host > * { flex: 1 1 220px !important; }"""


class Movable:
    """`column` goes at the side and `slot` in the toolbar. Only one of them holds the controls."""

    def __init__(self, controls: Sequence[tuple[str, Any]], column: Any) -> None:
        """Each control comes with the names, if several, of which any one shows it."""
        self._named, self.column = controls, column
        self.slot = pn.Row(visible=False, align="center")
        self.at_side = True
        self._shown: list[Any] | None = None
        column.stylesheets = [when_narrow(BAND + _WRAPPED)]

    def arrange(self, shows: Callable[[str], bool]) -> None:
        shown = [control for names, control in self._named if any(map(shows, names.split()))]
        if shown == self._shown:
            return
        self._shown, self.at_side = shown, len(shown) > FEW
        self.column.objects = shown if self.at_side else []
        self.slot.objects = [] if self.at_side else [pn.Column(each, width=240) for each in shown]
        self.column.visible, self.slot.visible = self.at_side, bool(self.slot.objects)


def together(*widgets: Any) -> pn.Column:
    return pn.Column(*widgets, sizing_mode="stretch_width")
