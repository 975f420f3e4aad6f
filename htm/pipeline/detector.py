"""Decides which rows are anomalies. The default adds up its signals' shares of an alarm."""

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline.alarms import STRONGEST, Events, Range, Verdicts, is_outside, numentas_verdicts
from htm.pipeline.recall import Recalled
from htm.pipeline.rows import EVIDENCE
from htm.pipeline.settings import PipelineSettings
from htm.pipeline.signals import FLAT, MISS, SIGNALS, VALUE, Readings, Signals
from htm.pipeline.stage import Stage

_CODES = np.array([EVIDENCE.index(signal) for signal in SIGNALS])
# Within the forecast's interval, what is new is often only growth.
_MOST_IF_EXPECTED = 0.5  # Of an alarm, from an extreme value.
_WEIGHT_IF_EXPECTED = 0.75  # Of the other signals but flatness.


def shares_of(readings: Readings, expected: Array) -> Array:
    """Each signal's part of an alarm: 0 up to its usual size, and 1 a margin above that.

    `expected` says which rows lie within their forecast's interval.
    """
    excess = np.fmax(readings.sizes - readings.usual, 0)
    with np.errstate(all="ignore"):  # After a constant start the margin is 0.
        shares = np.where(excess > 0, np.minimum(excess / readings.margins, STRONGEST), 0)
    shares[expected, VALUE] = np.minimum(shares[expected, VALUE], _MOST_IF_EXPECTED)
    shares[expected, MISS:FLAT] *= _WEIGHT_IF_EXPECTED
    return shares


def scores_of(shares: Array, scored: Array, events: Events, threshold: float) -> Array:
    strengths = np.where(scored, shares.sum(axis=1), np.nan)
    return events.step(strengths, threshold, sudden=shares[:, VALUE] + shares[:, MISS])


class Detector(Stage):
    """Both detectors follow every row, so either can take over at any time."""

    def __init__(self, probation: int) -> None:
        self._waiting = probation  # Values.
        self.signals, self._range = Signals(), Range()
        self.events = Events()
        # Of the latest row, for its explanation.
        self.readings = Readings(*np.full((3, len(SIGNALS)), np.nan))
        self.shares = np.zeros(len(SIGNALS))
        self.beyond = self.width = np.nan

    def step(self, past: Recalled, rows: Array, settings: PipelineSettings) -> Verdicts:
        """`rows` have their forecasts and their likelihood."""
        values, threshold = past.values, float(settings.threshold)
        counts = np.cumsum(known := ~np.isnan(values))
        scored = known & (counts > self._waiting)
        self._waiting = max(self._waiting - int(counts[-1]), 0)

        readings = self.signals.step(values, past.now, rows["forecast"])
        shares = shares_of(readings, (rows["lower"] <= values) & (values <= rows["upper"]))
        scores = scores_of(shares, scored, self.events, threshold)
        beyond, widths = self._range.step(values)

        self.readings = Readings(*(part[-1].copy() for part in readings))
        self.shares, self.beyond, self.width = shares[-1].copy(), beyond[-1], widths[-1]
        if settings.detector == "likelihood":
            outside = scored & is_outside(beyond, widths)
            return numentas_verdicts(rows["likelihood"], outside, threshold)
        alarms = scores >= threshold
        # One wild value upsets the later signals too, so the first that is enough alone is named.
        chief = np.minimum(shares, 1).argmax(axis=1)
        return Verdicts(scores, alarms, _CODES[chief] * alarms)
