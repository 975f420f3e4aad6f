"""NAB: the scorer's and the detector's speed, or how far the detector's tuned score can be trusted.

    python -m benchmarks.nab
    python -m benchmarks.nab crossvalidate [--tunings N]

Both use the development half alone. Public files are downloaded if need be.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import measure
from htm.experiments import nab
from htm.pipeline import Pipeline, PipelineSettings, whole
from htm.pipeline.alarms import Events
from htm.pipeline.detector import shares
from htm.pipeline.signs import BURSTS, Measured, Signs, Tuning
from htm.runs.series import detectors
from htm.streams import Series

THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
FACTOR = 2  # Each constant is drawn from a half to twice its value.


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


class Recording(Signs):
    """Notes what the pipeline tells it, so that other constants can be tried without the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Callable[[Signs], tuple[np.ndarray, np.ndarray] | None]] = []

    def excuse_bursts(self) -> None:
        self.calls.append(Signs.excuse_bursts)

    def forget_seasons(self, rows: int) -> None:
        self.calls.append(partial(Signs.forget_seasons, rows=rows))

    def step(self, rows: Measured) -> tuple[np.ndarray, np.ndarray]:
        self.calls.append(partial(Signs.step, rows=rows))
        return super().step(rows)

    @classmethod
    def of(cls, series: Series) -> "Recording":
        pipeline = Pipeline()
        pipeline.back.detector.signs = recording = cls()
        for _ in whole.chunks(pipeline, series):
            pass
        return recording

    def shares(self, tuning: Tuning) -> np.ndarray:
        signs = Signs(tuning)
        parts = np.concatenate([shares(*out) for call in self.calls if (out := call(signs))])
        parts[: PipelineSettings().probation] = 0
        return parts


def gains(strengths: np.ndarray, windows: list[tuple[int, int]]) -> list[float]:
    """One file's total over that of no alarms, at each of `THRESHOLDS`."""
    ledgers = ((nab.Ledger.of(Events().step(strengths, t), windows), t) for t in THRESHOLDS)
    return [ledger.at(threshold).total + ledger.windows for ledger, threshold in ledgers]


def held_out(table: np.ndarray) -> float:
    """Each file's gain under the choice that is best on the others. `table` is [choice, file]."""
    best = (table.sum(axis=1, keepdims=True) - table).argmax(axis=0)
    return float(table[best, np.arange(table.shape[1])].sum())


def crossvalidate(n_tunings: int) -> None:
    loaded = [file.load() for file in nab.files(development=True)]
    files = [(Recording.of(series), windows) for series, windows in loaded]
    counts = np.array([len(windows) for _, windows in files])
    scale, own, rng = 50 / counts.sum(), THRESHOLDS.index(0.5), np.random.default_rng(0)

    def table(tuning: Tuning, signs: slice = slice(None)) -> np.ndarray:
        """[threshold, file]"""
        return np.transpose([gains(r.shares(tuning)[:, signs].sum(axis=1), w) for r, w in files])

    tuned, without = table(Tuning()), table(Tuning(), slice(BURSTS))
    draws = FACTOR ** rng.uniform(-1, 1, (n_tunings, len(Tuning())))
    others = np.array([table(Tuning(*map(float, draw * Tuning()))) for draw in draws])
    resampled = rng.integers(len(files), size=(2_000, len(files)))
    low, high = np.percentile(50 * tuned[own, resampled].sum(1) / counts[resampled].sum(1), [5, 95])
    print(f"{'Threshold':24}", *(f"{threshold:5}" for threshold in THRESHOLDS))
    for label, found in (("As tuned", tuned), ("Without the memory", without)):
        print(f"{label:24}", *(f"{score:5.1f}" for score in scale * found.sum(axis=1)))
    print(f"As tuned, on resampled files: 90% from {low:.1f} to {high:.1f}")
    print(f"Threshold chosen without the file that is scored: {scale * held_out(tuned):.1f}")
    print(f"  and without the memory: {scale * held_out(without):.1f}")
    each = scale * np.percentile([held_out(other) for other in others], [5, 50, 95])
    print("  and random constants: 5% {:.1f}, median {:.1f}, 95% {:.1f}".format(*each))
    both = scale * held_out(others.reshape(-1, len(files)))
    print(f"Constants and threshold chosen without the file that is scored: {both:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["crossvalidate"])
    parser.add_argument("--tunings", type=int, default=100, help="random sets of constants")
    options = parser.parse_args()
    crossvalidate(options.tunings) if options.part else timings()
