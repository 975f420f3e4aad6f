"""The tab's controls: the usual few at the side, and all the rest a click away."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.hiding import Hiding
from explorer.pages.memory.sidebar import toggle
from explorer.pages.sender import Sender
from explorer.pages.series.address import Look
from explorer.pages.series.player import SeriesPlayer
from explorer.views.controls import COMPACT, Controls, number_box, text, typed_number
from explorer.views.sidebar import Movable
from htm.memory import SIZE, Settings
from htm.pipeline import LIVE, PRESETS, PipelineSettings
from htm.runs.series import SeriesRecipe, detectors
from htm.runs.series.script import Stretch

_APART = ("horizon", "threshold", "encoding", "detector")  # These have controls of their own.
_SPACED = {"margin": (12, 10, 0, 10)}
_BOXES = {
    "seed": ("Seed", "The model's wiring is drawn from this number."),
    "score_from": ("Count errors from row", "Leaves earlier rows out of the errors “so far”."),
    "future": ("Rows past the last", "Results as CSV also forecasts this many rows to come."),
}


class Sidebar(Movable):
    def __init__(self, player: SeriesPlayer, hiding: Hiding, source: Any, upload: Any) -> None:
        self.sender = sender = Sender(player)
        self._pipeline = Controls(PipelineSettings, partial(sender.send, player.set_pipeline))
        self._memory = Controls(Settings, partial(sender.send, player.set_memory))
        self._player = player
        self._others: dict[str, Any] = {}  # Widgets, made when all settings are first shown.
        self._other_values: dict[str, str] = {}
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

    def show(self, now: Stretch, recipe: SeriesRecipe, look: Look, heard: int) -> None:
        if not self.sender.is_news(heard, now, recipe, look):
            return
        numbers = {"seed": recipe.seed, "score_from": look.score_from, "future": look.future}
        self._other_values = {name: str(value) for name, value in numbers.items()}
        self._other_values["detector"] = recipe.detector or now.pipeline.detector
        with self.sender.quietly():
            self._pipeline.show(now.pipeline.to_dict())
            self._memory.show(now.settings.to_dict())
            self._preset.value, self._readout.value = now.pipeline.encoding, look.readout
            self._readout.disabled = self._preset.disabled = bool(recipe.series.words)
            self.learning.value = now.learn
            for name, widget in self._others.items():
                widget.value = self._other_values[name]

    def _toggle(self, _: Any) -> None:
        opening = self._opener.label == "All settings"
        with pn.io.hold():
            if not self._more.objects:
                self._more.objects = self._all_settings()
            self._more.visible = opening
            self._opener.label = "Fewer settings" if opening else "All settings"

    def _all_settings(self) -> list[Any]:
        heading = partial(text, bold=True, margin=(16, 10, 0, 10))
        others = [name for name in PipelineSettings.names() if name not in _APART]
        return [
            heading("Alarms and results"),
            self._detector_menu(),
            *self._box("score_from", partial(self._player.set_option, "score_from")),
            *self._box("future", partial(self._player.set_option, "future")),
            heading("These apply from this row on"),
            *self._pipeline.explained(name for name in others if name in LIVE),
            *self._memory.explained(name for name in Settings.names() if name not in SIZE),
            heading("These read the series again"),
            *self._box("seed", self._player.set_seed),
            *self._pipeline.explained(name for name in others if name not in LIVE),
            *self._memory.explained(SIZE),
        ]

    def _detector_menu(self) -> Any:
        value = self._other_values.get("detector", detectors.DEFAULT)
        self._others["detector"] = menu = pmui.Select(
            label="Alarms come from", options=detectors.names(), value=value, **_SPACED, **COMPACT
        )
        return self.sender.tie(menu, self._player.set_detector)

    def _box(self, name: str, command: Callable[[Any], object]) -> list[Any]:
        label, about = _BOXES[name]
        value = typed_number(self._other_values.get(name, "0"))
        self._others[name] = box = number_box(label, value, **_SPACED, **COMPACT)
        return [self.sender.tie(box, lambda typed: command(typed_number(typed))), text(about)]
