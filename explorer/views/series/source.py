"""Where the series comes from: a data set or a pasted table, and what was understood of it."""

from pathlib import Path

import param
from panel.custom import JSComponent

_HERE = Path(__file__).parent


class SourcePanel(JSComponent):
    """Reports {set}, {pasted} and {option, value}."""

    sets = param.List([], doc="Each data set's name, label, group and whether it needs a download.")
    source = param.Dict({}, doc="The open series, and any table of the visitor's.")
    pasting = param.Boolean(True)
    busy = param.Boolean(False)

    _esm = _HERE / "source.js"
    _stylesheets = [
        path.read_text(encoding="utf-8")
        for path in (_HERE.with_name("button.css"), _HERE / "source.css")
    ]
