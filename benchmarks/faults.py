"""Detectors on generated cycles: faults of shape and order, and false alarms without any.

    python -m benchmarks.faults [--detectors habituating numenta …] [--series N] [--seed N]

Each series has a shape, a period from 6 to 400 rows, up to 5% noise and perhaps timestamps. It has
two faults, which stay within its range. Seeds below 216 were used in development.
"""

import argparse
from collections import Counter
from typing import NamedTuple

import numpy as np

from htm.runs.series import detectors
from htm.streams import Series

FAULTS = ("reversed", "swapped", "skipped beat", "phase jump", "frozen", "changed period")
SETTLED_ROWS, SETTLED_CYCLES = 300, 3  # Earlier alarms are not counted.


class Case(NamedTuple):
    series: Series
    clean: slice  # After the first cycles, and before the first fault.
    faults: list[tuple[str, slice]]  # With the rows in which an alarm counts as a catch.


def shape(kind: int, phases: np.ndarray, period: float, steps: np.ndarray) -> np.ndarray:
    """A sine, two sines, a saw, a square, a heartbeat, or random steps: from about 0 to 1."""
    p = (phases + 1e-9) % 1
    turn, beat = 2 * np.pi * p, np.exp(-(((p - 0.3) / max(0.03, 0.7 / period)) ** 2))
    return (
        0.5 + 0.5 * np.sin(turn),
        0.5 + 0.3 * np.sin(turn) + 0.25 * np.sin(2 * turn + 1),
        p,
        1.0 * (p < 0.4),
        beat + 0.3 * np.exp(-(((p - 0.6) / 0.07) ** 2)),
        steps[(p * steps.size).astype(int)],
    )[kind]


def spoilt(
    fault: str, phases: np.ndarray, rows: slice, rest: float, rng: np.random.Generator
) -> np.ndarray:
    """`rest` is the phase at which the shape is lowest."""
    phases, later = phases.copy(), slice(rows.start, None)
    part, first = phases[rows].copy(), phases[rows.start]
    if fault == "phase jump":
        phases[later] += rng.uniform(0.2, 0.6)
    elif fault == "changed period":
        phases[later] = first + (phases[later] - first) * rng.choice([0.75, 1.3])
    else:
        shown = part[::-1], np.roll(part, part.size // 2), rest, None, first
        phases[rows] = shown[FAULTS.index(fault)]
    return phases


def case(seed: int) -> Case:
    rng, kind = np.random.default_rng(seed), seed % 6
    period = float(np.exp(rng.uniform(np.log(6), np.log(400))))
    period = round(period) if rng.random() < 0.7 or kind == 5 else period
    steps = rng.random(int(min(period, rng.integers(6, 40))))
    first, apart = int(max(1_000, 8 * period)), int(max(700, 5 * period))
    phases = np.arange(first + apart + int(4 * period) + 100) / period
    grid, faults, held = np.linspace(0, 1, 99), [], []
    rest = grid[shape(kind, grid, period, steps).argmin()]
    for place, fault in enumerate(map(str, rng.choice(FAULTS, 2, replace=False))):
        cycles = {"skipped beat": 1, "phase jump": 1, "changed period": 2}.get(fault)
        for _ in range(50):  # Until it makes a difference, which a square's level part may not.
            start = first + place * apart + int(rng.integers(int(period)))
            length = int(max(period * (cycles or rng.uniform(0.5, 1)), 6))
            changed = spoilt(fault, phases, rows := slice(start, start + length), rest, rng)
            before, after = (shape(kind, each[rows], period, steps) for each in (phases, changed))
            if np.abs(after - before).max() > 0.4:
                break
        phases = changed
        faults.append((fault, slice(start, rows.stop + int(period / 2) + 5)))
        held += [rows] * (fault == "frozen")
    noise = rng.normal(0, rng.choice([0, 0.01, 0.025, 0.05]), phases.size)
    values = shape(kind, phases, period, steps) + noise
    for rows in held:
        values[rows] = values[rows.start]
    values[first:] = values[first:].clip(values[:first].min(), values[:first].max())
    times = np.datetime64("2024-01-01T00:00") + np.arange(values.size) * rng.choice([1, 5, 60])
    clean = slice(int(max(SETTLED_ROWS, SETTLED_CYCLES * period)), first)
    return Case(Series(10 + 50 * values, times if rng.random() < 0.5 else None), clean, faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detectors", nargs="+", default=["habituating", "numenta", "range"])
    parser.add_argument("--series", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1_000, help="of the first series")
    options = parser.parse_args()
    cases = [case(options.seed + i) for i in range(options.series)]
    planted = Counter(fault for each in cases for fault, _ in each.faults)
    print(f"{'':14}", *(f"{fault:>15}" for fault in FAULTS), " Clean stretches with an alarm")
    for name in options.detectors:
        caught, disturbed = Counter[str](), 0
        for series, clean, faults in cases:
            alarms = detectors.scores(name, series) >= 0.5
            caught.update(fault for fault, rows in faults if alarms[rows].any())
            disturbed += alarms[clean].any()
        cells = (f"{caught[fault]} of {planted[fault]}" for fault in FAULTS)
        print(f"{name:14}", *(f"{cell:>15}" for cell in cells), f" {disturbed} of {len(cases)}")


if __name__ == "__main__":
    main()
