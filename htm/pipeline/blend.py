"""Weighs several forecasts by how well each has done of late."""

import math

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.stage import Delay, Stage, record

_RATE = 0.004
_SHARPNESS = 30.0
_LEAST_WEIGHT = 0.02


@inner
def _score(s: Array, losses: Array, forecasts: Array, value: float) -> None:
    s["rows"] += 1
    rate = max(_RATE, 1 / s["rows"])
    for i in range(losses.size):
        losses[i] += rate * (abs(forecasts[i] - value) - losses[i])


@inner
def _weigh(s: Array, losses: Array, weights: Array) -> None:
    best, total = losses[0], 0.0
    for i in range(losses.size):
        best = min(best, losses[i])
    sharpness = min(_SHARPNESS, 2 * math.sqrt(s["rows"]))  # Few rows prove little.
    for i in range(losses.size):
        weight = (best / losses[i]) ** sharpness if losses[i] else 1.0
        weights[i] = weight if weight >= _LEAST_WEIGHT else 0.0
        total += weights[i]
    for i in range(losses.size):
        weights[i] /= total


@kernel
def _blend(
    state: Array,
    losses: Array,
    weights: Array,
    earlier: Array,
    values: Array,
    forecasts: Array,
    out: Array,
) -> None:
    for t in range(values.size):
        if not math.isnan(values[t] + earlier[t, 0]):
            _score(state[0], losses, earlier[t], values[t])
            _weigh(state[0], losses, weights)
        out[t] = first = forecasts[t, 0]
        for i in range(1, weights.size):
            out[t] += weights[i] * (forecasts[t, i] - first)


class Blend(Stage):
    """Until it has scored a row, it trusts the first forecast alone."""

    def __init__(self, n_forecasts: int, horizon: int) -> None:
        self.weights, self._losses = np.eye(n_forecasts)[0].copy(), np.zeros(n_forecasts)
        self._state, self._forecasts = record("rows"), Delay(horizon, n_forecasts)

    def step(self, forecasts: Array, values: Array) -> Array:
        """`values[t]` answers the forecasts of a horizon ago, or is NaN."""
        earlier, out = self._forecasts.push(forecasts), np.empty(values.size)
        _blend(self._state, self._losses, self.weights, earlier, values, forecasts, out)
        return out
