"""The buttons and keys that drive a player."""

import math
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.pages.player import Player

SPEEDS = {
    "1 a second": 1.0,
    "2 a second": 2.0,
    "5 a second": 5.0,
    "20 a second": 20.0,
    "100 a second": 100.0,
    "1,000 a second": 1000.0,
    "Flat out": math.inf,
}
IN_BAR = {"size": "small", "margin": (0, 3), "align": "center"}


def bar_button(label: str, action: Any, **params: Any) -> pmui.Button:
    params = {
        "variant": "outlined",
        "height": 32,
        "sx": {"minWidth": "54px", "boxShadow": "none"},
        **IN_BAR,
        **params,
    }
    return pmui.Button(label=label, on_click=lambda _: action(), **params)


def bar(*controls: Any) -> pn.FlexBox:
    """The strip under the header, which wraps on a narrow screen."""
    styles = {
        "background": "var(--card)",
        "border-bottom": "1px solid var(--line)",
        "padding": "9px 6px 6px",
        "flex": "none",
    }
    return pn.FlexBox(*controls, align_items="center", gap="8px 0", styles=styles, margin=0)


class Transport:
    """Reset, Back, Play, Pause, Step and the speed, as `controls` to lay out."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._play = bar_button("Play", self._command(player.play), variant="contained")
        self._pause = bar_button("Pause", self._command(player.pause))
        self.speed = pmui.Select(
            label="Speed", options=SPEEDS, value=player.speed, width=140, **IN_BAR
        )
        self.speed.param.watch(lambda event: player.do(player.set_speed, event.new), "value")
        self.controls = [
            bar_button("Reset", self._command(player.reset)),
            bar_button("Back", self._command(player.back)),
            self._play,
            self._pause,
            bar_button("Step", self._command(player.step)),
            self.speed,
        ]

    def show(self, moving: bool) -> None:
        """Fill the button that is worth pressing."""
        self._play.variant = "outlined" if moving else "contained"
        self._pause.variant = "contained" if moving else "outlined"

    def on_key(self, key: str, down: bool) -> None:
        player = self._player
        if down:
            player.do({"space": player.toggle, "left": player.back, "right": player.step}[key])

    def _command(self, command: Any) -> Any:
        return lambda: self._player.do(command)
