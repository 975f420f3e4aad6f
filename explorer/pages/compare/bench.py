"""The Compare section: wires the player to its controls, views, address and exports."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import panel as pn

from explorer.kit import palette
from explorer.kit.painter import Painter, packed
from explorer.pages.compare import link, scenes
from explorer.pages.compare.player import ComparisonPlayer
from explorer.pages.compare.sidebar import Sidebar
from explorer.pages.memory.address import link_caveat
from explorer.pages.memory.input_files import ACCEPTED, TOO_LARGE, InputFiles, is_saved_run
from explorer.pages.tab import Export, Visit
from explorer.pages.transport import Transport, bar_button
from explorer.views import tables
from explorer.views.compare.difference import DifferenceView
from explorer.views.compare.finding import FindingView
from explorer.views.controls import text
from explorer.views.curves import Curves
from explorer.views.sidebar import STACKED, when_narrow
from explorer.views.upload import Upload
from htm.runs import formats, traces
from htm.runs.comparison import LEVEL_LABELS, Plan

# Heights are set in CSS: Panel would add its own up over all the tabs, even the hidden ones.
_ABOVE, _BELOW = {"min-height": "280px"}, {"flex": "0 0 170px"}
_BESIDE = {"position": "relative", "flex": "0 0 clamp(360px, 35cqw, 640px)"}
_MAX_CSV_STEPS = 1_000_000


class Bench(pn.viewable.Viewer):
    """`controls` belong in the tab's bar."""

    def __init__(self, visit: Visit, plan: Plan, focus: link.Focus) -> None:
        super().__init__()
        self._visit = visit
        self.player = player = ComparisonPlayer(visit.worker, visit.budget)
        self.transport = Transport(player, visit.hiding)
        searches = pn.Row(
            text("First difference in", bold=True, sizing_mode=None, width=104, align="center"),
            *(
                bar_button(label, lambda level=level: player.do(player.find, level))
                for level, label in LEVEL_LABELS.items()
            ),
        )
        self._input_files = InputFiles(visit, lambda inputs: player.do(player.open_inputs, inputs))
        upload = Upload(
            self._open_file, visit.tell, label="Open SDRs or a comparison…", accept=ACCEPTED,
            max_bytes=formats.MAX_BYTES, remedy=TOO_LARGE, margin=(6, 10, 10, 10),
        )  # fmt: skip
        self._sidebar = Sidebar(player, visit.hiding, plan, upload)
        self.controls = [*self.transport.controls, searches, self._sidebar.slot, self._input_files]
        stretch = {"sizing_mode": "stretch_both"}
        self._view = DifferenceView(margin=(0, 0, 8, 0), styles=palette.CARD | _ABOVE, **stretch)
        self._finding = FindingView(margin=(0, 0, 0, 8), styles=palette.CARD | _BESIDE, **stretch)
        self._curves = Curves(self._scrub, styles=palette.CARD | _BELOW, **stretch)
        centre = pn.Column(self._view, self._curves, styles={"min-width": "340px"}, **stretch)
        results = pn.Row(
            centre,
            self._finding,
            css_classes=["picture"],
            margin=0,
            styles={"min-height": "460px"},
            **stretch,
        )
        self._layout = pn.Row(
            *self._sidebar.parts, results, margin=8, styles={"gap": "8px"}, **stretch
        )
        self._layout.stylesheets = [when_narrow(STACKED)]
        visit.hiding.bind("compare", "find", searches)
        visit.hiding.bind("compare", "curves", self._curves)

        self._shown_plan = plan
        self._start = 0
        self._too_long = False
        self._view.on_msg(lambda event: self._on_gesture(event.data))
        self._finding.on_msg(lambda event: self._on_gesture(event.data))
        painter = Painter(self._view, visit.worker, visit.post, self._frame, self._report)
        player.on_change = painter.changed
        # A refusal leaves a control showing a value that was not taken.
        visit.param.watch(
            lambda _: self._sidebar.show(self._shown_plan, refused=True),
            "message",
            onlychanged=False,
        )
        player.do(player.open, plan, focus)

    def __panel__(self) -> pn.Row:
        return self._layout

    def exports(self) -> list[Export]:
        def export(label: str, name: str, content: Callable[[], bytes]) -> Export:
            return Export(label, lambda: self.player.do(self.download, name, content))

        def as_file() -> bytes:
            return replace(self.player.plan, step=self.player.comparison.step).to_json()

        def as_traces() -> bytes:
            return traces.to_bytes(self.player.comparison.traces())

        return [
            export("Curves as CSV", "comparison.csv", self._csv),
            export("Comparison as a file", "comparison.json", as_file),
            export("Both runs as traces", "comparison.json.gz", as_traces),
        ]

    def link_caveat(self) -> str:
        too_large = "cmp.run" in self._visit.aside
        return link_caveat(self._shown_plan.base, too_large, "comparison", "Comparison as a file")

    def download(self, name: str, content: Callable[[], bytes]) -> None:
        """On the worker."""
        self._visit.hand_over(name, content())

    def _csv(self) -> bytes:
        comparison = self.player.comparison
        if comparison.end - comparison.start > _MAX_CSV_STEPS:
            raise ValueError(
                f"The page exports at most {_MAX_CSV_STEPS:,} steps. Save the comparison as a "
                "file, and use htm-explorer compare FILE --csv."
            )
        return tables.as_csv(comparison.table())

    def _open_file(self, name: str, content: bytes) -> None:
        if not is_saved_run(name, content):
            self._input_files.open(name, content)
            return
        problems: list[str] = []
        try:
            plan = Plan.from_json(content, problems.append)
        except ValueError as error:
            self._visit.tell(f"Cannot open {name}: {error}")
            return
        if problems:
            self._visit.tell("\n".join(problems[:5]))
        self.player.do(self.player.open, plan, link.Focus())

    def _scrub(self, steps: int) -> None:
        self.player.do(self.player.seek, self._start + steps)

    def _on_gesture(self, message: dict[str, Any]) -> None:
        player = self.player
        if "cancel" in message:
            player.do(player.pause)
        elif "close" in message:
            player.do(player.choose, None)
        elif message.get("layer") in link.LAYERS:
            player.do(player.show_layer, message["layer"])
        for key, command in (
            ("cell", player.choose), ("column", player.choose_column), ("turn", player.turn)
        ):  # fmt: skip
            if isinstance(message.get(key), int):
                player.do(command, message[key])

    # These two run on the worker, and return what the event loop is to do.

    def _frame(self) -> Callable[[], None] | None:
        player = self.player
        if player.working and not player.progress:
            return None
        if player.working:
            frame = packed({"progress": player.progress})
            return lambda: self._view.show(frame)
        frame, finding = packed(scenes.frame(player)), scenes.finding(player)

        def show() -> None:
            self._finding.finding = finding
            self._view.show(frame)

        return show

    def _report(self) -> Callable[[], None]:
        player, moving = self.player, self.player.moving
        if player.working:
            return lambda: self.transport.show(moving)
        comparison, plan, fields = player.comparison, player.plan, player.address()
        start, curves = comparison.start, scenes.curves(comparison)

        def show() -> None:
            with pn.io.hold():
                self.transport.show(moving)
                self._start = start
                self._curves.show(curves)
                self._show_address(fields)
                if plan is not self._shown_plan:
                    self._shown_plan = plan
                    self._sidebar.show(plan)

        return show

    def _show_address(self, fields: dict[str, str | None]) -> None:
        was_too_long, self._too_long = self._too_long, not link.fits(fields, self._visit.fields)
        if self._too_long and not was_too_long:
            self._visit.tell(link.TOO_LONG)
        self._visit.set_fields(fields)
