"""Detectors that answer a row with what they make of it, so that the difference can be seen."""

from collections.abc import Iterator
from typing import Any

from htm.novelty.bases.detector import Detector
from htm.novelty.rows import Floats
from htm.novelty.shapes import Chart, HeatMap, Points, Segments, Shape


class Recalling(Detector):
    """Goes before the kind. A method fills in `_recall`, and gets its picture from that."""

    def recall(self, rows: Any) -> Floats:
        """The familiar part of each row, in the data's units. Patterns are on the scale of ±1."""
        checked = self._matching(rows)
        return self._scale.undo(self._recall(self._working(checked))) if len(checked) else checked

    def _recall(self, rows: Floats) -> Floats:
        raise NotImplementedError

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        if len(rows):
            recalled = self._recall(rows)
            yield Segments("Residual", rows, recalled)
            yield Points("Recalled", recalled)

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        if len(rows) and self._columns > 2:
            given, recalled = self._scale.undo(rows[-1]), self._scale.undo(self._recall(rows[-1:]))
            low, high = float(given.min()), float(given.max())
            limits, span = ((low, high), (low - high, high - low)) if low < high else (None, None)
            yield HeatMap("Input", self._as_grid(given), limits)
            yield HeatMap("Recalled", self._as_grid(recalled), limits)
            yield HeatMap("Residual", self._as_grid(given - recalled), span)
