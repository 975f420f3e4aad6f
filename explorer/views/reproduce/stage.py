"""The whole Reproduce tab as one component, since each Material widget costs time to build."""

from pathlib import Path

import param

from explorer.kit.painter import FrameView

_HERE = Path(__file__).parent


class ReproduceStage(FrameView):
    """Reports {choose}, {tick, item, on}, {press} and {open}."""

    hidden_parts = param.List([], doc="Names of controls.")

    _esm = _HERE / "stage.js"
    _stylesheets = [
        path.read_text(encoding="utf-8")
        for path in (_HERE.parents[1] / "kit" / "button.css", _HERE / "stage.css")
    ]
