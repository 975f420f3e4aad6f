"""A forecast's interval, from the forecaster's own recent misses (a conformal interval)."""

import math

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.stage import Delay, Stage, record

_KEPT = 500
_FEWEST = 8
_FAST_RATE, _SLOW_RATE, _SLOW_SHARE = 0.1, 0.005, 0.3
_LARGEST = 50.0  # In scales.


@inner
def _keep(ring: Array, ordered: Array, count: int, miss: float) -> None:
    """Put a miss in the place of the oldest, in both orders."""
    place, n = min(count, _KEPT), min(count + 1, _KEPT)
    if count >= _KEPT:
        place = 0
        while ordered[place] != ring[count % _KEPT]:
            place += 1
    while place and ordered[place - 1] > miss:
        ordered[place] = ordered[place - 1]
        place -= 1
    while place + 1 < n and ordered[place + 1] < miss:
        ordered[place] = ordered[place + 1]
        place += 1
    ordered[place] = ring[count % _KEPT] = miss


@kernel
def _scales(state: Array, misses: Array, out: Array) -> None:
    s = state[0]
    for t in range(misses.size):
        if not math.isnan(misses[t]):
            s["rows"] += 1
            s["fast"] += max(_FAST_RATE, 1 / s["rows"]) * (abs(misses[t]) - s["fast"])
            s["slow"] += max(_SLOW_RATE, 1 / s["rows"]) * (abs(misses[t]) - s["slow"])
        out[t] = s["fast"] + _SLOW_SHARE * (s["slow"] - s["fast"]) if s["rows"] else math.nan


@kernel
def _quantiles(
    state: Array, ring: Array, ordered: Array, coverage: float, misses: Array, out: Array
) -> None:
    s = state[0]
    for t in range(misses.size):
        if not math.isnan(misses[t]):
            _keep(ring, ordered, int(s["kept"]), misses[t])
            s["kept"] += 1
        n = min(int(s["kept"]), _KEPT)
        if n >= _FEWEST:
            # The next miss falls below the k-th of n with chance k / (n + 1).
            rank = max(int((n + 1) * (1 - coverage) / 2 + 1e-9), 1)
            out[0, t], out[1, t] = min(ordered[rank - 1], 0.0), max(ordered[n - rank], 0.0)


class Interval(Stage):
    """Each miss is measured in the misses just before it, so the interval widens in rough times."""

    def __init__(self, horizon: int) -> None:
        self._state, self._scales = record("rows fast slow kept"), Delay(horizon)
        self._ring, self._ordered = np.zeros(_KEPT), np.zeros(_KEPT)

    def step(self, misses: Array, coverage: float) -> Array:
        """How far below and above each new forecast to reach. `misses` are of earlier ones."""
        scales, out = np.empty(misses.size), np.full((2, misses.size), np.nan)
        _scales(self._state, misses, scales)
        with np.errstate(over="ignore"):
            scaled = (misses / np.maximum(self._scales.push(scales), 1e-300)).clip(
                -_LARGEST, _LARGEST
            )
        _quantiles(self._state, self._ring, self._ordered, float(coverage), scaled, out)
        return out * scales

    def misses(self) -> Array:
        """The recent misses, ascending, as large as they would be now. None if too few."""
        n = min(int(self._state["kept"][0]), _KEPT)
        return self._ordered[: n if n >= _FEWEST else 0] * self._scales.waiting[-1]
