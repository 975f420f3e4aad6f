"""The signs of trouble in a row, each against a bar that habituates.

A bar follows the fading peak of its own sign, so what keeps happening stops being news.
"""

import math
from typing import NamedTuple

import numpy as np

from htm.compiled import inner, kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.stage import Stage, record

VALUE, RANGE, SEASON, SHORT_SHAPE, SHAPE, LONG_SHAPE, MISS, FLAT, BURSTS = SIGNS = range(9)
_LATE = 64  # Rows. Patterns' peaks learn this late, or a slow fault would lift its own bar.
_WATCHED = 32  # Rows, before a pattern counts.
_YOUNG = 100  # Rows. Bars are twice as high here, since few peaks have been seen.
_SLOW_RATE, _NOISE_RATE, _SEASON_RATE = 0.002, 0.02, 0.1  # Of running means.
_LATEST_PART = 5  # While a series is young, its spread is that of about its latest fifth.
_UNREPEATED = 2.0  # A series has no rhythm if its stretches miss by half its deviation.
_FLAT_FADING, _FLAT_PEAKS, _LEAST_FLAT = math.exp(-1 / 5_000), 2.0, 8.0
_MOST_BURSTS = 5.0  # Deviations.
_EXCUSED = 32  # Rows after a gap, in which the memory bursts with nothing amiss.


class Tuning(NamedTuple):
    """The constants that matter most on NAB. `benchmarks.nab` cross-validates them."""

    value_bar: float = 0.4  # In peaks.
    pattern_bar: float = 5.5
    value_floor: float = 0.06  # Of the range. Added to a peak, so a clean series is not touchy.
    pattern_floor: float = 0.003
    value_memory: float = 100.0  # Rows, in which a peak fades by 1/e.
    pattern_memory: float = 1_500.0
    youth: float = 3.0  # Until then, a pattern's peak fades as its age, to this power.
    growth: float = 1.7  # A sign lifts its peak to at most this many times what it met.
    noise_share: float = 3.0  # See `_allowance`.
    rhythm_share: float = 6.0
    bursts_share: float = 0.25  # Of an alarm, at the most: a memory bursts on clean cycles too.


class Measured(NamedTuple):
    """An entry for each row. NaN is "none"."""

    values: Array
    spans: Array  # The range before the row.
    nearest: Array  # The distance to the nearest earlier value.
    short: Array  # And to the nearest earlier stretch of each length.
    medium: Array
    long: Array
    beyond: Array  # The distance outside the earlier range.
    stray: Array  # The distance from earlier seasons.
    misses: Array  # Of our forecast.
    bursts: Array  # In deviations above the usual.


@inner
def _value_bar(own: Array, size: float, span: float, allowance: float, tuning: Tuning) -> float:
    """A wild value counts as one range, so that it does not deafen the detector for good."""
    usual = own["peak"] + tuning.value_floor * span
    own["age"] += 1
    lesson = min(size, span, tuning.growth * usual)
    own["peak"] = max(own["peak"] * (1 - 1 / tuning.value_memory), lesson)
    return tuning.value_bar * (usual * (1 + _YOUNG / own["age"]) + allowance)


@inner
def _pattern_bar(own: Array, waiting: Array, size: float, span: float, tuning: Tuning) -> float:
    usual = own["peak"] + tuning.pattern_floor * span
    age, learned = int(own["age"]), int(own["learned"])
    own["age"] += 1
    bar, lesson = math.inf, min(size, span)
    if age >= _WATCHED + own["wait"]:
        bar = tuning.pattern_bar * usual * (1 + _YOUNG / age)
        lesson = min(lesson, tuning.growth * usual)
    waiting[age % waiting.size] = lesson
    if learned <= age - min(_LATE, age // 4):
        own["learned"] += 1
        fading = max(1 / tuning.pattern_memory, tuning.youth / (learned + 1 + tuning.youth))
        own["peak"] = max(own["peak"] * (1 - fading), waiting[learned % waiting.size])
    return bar


@inner
def _allowance(s: Array, tuning: Tuning) -> float:
    """A new value is no news within the usual noise, nor where the series mostly repeats itself.

    There the shapes tell better, and new values are only the cycle sampled at other points.
    """
    rhythm = max(math.sqrt(s["variance"]) - _UNREPEATED * math.sqrt(s["mismatch"]), 0.0)
    return tuning.noise_share * s["noise"] + tuning.rhythm_share * rhythm


@inner
def _follow_spread(s: Array, value: float, span: float, mismatch: float, noise: float) -> None:
    s["rows"] += 1
    rate = max(_SLOW_RATE, _LATEST_PART / (s["rows"] + _LATEST_PART - 1))
    gap = min(max(value - s["mean"], -span), span)
    s["mean"] += rate * gap
    s["variance"] += rate * (gap**2 - s["variance"])
    mismatch = abs(gap) if math.isnan(mismatch) else min(mismatch, span)
    s["mismatch"] += rate * (mismatch**2 - s["mismatch"])
    if span and noise > 0:  # A geometric mean, which spikes hardly move.
        noise = min(noise, span)
        s["noise"] = s["noise"] * (noise / s["noise"]) ** _NOISE_RATE if s["noise"] else noise


@inner
def _flat(s: Array, value: float, span: float) -> tuple[float, float]:
    """By how many rows the value has stood still for longer than of late, and the bar for that."""
    same = s["rows"] > 0 and value == s["last"]
    s["longest"] = max(s["longest"] * _FLAT_FADING, 0.0 if same else s["flat"])
    s["flat"], s["last"] = s["flat"] + 1 if same else 1, value
    size = max(s["flat"] - max(s["longest"], 1.0), 0.0) if span else 0.0
    bar = max(_LEAST_FLAT, _FLAT_PEAKS * s["longest"])
    return size, max(bar, size**2 / (4 * bar))  # At four times the bar, flat has become normal.


@kernel
def _weigh(
    state: Array,
    peaks: Array,
    waiting: Array,
    tuning: Tuning,
    rows: Measured,
    sizes: Array,
    bars: Array,
) -> None:
    s = state[0]
    for t in range(rows.values.size):
        value, span, size, bar = rows.values[t], rows.spans[t], sizes[t], bars[t]
        s["excused"] = max(s["excused"] - 1, _EXCUSED if math.isnan(value) else 0)
        if math.isnan(value):
            continue
        if s["rows"]:
            size[VALUE], size[RANGE] = rows.nearest[t], rows.beyond[t]
        else:
            s["mean"], span = value, 0.0
        for sign in range(VALUE, RANGE + 1):
            bar[sign] = _value_bar(peaks[sign], size[sign], span, _allowance(s, tuning), tuning)
        stray = rows.stray[t]
        if not math.isnan(stray):
            s["stray"] += _SEASON_RATE * (min(stray, 2 * span) - s["stray"])
            stray = s["stray"]
        patterns = stray, rows.short[t], rows.medium[t], rows.long[t], rows.misses[t]
        for k in range(len(patterns)):
            if not math.isnan(patterns[k]):
                size[SEASON + k] = patterns[k]
                bar[SEASON + k] = _pattern_bar(
                    peaks[SEASON + k], waiting[k], patterns[k], span, tuning
                )
        size[FLAT], bar[FLAT] = _flat(s, value, span)
        if rows.bursts[t] > 0 and not s["excused"]:
            size[BURSTS] = rows.bursts[t]
        bar[BURSTS] = max(_MOST_BURSTS, size[BURSTS]) / tuning.bursts_share
        _follow_spread(s, value, span, rows.medium[t], rows.short[t] + tuning.pattern_floor * span)


class Signs(Stage):
    def __init__(self, tuning: Tuning | None = None) -> None:
        self._tuning = tuning or Tuning()
        self._state = record("rows last flat longest mean variance mismatch noise stray excused")
        self._peaks = record("age learned peak wait").repeat(MISS + 1)
        self._peaks["wait"][MISS] = _YOUNG  # The forecaster is still learning.
        self._waiting = np.zeros((MISS - SEASON + 1, _LATE + 1))

    def excuse_bursts(self) -> None:
        """New encoders make the memory burst, as a gap does, with nothing amiss in the data."""
        self._state["excused"] = 10 * _EXCUSED

    def forget_seasons(self, rows: int) -> None:
        """Distances from new seasons are of another size: watch so many rows of them first."""
        self._peaks[SEASON] = 0
        self._peaks["wait"][SEASON] = rows

    def step(self, rows: Measured) -> tuple[Array, Array]:
        """Sizes and bars, as [row, sign]. A sign that meets its bar is enough for an alarm."""
        shape = rows.values.size, len(SIGNS)
        sizes, bars = np.zeros(shape), np.full(shape, np.inf)
        _weigh(self._state, self._peaks, self._waiting, self._tuning, rows, sizes, bars)
        return sizes, bars
