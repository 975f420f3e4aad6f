"""Decides which rows are anomalies.

Ours habituates: each sign of trouble is measured against the fading peak of its own past, so what
keeps happening stops being news.
"""

import math
from typing import NamedTuple

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.likelihood import log_likelihood
from htm.pipeline.recall import Recalled
from htm.pipeline.settings import PipelineSettings
from htm.pipeline.stage import Stage, record

# The signs. Each has a size, and a bar at which it gives a score of 0.5.
NEW_VALUE, MISS, FLAT, BURSTS, OUT_OF_RANGE = range(5)
QUIET_ROWS = 30  # After an alarm, unless something twice as strong comes.
_KEPT = 4_096  # Values.
_FADING = tuple(math.exp(-1 / rows) for rows in (100, 1000, 1000, 5000))
_LEAST_FLAT = 8.0
_BURSTS_BAR = 8.0  # Deviations.
_RANGE_BAR = 0.05  # Of the range. From Numenta's detector.


class Verdicts(NamedTuple):
    scores: Array
    alarms: Array


@inner
def _nearest(kept: Array, value: float) -> float:
    distance = math.inf
    for i in range(kept.size):
        distance = min(distance, abs(kept[i] - value))
    return distance


@inner
def _set_bars(peaks: Array, span: float, bars: Array) -> None:
    floor = 0.02 * span
    bars[NEW_VALUE] = min(0.6 * (peaks[0] + floor) * 2, 0.32 * (peaks[1] + floor) * 4)
    bars[MISS] = 1.5 * (peaks[2] + floor)
    bars[FLAT] = max(_LEAST_FLAT, 3 * peaks[3])
    bars[BURSTS] = _BURSTS_BAR


@kernel
def _measure(
    state: Array,
    kept: Array,
    peaks: Array,
    probation: int,
    values: Array,
    lows: Array,
    highs: Array,
    forecasts: Array,
    sizes: Array,
    bars: Array,
) -> None:
    s = state[0]
    for t in range(values.size):
        value, rows = values[t], int(s["rows"])
        if math.isnan(value):
            continue
        if not rows:
            s["last"] = s["least"] = s["most"] = value
        distance = _nearest(kept[: min(rows, _KEPT)], value) if rows else 0.0
        miss = 0.0 if math.isnan(forecasts[t]) else abs(value - forecasts[t])
        ended = 0.0 if value == s["last"] else s["flat"]
        s["flat"] = s["flat"] + 1 if value == s["last"] else 1
        if rows >= probation:
            size = sizes[t]
            size[NEW_VALUE], size[MISS] = distance, miss
            # A flat stretch is news once, and a series that was always flat is none.
            _set_bars(peaks, s["span"], bars[t])
            size[FLAT] = s["flat"] if s["span"] and s["flat"] < bars[t, FLAT] + 1 else 0.0
            size[OUT_OF_RANGE] = max(value - s["most"], s["least"] - value, 0.0)
            bars[t, OUT_OF_RANGE] = _RANGE_BAR * (s["most"] - s["least"])
        s["span"] = highs[t] - lows[t]
        if rows >= probation // 3:
            for i, seen in enumerate((distance, distance, miss)):
                peaks[i] = max(peaks[i] * _FADING[i], min(seen, s["span"]))
        peaks[3] = max(peaks[3] * _FADING[3], ended)
        kept[rows % _KEPT] = s["last"] = value
        s["least"], s["most"], s["rows"] = min(s["least"], value), max(s["most"], value), rows + 1


@kernel
def _raise_alarms(state: Array, scores: Array, threshold: float, quiet: int, alarms: Array) -> None:
    s = state[0]
    for t in range(scores.size):
        s["quiet"] = max(s["quiet"] - 1, 0)
        # Doubling a sign's strength r turns its score r / (1 + r) into this.
        doubled = 2 * s["alarm"] / (1 + s["alarm"])
        if scores[t] >= threshold and (not s["quiet"] or scores[t] > doubled):
            alarms[t], s["quiet"], s["alarm"] = True, quiet + 1, scores[t]


class Detector(Stage):
    def __init__(self, probation: int) -> None:
        self.probation = probation
        self.state = record("rows last least most span flat quiet alarm")
        self._kept, self._peaks = np.zeros(_KEPT), np.zeros(len(_FADING))
        self.sizes, self.bars = np.full((2, OUT_OF_RANGE + 1), np.nan)  # At the latest row.

    def step(
        self, past: Recalled, forecasts: Array, likelihood: Array, settings: PipelineSettings
    ) -> Verdicts:
        """`likelihood` is what `AnomalyLikelihood` gave. A score is NaN until there is one."""
        n = past.values.size
        sizes, bars = np.full((2, n, OUT_OF_RANGE + 1), np.nan)
        state = self.state, self._kept, self._peaks, self.probation
        _measure(*state, past.values, past.low, past.high, forecasts, sizes, bars)
        sizes[:, BURSTS] = np.where(np.isnan(bars[:, BURSTS]), np.nan, np.fmax(likelihood[1], 0))
        self.sizes, self.bars = sizes[-1].copy(), bars[-1].copy()
        if settings.detector == "habituating":
            scores, quiet = strengths(sizes, bars)[:, :OUT_OF_RANGE].max(axis=1), QUIET_ROWS
        else:
            outside = (sizes[:, OUT_OF_RANGE] > bars[:, OUT_OF_RANGE]) & (bars[:, OUT_OF_RANGE] > 0)
            scores, quiet = np.where(outside, 1.0, log_likelihood(likelihood[0])), -1
        alarms = np.zeros(n, bool)
        _raise_alarms(self.state, scores, float(settings.threshold), quiet, alarms)
        return Verdicts(scores, alarms)


def strengths(sizes: Array, bars: Array) -> Array:
    """From 0 to 1, and 0.5 where a size meets its bar."""
    return sizes / np.maximum(sizes + bars, 1e-300)
