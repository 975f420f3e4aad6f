"""The permanences of all synapses."""

from pathlib import Path
from typing import Any

import numpy as np
import param
from panel.custom import JSComponent

from explorer.kit.painter import packed
from explorer.views.curves import CHART_STYLE
from htm.fields import UNIT

_BIN = UNIT // 50


class Histogram(JSComponent):
    content = param.String("null")

    _esm = Path(__file__).with_suffix(".js")
    _stylesheets = [CHART_STYLE]

    def show(self, counts: Any, total: int, connected: float) -> None:
        """`counts` are those of `TemporalMemory.permanence_counts`."""
        starts = np.arange(0, UNIT + 1, _BIN)
        weak = np.where(np.arange(UNIT + 1) < round(connected * UNIT), counts, 0)
        share = (
            f": {1 - weak.sum() / max(counts.sum(), 1):.0%} of {total:,} connected" if total else ""
        )
        bars = {"weak": np.add.reduceat(weak, starts), "all": np.add.reduceat(counts, starts)}
        self.content = packed({**bars, "connected": connected, "title": f"Permanences{share}"})
