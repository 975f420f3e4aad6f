"""Any detector along a whole real series, gaps and all, a slice at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from htm.fields import whole_number
from htm.novelty.bases.detector import Detector
from htm.novelty.calibration import FALSE_ALARMS, Calibration
from htm.novelty.rows import Floats
from htm.novelty.shapes import Chart, Shape
from htm.novelty.tracing import SCORE, Tracing
from htm.novelty.windows import MOST_WINDOW, Windowed
from htm.streams import Series

SLICE = 1_024
MOST_NORMAL = 2_000


@dataclass(frozen=True, eq=False)
class Followed:
    """How far a detector has come along a series. The first `normal` rows count as normal."""

    detector: Tracing
    series: Series
    normal: int
    done: int
    table: Floats

    @property
    def scores(self) -> Floats:
        """NaN where the detector was not ready, in a gap, and from `done` on."""
        return np.append(
            self.table[: self.done, SCORE], np.full(len(self.series) - self.done, np.nan)
        )

    @property
    def calibration(self) -> Calibration:
        """The scores of the later half of the normal rows, each given before it was learnt."""
        scores = self.table[self.normal // 2 : min(self.normal, self.done), SCORE]
        return Calibration(scores, self.detector.least_threshold)

    @property
    def own_threshold(self) -> float | None:
        return self.detector.own_threshold() if self.detector.fitted else None

    def threshold(self, false_alarms: float = FALSE_ALARMS) -> float:
        return self.calibration.threshold(false_alarms)

    def insides(self) -> list[Shape | Chart]:
        return self.detector.drawing(self.series.values[: self.done], self.table[: self.done])


def follow(
    detector: Detector, series: Any, window: int = 8, normal: int | None = None
) -> Iterator[Followed]:
    """Run a fresh copy from the first row on. A vector detector is run over `window` values.

    `normal` is by default a third of the rows, and at most 2,000. A vector detector is fitted on
    the first half of those.

    >>> from htm.novelty import DETECTORS
    >>> *_, followed = follow(DETECTORS["kalman"](), [*[1, 2] * 50, np.nan, 1, 9, 1])
    >>> int(np.nanargmax(followed.scores)), float(followed.scores[100])
    (102, nan)
    """
    series = series if isinstance(series, Series) else Series(series)
    if normal is None:
        normal = min(len(series) // 3, MOST_NORMAL)
    normal = whole_number("normal", normal, 0, len(series))
    fresh: Tracing
    if isinstance(detector, Tracing):
        fresh = detector.replace()
    else:
        training = normal // 2 - whole_number("window", window, 1, MOST_WINDOW) + 1
        fresh = Windowed(detector, window=window, training=min(max(training, 2), MOST_NORMAL))
    table = np.full((len(series), fresh._table_columns()), np.nan)
    for start in range(0, max(len(series), 1), SLICE):
        part = slice(start, min(start + SLICE, len(series)))
        times = None if series.times is None else series.times[part]
        table[part] = fresh.trace(Series(series.values[part], times))
        yield Followed(fresh, series, normal, part.stop, table)
