"""Small data sets with known novelties. Any `@example` in here is listed in `EXAMPLES`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from htm.fields import whole_number
from htm.novelty.rows import Bools, Floats

MOST_ROWS = 1_000_000


@dataclass(frozen=True, eq=False)
class Split:
    """Rows to learn as normal, rows to score, and which of the latter are novel."""

    train: Floats
    test: Floats
    novel: Bools
    scaled: bool = False  # Whether the columns are in one fitting unit, and best not standardised.

    @classmethod
    def of(cls, train: Floats, normal: Floats, novel: Floats, scaled: bool = False) -> Self:
        test = np.concatenate([normal, novel])
        return cls(train, test, np.arange(len(test)) >= len(normal), scaled)


Maker = Callable[[np.random.Generator, int], Split]


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    about: str
    kind: str  # Of the detectors that it is made for.
    columns: int
    rows: int  # The usual number of training rows.
    make: Maker

    def draw(self, seed: int = 0, rows: int | None = None) -> Split:
        rng = np.random.default_rng(whole_number("seed", seed, 0, 2**32 - 1))
        rows = self.rows if rows is None else whole_number("rows", rows, 2, MOST_ROWS)
        return self.make(rng, rows)


def example(
    title: str, kind: str = "vectors", columns: int = 2, rows: int = 300
) -> Callable[[Maker], Example]:
    """The function's name becomes the key, and its docstring what users read."""

    def declare(make: Maker) -> Example:
        about = " ".join((make.__doc__ or "").split())
        return Example(make.__name__, title, about, kind, columns, rows, make)

    return declare
