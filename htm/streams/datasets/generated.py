"""Series made from our own hash. Saved runs name them, so their values may never change."""

import numpy as np
from numpy.typing import NDArray

from htm.draws import below, mix
from htm.streams.datasets.entry import Dataset
from htm.streams.series import Series

Floats = NDArray[np.float64]

DAY = 48  # Rows.
ROWS = 3_000

_SPIKE = range(30 * DAY + 6, 30 * DAY + 8)
_OUTAGE = range(37 * DAY + 20, 37 * DAY + 28)
_STUCK = range(44 * DAY + 26, 44 * DAY + 46)
_SHIFT = range(50 * DAY + 12, 51 * DAY + 12)

# Demand at every second hour from midnight.
_WEEKDAY = (230, 170, 160, 330, 820, 640, 690, 620, 700, 930, 660, 410)
_WEEKEND = (340, 250, 180, 170, 260, 480, 660, 720, 680, 620, 560, 460)

# A machine's power, in watts. A programme is an opening, the shared middle, an ending and a rest.
_OPENINGS = ((2_000,), (1_200, 1_500), (800,))
_MIDDLE = (1_100, 500, 1_300, 900)
_ENDINGS = ((500, 250), (1_100, 1_500), (1_900,))
_STANDBY = 40
_SURGE, _WRONG_ENDING, _JAM = range(1_600, 1_601), range(1_997, 1_999), range(2_500, 2_516)


def _noise(key: int, n: int) -> Floats:
    """Nearly normal: twelve uniform draws summed, which is exact on every platform."""
    draws = mix(mix(np.full(1, key, np.uint64), 0), np.arange(12 * n, dtype=np.uint64))
    return (draws >> np.uint64(40)).reshape(n, 12).sum(axis=1) / 2**24 - 6


def _demand() -> Series:
    rows = np.arange(8 * 7 * DAY)
    knots = np.array([*(5 * _WEEKDAY + 2 * _WEEKEND), _WEEKDAY[0]], np.float64)
    knot, part = np.divmod(rows % (7 * DAY), 4)
    ease = (part / 4) ** 2 * (3 - 2 * part / 4)
    values = knots[knot] + (knots[knot + 1] - knots[knot]) * ease
    values *= 1 + 0.03 * _noise(1, rows.size)
    values[_SPIKE] += 750
    values[_OUTAGE] *= 0.1
    values[_STUCK] = values[_STUCK.start]
    values[_SHIFT] += 300
    times = np.datetime64("2024-01-01") + rows * np.timedelta64(30, "m")  # From a Monday.
    return Series(values.round(), times, column="demand")


def _machine() -> Series:
    picks = below(mix(np.full(1, 4, np.uint64), np.arange(ROWS, dtype=np.uint64)), len(_OPENINGS))
    steps = [watts for i in picks for watts in (*_OPENINGS[i], *_MIDDLE, *_ENDINGS[i], 0)]
    values = np.array(steps[:ROWS], np.float64)
    values[_SURGE] = 2_900
    values[_WRONG_ENDING] = _ENDINGS[1]  # In place of the first programme's.
    values[_JAM] = values[_JAM.start]
    return Series((_STANDBY + values + 8 * _noise(5, ROWS)).round(), column="power")


def _sine() -> Series:
    # Rounding hides the last digit, in which platforms' sines differ. Adding 0 clears -0.0.
    return Series(np.sin(2 * np.pi * (np.arange(ROWS) % 50) / 50).round(6) + 0.0)


GENERATED = (
    Dataset(
        "demand", "Half-hourly demand, with faults", "generated",
        "Generated, not real: eight weeks with a daily and a weekly rhythm, noise, and four "
        "planted faults (a spike, an outage, a stuck meter and a day's level shift).",
        _demand,
        faults=(
            ("spike", _SPIKE), ("outage", _OUTAGE), ("stuck meter", _STUCK), ("level shift", _SHIFT)
        ),
    ),
    Dataset(
        "machine", "A machine with three programmes", "generated",
        "Generated, not real: a machine runs three programmes in random order. All have the same "
        "four middle steps, so only how one began tells how it will end. Three faults are planted "
        "(a surge, a wrong ending and a jam).",
        _machine,
        faults=(("surge", _SURGE), ("wrong ending", _WRONG_ENDING), ("jam", _JAM)),
    ),
    Dataset(
        "sine", "Sine", "generated",
        "Generated, not real: a sine without noise, which repeats every 50 rows.",
        _sine,
    ),
    Dataset(
        "sawtooth", "Sawtooth", "generated",
        "Generated, not real: it climbs from 0 to 19 and drops back, so a late forecast shows.",
        lambda: Series(np.arange(ROWS, dtype=np.float64) % 20),
    ),
    Dataset(
        "random-walk", "Random walk", "generated",
        "Generated, not real: each value is the last plus noise, so the last value is the best "
        "possible forecast.",
        lambda: Series((100 + _noise(2, ROWS).cumsum()).round(3)),
    ),
    Dataset(
        "noise", "Pure noise", "generated",
        "Generated, not real: independent draws, in which there is nothing to learn but the mean.",
        lambda: Series(_noise(3, ROWS).round(3)),
    ),
)  # fmt: skip
