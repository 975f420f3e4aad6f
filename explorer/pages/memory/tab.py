"""Wires the player to the stage, the curves, the controls and the address."""

from collections.abc import Callable
from typing import Any

import panel as pn

from explorer.pages.memory import address
from explorer.pages.memory.all_settings import all_settings
from explorer.pages.memory.editor import Editor
from explorer.pages.memory.following import follow
from explorer.pages.memory.frame import frame
from explorer.pages.memory.keeping import Keeping
from explorer.pages.memory.player import MemoryPlayer
from explorer.pages.memory.report import Report
from explorer.pages.memory.sidebar import Sidebar
from explorer.pages.memory.toolbar import Toolbar
from explorer.pages.tab import Export, Tab, Visit
from explorer.views import palette
from explorer.views.curves import Curves
from explorer.views.frames import Painter, packed
from explorer.views.memory.histogram import Histogram
from explorer.views.memory.phases import PhaseStrip
from explorer.views.memory.stage import Stage
from htm.runs import PHASES

_ON_LOOP = Callable[[], None] | None


class MemoryTab(Tab):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        problems: list[str] = []
        start = address.read(visit.fields, problems.append)
        if problems:
            visit.tell("\n".join(problems[:5]))
        self.player = player = MemoryPlayer(
            visit.worker, visit.budget, lambda words: visit.post(lambda: visit.tell(words)), start
        )
        self._editor = Editor(player)
        self._keeping = Keeping(visit, player, self._show_dialog)
        self._toolbar = Toolbar(self._editor, self._keeping.opener, start.phase != PHASES[-1])
        self._stage = Stage(sizing_mode="stretch_both", styles={"min-height": "330px"}, margin=0)
        self._phases = PhaseStrip(self._toolbar.by_phase.param.value)
        card = {"styles": palette.CARD, "sizing_mode": "stretch_both"}
        self._curves = Curves(lambda step: player.do(player.seek, step), **card)
        self._histogram = Histogram(
            width=304, sizing_mode="stretch_height", margin=(0, 0, 0, 8), styles=palette.CARD
        )
        self._sidebar = pn.panel(Sidebar(self._editor, lambda: self._show_all(True), self._fork))
        self._settings_slot = pn.Column(sizing_mode="stretch_height", visible=False)
        self._life_slot = pn.Column(sizing_mode="stretch_both", visible=False)
        self._dialog_slot = pn.Column(width=0, height=0)
        self._layout = self._laid_out()
        self._shown_step = 0

        self._stage.on_msg(lambda event: self._on_gesture(event.data))
        painter = Painter(self._stage, visit.worker, visit.post, self._frame, self._report)
        player.on_change = painter.changed
        player.do(player.open_first, start)

    def __panel__(self) -> pn.Column:
        return self._layout

    def exports(self) -> list[Export]:
        return self._keeping.exports()

    def on_key(self, key: str, down: bool) -> None:
        self._toolbar.transport.on_key(key, down)

    def hide(self) -> None:
        if self.player.playing:
            self.player.do(self.player.pause)

    def _laid_out(self) -> pn.Column:
        charts = pn.Row(
            self._curves, self._histogram, height=150, sizing_mode="stretch_width",
            margin=(8, 0, 0, 0),
        )  # fmt: skip
        self._picture = pn.Column(
            self._stage, self._phases, charts, css_classes=["picture"], margin=8,
            sizing_mode="stretch_both",
        )  # fmt: skip
        return pn.Column(
            self._toolbar,
            pn.Row(
                self._sidebar,
                self._settings_slot,
                self._picture,
                self._life_slot,
                sizing_mode="stretch_both",
            ),
            self._dialog_slot,
            sizing_mode="stretch_both",
        )

    def _show_all(self, shown: bool) -> None:
        with pn.io.hold():
            if not self._settings_slot.objects:
                self._settings_slot.append(
                    all_settings(self._editor, lambda: self._show_all(False))
                )
            self._settings_slot.visible, self._sidebar.visible = shown, not shown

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
            case {"follow": born, "cell": cell}:
                player.do(follow, self.visit, player, self._show_life, cell, born)
            case {"cell": cell}:
                player.do(player.select, cell, message.get("side"), message.get("born"))
            case {"column": column}:
                player.do(player.select_column, column)
            case {"symbol": symbol}:
                player.do(player.feed, symbol, False)
            case {"typed": words}:
                player.do(player.feed, words, True)
            case {"press": "pin"}:
                player.do(player.toggle_pin)
            case {"press": "cancel"}:
                player.do(player.pause)
            case {"press": "save"}:
                self._keeping.save()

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
            content["unlinked"] = link == address.TOO_LARGE
        text, moving, phase = packed(content), player.moving, view.phase
        step = player.run.step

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
        # The digest reads every synapse, so it is left out while the run moves.
        fields = player.address(digest=not player.playing).fields()
        branches = [branch.label for branch in player.branches]

        def show() -> None:
            with pn.io.hold():
                self.visit.set_fields(fields)
                self._editor.show(now, seed, heard)
                self._toolbar.show_branches(branches)
                self._phases.show(now.settings)
                self._curves.show(report.curves)
                self._histogram.show(report.permanences, report.connected)

        return show
