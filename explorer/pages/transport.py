"""The buttons and keys that drive a player."""

import math
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.pages.fields import read_option
from explorer.pages.hiding import Hiding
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
MENU_IN_BAR = {"variant": "outlined", "height": 32, "sx": {"height": "32px"}}
IN_BAR = {"size": "small", "margin": (0, 3), "align": "center"}


def spelt_speed(speed: float) -> str:
    """As a link has it."""
    return "max" if math.isinf(speed) else f"{speed:g}"


def read_speed(text: str) -> float:
    speeds = {spelt_speed(speed): speed for speed in SPEEDS.values()}
    return speeds[read_option(text, speeds)]


def bar_button(label: str, action: Any, **params: Any) -> pmui.Button:
    params = {
        "variant": "outlined",
        "height": 32,
        "sx": {"minWidth": "54px", "boxShadow": "none"},
        **IN_BAR,
        **params,
    }
    return pmui.Button(label=label, on_click=lambda _: action(), **params)


def section_menu(options: dict[str, str], value: str) -> pmui.RadioButtonGroup:
    """The parts of a tab, at the start of its bar."""
    style = {"& .MuiToggleButton-root": {"height": "32px", "padding": "0 12px", "fontSize": "14px"}}
    placed = IN_BAR | {"margin": (0, 24, 0, 3)}
    return pmui.RadioButtonGroup(options=options, value=value, sx=style, **placed)


def bar(*controls: Any) -> pn.Row:
    """The strip under the header, which wraps on a narrow screen."""
    styles = {
        "background": "var(--card)",
        "border-bottom": "1px solid var(--line)",
        "padding": "9px 6px 6px",
        "flex": "none",
        "flex-wrap": "wrap",
        "gap": "8px 0",
    }
    return pn.Row(*controls, styles=styles, sizing_mode="stretch_width", margin=0)


class Transport:
    """Reset, Back, Play, Pause, Step and the speed, as `controls` to lay out."""

    def __init__(self, player: Player, hiding: Hiding) -> None:
        self._player, self._shown_speed = player, player.speed
        self._play = bar_button(
            "Play", self._command(player.play), variant="contained", css_classes=["tour-play"]
        )
        self._pause = bar_button("Pause", self._command(player.pause))
        self.speed = pmui.Select(
            label="Speed", options=SPEEDS, value=player.speed, width=140, **IN_BAR
        )
        self.speed.param.watch(lambda event: player.do(player.set_speed, event.new), "value")
        named = {
            "reset": [bar_button("Reset", self._command(player.reset))],
            "back": [bar_button("Back", self._command(player.back))],
            "play": [self._play, self._pause],
            "step": [bar_button("Step", self._command(player.step))],
            "speed": [self.speed],
        }
        self.controls = [widget for widgets in named.values() for widget in widgets]
        for name, widgets in named.items():
            hiding.bind("page", name, *widgets)

    def show(self, moving: bool) -> None:
        """Fill the button that is worth pressing."""
        for button, filled in ((self._play, not moving), (self._pause, moving)):
            if button.variant != (variant := "contained" if filled else "outlined"):
                button.variant = variant

    def show_speed(self, speed: float) -> None:
        """Only on a change, or a frame on its way would undo what the visitor has just chosen."""
        if speed != self._shown_speed:
            self.speed.value = self._shown_speed = speed

    def on_key(self, key: str, down: bool) -> None:
        player = self._player
        if down:
            player.do({"space": player.toggle, "left": player.back, "right": player.step}[key])

    def _command(self, command: Any) -> Any:
        return lambda: self._player.do(command)
