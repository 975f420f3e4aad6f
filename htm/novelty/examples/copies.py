"""Binary patterns that are many copies of a few."""

import numpy as np
from numpy.random import Generator

from htm.novelty.examples import Split, example
from htm.novelty.rows import Floats


@example("Noisy copies", kind="patterns", columns=25, rows=200)
def noisy_copies(rng: Generator, rows: int) -> Split:
    """Four random 5 × 5 patterns, copied with one bit in twenty flipped. Novel ones are random."""
    originals = rng.random((4, 5, 5)) < 0.5

    def copies() -> Floats:
        return (rng.choice(originals, rows) ^ (rng.random((rows, 5, 5)) < 0.05)).astype(np.float64)

    return Split.of(copies(), copies(), rng.integers(2, size=(rows, 5, 5)).astype(np.float64))
