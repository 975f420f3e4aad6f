"""Two recipes from two names, such as "paper" and "table1,nupic,punishment=0.02"."""

import re
from dataclasses import replace
from typing import Any

from htm.errors import InputError
from htm.fields import brief, read_value
from htm.memory import PRESETS, RULES, Settings
from htm.runs.comparison import sides
from htm.runs.recipe import Recipe


def is_name(text: str) -> bool:
    first = text.split(",")[0].strip()
    return first in RULES or first in PRESETS or re.fullmatch(r"\w+ *=[\w. -]*", first) is not None


def shared_settings(a: str, b: str, preset: str | None = None) -> Settings:
    """What both sides start from: `preset`, or else Table 1, at the size of a preset they name.

    A preset with other columns than Table 1 lends its values too, as Table 1's would not fit it.

    >>> shared_settings("paper", "nupic_high_order")
    Settings(cells_per_column=8)
    """
    if preset is not None:
        return Settings.preset(preset)
    named = [Settings.preset(part) for part in _parts(f"{a},{b}") if part in PRESETS]
    if len(columns := {settings.columns for settings in named}) > 1:
        sizes = " and ".join(map(str, sorted(columns)))
        raise InputError(f"Presets of {sizes} columns cannot be shown one stream.")
    table = Settings()
    first = next(iter(named), table)
    if first.columns != table.columns:
        return first
    return table.replace(cells_per_column=first.cells_per_column)


def named_recipe(name: str, base: Recipe) -> Recipe:
    """`base` under each rule set, preset and `field=value` of the name in turn, from step 0 on.

    The size stays that of `base`.
    """
    values: dict[str, Any] = {}
    for part in _parts(name):
        field, equals, value = part.partition("=")
        if equals:
            sides.check_values(change := {field.strip(): read_value(value.strip())})
            values |= change
        elif part in RULES:
            settings = base.settings.replace(**sides.settings_in(values))
            values |= settings.differences(settings.with_rules(part)) | RULES[part]
        elif part in PRESETS:
            values |= sides.changeable(Settings.preset(part))
        else:
            raise InputError(
                f"No rule set or preset is called {brief(part)}. "
                f"Try: {', '.join([*RULES, *PRESETS])}."
            )
    if sides.LEARNING in values:
        raise InputError("Learning can be turned off only in a saved experiment.")

    if sides.USE_RULE in values:
        raise InputError("A rule in Python is compared from Python: see Recipe(learning_rule=…).")

    def kept(changes: sides.Values) -> dict[str, Any]:
        return {field: value for field, value in changes.items() if field not in values}

    return replace(
        base,
        settings=base.settings.replace(**sides.settings_in(values)),
        stream=base.stream.replace(**sides.resets_in(values)),
        edits=tuple(
            replace(e, settings=kept(e.settings), stream=kept(e.stream)) for e in base.edits
        ),
        step=0,
        end=0,
        digest=None,
    )


def _parts(name: str) -> list[str]:
    return [part.strip() for part in name.split(",")]
