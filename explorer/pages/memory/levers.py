"""The levers of the paper's experiments: swapped endings, two kinds of noise, and dead cells."""

from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.hiding import CONTROLS, Hiding
from explorer.pages.memory.editor import Editor
from explorer.pages.transport import IN_BAR, bar_button
from htm.runs.script import Stretch

_NAMES = tuple(CONTROLS["memory"]["levers"])


class Levers(pn.viewable.Viewer):
    """A strip that `switch` opens. Its controls are built then, since few visitors ask for them."""

    def __init__(self, editor: Editor, hiding: Hiding) -> None:
        super().__init__()
        self._editor, self._hiding = editor, hiding
        self.switch = pmui.Switch(label="Disturb", **{**IN_BAR, "margin": (0, 4, 0, 14)})
        self._strip = pn.Row(
            sizing_mode="stretch_width", margin=(0, 0, 8, 0),
            styles={**palette.CARD, "flex": "none", "flex-wrap": "wrap", "padding": "4px 6px"},
        )  # fmt: skip
        self._controls: dict[str, Any] = {}
        self._in_use = False
        self.switch.param.watch(lambda _: self._arrange(), "value")
        hiding.watch(self._arrange)
        editor.watch(self._open_if_in_use)

    def __panel__(self) -> pn.Row:
        return self._strip

    def _open_if_in_use(self, now: Stretch) -> None:
        """So that a link or a task does not disturb the run unseen."""
        was_in_use = self._in_use
        self._in_use = bool(now.dead or now.stream.bit_noise or now.stream.temporal_noise)
        if self._in_use and not was_in_use:
            self.switch.value = True

    def _arrange(self) -> None:
        shown = [name for name in _NAMES if self._hiding.shows("memory", name)]
        in_lesson = self._hiding.only is not None
        offered = self._hiding.shows("memory", "disturb")
        opened = bool(shown) and (in_lesson or (offered and self.switch.value))
        if opened and not self._controls:
            self._controls = self._built()
            self._strip.objects = list(self._controls.values())
        for name, control in self._controls.items():
            control.visible = name in shown
        self._strip.visible = opened
        self.switch.visible = offered and bool(shown) and not in_lesson

    def _built(self) -> dict[str, Any]:
        editor = self._editor
        slider = {"slider": True, "margin": (3, 14, 0, 14), "min_width": 160, "max_width": 320}
        return {
            "swap": bar_button("Swap endings", lambda: editor.send(editor.player.swap_endings)),
            "temporal_noise": editor.stream.widget("temporal_noise", **slider),
            "bit_noise": editor.stream.widget("bit_noise", **slider),
            "dead": editor.damage.widget("dead", **slider),
        }
