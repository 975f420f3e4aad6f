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
QUIET_ROWS = 30  # Scores that follow each other this closely are one event, unless they double.
_KEPT = 4_096  # Values.
# Of the first three signs: how fast the peak fades, and how many peaks make the bar.
_FADING, _PEAKS = tuple(math.exp(-1 / rows) for rows in (100, 1_000, 5_000)), (0.5, 1.8, 3.0)
_FLOOR = 0.02  # Of the range. It is added to a peak, so that a clean series is not touchy.
_MISS_RATE, _MISS_SHARE = 0.01, 0.2  # A new value within the usual noise is no news.
_YOUNG = 100  # Rows. Bars are twice as high here, since few peaks have been seen.
_EARLY_FADING = 2.0  # A peak shrinks as the rows so far, to this power.
_LEAST_FLAT = 8.0
_BURSTS_BAR = 4.0  # Deviations.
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
def _set_bars(s: Array, peaks: Array, bars: Array) -> None:
    for sign in (NEW_VALUE, MISS):
        bars[sign] = _PEAKS[sign] * (peaks[sign] + _FLOOR * s["span"]) * (1 + _YOUNG / s["rows"])
    bars[NEW_VALUE] += _MISS_SHARE * s["usual_miss"]
    # A stretch that stays flat for four times the bar has become the normal thing.
    flat = max(_LEAST_FLAT, _PEAKS[FLAT] * peaks[FLAT])
    bars[FLAT] = max(flat, s["flat"] ** 2 / (4 * flat))
    bars[BURSTS] = _BURSTS_BAR
    bars[OUT_OF_RANGE] = _RANGE_BAR * (s["most"] - s["least"])


@inner
def _habituate(s: Array, peaks: Array, distance: float, miss: float) -> None:
    """A wild value counts as one range, so that it does not deafen the detector for good."""
    span = float(s["span"])
    distance, miss = min(distance, span), min(miss, span)
    peaks[NEW_VALUE] = max(peaks[NEW_VALUE] * _FADING[NEW_VALUE], distance)
    # Early misses are those of a forecaster that had not learned yet, so they fade sooner.
    fading = min(_FADING[MISS], 1 - _EARLY_FADING / (s["rows"] + _EARLY_FADING))
    peaks[MISS] = max(peaks[MISS] * fading, miss)
    s["usual_miss"] += _MISS_RATE * (miss - s["usual_miss"])


@kernel
def _measure(
    state: Array,
    kept: Array,
    peaks: Array,
    probation: int,
    values: Array,
    spans: Array,
    forecasts: Array,
    bursts: Array,
    sizes: Array,
    bars: Array,
) -> None:
    s = state[0]
    for t in range(values.size):
        value, rows = values[t], int(s["rows"])
        s["excused"] = max(s["excused"] - 1, QUIET_ROWS if math.isnan(value) else 0)
        if math.isnan(value):
            continue
        if not rows:
            s["last"] = s["least"] = s["most"] = value
        distance = _nearest(kept[: min(rows, _KEPT)], value) if rows else 0.0
        miss = 0.0 if math.isnan(forecasts[t]) else abs(value - forecasts[t])
        peaks[FLAT] = max(peaks[FLAT] * _FADING[FLAT], 0.0 if value == s["last"] else s["flat"])
        s["flat"] = s["flat"] + 1 if value == s["last"] else 1
        if rows >= probation:
            _set_bars(s, peaks, bars[t])
            size = sizes[t]
            size[NEW_VALUE], size[MISS] = distance, miss
            size[FLAT] = s["flat"] if s["span"] and s["flat"] > 1 else 0.0
            size[BURSTS] = bursts[t] if bursts[t] > 0 and not s["excused"] else 0.0
            size[OUT_OF_RANGE] = max(value - s["most"], s["least"] - value, 0.0)
        s["span"] = spans[t]
        if rows >= probation // 3:
            _habituate(s, peaks, distance, miss)
        kept[rows % _KEPT] = s["last"] = value
        s["least"], s["most"], s["rows"] = min(s["least"], value), max(s["most"], value), rows + 1


@kernel
def _raise_alarms(state: Array, scores: Array, threshold: float, quiet: int, alarms: Array) -> None:
    s = state[0]
    for t in range(scores.size):
        s["quiet"] = max(s["quiet"] - 1, 0)
        if scores[t] >= threshold:
            highest = s["highest"] if s["quiet"] else 0.0
            # Doubling a sign's strength r turns its score r / (1 + r) into this.
            alarms[t] = scores[t] > 2 * highest / (1 + highest)
            s["quiet"], s["highest"] = quiet + 1, max(highest, scores[t])


class Detector(Stage):
    def __init__(self, probation: int) -> None:
        self.probation = probation
        self.state = record("rows last least most span flat usual_miss excused quiet highest")
        self._kept, self._peaks = np.zeros(_KEPT), np.zeros(len(_FADING))
        self.sizes, self.bars = np.full((2, OUT_OF_RANGE + 1), np.nan)  # At the latest row.

    def excuse_bursts(self) -> None:
        """New encoders make the memory burst, as a gap does, with nothing amiss in the data."""
        self.state["excused"] = 10 * QUIET_ROWS

    def step(
        self, past: Recalled, forecasts: Array, likelihood: Array, settings: PipelineSettings
    ) -> Verdicts:
        """`likelihood` is what `AnomalyLikelihood` gave. A score is NaN until there is one."""
        n = past.values.size
        sizes, bars = np.full((2, n, OUT_OF_RANGE + 1), np.nan)
        state = self.state, self._kept, self._peaks, self.probation
        _measure(*state, past.values, past.high - past.low, forecasts, likelihood[1], sizes, bars)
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
