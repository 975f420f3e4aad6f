"""Small data sets with known novelties. Any `@example` in here is listed in `EXAMPLES`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from htm.errors import InputError
from htm.fields import brief, whole_number
from htm.novelty.rows import Bools, Floats, numbers

MOST_ROWS = 1_000_000

_NORMAL = ("normal", "ok", "good", "healthy", "benign", "inlier")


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

    @classmethod
    def labelled(cls, rows: Any, labels: Any, normal: Any = None, scaled: bool = False) -> Self:
        """Learn every other normal row, and score all the rest.

        `normal` is a label or a list of them. By default it is `usual_label(labels)`.
        """
        rows, labels = numbers(rows), np.asarray(labels)
        if not labels.size or labels.shape != rows.shape[:1]:
            raise InputError(f"Give a label for each row, not {labels.shape} for {rows.shape}.")
        wanted = np.ravel(usual_label(labels) if normal is None else normal).tolist()
        is_normal = np.array([label in wanted for label in labels.tolist()])
        if is_normal.all() or is_normal.sum() < 4:
            raise InputError(
                "A comparison needs at least 4 normal rows and 1 novel one, but "
                f"{is_normal.sum():,} of {len(labels):,} have the label {brief(wanted)}. "
                f"The labels are {brief(list(dict.fromkeys(labels.tolist())))}."
            )
        return cls.of(rows[is_normal][::2], rows[is_normal][1::2], rows[~is_normal], scaled)


def usual_label(labels: Any) -> Any:
    """One that says "normal" or the like, or else the commonest."""
    counts = Counter(np.asarray(labels).tolist())
    return max(counts, key=lambda label: (str(label).lower() in _NORMAL, counts[label]))


Maker = Callable[[np.random.Generator, int], Split]


@dataclass(frozen=True)
class Example:
    """Generated or bundled data, with normal rows to learn and novel ones to find."""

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
