"""The controls that are drawn in the browser. Each reports gestures through `on_msg`."""

from pathlib import Path

import param
from panel.custom import JSComponent

_HERE = Path(__file__).parent
_STYLE = [(_HERE / name).read_text(encoding="utf-8") for name in ("common.css", "inputs.css")]


# The form as a band above the view, its controls side by side.
ACROSS = """.sheet { position: static; max-height: 300px; padding-top: 3px; }
.sheet > div { display: grid; grid: auto / repeat(auto-fill, minmax(210px, 1fr)); gap: 0 20px; }"""


class Form(JSComponent):
    """Sliders with a box for the exact value, switches and text boxes.

    One component holds them all, so that a bench of thirty controls opens at once.
    Reports {bench, key, text} or {bench, example}.
    """

    contents = param.Dict({}, doc="The bench's name, description, examples and groups of controls.")
    shown = param.Dict({}, doc="The `texts` of the controls, and a `revision`.")
    example = param.String(doc="The example that the values match, if any.")

    _esm = _HERE / "form.js"
    _stylesheets = _STYLE


class Holds(JSComponent):
    """Buttons that act while they, or their number key, are held. Reports {name, on}."""

    buttons = param.List([], doc="[name, label] for each.")
    lit = param.List([], doc="The names that are on.")

    _esm = _HERE / "holds.js"
    _stylesheets = _STYLE
