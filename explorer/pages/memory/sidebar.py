"""A row of buttons."""

from typing import Any

import panel_material_ui as pmui

from explorer.views.controls import COMPACT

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
