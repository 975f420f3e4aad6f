"""Decides which rows are anomalies. Ours adds up the signs, each as a share of its own bar."""

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline import signs
from htm.pipeline.alarms import Events, Range, Verdicts, is_outside, numentas_verdicts
from htm.pipeline.recall import Recalled
from htm.pipeline.rows import EVIDENCE
from htm.pipeline.seasons import Season
from htm.pipeline.settings import PipelineSettings
from htm.pipeline.signs import Measured, Signs
from htm.pipeline.stage import Stage
from htm.pipeline.stretches import LENGTHS, Stretches

# Each kind of evidence, and the first of its signs.
KINDS = {
    "new value": signs.VALUE,
    "season": signs.SEASON,
    "shape": signs.SHORT_SHAPE,
    "missed forecast": signs.MISS,
    "flat": signs.FLAT,
    "bursting": signs.BURSTS,
}
_CODES = np.array([EVIDENCE.index(kind) for kind in KINDS])
_MOST = 1e6  # Bars. After a constant stretch the bar is 0.


def shares(sizes: Array, bars: Array) -> Array:
    """Each sign's part of an alarm. Together they are a row's strength.

    The shapes and the forecast's miss tell of the same thing, so only the stronger counts.
    """
    parts = sizes / np.maximum(bars, sizes / _MOST + 1e-300)
    shapes, miss = parts[..., signs.SHORT_SHAPE : signs.MISS], parts[..., signs.MISS, None]
    by_shapes = shapes.sum(axis=-1, keepdims=True) >= miss
    shapes *= by_shapes
    miss *= ~by_shapes
    return parts


def by_kind(parts: Array) -> Array:
    return np.add.reduceat(parts, list(KINDS.values()), axis=-1)


class Detector(Stage):
    """Both detectors follow every row, so either can take over at any time."""

    def __init__(self, probation: int) -> None:
        self._waiting = probation  # Values.
        self._stretches, self._range = Stretches(), Range()
        self.signs, self.events = Signs(), Events()
        # At the latest row.
        self.sizes, self.bars = np.full((2, len(signs.SIGNS)), np.nan)
        self.width = np.nan

    def seasons_changed(self, seasons: tuple[Season, ...]) -> None:
        # Of the calendar's seasons, the shortest is enough to start with.
        cycles = (s.rows for i, s in enumerate(seasons) if not (i and s.name))
        self.signs.forget_seasons(max(cycles, default=0))

    def encoders_changed(self) -> None:
        self.signs.excuse_bursts()

    def step(
        self, past: Recalled, rows: Array, likelihood: Array, settings: PipelineSettings
    ) -> Verdicts:
        """`rows` have their forecasts. `likelihood` is what `AnomalyLikelihood` gave."""
        values, threshold = past.values, float(settings.threshold)
        counts = np.cumsum(known := ~np.isnan(values))
        scored = known & (counts > self._waiting)
        self._waiting = max(self._waiting - int(counts[-1]), 0)
        beyond, widths = self._range.step(values)
        spans, nearest, short, medium, long = self._stretches.step(values, past.low, past.high)
        # A miss is no news if the latest rows have come like this before.
        misses = np.minimum(np.abs(values - rows["forecast"]), short * LENGTHS[0] ** 0.5)
        measured = Measured(
            values, spans, nearest, short, medium, long, beyond, past.stray, misses, likelihood[1]
        )
        sizes, bars = self.signs.step(measured)
        self.sizes, self.bars, self.width = sizes[-1].copy(), bars[-1].copy(), float(widths[-1])
        kinds = by_kind(shares(sizes, bars))
        scores = self.events.step(np.where(scored, kinds.sum(axis=1), np.nan), threshold)
        if settings.detector == "likelihood":
            return numentas_verdicts(likelihood[0], scored & is_outside(beyond, widths), threshold)
        alarms = scores >= threshold
        # A wild value spoils the shape too. If it is enough by itself, it is the plainer cause.
        chief = np.where(kinds[:, 0] >= 1, 0, kinds.argmax(axis=1))
        return Verdicts(scores, alarms, _CODES[chief] * alarms)
