"""Wires the playground to the toolbar, the stage, the address and the exports."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn

from explorer.kit.painter import Painter, packed
from explorer.pages.novelty.player import TITLES, Playground
from explorer.pages.novelty.work import SCENE
from explorer.pages.tab import Export, Tab, Visit
from explorer.pages.transport import Transport, bar, bar_button, section_menu
from explorer.views.novelty.stage import NoveltyStage
from explorer.views.tables import as_csv
from explorer.views.upload import Upload

_UNLINKED = " Your table is not in it."


class NoveltyTab(Tab):
    """It is on the page before the detectors are imported, which happens on the worker."""

    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(visit, **params)
        self.player = player = Playground(visit.worker, visit.budget)
        self._transport = Transport(player, visit.hiding)
        self._finish = bar_button("To the end", lambda: player.do(player.finish))
        self._shown_bench = self._chosen_bench = player.opened
        sections = {title: name for name, title in TITLES.items()}
        self._benches = section_menu(sections, player.opened)
        upload = Upload(
            partial(player.do, player.open_file), visit.tell, label="Open a table…", margin=0
        )
        self._stage = NoveltyStage(
            upload=upload, margin=0, sizing_mode="stretch_both", styles={"min-height": "500px"}
        )
        self._sent: dict[str, Any] = {}  # The parts that the browser has.

        player.do(player.open_link, dict(visit.fields), visit.tell_soon)
        painter = Painter(self._stage, visit.worker, visit.post, self._frame, self._report)
        player.on_change = painter.changed
        self._stage.on_msg(lambda event: self._on_gesture(event.data))
        self._benches.param.watch(lambda event: self._on_choice(event.new), "value")
        visit.hiding.bind("novelty", "benches", self._benches)
        visit.hiding.bind("novelty", "finish", self._finish)
        visit.hiding.watch(lambda: player.do(lambda: None))

    def __panel__(self) -> Any:
        toolbar = bar(self._benches, *self._transport.controls, self._finish)
        return pn.Column(toolbar, self._stage, sizing_mode="stretch_both")

    def exports(self) -> list[Export]:
        return [Export("Results as CSV", lambda: self.player.do(self._export_csv))]

    def link_caveat(self) -> str:
        own = any(bench.uses_own_file for bench in self.player.benches.values())
        return _UNLINKED if own else ""

    def on_key(self, key: str, down: bool) -> None:
        self._transport.on_key(key, down)

    def hide(self) -> None:
        self.player.do(self.player.cancel)

    def _on_choice(self, name: str) -> None:
        if name in TITLES and name != self._chosen_bench:
            self._chosen_bench = name
            self.player.do(self.player.open, name)

    def _on_gesture(self, message: dict[str, Any]) -> None:
        if "fresh" in message:
            self.player.do(self._sent.clear)
        elif "n" in message:
            self.player.do(self.player.use, message)

    # These run on the worker. What they return runs on the event loop.

    def _frame(self) -> Callable[[], None] | None:
        from explorer.pages.novelty.sheets import parts_of

        player = self.player
        parts = parts_of(player, partial(self.visit.hiding.shows, "novelty"))
        changed = {name: part for name, part in parts.items() if self._sent.get(name, ...) != part}
        if not changed and parts.keys() == self._sent.keys():
            return None
        self._sent.clear()
        self._sent.update(parts)
        frame = packed({"names": list(parts), "parts": changed})
        bench, timed, playing = player.opened, bool(player.bench.end), player.playing
        timed = timed or SCENE in player.runner.awaited  # Not known yet.

        def show() -> None:
            self._stage.show(frame)
            self._show_toolbar(bench, timed, playing)

        return show

    def _show_toolbar(self, bench: str, timed: bool, playing: bool) -> None:
        self._transport.show(playing)
        if self._finish.disabled == timed:
            with pn.io.hold():
                for widget in (*self._transport.controls, self._finish):
                    widget.disabled = not timed and widget is not self._transport.speed
        # Only on a change, or a frame on its way would undo what the visitor has just chosen.
        if bench != self._shown_bench:
            self._shown_bench = self._chosen_bench = bench
            self._benches.value = bench

    def _report(self) -> Callable[[], None]:
        fields, speed = self.player.address(), self.player.speed

        def show() -> None:
            self.visit.set_fields(fields, replacing="nov.")
            self._transport.show_speed(speed)

        return show

    def _export_csv(self) -> None:
        self.visit.hand_over(f"{self.player.opened}.csv", as_csv(self.player.table()))
