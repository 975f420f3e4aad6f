"""One segment on both sides, with the arithmetic and, at a first difference, the cause."""

from pathlib import Path

import param
from panel.custom import JSComponent

from explorer.kit.cells import segment_card
from explorer.views.compare.style import sheets


class FindingView(JSComponent):
    """Reports {turn: ±1}, to see another segment of the chosen cell, and {close}."""

    finding = param.Dict({}, doc="See finding-card.js. A part that is left out is not shown.")

    _esm = Path(__file__).with_suffix(".js")
    _stylesheets = [segment_card.STYLE, *sheets("finding")]
