"""The row of benches, and the transport and stimulus buttons under it."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.pages.dynamics.bench import Bench
from explorer.pages.dynamics.benches import BENCHES
from explorer.pages.dynamics.lab import Lab
from explorer.pages.dynamics.link import SPEEDS
from explorer.pages.dynamics.recipe import Recipe
from explorer.pages.hiding import Hiding
from explorer.pages.transport import Transport, bar, bar_button
from explorer.views.dynamics.inputs import Holds

_BENCH_STYLE = {
    "minHeight": "34px",
    "& .MuiTab-root": {"minHeight": "34px", "minWidth": 0, "padding": "4px 14px", "fontSize": 14},
    # Material's own underline is misplaced under large type.
    "& .MuiTabs-indicator": {"display": "none"},
    "& .Mui-selected": {"boxShadow": "inset 0 -2px currentColor"},
}
_SPACED = {"margin": (0, 8), "align": "center"}


class Toolbar(pn.viewable.Viewer):
    def __init__(self, lab: Lab, hiding: Hiding, on_bench: Callable[[str], object]) -> None:
        super().__init__()
        self._hiding = hiding
        self.transport = Transport(lab, hiding)
        self.transport.speed.options = SPEEDS
        self._benches = pmui.TabMenu(
            items=[bench.title for bench in BENCHES.values()],
            active=list(BENCHES).index(lab.bench.name),
            variant="scrollable",
            sizing_mode="stretch_width",
            margin=0,
            styles={"background": "var(--card)"},
            sx=_BENCH_STYLE,
        )
        self._mode = pmui.RadioButtonGroup(
            options={"Protocol": False, "Live": True},
            size="small",
            sx={"height": "32px"},
            **_SPACED,
        )
        self._holds = Holds(**_SPACED)
        self._pin = bar_button("Pin curve", lambda: lab.do(lab.pin), styles={"margin-left": "auto"})
        self._unpin = bar_button("Clear pins", lambda: lab.do(lab.unpin))
        self._shown: tuple[float, bool] | None = None
        self._shown_bench = self._chosen_bench = lab.bench.name
        self._on_bench = on_bench
        self.show(lab.bench, lab.recipe, playing=False)
        hiding.bind("dynamics", "benches", self._benches)
        hiding.bind("dynamics", "hold", self._holds)
        hiding.bind("dynamics", "pin", self._pin)

        self._benches.param.watch(lambda event: self._on_choice(list(BENCHES)[event.new]), "active")
        self._mode.param.watch(lambda event: self._on_mode(lab, event.new), "value")
        self._holds.on_msg(lambda event: lab.do(lab.switch, event.data["name"], event.data["on"]))

    def __panel__(self) -> Any:
        row = bar(*self.transport.controls, self._mode, self._holds, self._pin, self._unpin)
        return pn.Column(self._benches, row, sizing_mode="stretch_width")

    def show(self, bench: Bench, recipe: Recipe, playing: bool) -> None:
        for widget in self.transport.controls:
            widget.disabled = not bench.timed
        self.transport.show(playing)
        # Only on a change, or a frame on its way would undo what the visitor has just chosen.
        if (chosen := (recipe.speed, recipe.live)) != self._shown:
            self._shown = chosen
            self.transport.speed.value, self._mode.value = chosen
        if bench.name != self._shown_bench:
            self._shown_bench = self._chosen_bench = bench.name
            self._benches.active = list(BENCHES).index(bench.name)
        self._mode.visible = len(bench.modes) > 1 and self._hiding.shows("dynamics", "mode")
        buttons = [list(button) for button in bench.buttons(recipe.values)]
        self._holds.param.update(buttons=buttons, lit=sorted(recipe.held))
        self._unpin.visible = bool(recipe.pins) and self._hiding.shows("dynamics", "pin")

    def _on_choice(self, name: str) -> None:
        if name != self._chosen_bench:
            self._chosen_bench = name
            self._on_bench(name)

    def _on_mode(self, lab: Lab, live: bool) -> None:
        if self._shown and live != self._shown[1]:
            lab.do(lab.set_live, live)
