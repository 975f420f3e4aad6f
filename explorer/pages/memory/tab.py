"""Wires the player to the stage, the curves, the controls and the address."""

from functools import partial
from typing import Any

import panel as pn

from explorer.kit import palette
from explorer.pages.memory import address
from explorer.pages.memory.all_settings import all_settings
from explorer.pages.memory.cell_gestures import on_cells
from explorer.pages.memory.editor import Editor
from explorer.pages.memory.frame import frame
from explorer.pages.memory.keeping import Keeping
from explorer.pages.memory.levers import Levers
from explorer.pages.memory.player import MemoryPlayer
from explorer.pages.memory.report import Report
from explorer.pages.memory.sidebar import Sidebar
from explorer.pages.memory.toolbar import Toolbar
from explorer.pages.run_tab import Fields, OnLoop, RunTab
from explorer.pages.tab import MAX_LINK, Export, Visit
from explorer.views.curves import Curves
from explorer.views.memory.histogram import Histogram
from explorer.views.memory.phases import PhaseStrip
from explorer.views.memory.stage import Stage
from explorer.views.sidebar import BAND, STACKED, when_narrow
from htm.memory import Settings
from htm.runs import PHASES
from htm.runs.recorded_states import recipe_at, recorded_steps
from htm.runs.traces import Case


class MemoryTab(RunTab):
    player: MemoryPlayer

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        problems: list[str] = []
        start = address.read(visit.fields, problems.append)
        visit.complain(problems)
        self.player = player = MemoryPlayer(visit.worker, visit.budget, visit.tell_soon, start)
        self._editor = Editor(player)
        self._keeping = Keeping(visit, player, self._show_dialog)
        hiding = visit.hiding
        self._sidebar = Sidebar(self._editor, hiding, lambda: self._show_all(True), self._fork)
        self._levers = Levers(self._editor, hiding)
        self._toolbar = Toolbar(
            self._editor,
            hiding,
            self._levers.switch,
            self._keeping.opener,
            self._sidebar.slot,
            start.phase != PHASES[-1],
        )
        self._stage = Stage(sizing_mode="stretch_both", styles={"min-height": "300px"}, margin=0)
        self._phases = PhaseStrip(self._toolbar.by_phase)
        card = {"styles": palette.CARD, "sizing_mode": "stretch_both"}
        self._curves = Curves(lambda step: player.do(player.seek, player.run.first + step), **card)
        self._histogram = Histogram(
            width=304, sizing_mode="stretch_height", margin=0, styles=palette.CARD
        )
        self._settings_slot = pn.Column(
            sizing_mode="stretch_height", visible=False, stylesheets=[when_narrow(BAND)]
        )
        self._dialog_slot = pn.Column(width=0, height=0)
        self._layout = self._laid_out()
        hiding.watch(self._arrange)
        self._connect(self._stage, self._picture, self._toolbar.transport, self._toolbar.branches)
        player.do(player.open_first, start)

    def __panel__(self) -> pn.Column:
        return self._layout

    def exports(self) -> list[Export]:
        return self._keeping.exports()

    def link_caveat(self) -> str:
        recipe = self.player.run.script.recipe
        return address.link_caveat(recipe, "run" in self.visit.aside, "run", "Save experiment")

    def open_state(self, case: Case, step: int | None, settings: Settings | None = None) -> None:
        """Show this tab, on the latest state that a trace has up to `step`, or else its first."""
        recorded = recorded_steps(case)
        earlier = [each for each in recorded if step is None or each <= step] or recorded[:1]
        chosen, player = max(earlier, default=None), self.player
        self.visit.tab = "memory"
        player.do(lambda: player.open(recipe_at(case, chosen, settings)))

    def _laid_out(self) -> pn.Column:
        self._charts = pn.Row(
            self._curves, self._histogram, height=150, sizing_mode="stretch_width",
            margin=(8, 0, 0, 0), styles={"gap": "8px"}, css_classes=["tour-curves"],
        )  # fmt: skip
        self._picture = pn.Column(
            self._levers, self._stage, self._phases, self._charts, css_classes=["picture"],
            sizing_mode="stretch_both",
        )  # fmt: skip
        return pn.Column(
            self._toolbar,
            pn.Row(
                self._sidebar.column,
                self._settings_slot,
                self._picture,
                self._life_slot,
                sizing_mode="stretch_both",
                styles={"gap": "8px", "padding": "8px"},
                stylesheets=[when_narrow(STACKED)],
            ),
            self._dialog_slot,
            self._keeping.input_files,
            sizing_mode="stretch_both",
        )

    def _arrange(self) -> None:
        shows = partial(self.visit.hiding.shows, "memory")
        self._stage.hidden_parts = [
            name for name in ("feed", "pin", "inspector") if not shows(name)
        ]
        self._curves.visible, self._histogram.visible = shows("curves"), shows("histogram")
        self._charts.visible = self._curves.visible or self._histogram.visible
        self._charts.height = 150 if self._histogram.visible else 124
        if self._settings_slot.visible:
            self._show_all(False)

    def _show_all(self, shown: bool) -> None:
        with pn.io.hold():
            if not self._settings_slot.objects:
                self._settings_slot.append(
                    all_settings(self._editor, lambda: self._show_all(False))
                )
            self._settings_slot.visible = shown
            self._sidebar.column.visible = self._sidebar.at_side and not shown

    def _show_dialog(self, dialog: Any) -> None:
        dialog.open = True
        self._dialog_slot.objects = [dialog]

    def _fork(self) -> None:
        self.visit.tab = "compare"
        comparison: Any = self.visit.tabs["compare"]
        comparison.fork_from_memory_tab()

    def _on_gesture(self, message: dict[str, Any]) -> None:
        player = self.player
        match message:
            case {"symbol": symbol}:
                player.do(player.feed, symbol, False)
            case {"typed": words}:
                player.do(player.feed, words, True)
            case {"press": "pin"}:
                player.do(player.toggle_pin)
            case {"press": "save"}:
                self._keeping.save()
            case _:
                on_cells(message, self.visit, player, self._show_life)

    def _fields(self, digest: str | None) -> Fields:
        return self.player.address(digest).fields()

    def _content(self, fields: Fields) -> dict[str, Any]:
        run, view = self.player.run, self.player.view
        link = fields.get("run", self.visit.fields.get("run"))
        content = frame(run, PHASES[view.phase], view.selection, view.pin)
        return content | {"unlinked": len(link or "") > MAX_LINK}

    def _around_frame(self) -> OnLoop:
        return partial(self._phases.light, self.player.view.phase)

    def _own_report(self) -> OnLoop:
        player, heard = self.player, self._editor.sender.heard
        run, by_phase = player.run, player.view.by_phase
        report, now, seed = Report.of(run, player.playing), run.now, run.script.recipe.seed

        def show() -> None:
            self._editor.show(now, seed, heard)
            self._toolbar.show_by_phase(by_phase)
            self._phases.show(now.settings)
            self._curves.show(report.curves)
            self._histogram.show(report.permanences, report.synapses, report.connected)

        return show
