"""The controls of a comparison: the usual few at the side, and all the rest a click away."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.compare.player import ComparisonPlayer
from explorer.pages.compare.scenes import worded
from explorer.pages.hiding import Hiding
from explorer.views.controls import COMPACT, Controls, text
from explorer.views.sidebar import Movable, together
from htm.draws import MAX_SEED
from htm.fields import Count, Fields
from htm.memory import PRESETS, RULE_LABELS, SIZE, SWITCHES, Settings
from htm.runs.comparison import Plan, sides
from htm.runs.comparison.accounts import counted
from htm.streams import CODING, TASKS, SymbolStream

_OWN = "own"  # What a menu shows when the settings match none of its entries.
_MODELS = {"classroom": "Classroom, 256 × 4", "table1": "Table 1, 2048 × 32"}
_VALUES = [name for name in Settings.names() if name not in (*SIZE, *SWITCHES)]
_SHARED = ("noise", "shuffle", "dropout", "swap_at")
_MARGIN = (8, 10)


class _Chance(Fields):
    seed = Count(
        0, bounds=(0, MAX_SEED), label="Seed",
        doc="Decides the symbols' columns and every draw, alike on both sides.",
    )  # fmt: skip


class _Menu:
    """Named choices, and one more for when the settings are none of them.

    The list never changes, since a page that lags could choose an entry that is gone.
    """

    def __init__(
        self, label: str, choices: dict[str, str], other: str, choose: Callable[[str], Any]
    ) -> None:
        options = {title: name for name, title in choices.items()} | {other: _OWN}
        self._shown, self._choose = next(iter(choices)), choose
        self.widget = pmui.Select(label=label, options=options, margin=_MARGIN, **COMPACT)
        self.widget.param.watch(lambda event: self._heard(event.new), "value")

    def show(self, name: str | None) -> None:
        self._shown = self.widget.value = name or _OWN

    def _heard(self, name: str) -> None:
        if name == _OWN:
            self.widget.value = self._shown
        elif name != self._shown:
            self._shown = name
            self._choose(name)


class Sidebar(Movable):
    """Of its `parts`, one shows at a time."""

    def __init__(self, player: ComparisonPlayer, hiding: Hiding, plan: Plan, upload: Any) -> None:
        self._player = player
        do = player.do
        self._rules = {
            side: _Menu(
                f"Rules of {side.upper()}",
                RULE_LABELS,
                "Mixed",
                partial(do, player.set_rules, side),
            )
            for side in "ab"
        }
        tasks = {name: task.label for name, task in TASKS.items()}
        self._task = _Menu(
            "Input", tasks, "Your own", lambda name: do(player.restart, _task_values(name))
        )
        self._model = _Menu("Model", _MODELS, "Another size", partial(do, player.set_model))
        self._stream = Controls(SymbolStream, lambda name, value: do(player.restart, {name: value}))
        self._seed = Controls(_Chance, lambda _, seed: do(player.restart, {}, seed))
        self._controls = {
            (side, kind): Controls(kind, partial(self._change, side))
            for side in "ab"
            for kind in (Settings, sides.Handling)
        }
        self._count, self._fork_note = text(bold=True), text()
        self._differences = text(max_height=152, styles={"overflow-y": "auto"})
        self._typed = self._stream.widget("sequences", rows=2, resizable=False, margin=_MARGIN)
        # Leaving the box applies it, and pressing this is the plain way to leave.
        apply = pmui.Button(label="Use these", visible=False, margin=(0, 10), **COMPACT)
        self._typed.param.watch(
            lambda *_: apply.param.update(
                visible=self._typed.value_input not in (self._typed.value, "")
            ),
            ["value", "value_input"],
        )
        button = {"variant": "outlined", "margin": _MARGIN, **COMPACT}
        self._unfork = pmui.Button(
            label="Start from step 0", on_click=lambda _: do(player.restart, {}), **button
        )
        styles = {**palette.CARD, "overflow": "hidden auto", "flex": "none", "padding-top": "6px"}
        card = {"sizing_mode": "stretch_height", "styles": styles}
        widen = pmui.Button(
            label="All rules and values…", on_click=lambda _: self._widen(), **button
        )
        controls = [
            *(("rules", menu.widget) for menu in self._rules.values()),
            ("settings", together(self._count, self._differences, widen)),
            ("task", together(self._fork_note, self._unfork, self._task.widget)),
            ("sequences", together(self._typed, apply)),
            ("size", self._model.widget),
            ("open", upload),
        ]
        super().__init__(controls, pn.Column(width=232, **card))
        # Panel would otherwise make the page as tall as the table.
        self._all = pn.Column(visible=False, min_height=0, **card)
        self.parts = self.column, self._all
        hiding.watch(lambda: self._arrange(hiding))
        self.show(plan)

    def show(self, plan: Plan, refused: bool = False) -> None:
        """After a refusal the controls are put back, but typed text stays, to be mended."""
        values = {side: plan.values(side) for side in "ab"}
        for side, menu in self._rules.items():
            menu.show(plan.settings(side).rule_set)
        for (side, _), controls in self._controls.items():
            controls.show(values[side])
        differing = [
            "{}\n   A: {}\n   B: {}".format(*worded(field, a, values["b"][field]))
            for field, a in values["a"].items()
            if a != values["b"][field]
        ]
        self._count.object = f"They differ in {counted(len(differing), 'field')}"
        self._differences.object = "\n".join(differing)

        stream = plan.stream().to_dict()
        self._stream.show(stream | ({"sequences": self._typed.value} if refused else {}))
        shown = (stream | sides.resets_in(values["a"])).items()
        self._task.show(next((t for t in TASKS if _task_values(t).items() <= shown), None))
        size = plan.base.settings.columns, plan.base.settings.cells_per_column
        self._model.show(next((name for name in _MODELS if _size(name) == size), None))
        self._seed.show({"seed": plan.base.seed})
        self._fork_note.visible = self._unfork.visible = plan.base.step > 0
        self._fork_note.object = (
            f"Forked at step {plan.base.step:,}. Another input or model starts from step 0."
        )

    def _arrange(self, hiding: Hiding) -> None:
        self.arrange(partial(hiding.shows, "compare"))
        self._all.visible, self.column.visible = False, self.at_side

    def _change(self, side: str, field: str, value: Any) -> None:
        self._player.do(self._player.change, side, {field: value})

    def _widen(self, wide: bool = True) -> None:
        """The table's fifty widgets are built only when they are first wanted."""
        with pn.io.hold():
            if not self._all.objects:
                self._all.objects = [pn.Column(*self._table(), width=430, margin=(0, 0, 16, 0))]
            self._all.visible, self.column.visible = wide, self.at_side and not wide

    def _table(self) -> list[Any]:
        def pair(make: Callable[[str], Any]) -> pn.Row:
            return pn.Row(make("a"), make("b"), sizing_mode="stretch_width")

        def field(name: str, side: str) -> Any:
            kind = sides.kind_of(name)
            label = f"{side.upper()}: {kind.param[name].label}"
            return self._controls[side, kind].widget(name, label=label, margin=(12, 10, 0, 10))

        close = pmui.Button(label="Done", size="small", on_click=lambda _: self._widen(False))
        heading = partial(text, bold=True, margin=(18, 10, 0, 10))
        rows = [pn.Row(heading("Both sides are replayed as you change them."), close)]
        rows += [pair(self._preset_menu)]
        groups = {"Rules": (*SWITCHES, *sides.Handling.names()), "Values": _VALUES}
        for title, names in groups.items():
            rows.append(heading(title))
            for name in names:
                rows += [pair(partial(field, name)), text(sides.kind_of(name).param[name].doc)]
        rows.append(heading("Shared by both. A change here starts from step 0."))
        return [*rows, *self._stream.explained(_SHARED), *self._seed.explained(["seed"])]

    def _preset_menu(self, side: str) -> pmui.MenuButton:
        def load(item: dict[str, str]) -> None:
            values = sides.changeable(Settings.preset(item["name"]))
            self._player.do(self._player.change, side, values)

        return pmui.MenuButton(
            label=f"Give {side.upper()} a preset",
            items=[{"label": preset.label, "name": name} for name, preset in PRESETS.items()],
            on_click=load,
            variant="outlined",
            **COMPACT,
        )


def _size(preset: str) -> tuple[int, int]:
    settings = Settings.preset(preset)
    return settings.columns, settings.cells_per_column


def _task_values(name: str) -> dict[str, Any]:
    """All of a task's fields but its coding, which goes with the model."""
    values = SymbolStream(**TASKS[name].values).to_dict()
    return {field: value for field, value in values.items() if field not in CODING}
