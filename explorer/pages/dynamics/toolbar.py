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
from explorer.pages.transport import Transport, bar, bar_button
from explorer.views.dynamics.inputs import Holds

_BENCH_STYLE = {
    "minHeight": "34px",
    "& .MuiTab-root": {"minHeight": "34px", "minWidth": 0, "padding": "4px 14px", "fontSize": 14},
}
_SPACED = {"margin": (0, 8), "align": "center"}


class Toolbar(pn.viewable.Viewer):
    def __init__(self, lab: Lab, on_bench: Callable[[str], object]) -> None:
        super().__init__()
        self.transport = Transport(lab)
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
        self.show(lab.bench, lab.recipe, playing=False)

        self._benches.param.watch(lambda event: on_bench(list(BENCHES)[event.new]), "active")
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
        self._mode.visible = len(bench.modes) > 1
        buttons = [list(button) for button in bench.buttons(recipe.values)]
        self._holds.param.update(buttons=buttons, lit=sorted(recipe.held))
        self._unpin.disabled = not recipe.pins

    def _on_mode(self, lab: Lab, live: bool) -> None:
        if self._shown and live != self._shown[1]:
            lab.do(lab.set_live, live)
