"""What our forecaster knows at each row, all as differences from the present value."""

import math
from typing import NamedTuple

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.recall import CYCLES, Recalled
from htm.pipeline.stage import Delay, Stage, record

# The inputs: a constant, earlier values, running medians and means, and then each season's.
_LAGS, _MEDIANS, _MEAN_RATES = (1, 2, 3, 5), (5, 15, 63), (0.3, 0.03)
MEDIANS = slice(1 + len(_LAGS), 1 + len(_LAGS) + len(_MEDIANS))
RECENT = MEDIANS.stop + len(_MEAN_RATES)
# Once a season ago and once for the median of several seasons: how far the series was from the
# present value, and how it then moved. Lastly, how that median moved over the latest row.
LAST_GAP, LAST_MOVE, USUAL_GAP, USUAL_MOVE, USUAL_STEP = range(5)
PER_SEASON = 5
_KEPT = max(_MEDIANS)
_SCALE_RATE = 0.005


class Described(NamedTuple):
    """Levels are on the forecaster's own scale: see `Features.level`."""

    anchors: Array  # The present level. Where the value is missing, a guess.
    levels: Array  # The present level, or NaN.
    changes: Array  # Since a horizon ago, or NaN.
    scales: Array  # The typical size of those changes.
    reach: Array  # The largest change that it is sane to forecast.
    inputs: Array


@inner
def _median(values: Array, scratch: Array) -> float:
    n = 0
    for i in range(values.size):
        if not math.isnan(values[i]):
            place = n
            while place and scratch[place - 1] > values[i]:
                scratch[place] = scratch[place - 1]
                place -= 1
            scratch[place] = values[i]
            n += 1
    return (scratch[(n - 1) // 2] + scratch[n // 2]) / 2 if n else math.nan


@inner
def _or_zero(value: float) -> float:
    return 0.0 if math.isnan(value) else value


@inner
def _describe_seasons(now: Array, ahead: Array, usual: Array, scratch: Array, x: Array) -> None:
    """The gaps are left as levels, or NaN, since the anchor is not known yet."""
    for season in range(usual.size):
        own, median = x[RECENT + PER_SEASON * season :], _median(now[season], scratch)
        own[LAST_GAP], own[USUAL_GAP] = now[season, 0], median
        own[LAST_MOVE] = _or_zero(ahead[season, 0] - now[season, 0])
        own[USUAL_MOVE] = _or_zero(_median(ahead[season], scratch) - median)
        own[USUAL_STEP] = _or_zero(median - usual[season])
        usual[season] = median


@inner
def _describe_recent(recent: Array, means: Array, anchor: float, scratch: Array, x: Array) -> None:
    for i in range(recent.size - 1, 0, -1):
        recent[i] = recent[i - 1]
    recent[0] = anchor
    for i in range(len(_LAGS)):
        x[1 + i] = _or_zero(recent[_LAGS[i]] - anchor)
    for i in range(len(_MEDIANS)):
        x[1 + len(_LAGS) + i] = _median(recent[: _MEDIANS[i]], scratch) - anchor
    for i in range(means.size):
        gap = (1 - _MEAN_RATES[i]) * _or_zero(means[i] - anchor)
        x[RECENT - means.size + i], means[i] = gap, anchor + gap


@kernel
def _describe(
    recent: Array,
    means: Array,
    usual: Array,
    levels: Array,
    now: Array,
    ahead: Array,
    scratch: Array,
    anchors: Array,
    inputs: Array,
) -> None:
    for t in range(levels.size):
        x, anchor = inputs[t], levels[t]
        _describe_seasons(now[t], ahead[t], usual, scratch, x)
        if math.isnan(anchor):  # Through a gap, follow the longest season.
            anchor = recent[0] + (x[x.size - PER_SEASON + USUAL_STEP] if usual.size else 0.0)
        for first in range(RECENT, x.size, PER_SEASON):
            x[first + LAST_GAP] = _or_zero(x[first + LAST_GAP] - anchor)
            x[first + USUAL_GAP] = _or_zero(x[first + USUAL_GAP] - anchor)
        _describe_recent(recent, means, anchor, scratch, x)
        anchors[t] = anchor


@kernel
def _typical_sizes(state: Array, changes: Array, out: Array) -> None:
    s = state[0]
    for t in range(changes.size):
        if abs(changes[t]) > 0:  # So that a long flat stretch does not make all else look huge.
            s["rows"] += 1
            s["size"] += max(_SCALE_RATE, 1 / s["rows"]) * (abs(changes[t]) - s["size"])
        out[t] = s["size"]


class Features(Stage):
    def __init__(self, n_seasons: int, horizon: int, roots: bool) -> None:
        self.roots, self.size = roots, RECENT + PER_SEASON * n_seasons
        self._recent, self._means = np.full(_KEPT, np.nan), np.full(len(_MEAN_RATES), np.nan)
        self._usual, self._scale = np.full(n_seasons, np.nan), record("rows size")
        self._levels = Delay(horizon)
        self._ranges = 1 + horizon / 10  # A trend may go far beyond all that has been seen.

    def level(self, values: Array) -> Array:
        """Counts vary more when they are high, and their square roots do not."""
        return np.sign(values) * np.sqrt(np.abs(values)) if self.roots else values

    def value(self, levels: Array) -> Array:
        return levels * np.abs(levels) if self.roots else levels

    def step(self, past: Recalled) -> Described:
        n, bounds = past.values.size, (past.low[:, None, None], past.high[:, None, None])
        levels = self.level(past.values.clip(past.low, past.high))
        now, ahead = (self.level(table.clip(*bounds)) for table in (past.now, past.ahead))
        anchors, scales, inputs = np.empty(n), np.empty(n), np.empty((n, self.size))
        state, scratch = (self._recent, self._means, self._usual), np.empty(max(_KEPT, CYCLES))
        _describe(*state, levels, now, ahead, scratch, anchors, inputs)
        changes = levels - self._levels.push(levels)
        _typical_sizes(self._scale, changes, scales)
        inputs[:, 0] = scales
        reach = self._ranges * (self.level(past.high) - self.level(past.low))
        return Described(anchors, levels, changes, scales, reach, inputs)
