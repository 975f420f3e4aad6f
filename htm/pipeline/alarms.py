"""From evidence to scores and alarms, with one alarm for each event. Also Numenta's rule."""

import math
from typing import NamedTuple

import numpy as np

from htm.compiled import kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.likelihood import log_likelihood
from htm.pipeline.rows import EVIDENCE
from htm.pipeline.stage import Stage, record

QUIET_ROWS = 64  # Rows over the threshold that follow each other this closely are one event.
RANGE_BAR = 0.05  # Of the range. From Numenta's detector.
_STEEPNESS = 4  # Ordinary rows have over half the evidence for an alarm, and should look calm.
_STRONGEST = 1e3


class Verdicts(NamedTuple):
    """A row is an alarm exactly when its score reaches the threshold."""

    scores: Array  # NaN until there is one.
    alarms: Array
    evidence: Array  # For an alarm, its chief cause's place in `EVIDENCE`. Otherwise 0.


def score_of(strengths: Array) -> Array:
    """From 0 to 1, and 0.5 at a strength of 1."""
    steep = np.minimum(strengths, _STRONGEST) ** _STEEPNESS
    return steep / (1 + steep)


@kernel
def _mark_repeats(state: Array, strengths: Array, over: Array, repeats: Array) -> None:
    s = state[0]
    for t in range(strengths.size):
        s["quiet"] = max(s["quiet"] - 1, 0)
        if over[t]:
            highest = s["highest"] if s["quiet"] else 0.0
            repeats[t] = strengths[t] <= 2 * highest
            s["quiet"], s["highest"] = QUIET_ROWS + 1, max(highest, strengths[t])


class Events(Stage):
    """A repeat within an event has its score turned down, unless its strength has doubled.

    >>> Events().step(np.array([0.5, 1, 1.5, 4]), 0.5).round(2).tolist()
    [0.06, 0.5, 0.21, 1.0]
    """

    def __init__(self) -> None:
        self._state = record("quiet highest")
        self.repeat = False  # Whether the latest row was one.

    def step(self, strengths: Array, threshold: float) -> Array:
        scores, repeats = score_of(strengths), np.zeros(strengths.size, bool)
        _mark_repeats(self._state, strengths, scores >= threshold, repeats)
        self.repeat = bool(repeats[-1:].any())
        return np.where(repeats, scores * threshold / 2, scores)


class Range(Stage):
    """The least and the most of all earlier values.

    >>> Range().step(np.array([0, 10, 5, 12])).tolist()
    [[nan, 10.0, 0.0, 2.0], [nan, 0.0, 10.0, 10.0]]
    """

    def __init__(self) -> None:
        self._least = self._most = math.nan

    def step(self, values: Array) -> Array:
        """How far each value lies outside the range before it, and how wide that range was."""
        least = np.fmin.accumulate(np.append(self._least, values))
        most = np.fmax.accumulate(np.append(self._most, values))
        self._least, self._most = float(least[-1]), float(most[-1])
        beyond = np.maximum(np.maximum(values - most[:-1], least[:-1] - values), 0)
        return np.stack([beyond, (most - least)[:-1]])


def is_outside(beyond: Array, widths: Array) -> Array:
    """The min/max rule, which Numenta calls a spatial anomaly."""
    return (beyond > RANGE_BAR * widths) & (widths > 0)


def numentas_verdicts(likelihoods: Array, outside: Array, threshold: float) -> Verdicts:
    """The logarithm of the likelihood, or 1 outside the range."""
    scores = np.where(outside, 1.0, log_likelihood(likelihoods))
    causes = np.where(outside, EVIDENCE.index("out of range"), EVIDENCE.index("bursting"))
    return Verdicts(scores, scores >= threshold, causes * (scores >= threshold))
