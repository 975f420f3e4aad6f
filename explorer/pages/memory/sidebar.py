"""The controls that are always in view."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.hiding import Hiding
from explorer.pages.memory.editor import OWN, Editor
from explorer.views.controls import COMPACT, text
from explorer.views.sidebar import Movable, together
from htm.memory import RULE_LABELS, Settings
from htm.runs.script import Stretch
from htm.streams import CODING, TASKS, task

_SIZES = {"256 × 4": "classroom", "2048 × 32": "table1"}
LEVERS = ("activation_threshold", "increment", "decrement", "punishment")
_TOGGLE = {"& .MuiToggleButton-root": {"flex": 1, "padding": "3px 4px", "fontSize": "13px"}}


def toggle(label: str, options: dict[str, Any]) -> pmui.RadioButtonGroup:
    return pmui.RadioButtonGroup(
        label=label,
        options=options,
        variant="contained",
        sx=_TOGGLE,
        margin=(5, 10, 3, 10),
        **COMPACT,
    )


def rule_set_select(**params: Any) -> pmui.Select:
    options = {label: name for name, label in RULE_LABELS.items()} | {"Mixed": OWN}
    return pmui.Select(label="Rule set", options=options, **params)


class Sidebar(Movable):
    def __init__(
        self,
        editor: Editor,
        hiding: Hiding,
        open_settings: Callable[[], object],
        fork: Callable[[], object],
    ) -> None:
        player, settings, stream = editor.player, editor.settings, editor.stream
        rules = editor.choice(
            rule_set_select(margin=(12, 10, 4, 10), **COMPACT),
            player.set_rules,
            lambda now: now.settings.rule_set or OWN,
        )
        tasks = {each.label: name for name, each in TASKS.items()} | {"Your own": OWN}
        chosen_task = pmui.Select(
            label="Task (starts a new model)", options=tasks,
            margin=(14, 10, 4, 10), **COMPACT,
        )  # fmt: skip
        strict = toggle("A segment is active when", {"count > θ": True, "count ≥ θ": False})
        self._typed = typed = stream.widget(
            "sequences", rows=2, margin=(8, 10, 2, 10), resizable=False,
            label="Sequences, one to a line",
        )  # fmt: skip
        # Leaving the box applies it, and pressing this is the plain way to leave.
        self._apply = pmui.Button(label="Use these", visible=False, margin=(2, 10), **COMPACT)
        typed.param.watch(self._offer_apply, ["value", "value_input"])
        self._extras = text(margin=(0, 10))
        editor.watch(self._show_extras)
        slider = {"slider": True, "margin": (3, 12, 0, 12)}
        size = editor.choice(
            toggle("Size (starts a new model)", _SIZES), player.set_preset, _size_of
        )
        button = {"variant": "outlined", "margin": (4, 3), "size": "small"}
        everything = pmui.Button(
            label="All settings", on_click=lambda _: open_settings(), width=104, **button
        )
        forking = pmui.Button(
            label="Fork and compare", on_click=lambda _: fork(), width=136, **button
        )
        buttons = pn.Row(everything, forking, sizing_mode="stretch_width", margin=(4, 7))
        controls = [
            ("rules", rules),
            ("strict", settings.adopt("strict", strict)),
            *((name, settings.widget(name, **slider)) for name in LEVERS),
            ("task", editor.choice(chosen_task, player.set_task, _task_of)),
            ("sequences", together(typed, self._apply)),
            ("boundaries", stream.widget("boundaries", margin=(3, 10, 0, 18))),
            ("noise", stream.widget("noise", **slider)),
            ("dropout", together(stream.widget("dropout", **slider), self._extras)),
            ("size", size),
            ("settings fork", buttons),
        ]
        column = pn.Column(
            width=268,
            sizing_mode="stretch_height",
            margin=0,
            styles={**palette.CARD, "overflow": "hidden auto", "contain": "size"},
            css_classes=["tour-settings"],
        )
        super().__init__(controls, column)
        hiding.bind("memory", "settings", everything)
        hiding.bind("memory", "fork", forking)
        hiding.watch(lambda: self.arrange(lambda name: hiding.shows("memory", name)))

    def _offer_apply(self, *_: Any) -> None:
        self._apply.visible = self._typed.value_input not in (self._typed.value, "")

    def _show_extras(self, now: Stretch) -> None:
        """What the stream does that no control in view reveals."""
        stream = now.stream
        extras = [
            "the Reber grammar's strings" * stream.generated,
            "in random order" * stream.shuffle,
            "endings swapped" * stream.swap,
            f"endings swap after step {stream.swap_at:,}" * bool(stream.swap_at),
        ]
        listed = "; ".join(filter(None, extras))
        self._extras.param.update(object=f"Also: {listed}.", visible=bool(listed))


def _task_of(now: Stretch) -> str:
    kept = {name: getattr(now.stream, name) for name in (*CODING, "dropout", "bit_noise", "swap")}
    for name in TASKS:
        if task(name, **kept) == now.stream:
            return name
    return OWN


def _size_of(now: Stretch) -> str | None:
    for name in _SIZES.values():
        preset, settings = Settings.preset(name), now.settings
        if (preset.columns, preset.n_cells) == (settings.columns, settings.n_cells):
            return name
    return None
