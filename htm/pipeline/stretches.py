"""How far the latest value, and the latest stretches of values, are from any seen before.

These are nearest-neighbour distances: for stretches, what is also called a left matrix profile.
"""

import math

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.stage import Stage, record

KEPT = 8_192  # Values.
LENGTHS = 8, 64, 512  # Rows in a stretch.
_RING = KEPT + LENGTHS[-1] + 1
_REFRESH_EVERY = 1_024  # Rows.
_FARTHEST = 1e3  # Ranges. A wilder value would leave its rounding error in the running sums.
_HIGHEST_BITS = np.iinfo(np.int64).max


@inner
def _bits(number: float) -> int:
    """Positive floats are ordered as their bits are, and only a minimum of integers vectorises."""
    return np.float64(number).view(np.int64)  # type: ignore[return-value]


@inner
def _float(bits: int) -> float:
    return np.int64(max(bits, 0)).view(np.float64)


@inner
def _nearest_value(earlier: Array, value: float) -> float:
    least = _HIGHEST_BITS
    for lag in range(earlier.size):
        least = min(least, _bits(abs(earlier[lag] - value)))
    return _float(least)


@inner
def _nearest_stretch(past: Array, length: int, sums: Array, known: int) -> float:
    """`sums[i]` is the squared distance from the stretch that ended `length` + i rows earlier."""
    entering, leaving, least = past[length:], past[2 * length :], _HIGHEST_BITS
    new, old = past[0], past[length]
    whole = min(known - 2 * length + 1, KEPT - length)
    for i in range(max(whole - 1, 0)):
        sums[i] += (new - entering[i]) ** 2 - (old - leaving[i]) ** 2
        least = min(least, _bits(sums[i]))
    if whole < 1:
        return math.nan
    _sum_afresh(past, length, sums, whole - 1, whole)
    return math.sqrt(_float(min(least, _bits(sums[whole - 1]))) / length)


@inner
def _sum_afresh(past: Array, length: int, sums: Array, first: int, stop: int) -> None:
    for i in range(first, stop):
        total = 0.0
        for j in range(length):
            total += (past[j] - past[length + i + j]) ** 2
        sums[i] = total


@inner
def _likeliest(past: Array, sums: Array, known: int) -> float:
    """What followed the closest stretch of the longest length so far, or else the last value."""
    lag = 1
    for k in range(len(LENGTHS)):
        best = math.inf
        for i in range(min(known - 2 * LENGTHS[k] + 1, KEPT - LENGTHS[k])):
            if sums[k, i] < best:
                best, lag = sums[k, i], LENGTHS[k] + i
    return past[lag - 1]


@inner
def _refresh(s: Array, past: Array, sums: Array, known: int) -> None:
    """Forget what values that are no longer kept did to the range, and to the sums' rounding."""
    s["least"] = s["most"] = past[0]
    for lag in range(min(known, KEPT)):
        s["least"], s["most"] = min(s["least"], past[lag]), max(s["most"], past[lag])
    for k in range(len(LENGTHS)):
        _sum_afresh(past, LENGTHS[k], sums[k], 0, KEPT - LENGTHS[k])


@kernel
def _compare(
    state: Array, ring: Array, sums: Array, values: Array, low: Array, high: Array, out: Array
) -> None:
    """`ring` runs backwards and holds each value twice, so the past is always one slice of it."""
    s = state[0]
    for t in range(values.size):
        value, known = values[t], int(s["known"])
        past, missing = ring[(1 - known) % _RING :], math.isnan(value)
        if missing and not known:
            continue
        if missing:
            value = _likeliest(past, sums, known)
        elif known:
            out[0, t] = min(s["span"], s["most"] - s["least"])
            out[1, t] = _nearest_value(past[: min(known, KEPT)], value)
            reach = _FARTHEST * (high[t] - low[t])
            value = min(max(value, low[t] - reach), high[t] + reach)
        else:
            s["least"] = s["most"] = value
        place = -known % _RING
        ring[place] = ring[place + _RING] = value
        s["known"], s["span"] = known + 1, high[t] - low[t]
        s["least"], s["most"] = min(s["least"], value), max(s["most"], value)
        for k in range(len(LENGTHS)):
            distance = _nearest_stretch(ring[place:], LENGTHS[k], sums[k], known + 1)
            out[2 + k, t] = math.nan if missing else distance
        if known > _RING and known % _REFRESH_EVERY == 0:
            _refresh(s, ring[place:], sums, known + 1)


class Stretches(Stage):
    """A missing value is filled in with the likeliest, so that a gap does not shift what follows.

    >>> values = np.append(np.arange(200.0) % 10, 4)
    >>> Stretches().step(values, 0 * values, 0 * values + 9)[:, -2:].round(2).tolist()
    [[9.0, 9.0], [0.0, 0.0], [0.0, 1.41], [0.0, 0.5], [nan, nan]]
    """

    def __init__(self) -> None:
        self._state = record("known span least most")
        self._ring, self._sums = np.zeros(2 * _RING), np.zeros((len(LENGTHS), KEPT))

    def step(self, values: Array, low: Array, high: Array) -> Array:
        """For each row: the range before it, its value's distance, and each stretch's.

        A stretch's is a root mean square. `low` and `high` are as in `Recalled`. NaN is "none".
        """
        out = np.full((2 + len(LENGTHS), values.size), np.nan)
        _compare(self._state, self._ring, self._sums, values, low, high, out)
        return out
