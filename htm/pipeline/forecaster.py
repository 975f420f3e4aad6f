"""Our read-out: two regressions on recent and seasonal values, blended with simple forecasts.

One regression has a single set of weights. In the other, the active columns and cells choose them.
Lastly those columns and cells vote for the value that followed them before.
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
from htm.pipeline.lookup import Lookup
from htm.pipeline.recall import Recalled
from htm.pipeline.regression import Regression
from htm.pipeline.stage import Delay, Stage

_FORGETTING, _PRIOR = 0.998, 0.2
_HANDICAP = 2.0  # Of all forecasts against the last value, which noise alone must not displace.
_SLACK = 1e-13  # Of the series' size. Where forecasts are exact, the interval allows for rounding.


class Made(NamedTuple):
    """What each row expects of the row a horizon later."""

    forecast: Array
    lower: Array
    upper: Array
    no_memory: Array


class Shares(NamedTuple):
    """What each source adds to the last value, in the latest forecast without the memory."""

    recent: float
    seasons: list[float]
    others: list[float]
    columns: float


def _simple_rules(n_seasons: int) -> list[tuple[int, ...]]:
    """Each simple forecast, as the features that it adds to the present value."""
    rules: list[tuple[int, ...]] = [(), *((i,) for i in range(MEDIANS.start, MEDIANS.stop))]
    for first in range(RECENT, RECENT + PER_SEASON * n_seasons, PER_SEASON):
        rules.append((first + LAST_GAP, first + LAST_MOVE))
        rules.append((first + USUAL_GAP, first + USUAL_MOVE))
    return rules


class _Head(Stage):
    """The part that differs with and without the memory."""

    def __init__(self, n_units: int, n_features: int, n_rules: int, horizon: int) -> None:
        self.context, self.blend = (
            Context(n_units, n_features, horizon),
            Blend(n_rules + 3, horizon, _HANDICAP),
        )
        self._lookup, self._with_vote = Lookup(n_units, horizon), Blend(2, horizon)
        self._units = Sets.empty(horizon)
        self.before_vote = self.after_vote = np.nan  # The latest forecast, as a level.

    def step(self, units: Sets, row: Described, simple: list[Array], regressed: Array) -> Array:
        units = Sets.joined([self._units, units])
        self._units = units.last(len(self._units))
        gated = self.context.step(units, row.inputs, row.changes, regressed)
        regressed, gated = (each.clip(-row.reach, row.reach) for each in (regressed, gated))
        changes = np.column_stack([*simple, regressed, gated, (regressed + gated) / 2])
        blended = self.blend.step(changes + row.anchors[:, None], row.levels)
        voted = self._lookup.step(units, row.levels, row.scales, blended)
        levels = self._with_vote.step(np.column_stack([blended, voted]), row.levels)
        self.before_vote, self.after_vote = float(blended[-1]), float(levels[-1])
        return levels


class Forecaster(Stage):
    """Forecasts each row twice: from the memory's cells, and from the pooler's columns alone."""

    def __init__(
        self, n_seasons: int, horizon: int, roots: bool, size: tuple[int, int], n_others: int
    ) -> None:
        """`size` is the memory's columns, and its cells to a column."""
        self._features = Features(n_seasons, horizon, roots)
        # Another model's forecast is one more feature, and one more simple forecast.
        n_features = self._features.size + n_others
        self._size, self._rules = size, _simple_rules(n_seasons)
        self._rules += [(feature,) for feature in range(self._features.size, n_features)]
        shape = n_features, len(self._rules), horizon
        self._regression = Regression(n_features, horizon, _FORGETTING, _PRIOR)
        self._with_memory = _Head(size[0] * (1 + size[1]), *shape)
        self._without = _Head(size[0], *shape)
        self._interval = Interval(horizon)
        self._forecasts = Delay(horizon)
        # At the latest row.
        self._inputs, self._anchor, self._floor = np.zeros(n_features), np.nan, -np.inf

    @property
    def roots(self) -> bool:
        return self._features.roots

    def step(
        self,
        past: Recalled,
        others: Array,
        columns: Sets,
        cells: Sets,
        coverage: float,
        learn: bool = True,
    ) -> Made:
        """`others` has a row for each other model: its forecasts, or NaN."""
        features = self._features
        row, simple = self._describe(past, others)
        seen = row.levels
        if not learn:
            nothing = np.full(seen.size, np.nan)
            row = row._replace(levels=nothing, changes=nothing)
        regressed = self._regression.step(row.inputs, row.changes, row.scales)
        units = columns_and_contexts(cells, *self._size)
        ours = self._with_memory.step(units, row, simple, regressed)
        without = self._without.step(columns, row, simple, regressed)
        reach = self._interval.step(seen, self._forecasts.push(ours), coverage)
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

    def _describe(self, past: Recalled, others: Array) -> tuple[Described, list[Array]]:
        """The features, and each rule's change. That is NaN where the rule has nothing to go by."""
        row = self._features.step(past)
        known = [np.True_] * (1 + MEDIANS.stop - MEDIANS.start)
        for seen in ~np.isnan(past.now[:, :, 0] + past.ahead[:, :, 0]).T:
            known += [seen, seen]
        changes = (self._features.level(others) - row.anchors).clip(-row.reach, row.reach)
        row = row._replace(inputs=np.column_stack([row.inputs, *np.nan_to_num(changes)]))
        known.extend(~np.isnan(changes))
        zero = np.zeros(row.anchors.size)
        simple = [sum((row.inputs[:, i] for i in rule), zero) for rule in self._rules]
        return row, [np.where(*pair, np.nan) for pair in zip(known, simple, strict=True)]

    def shares(self) -> Shares:
        head, regression = self._without, self._regression.weights
        *simple, regressed, gated, both = head.blend.weights
        chosen = regression if np.isnan(head.context.chosen[0]) else head.context.chosen
        weights = (regressed + both / 2) * regression + (gated + both / 2) * chosen
        for rule, weight in zip(self._rules, simple, strict=True):
            weights[list(rule)] += weight
        own = [0, *range(RECENT, self._features.size, PER_SEASON)]
        firsts = [*own, *range(self._features.size, weights.size)]
        moves = np.add.reduceat(weights * self._inputs, firsts)
        moves = np.append(moves, head.after_vote - head.before_vote)
        start, end = self._features.value(self._anchor + np.array([0, moves.sum()]))
        moves *= (end - start) / moves.sum() if moves.sum() else 0
        parts = moves.tolist()
        return Shares(parts[0], parts[1 : len(own)], parts[len(own) : -1], parts[-1])

    def outcomes(self) -> Array:
        """The values that the latest forecast would meet, were each recent miss to recur."""
        levels = self._forecasts.waiting[-1] + self._interval.misses()
        return self._features.value(levels).clip(self._floor)
