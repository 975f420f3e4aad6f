"""All that is redrawn at every row of a series."""

from pathlib import Path

import param

from explorer.kit.painter import FrameView
from explorer.views.memory import stage as memory

_HERE = Path(__file__).parent

PARTS = ("errors", "explanations", "inside")
STYLES = [*memory.STYLES, (_HERE / "stage.css").read_text(encoding="utf-8")]


class SeriesStage(FrameView):
    """Reports {seek}, {alarm}, {option, value}, {press}, and what the cells and inspector do."""

    overview = param.String("null", doc="The whole series, as JSON.")
    hidden_parts = param.List([], doc="Any of PARTS.")

    _esm = _HERE / "stage.js"
    _stylesheets = STYLES
