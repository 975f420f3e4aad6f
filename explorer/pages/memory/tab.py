"""Wires the player to the stage, the curves, the controls and the address."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn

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
from explorer.pages.tab import MAX_LINK, Export, Tab, Visit
from explorer.views import palette
from explorer.views.curves import Curves
from explorer.views.frames import Painter, packed
from explorer.views.memory.histogram import Histogram
from explorer.views.memory.phases import PhaseStrip
from explorer.views.memory.stage import Stage
from explorer.views.sidebar import BAND, STACKED, when_narrow
from htm.runs import PHASES, formats

_ON_LOOP = Callable[[], None] | None


class MemoryTab(Tab):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        problems: list[str] = []
        start = address.read(visit.fields, problems.append)
        if problems:
            visit.tell("\n".join(problems[:5]))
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
        self._life_slot = pn.Column(sizing_mode="stretch_both", visible=False)
        self._dialog_slot = pn.Column(width=0, height=0)
        self._layout = self._laid_out()
        self._shown_step = 0
        self._still_at: int | None = None  # The step of the latest frame, if the run stood still.
        hiding.watch(self._arrange)

        self._stage.on_msg(lambda event: self._on_gesture(event.data))
        painter = Painter(self._stage, visit.worker, visit.post, self._frame, self._report)
        player.on_change = painter.changed
        player.do(player.open_first, start)

    def __panel__(self) -> pn.Column:
        return self._layout

    def exports(self) -> list[Export]:
        return self._keeping.exports()

    def link_caveat(self) -> str:
        if formats.is_portable(self.player.run.script.recipe):
            return ""
        return " It opens only while this program runs. Export → Save experiment keeps the model."

    def on_key(self, key: str, down: bool) -> None:
        self._toolbar.transport.on_key(key, down)

    def hide(self) -> None:
        if self.player.playing:
            self.player.do(self.player.pause)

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

    def _show_life(self, card: Any) -> None:
        self._picture.visible, self._life_slot.visible = card is None, card is not None
        self._life_slot.objects = [] if card is None else [card]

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

    # The next two run on the worker, and return what to do on the event loop.

    def _frame(self) -> _ON_LOOP:
        player, view, fields = self.player, self.player.view, {}
        if player.working and player.progress is None:
            return None
        if player.progress:
            content: dict[str, Any] = {"progress": player.progress}
        else:
            content = frame(player.run, PHASES[view.phase], view.selection, view.pin)
            if not player.playing:
                fields = player.address(digest=False).fields()
            link = fields.get("run", self.visit.fields.get("run"))
            content["unlinked"] = len(link or "") > MAX_LINK
        text, moving, phase = packed(content), player.moving, view.phase
        step = player.run.step
        self._still_at = None if moving else step

        def show() -> None:
            if fields:
                self.visit.set_fields(fields)
            if step != self._shown_step:
                self._show_life(None)
            self._shown_step = step
            self._stage.show(text)
            self._toolbar.transport.show(moving)
            self._phases.light(phase)

        return show

    def _report(self) -> _ON_LOOP:
        player = self.player
        if player.working:
            return None
        run, heard = player.run, self._editor.heard
        report, now, seed = Report.of(run), run.now, run.script.recipe.seed
        # The digest reads every synapse, so it waits until the run's last step has been drawn.
        fields = player.address(digest=not player.playing and self._still_at == run.step).fields()
        speed, by_phase = player.speed, player.view.by_phase
        branches = list(player.branches.recipes)

        def show() -> None:
            with pn.io.hold():
                self.visit.set_fields(fields)
                self._editor.show(now, seed, heard)
                self._toolbar.branches.show(branches)
                self._toolbar.show_by_phase(by_phase)
                self._toolbar.transport.show_speed(speed)
                self._phases.show(now.settings)
                self._curves.show(report.curves)
                self._histogram.show(report.permanences, report.connected)

        return show
