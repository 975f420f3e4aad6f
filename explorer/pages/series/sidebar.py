"""The tab's controls: the usual few at the side, and all the rest a click away."""

from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.hiding import Hiding
from explorer.pages.memory.sidebar import LEVERS, toggle
from explorer.pages.sender import Sender
from explorer.pages.series.player import SeriesPlayer
from explorer.views.controls import COMPACT, Controls, text
from explorer.views.sidebar import Movable
from htm.memory import Settings
from htm.pipeline import LIVE, PRESETS, PipelineSettings
from htm.runs.series.recipe import Stretch

_IN_VIEW = ("horizon", "threshold", "encoding")  # The last goes with the configuration.


class Sidebar(Movable):
    def __init__(self, player: SeriesPlayer, hiding: Hiding, source: Any, upload: Any) -> None:
        self.sender = sender = Sender(player)
        self._pipeline = Controls(PipelineSettings, partial(sender.send, player.set_pipeline))
        self._memory = Controls(
            Settings, lambda name, value: sender.send(lambda: player.edit(settings={name: value}))
        )
        self._preset = sender.tie(
            pmui.Select(
                label="Configuration", options={p.label: name for name, p in PRESETS.items()},
                margin=(12, 10, 4, 10), **COMPACT,
            ),
            player.set_preset,
        )  # fmt: skip
        self._readout = sender.tie(
            toggle("Read-out", {"Ours": "ours", "The paper's": "paper"}),
            partial(player.set_option, "readout"),
        )
        self.learning = sender.tie(
            pmui.Switch(label="Learning", size="small", align="center", margin=(0, 4, 0, 14)),
            lambda learn: player.edit(learn=learn),
        )
        self._more = pn.Column(sizing_mode="stretch_width")
        self._opener = pmui.Button(
            label="All settings",
            variant="outlined",
            on_click=self._toggle,
            margin=(8, 10),
            **COMPACT,
        )
        controls = [
            ("series", source),
            ("open", upload),
            ("readout", self._readout),
            ("horizon", self._pipeline.widget("horizon", margin=(12, 10, 4, 10))),
            (
                "threshold",
                self._pipeline.widget(
                    "threshold",
                    slider=True,
                    label="Alarm threshold from here on",
                    margin=(6, 12, 0, 12),
                ),
            ),
            ("preset", self._preset),
            ("settings", pn.Column(self._opener, self._more, sizing_mode="stretch_width")),
        ]
        styles = {**palette.CARD, "overflow": "hidden auto", "contain": "size"}
        super().__init__(
            controls, pn.Column(width=256, sizing_mode="stretch_height", styles=styles)
        )
        hiding.bind("data", "learning", self.learning)
        hiding.watch(lambda: self.arrange(partial(hiding.shows, "data")))

    def show(self, now: Stretch, readout: str, heard: int) -> None:
        if self.sender.is_news(heard, now, readout):
            with self.sender.quietly():
                self._pipeline.show(now.pipeline.to_dict())
                self._memory.show(now.settings.to_dict())
                self._preset.value, self._readout.value = now.pipeline.encoding, readout
                self.learning.value = now.learn

    def _toggle(self, _: Any) -> None:
        opening = self._opener.label == "All settings"
        with pn.io.hold():
            if not self._more.objects:
                self._more.objects = self._all_settings()
            self._more.visible = opening
            self._opener.label = "Fewer settings" if opening else "All settings"

    def _all_settings(self) -> list[Any]:
        heading = partial(text, bold=True, margin=(16, 10, 0, 10))
        others = [name for name in PipelineSettings.names() if name not in _IN_VIEW]
        return [
            heading("These apply from this row on"),
            *self._pipeline.explained(name for name in others if name in LIVE),
            *self._memory.explained(("strict", *LEVERS)),
            heading("These read the series again"),
            *self._pipeline.explained(name for name in others if name not in LIVE),
        ]
