"""Our read-out: two regressions on recent and seasonal values, blended with simple forecasts.

One regression has a single set of weights. In the other, the active columns and cells choose them.
"""

from typing import NamedTuple

import numpy as np

from htm.memory import Sets
from htm.memory.kernels.layout import Array
from htm.pipeline.blend import Blend
from htm.pipeline.context import Context, columns_and_contexts
from htm.pipeline.features import (
    LAST_GAP,
    LAST_MOVE,
    MEDIANS,
    PER_SEASON,
    RECENT,
    USUAL_GAP,
    USUAL_MOVE,
    Described,
    Features,
)
from htm.pipeline.interval import Interval
from htm.pipeline.recall import Recalled
from htm.pipeline.regression import Regression
from htm.pipeline.stage import Delay, Stage

_FORGETTING, _PRIOR = 0.998, 0.2
_SLACK = 1e-13  # Of the series' size. Where forecasts are exact, the interval allows for rounding.


class Made(NamedTuple):
    """What each row expects of the row a horizon later."""

    forecast: Array
    lower: Array
    upper: Array
    no_memory: Array


def _simple_rules(n_seasons: int) -> list[tuple[int, ...]]:
    """Each simple forecast, as the inputs that it adds to the present value."""
    rules: list[tuple[int, ...]] = [(), *((i,) for i in range(MEDIANS.start, MEDIANS.stop))]
    for first in range(RECENT, RECENT + PER_SEASON * n_seasons, PER_SEASON):
        rules.append((first + LAST_GAP, first + LAST_MOVE))
        rules.append((first + USUAL_GAP, first + USUAL_MOVE))
    return rules


class _Head(Stage):
    """The part that differs with and without the memory."""

    def __init__(self, n_units: int, n_inputs: int, n_rules: int, horizon: int) -> None:
        self.context, self.blend = Context(n_units, n_inputs, horizon), Blend(n_rules + 3, horizon)

    def step(self, units: Sets, row: Described, simple: list[Array], regressed: Array) -> Array:
        gated = self.context.step(units, row.inputs, row.changes, regressed)
        regressed, gated = (each.clip(-row.reach, row.reach) for each in (regressed, gated))
        changes = np.column_stack([*simple, regressed, gated, (regressed + gated) / 2])
        return self.blend.step(changes + row.anchors[:, None], row.levels)


class Forecaster(Stage):
    def __init__(self, n_seasons: int, horizon: int, roots: bool, size: tuple[int, int]) -> None:
        """`size` is the memory's columns, and its cells to a column."""
        self._features = Features(n_seasons, horizon, roots)
        self._size, self._rules = size, _simple_rules(n_seasons)
        n_inputs, shape = self._features.size, (len(self._rules), horizon)
        self._regression = Regression(n_inputs, horizon, _FORGETTING, _PRIOR)
        self._with_memory = _Head(size[0] * (1 + size[1]), n_inputs, *shape)
        self._without = _Head(size[0], n_inputs, *shape)
        self._interval = Interval(horizon)
        self._forecasts = Delay(horizon)
        # At the latest row.
        self._inputs, self._anchor, self._floor = np.zeros(n_inputs), np.nan, -np.inf

    @property
    def roots(self) -> bool:
        return self._features.roots

    def step(
        self, past: Recalled, columns: Sets, cells: Sets, coverage: float, learn: bool = True
    ) -> Made:
        features = self._features
        row = seen = features.step(past)
        if not learn:
            nothing = np.full(row.levels.size, np.nan)
            row = row._replace(levels=nothing, changes=nothing)
        regressed = self._regression.step(row.inputs, row.changes, row.scales)
        zero = np.zeros(regressed.size)
        simple = [sum((row.inputs[:, i] for i in rule), zero) for rule in self._rules]
        units = columns_and_contexts(cells, *self._size)
        ours = self._with_memory.step(units, row, simple, regressed)
        without = self._without.step(columns, row, simple, regressed)
        reach = self._interval.step(seen.levels - self._forecasts.push(ours), coverage)
        # As a step from the last value, so that a constant is forecast without rounding.
        last = past.last.clip(past.low, past.high)
        levels = np.stack([ours, *(ours + reach), without])
        values = last + (features.value(levels) - features.value(features.level(last)))
        slack = _SLACK * np.maximum(np.abs(past.low), np.abs(past.high))
        values[1:3] += [-slack, slack]
        floor = np.where(past.low >= 0, 0.0, -np.inf)
        self._inputs, self._anchor = row.inputs[-1].copy(), float(row.anchors[-1])
        self._floor = float(floor[-1])
        return Made(*np.maximum(values, floor))

    def shares(self) -> Array:
        """What the recent rows, and then each season, add to the latest forecast without memory."""
        head, regression = self._without, self._regression.weights
        *simple, regressed, gated, both = head.blend.weights
        chosen = regression if np.isnan(head.context.chosen[0]) else head.context.chosen
        weights = (regressed + both / 2) * regression + (gated + both / 2) * chosen
        for rule, weight in zip(self._rules, simple, strict=True):
            weights[list(rule)] += weight
        firsts = [0, *range(RECENT, weights.size, PER_SEASON)]
        moves = np.add.reduceat(weights * self._inputs, firsts)
        start, end = self._features.value(self._anchor + np.array([0, moves.sum()]))
        return moves * ((end - start) / moves.sum() if moves.sum() else 0)

    def outcomes(self) -> Array:
        """The values that the latest forecast would meet, were each recent miss to recur."""
        levels = self._forecasts.waiting[-1] + self._interval.misses()
        return self._features.value(levels).clip(self._floor)
