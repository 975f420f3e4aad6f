"""The speed of NAB's scorer and of the detectors. NAB's development half is downloaded if need be.

python -m benchmarks.nab
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import measure
from htm.experiments import nab
from htm.runs.series import detectors
from htm.streams import Series


def scoring(rows: int) -> Callable[[], object]:
    scores = np.random.default_rng(0).random(rows)
    windows = [(first, first + 99) for first in range(1_000, rows - 100, 1_000)]
    return lambda: nab.report({"noise": nab.Ledger.of(scores, windows)})


def detecting(name: str, rows: int) -> Callable[[], object]:
    values = np.sin(np.arange(rows) / 9) + np.random.default_rng(0).normal(0, 0.1, rows)
    detectors.scores(name, Series(values[:400]))  # Loads the compiled code.
    return partial(detectors.scores, name, Series(values))


def timings() -> None:
    for rows in (4_000, 365_558, 3_655_580):
        measure.library("NAB's scorer", f"{rows:,} distinct scores, 3 profiles", scoring, rows)
    for name in ("habituating", "numenta"):
        for rows in (1_000, 4_000, 40_000):
            measure.library(f"Detector {name}", f"{rows:,} rows, noisy sine", detecting, name, rows)
    measure.command("nab", "29 files, 174,651 rows", "nab", "--development", "--json")


if __name__ == "__main__":
    timings()
