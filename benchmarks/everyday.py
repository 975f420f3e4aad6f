"""Detectors on generated everyday series: outages, spikes and leaks, and silence under growth.

    python -m benchmarks.everyday [--detectors habituating numenta …] [--series N] [--seed N]

Each kind is drawn at many lengths, scales and levels of noise. Seeds below 2,000 were used in
development.
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from htm.runs.series import detectors
from htm.streams import Series

MONTHLY = 0  # In place of the minutes between rows.
AFTERMATH = 30  # Rows after a fault, in which an alarm is not counted as false.


class Case(NamedTuple):
    values: np.ndarray
    minutes: int
    faults: tuple[slice, ...] = ()

    @property
    def series(self) -> Series:
        rows = np.arange(self.values.size)
        if self.minutes == MONTHLY:
            return Series(self.values, (np.datetime64("2005-01") + rows).astype("M8[D]"))
        return Series(self.values, np.datetime64("2024-01-08T00:00") + rows * self.minutes)

    def tally(self, alarms: np.ndarray) -> tuple[int, int]:
        """How many faults were caught, and how many alarms were false after the first day."""
        false = alarms.copy()
        false[: 1_440 // self.minutes if self.minutes else 0] = False
        for rows in self.faults:
            false[rows.start : rows.stop + AFTERMATH] = False
        return sum(bool(alarms[rows].any()) for rows in self.faults), int(false.sum())


def daily_cycle(rng: Generator, days: int = 14) -> Case:
    minutes = int(rng.choice([5, 15, 60]))
    turn = 2 * np.pi * (np.arange(days * 1_440 // minutes) * minutes / 1_440 + rng.random())
    wave = np.sin(turn) + rng.uniform(0, 0.4) * np.sin(2 * turn + 1)
    noise = rng.normal(0, rng.uniform(0.02, 0.12), turn.size)
    return Case(10 ** rng.uniform(-2, 5) * (1 + rng.uniform(0.15, 0.35) * (wave + noise)), minutes)


def spike(rng: Generator) -> Case:
    values, minutes, _ = daily_cycle(rng)
    row = int(rng.uniform(0.4, 0.98) * values.size)
    values[row] += rng.uniform(2, 6) * np.ptp(values)
    return Case(values, minutes, (slice(row, row + 1),))


def dip_at_peak(rng: Generator) -> Case:
    """For a row or three, the busiest hour is as quiet as the night. The series may be growing."""
    values, minutes, _ = daily_cycle(rng, days=21)
    day = 1_440 // minutes
    values *= np.linspace(1, rng.choice([1, 2]), values.size)
    midnight = day * int(rng.integers(10, 20))
    today = values[midnight : midnight + day]
    start = midnight + int(today.argmax())
    values[rows := slice(start, start + int(rng.integers(1, 4)))] = today.min()
    return Case(values, minutes, (rows,))


def leak(rng: Generator) -> Case:
    values, minutes, _ = daily_cycle(rng, days=30)
    start = int(rng.uniform(0.5, 0.8) * values.size)
    values[rows := slice(start, start + 48)] *= rng.uniform(1.6, 2.2)
    return Case(values, minutes, (rows,))


def _repeated(rng: Generator, rows: int, count: int, length: int) -> tuple[slice, ...]:
    """In the last three quarters, with at least 20 rows between them."""
    starts = np.sort(rng.choice(np.arange(rows // 4, rows - length, length + 20), count, False))
    return tuple(slice(start, start + length) for start in starts)


def repeated_outages(rng: Generator) -> Case:
    values, minutes, _ = daily_cycle(rng, days=21)
    length = int(rng.integers(1, 2 + values.size // 300))
    faults = _repeated(rng, values.size, int(rng.integers(5, 11)), length)
    left = rng.choice([0, 0.05]) * values.mean()
    for rows in faults:
        values[rows] = left
    return Case(values, minutes, faults)


def daytime_outages(rng: Generator) -> Case:
    """Hourly counts that are near 0 each night, and fall to 0 on eight afternoons."""
    hours = np.arange(24 * 50)
    rate = (1.05 - np.cos(2 * np.pi * (hours - 2) / 24)) * np.where(hours // 24 % 7 < 5, 1, 0.7)
    values = rng.poisson(rate * 10 ** rng.uniform(2, 4) * rng.normal(1, 0.05, hours.size))
    starts = 24 * np.sort(rng.choice(np.arange(10, 50), 8, False)) + rng.integers(11, 16, 8)
    for rows in (faults := tuple(slice(start, start + rng.integers(1, 5)) for start in starts)):
        values[rows] = 0
    return Case(values.astype(float), 60, faults)


def long_outages(rng: Generator) -> Case:
    values = rng.normal(100, rng.uniform(1, 8), 4_000)
    left = rng.choice([0, 0.3])
    for rows in (faults := _repeated(rng, values.size, 8, int(rng.integers(5, 40)))):
        values[rows] *= left
    return Case(values, int(rng.choice([1, 5, 60])), faults)


def repeated_standstills(rng: Generator) -> Case:
    values = rng.uniform(1, 8, 3_000).round(1)
    busy = rng.random(values.size) < rng.uniform(0.05, 0.15)
    values[busy] = rng.uniform(40, 100, busy.sum()).round(1)
    for rows in (faults := _repeated(rng, values.size, 4, int(rng.integers(30, 70)))):
        values[rows] = 0
    return Case(values, 5, faults)


def monthly_growth(rng: Generator) -> Case:
    months = np.arange(rng.integers(100, 240))
    year = 1 + rng.normal(0, 0.05, 12) + rng.uniform(0, 0.4) * (np.arange(12) == 11)
    trend = rng.uniform(1.003, 1.012) ** months
    return Case(1_000 * trend * year[months % 12] * rng.normal(1, 0.015, months.size), MONTHLY)


def short_monthly(rng: Generator) -> Case:
    values, row = monthly_growth(rng).values[:48], int(rng.integers(32, 48))
    values[row] *= rng.choice([0.2, 2.5])
    return Case(values, MONTHLY, (slice(row, row + 1),))


def solar_spring(rng: Generator) -> Case:
    hours = np.arange(24 * 120)
    sun = np.maximum(np.sin(2 * np.pi * (hours - 6) / 24), 0).round(9)
    clouds = rng.uniform(rng.uniform(0.3, 0.7), 1, 120).repeat(24)
    return Case(sun * clouds * np.linspace(100, rng.uniform(400, 1_800), hours.size), 60)


def steady_growth(rng: Generator) -> Case:
    values, minutes, _ = daily_cycle(rng)
    return Case(values * np.geomspace(1, rng.uniform(1.5, 4), values.size), minutes)


def noise(rng: Generator) -> Case:
    return Case(rng.normal(rng.uniform(0, 100), 1, 2_000), int(rng.choice([5, 60])))


def sparse_counts(rng: Generator) -> Case:
    return Case(rng.poisson(10 ** rng.uniform(-1.5, 0.5), 2_000).astype(float), 60)


def random_walk(rng: Generator) -> Case:
    return Case(100 + rng.normal(0, 1, 2_000).cumsum(), 60)


KINDS: tuple[Callable[[Generator], Case], ...] = (
    spike,
    dip_at_peak,
    leak,
    repeated_outages,
    daytime_outages,
    long_outages,
    repeated_standstills,
    short_monthly,
    daily_cycle,
    monthly_growth,
    solar_spring,
    steady_growth,
    noise,
    sparse_counts,
    random_walk,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detectors", nargs="+", default=[detectors.DEFAULT])
    parser.add_argument("--series", type=int, default=20, help="of each kind")
    parser.add_argument("--seed", type=int, default=2_000, help="of the first series")
    options = parser.parse_args()
    for name in options.detectors:
        print(f"{name:22} {'Faults':>7} {'Caught':>7} {'False alarms':>13} {'Rows':>8}")
        for kind in KINDS:
            cases = [kind(np.random.default_rng(options.seed + i)) for i in range(options.series)]
            tallies = [case.tally(detectors.scores(name, case.series) >= 0.5) for case in cases]
            caught, false = np.sum(tallies, axis=0)
            faults, rows = np.sum([(len(c.faults), c.values.size) for c in cases], axis=0)
            print(f"{kind.__name__:22} {faults:7} {caught:7} {false:13} {rows:8,}")


if __name__ == "__main__":
    main()
