"""Weighs several forecasts by how well each has done of late."""

import math

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.stage import Delay, Stage, record

# Losses are averaged over a long and a short time. Each one's ratio to the best counts so often.
_RATES, _POWERS = (0.005, 0.05), (15.0, 2.0)
_LEAST_WEIGHT = 0.02
_LARGEST = 20.0  # Times the worst mean loss. One upheaval must not decide the weights for good.


@inner
def _score(s: Array, losses: Array, forecasts: Array, value: float) -> None:
    s["rows"] += 1
    most = 0.0
    for i in range(forecasts.size):
        most = max(most, _LARGEST * losses[0, i])
    for span in range(len(_RATES)):
        rate = max(_RATES[span], 1 / s["rows"])
        for i in range(forecasts.size):
            loss = min(abs(forecasts[i] - value), most or math.inf)
            losses[span, i] += rate * (loss - losses[span, i])


@inner
def _weigh(s: Array, losses: Array, weights: Array) -> None:
    """In logarithms, so that a forecast without any loss does not make all weights 0."""
    power = min(_POWERS[0], 2 * math.sqrt(s["rows"]))  # Few rows prove little.
    best, total = -math.inf, 0.0
    for i in range(weights.size):
        slow, fast = math.log(losses[0, i] + 1e-300), math.log(losses[1, i] + 1e-300)
        weights[i] = -power * slow - _POWERS[1] * fast
        best = max(best, weights[i])
    for i in range(weights.size):
        weight = math.exp(weights[i] - best)
        weights[i] = weight if weight >= _LEAST_WEIGHT else 0.0
        total += weights[i]
    for i in range(weights.size):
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
        self.weights = np.eye(n_forecasts)[0].copy()
        self._losses = np.zeros((len(_RATES), n_forecasts))
        self._state, self._forecasts = record("rows"), Delay(horizon, n_forecasts)

    def step(self, forecasts: Array, values: Array) -> Array:
        """`values[t]` answers the forecasts of a horizon ago, or is NaN."""
        earlier, out = self._forecasts.push(forecasts), np.empty(values.size)
        _blend(self._state, self._losses, self.weights, earlier, values, forecasts, out)
        return out
