"""Series with planted faults. The part to score follows on from the part to learn."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from htm.novelty.examples import Example, Maker, Split, example
from htm.novelty.rows import Bools, Floats

PERIOD = 25
SCORED = 600


def _series(title: str) -> Callable[[Maker], Example]:
    return example(title, kind="series", columns=1, rows=600)


def _during(rows: int, length: int, *starts: int) -> Bools:
    """Stretches, counted from where the scored part begins."""
    since = np.arange(-rows, SCORED)[:, None] - starts
    return np.asarray(((since >= 0) & (since < length)).any(axis=1))


def _phase(rows: int) -> Floats:
    return 2 * np.pi * np.arange(-rows, SCORED) / PERIOD


def _split(
    rng: Generator, values: NDArray[np.floating], novel: Bools, noise: float = 0.05
) -> Split:
    noisy = rng.normal(values, noise)
    return Split(noisy[:-SCORED], noisy[-SCORED:], novel[-SCORED:])


@_series("A rhythm with spikes")
def spikes(rng: Generator, rows: int) -> Split:
    """Five single values jump out of a noisy sine."""
    novel = _during(rows, 1, 70, 190, 305, 410, 540)
    return _split(rng, np.sin(_phase(rows)) + 1.5 * novel, novel)


@_series("Shifts of level")
def level_shifts(rng: Generator, rows: int) -> Split:
    """Noise about a level, which jumps three times. The first values after each jump are novel."""
    jumps = {120: 1.0, 280: -2.2, 450: 3.5}
    level = sum(size * _during(rows, SCORED, start) for start, size in jumps.items())
    return _split(rng, np.asarray(level), _during(rows, 8, *jumps), 0.15)


@_series("A small step")
def small_step(rng: Generator, rows: int) -> Split:
    """Near the end, the mean rises by two deviations of the noise. No one value gives it away."""
    novel = _during(rows, 45, SCORED - 45)
    return _split(rng, 2.0 * novel, novel, 1)


@_series("A third level")
def new_level(rng: Generator, rows: int) -> Split:
    """A machine switches between two levels, and once spends a while at a third."""
    novel = _during(rows, 120, 300)
    return _split(rng, np.where(novel, 10.0, 4 * (np.sin(_phase(rows) / 2 + 0.01) > 0)), novel, 0.7)


@_series("Odd shapes")
def odd_shapes(rng: Generator, rows: int) -> Split:
    """A sine briefly races, zigzags and turns square, all within its usual range."""
    phase, starts = _phase(rows), (125, 300, 475)
    faults = np.sin(4 * phase), 0.8 * np.cos(phase * PERIOD / 2), np.sign(np.sin(3 * phase + 0.1))
    stretches = [_during(rows, 12, start) for start in starts]
    return _split(rng, np.select(stretches, faults, np.sin(phase)), _during(rows, 12, *starts))


@_series("A fault that repeats")
def repeated_fault(rng: Generator, rows: int) -> Split:
    """Every other crest of a sine has the same notch cut out of it."""
    novel = _during(rows, 4, *range(105, SCORED, 2 * PERIOD))
    return _split(rng, np.sin(_phase(rows)) - 1.2 * novel, novel, 0.02)


@_series("A stuck sensor")
def stuck(rng: Generator, rows: int) -> Split:
    """A wandering value freezes for a while, and then goes on from there."""
    novel = _during(rows, 100, 250)
    return _split(rng, np.cumsum(rng.normal(0, 0.1, len(novel)) * ~novel), novel, 0)


@_series("A slow drift")
def slow_drift(rng: Generator, rows: int) -> Split:
    """Noise about a level, which begins to creep away."""
    novel = _during(rows, SCORED, 200)
    return _split(rng, 0.004 * np.cumsum(novel), novel, 0.2)


@_series("Notes out of order")
def wrong_order(rng: Generator, rows: int) -> Split:
    """A tune of eight notes repeats, and twice its notes come in a random order."""
    tune, novel = np.array([0.0, 4, 2, 7, 5, 1, 6, 3]), _during(rows, 32, 200, 424)
    values = np.where(novel, rng.choice(tune, len(novel)), np.resize(tune, len(novel)))
    return _split(rng, values, novel, 0)
