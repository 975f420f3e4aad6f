"""The paper's scores: hits among the top K symbols, and the taxi's MAPE and NLL."""

import numpy as np

from htm.draws import mix
from htm.streams.codes import TIES, Array, keys

WINDOW = 100  # Predictions that a curve averages, and that "perfect" needs in a row.
_LEAST_PROBABILITY = 0.01


def top_hits(scores: Array, elements: Array, steps: Array, seed: int) -> Array:
    """Whether each element was among the K highest of its row of scores, K being its futures.

    Ties are broken at random, by the step, and so alike for every model. Under a grammar, the
    other symbol that it allows is a hit too.
    """
    luck = mix(keys(seed, TIES, steps)[:, None], np.arange(scores.shape[1]))
    ranks = np.lexsort((luck, -scores)).argsort(axis=1)
    rows = np.arange(steps.size)
    best = np.minimum(ranks[rows, elements["symbol"]], ranks[rows, elements["also"]])
    return best < elements["futures"]


def trailing_sums(values: Array, ends: Array, window: int) -> Array:
    """For each end, the sum of up to `window` values before it."""
    running = np.append(0, values.cumsum())
    return running[ends] - running[(ends - window).clip(0)]


def trailing_means(hits: Array, ends: Array, window: int = WINDOW) -> Array:
    """
    >>> trailing_means(np.array([1, 0, 0]), np.arange(4), window=2).tolist()
    [nan, 1.0, 0.5, 0.0]
    """
    with np.errstate(invalid="ignore"):
        return trailing_sums(hits, ends, window) / ends.clip(max=window)


def first_perfect(hits: Array, shown: Array) -> float:
    """The entry of `shown` at which a hundred hits in a row are first complete, or NaN."""
    perfect = np.flatnonzero(trailing_sums(hits, np.arange(1, hits.size + 1), WINDOW) == WINDOW)
    return float(shown[perfect[0]]) if perfect.size else np.nan


def mean(values: Array) -> float:
    return float(values.mean()) if values.size else np.nan


def mape(actual: Array, forecasts: Array) -> float:
    """Σ|y − ŷ| / Σ|y|: a ratio of sums, not a mean of ratios.

    >>> mape(np.array([1, 99]), np.array([2, 99]))
    0.01
    """
    return mean(np.abs(actual - forecasts)) / mean(np.abs(actual))


def nll(probabilities: Array) -> float:
    """The mean of −ln max(p, 0.01), p being what was given to the bucket that came."""
    return mean(-np.log(np.maximum(probabilities, _LEAST_PROBABILITY)))
