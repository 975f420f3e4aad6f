"""Wires the player to the stage, the controls, the address and the exports."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit.painter import packed
from explorer.pages.branches import BranchMenu
from explorer.pages.memory.cell_gestures import on_cells
from explorer.pages.run_tab import Fields, OnLoop, RunTab
from explorer.pages.series.frame import frame, overview
from explorer.pages.series.intake import Intake
from explorer.pages.series.player import SeriesPlayer
from explorer.pages.series.sidebar import Sidebar
from explorer.pages.tab import Export, Visit
from explorer.pages.transport import IN_BAR, MENU_IN_BAR, Transport, bar, bar_button
from explorer.views.series.stage import PARTS, SeriesStage
from explorer.views.sidebar import STACKED, when_narrow
from htm.runs.series import INJECTIONS, formats
from htm.runs.series.stream_run import StreamRun

_UNLINKED = (
    " Your table is not in it, so it opens only while this program runs. Save it to keep it."
)


class SeriesTab(RunTab):
    player: SeriesPlayer

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.player = player = SeriesPlayer(visit.worker, visit.budget, visit.tell_soon)
        self._intake = Intake(visit, player)
        self._sidebar = Sidebar(player, visit.hiding, self._intake.panel, self._intake.upload)
        self._transport = Transport(player, visit.hiding)
        self._branches = BranchMenu(visit.hiding, "data", partial(player.do, player.open_branch))
        both = {"sizing_mode": "stretch_both"}
        self._stage = SeriesStage(margin=0, styles={"min-height": "500px"}, **both)
        body = pn.Row(
            self._sidebar.column, self._stage, self._life_slot, **both,
            styles={"gap": "8px", "padding": "8px"}, stylesheets=[when_narrow(STACKED)],
        )  # fmt: skip
        self._layout = pn.Column(self._toolbar(), body, **both)

        visit.hiding.watch(self._arrange)
        self._connect(self._stage, self._stage, self._transport, self._branches)
        player.do(player.open_link, dict(visit.fields), visit.tell_soon)

    def __panel__(self) -> pn.Column:
        return self._layout

    def exports(self) -> list[Export]:
        return [
            Export("Results as CSV", self._export_results),
            Export("Save experiment", self._save),
            Export("Python script", lambda: self._download("replay_series.py", _script)),
        ]

    def open_table(self, name: str, content: bytes) -> None:
        """For a table that was dropped on another tab."""
        self._intake.on_file(name, content)

    def link_caveat(self) -> str:
        portable = not self.player.has_run or formats.is_portable(self.player.run.script.recipe)
        return "" if portable else _UNLINKED

    def _toolbar(self) -> pn.Row:
        player, items = self.player, [{"label": v, "kind": k} for k, v in INJECTIONS.items()]
        inject = self._inject = pmui.MenuButton(
            label="Inject", items=items, **MENU_IN_BAR, **IN_BAR
        )
        inject.on_click(lambda item: player.do(player.inject, item["kind"]))
        named = {
            "alarm": bar_button("Next alarm", lambda: player.do(player.next_alarm)),
            "finish": bar_button("To the end", lambda: player.do(player.finish)),
            "inject": inject,
        }
        for name, widget in named.items():
            self.visit.hiding.bind("data", name, widget)
        extras = self._sidebar.learning, self._branches.widget, self._sidebar.slot
        return bar(*self._transport.controls, *named.values(), *extras)

    def _arrange(self) -> None:
        self._stage.hidden_parts = [n for n in PARTS if not self.visit.hiding.shows("data", n)]

    def _export_results(self) -> None:
        self.player.do(self.player.export, partial(self.visit.hand_over, "results.csv"))

    def _save(self) -> None:
        self._download("series-experiment.json", lambda run: formats.to_json(run.recipe()))

    def _download(self, name: str, make: Callable[[StreamRun], bytes]) -> None:
        self.player.do(lambda: self.visit.hand_over(name, make(self.player.run)))

    def _on_gesture(self, message: dict[str, Any]) -> None:
        player = self.player
        match message:
            case {"seek": step}:
                player.do(player.seek, step)
            case {"alarm": row}:
                player.do(player.show_alarm, row)
            case {"option": name, "value": value}:
                player.do(player.set_option, name, value)
            case {"press": "save"}:
                self._save()
            case _:
                on_cells(message, self.visit, player, self._show_life)

    def _fields(self, digest: str | None) -> Fields:
        return self.player.address(digest)

    def _content(self, fields: Fields) -> dict[str, Any]:
        player = self.player
        content = frame(player.run, player.look, player.selection)
        return content | {"unlinked": not formats.is_portable(player.run.script.recipe)}

    def _own_report(self) -> OnLoop:
        run, heard, look = self.player.run, self._sidebar.sender.heard, self.player.look
        now, recipe = run.now, run.script.recipe
        whole, source = packed(overview(run)), self._intake.described(run)

        def show() -> None:
            self._sidebar.show(now, recipe, look, heard)
            self._inject.disabled = bool(recipe.series.words)
            self._stage.overview, self._intake.panel.source = whole, source

        return show


def _script(run: StreamRun) -> bytes:
    return formats.to_script(run.recipe()).encode()
