"""Every setting, each with its meaning, equation and source."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit import palette
from explorer.pages.memory.editor import OWN, Editor
from explorer.views import equations
from explorer.views.controls import COMPACT, number_box, text, typed_number, widget_for
from explorer.views.rule_sets import departures
from explorer.views.sidebar import BAND, when_narrow
from htm.memory import PRESETS, RULE_LABELS, SIZE, SWITCHES, Settings
from htm.runs.script import Stretch
from htm.streams import CODING, SymbolStream

_BY_EQUATION = {
    "Eq. 1: when a cell is predictive": (
        1, ("activation_threshold", "strict", "connected_permanence")
    ),
    "Eq. 2: which cells fire, and which wins": (2, ("matching_threshold", "draws")),
    "Eq. 3: reinforcement": (3, ("increment", "decrement", "reinforce")),
    "Eq. 4: punishment": (4, ("punishment", "punish_segments", "punish_synapses")),
}  # fmt: skip


def _heading(words: str) -> Any:
    return text(words, bold=True, margin=(20, 10, 2, 10))


def all_settings(editor: Editor, close: Callable[[], object]) -> pn.Column:
    """A column to show in place of the sidebar, so that the model stays in view."""
    contents = [
        *_rule_sets(editor),
        *_by_equation(editor),
        _heading("The input"),
        *editor.stream.explained(("shuffle", "swap_at", "dropout", "noise", "boundaries")),
        *_new_model(editor),
    ]
    done = pmui.Button(label="Close", on_click=lambda _: close(), size="small", margin=(6, 10))
    title = text("All settings", bold=True, align="center")
    scrolled = {
        "overflow": "hidden auto",
        "flex": "1 1 0",
        "contain": "size",
        "padding-bottom": "16px",
    }
    return pn.Column(
        pn.Row(title, done, sizing_mode="stretch_width"),
        pn.Column(*contents, sizing_mode="stretch_width", styles=scrolled),
        width=360, sizing_mode="stretch_height", margin=0, styles=palette.CARD,
        stylesheets=[when_narrow(BAND + ":host { height: 380px !important; }")],
    )  # fmt: skip


def _rule_sets(editor: Editor) -> list[Any]:
    def label(name: str) -> str:
        size = Settings.preset(name)
        return f"{PRESETS[name].label} ({size.columns} × {size.cells_per_column})"

    presets = pmui.Select(
        label="Values", options={label(name): name for name in PRESETS} | {"Your own": OWN},
        margin=(12, 10, 0, 10), **COMPACT,
    )  # fmt: skip
    contents = [
        editor.choice(presets, editor.player.set_preset, _preset_of),
        text("The rules stay. Values for another size start a new model."),
        _heading("How the rule sets depart from the print"),
    ]
    notes = {name: text(margin=(0, 10, 6, 10)) for name in RULE_LABELS}
    for name, note in notes.items():
        contents += [text(RULE_LABELS[name], styles={"--muted": "var(--blue)"}), note]

    def show(now: Stretch) -> None:
        for name, note in notes.items():
            note.object = departures(now.settings.with_rules(name))

    editor.watch(show)
    return contents


def _by_equation(editor: Editor) -> list[Any]:
    contents, panes, rest = [], {}, [name for name in Settings.names() if name not in SIZE]
    for title, (number, names) in _BY_EQUATION.items():
        panes[number] = equations.typeset()
        contents += [_heading(title), panes[number], *editor.settings.explained(names)]
        rest = [name for name in rest if name not in names]

    def show(now: Stretch) -> None:
        for number, pane in panes.items():
            pane.object = equations.inline(equations.equation(number, now.settings))

    editor.watch(show)
    return [
        text(equations.NOTATION, margin=(12, 10, 0, 10)),
        *contents,
        _heading("Growth and limits"),
        *editor.settings.explained(rest),
    ]


def _new_model(editor: Editor) -> list[Any]:
    declared = [Settings.param[name] for name in SIZE] + [SymbolStream.param[n] for n in CODING]
    place: dict[str, Any] = {"margin": (12, 10, 0, 10)}
    widgets = {each.name: widget_for(each, **place) for each in declared}
    widgets["seed"] = number_box("Seed", 0, **place, **COMPACT)
    notes = [each.doc for each in declared] + ["Decides every random draw, and the symbols' codes."]

    def show(now: Stretch) -> None:
        values = {**now.settings.to_dict(), **now.stream.to_dict(), "seed": editor.seed}
        for name, widget in widgets.items():
            widget.value = str(values[name])

    def start(_: Any) -> None:
        boxes = {name: box for name, box in widgets.items() if isinstance(box, pmui.TextInput)}
        typed = {name: typed_number(box.value_input) for name, box in boxes.items()}
        editor.send(editor.player.rebuild, {"codes": widgets["codes"].value, **typed})

    editor.watch(show)
    return [
        _heading("These need a new model"),
        text("Nothing changes until you press the button. The present run goes to Branches."),
        *(part for each in zip(widgets.values(), map(text, notes), strict=True) for part in each),
        pmui.Button(label="Start a new model", on_click=start, margin=10, **COMPACT),
    ]


def _preset_of(now: Stretch) -> str:
    for name in PRESETS:
        if now.settings.differences(Settings.preset(name)).keys() <= {*SWITCHES, "draws"}:
            return name
    return OWN
