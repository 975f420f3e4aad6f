"""The strip above the stage: the transport, running to a goal, and the branches."""

from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.pages.branches import BranchMenu
from explorer.pages.hiding import Hiding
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
    def __init__(
        self, editor: Editor, hiding: Hiding, levers: Any, opener: Any, guests: Any, by_phase: bool
    ) -> None:
        """`guests` is the place for controls that have left the sidebar."""
        super().__init__()
        self._player = player = editor.player
        self._hiding, self._shown_by_phase = hiding, by_phase
        self.transport = Transport(player, hiding)
        switch = {**IN_BAR, "margin": (0, 4, 0, 14)}
        self.by_phase = pmui.Switch(label="By phase", value=by_phase, **switch)
        self.by_phase.param.watch(self._on_by_phase, "value")
        learning = editor.choice(
            pmui.Switch(label="Learning", **switch),
            lambda learn: player.edit(learn=learn),
            lambda now: now.learn,
        )
        place = {**IN_BAR, "margin": (0, 3, 0, 12)}
        self._goal = pmui.Select(label="Go", options=_GOALS, width=184, **place)
        self._number = number_box("N", 100, width=76, **IN_BAR)
        self._symbol = pmui.TextInput(label="Symbol", width=100, visible=False, **IN_BAR)
        for box in (self._number, self._symbol):
            box.param.watch(lambda _: self._run(), "enter_pressed")
        self._goal.param.watch(lambda _: self._arrange(), "value")
        self.branches = BranchMenu(hiding, "memory", partial(player.do, player.open_branch))
        run = bar_button("Run", self._run)
        self._layout = bar(
            *self.transport.controls, self.by_phase, learning, levers,
            self._goal, self._number, self._symbol, run, self.branches.widget, opener, guests,
        )  # fmt: skip
        hiding.bind("memory", "by_phase", self.by_phase)
        hiding.bind("memory", "learning", learning)
        hiding.bind("memory", "go", self._goal, run)
        hiding.bind("memory", "open", opener)
        hiding.watch(self._arrange)

    def __panel__(self) -> pn.Row:
        return self._layout

    def show_by_phase(self, on: bool) -> None:
        """Only on a change, like `Transport.show_speed`."""
        if on != self._shown_by_phase:
            self.by_phase.value = self._shown_by_phase = on

    def _on_by_phase(self, event: Any) -> None:
        if event.new != self._player.view.by_phase or event.new != self._shown_by_phase:
            self._player.do(self._player.set_by_phase, event.new)

    def _arrange(self) -> None:
        goal = self._hiding.shows("memory", "go") and self._goal.value
        self._number.visible = goal in ("steps", "step")
        self._symbol.visible = goal == "symbol"

    def _run(self) -> None:
        player, goal = self._player, self._goal.value
        if goal in _EVENTS:
            player.do(player.run_until, goal, _EVENTS[goal])
        elif goal == "symbol":
            player.do(player.run_to_symbol, self._symbol.value_input.strip())
        else:
            number = typed_number(self._number.value_input)
            player.do(player.run_for if goal == "steps" else player.seek, number)
