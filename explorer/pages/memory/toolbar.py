"""The strip above the stage: the transport, running to a goal, and the branches."""

from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.pages.memory.editor import Editor
from explorer.pages.transport import IN_BAR, Transport, bar, bar_button
from explorer.views.controls import number_box, typed_number

_EVENTS = {
    "burst": "a burst",
    "wrong": "a wrong prediction",
    "threshold": "a segment exactly on θ",
}
_GOALS = {
    "for a number of steps": "steps",
    **{f"until {name}": event for event, name in _EVENTS.items()},
    "until a symbol": "symbol",
    "to step number": "step",
}


class Toolbar(pn.viewable.Viewer):
    def __init__(self, editor: Editor, opener: Any, by_phase: bool) -> None:
        super().__init__()
        self._player = player = editor.player
        self.transport = Transport(player)
        switch = {**IN_BAR, "margin": (0, 4, 0, 14)}
        self.by_phase = pmui.Switch(label="By phase", value=by_phase, **switch)
        self.by_phase.param.watch(self._on_by_phase, "value")
        learning = editor.choice(
            pmui.Switch(label="Learning", **switch),
            lambda learn: player.edit(learn=learn),
            lambda now: now.learn,
        )
        place = {**IN_BAR, "margin": (0, 3, 0, 12)}
        self._goal = pmui.Select(label="Go", options=_GOALS, width=200, **place)
        self._number = number_box("N", 100, width=90, **IN_BAR)
        self._symbol = pmui.TextInput(label="Symbol", width=100, visible=False, **IN_BAR)
        for box in (self._number, self._symbol):
            box.param.watch(lambda _: self._run(), "enter_pressed")
        self._goal.param.watch(self._on_goal, "value")
        self._branches = pmui.MenuButton(
            label="Branches", variant="outlined", visible=False, height=32, **place
        )
        self._branches.on_click(lambda item: player.do(player.open_branch, item["label"]))
        self._layout = bar(
            *self.transport.controls, self.by_phase, learning,
            self._goal, self._number, self._symbol, bar_button("Run", self._run),
            self._branches, opener,
        )  # fmt: skip

    def __panel__(self) -> pn.FlexBox:
        return self._layout

    def show_branches(self, labels: list[str]) -> None:
        items = [{"label": label} for label in reversed(labels)]
        self._branches.param.update(items=items, visible=bool(labels))

    def _on_by_phase(self, event: Any) -> None:
        self._player.do(self._player.set_by_phase, event.new)

    def _on_goal(self, event: Any) -> None:
        self._number.visible = event.new in ("steps", "step")
        self._symbol.visible = event.new == "symbol"

    def _run(self) -> None:
        player, goal = self._player, self._goal.value
        if goal in _EVENTS:
            player.do(player.run_until, goal, _EVENTS[goal])
        elif goal == "symbol":
            player.do(player.run_to_symbol, self._symbol.value_input.strip())
        else:
            number = typed_number(self._number.value_input)
            player.do(player.run_for if goal == "steps" else player.seek, number)
