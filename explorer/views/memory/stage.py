"""The tape, the cells and the inspector: all that is redrawn at every frame."""

from pathlib import Path

import param

from explorer.kit.cells import segment_card
from explorer.kit.painter import FrameView

_HERE = Path(__file__).parent

STYLES = [
    segment_card.STYLE,
    (_HERE.parent / "button.css").read_text(encoding="utf-8"),
    (_HERE / "stage.css").read_text(encoding="utf-8"),
]


class Stage(FrameView):
    """Reports {cell, side, born}, {column}, {symbol}, {typed}, {follow, cell} and {press}."""

    hidden_parts = param.List([], doc="Any of feed, pin and inspector.")

    _esm = _HERE / "stage.js"
    _stylesheets = STYLES
