"""Either task as rows of numbers to learn from."""

from typing import NamedTuple

import numpy as np

from htm.experiments.baselines.models import Array


class Examples(NamedTuple):
    """Row t's target may be used for the outputs of row t + `delay` and later, and never sooner."""

    inputs: Array
    targets: Array
    taught: Array  # Whether the row is one to learn from.
    resets: Array  # Whether all earlier inputs are forgotten.
    delay: int

    def known(self, row: int, window: int) -> range:
        """The latest rows whose targets have arrived when `row` is predicted."""
        stop = max(row - self.delay + 1, 0)
        return range(max(stop - window, 0), stop)


def since_reset(resets: Array) -> Array:
    """How many earlier rows each row may look back on.

    >>> since_reset(np.array([False, False, True, False])).tolist()
    [0, 1, 0, 1]
    """
    rows = np.arange(resets.size)
    return rows - np.maximum.accumulate(np.where(resets, rows, 0))


def lagged(inputs: Array, resets: Array, lags: int) -> Array:
    """Each row beside those before it, latest first. What lies before a reset is 0."""
    rows, back = np.arange(len(inputs))[:, None], np.arange(lags)
    found = inputs[np.maximum(rows - back, 0)]
    found[back > since_reset(resets)[:, None]] = 0
    return found.reshape(len(inputs), -1)
