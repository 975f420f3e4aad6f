"""Seasonal recursive least squares: the plain method that a forecaster has to beat."""

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline.recall import Recalled
from htm.pipeline.regression import Regression
from htm.pipeline.stage import Delay, Stage

_FORGETTING, _PRIOR = 0.9995, 100.0
_LONG_CYCLES = 3
_LARGEST = 1e15  # In units. Beyond, the arithmetic would overflow.


class SeasonalRLS(Stage):
    """Least squares on a constant, the last three values, and both the present's and the target's
    value one of each shorter season ago, and one to three of the longest season ago.
    """

    def __init__(self, n_seasons: int, horizon: int, typical: Array) -> None:
        """It works in units of the `typical` values' spread, from their mean."""
        known = typical[~np.isnan(typical)]
        self._centre = float(known.mean())
        self._unit = max(float(known.std() if np.ptp(known) else abs(self._centre) or 1), 1e-50)
        shorter = [(season, 0) for season in range(n_seasons - 1)]
        longest = [(n_seasons - 1, cycle) for cycle in range(_LONG_CYCLES if n_seasons else 0)]
        self._lags = (*shorter, *longest)
        self._regression = Regression(4 + 2 * len(self._lags), horizon, _FORGETTING, _PRIOR)
        self._one_back, self._two_back = Delay(1), Delay(2)

    def step(self, past: Recalled) -> Array:
        last = past.last
        lagged = [last, self._one_back.push(last), self._two_back.push(last)]
        for table in (past.now, past.ahead):
            stand_in = last  # For a lag that has not been seen, the one before it.
            for season, cycle in self._lags:
                seen = table[:, season, cycle]
                lagged.append(stand_in := np.where(np.isnan(seen), stand_in, seen))
        centred = self._in_units(np.column_stack(lagged))
        inputs = np.column_stack([np.ones(last.size), centred])
        inputs = np.where(np.isnan(inputs), inputs[:, 1:2], inputs)
        return self._centre + self._unit * self._regression.step(
            inputs, self._in_units(past.values)
        )

    def _in_units(self, values: Array) -> Array:
        return ((values - self._centre) / self._unit).clip(-_LARGEST, _LARGEST)
