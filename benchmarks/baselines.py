"""The baselines, in their default protocols: python -m benchmarks.baselines

Each timing includes importing its library and compiling.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from benchmarks.measure import library, report
from htm.experiments.baselines import SYMBOL_MODELS, TAXI_MODELS

# Small, the paper's size and ten times that, where the time allows.
SYMBOL_SIZES = {
    "markov": (2_000, 20_000, 200_000),
    "elm": (2_000, 20_000, 200_000),
    "tdnn": (20_000,),
    "lstm-9000": (2_000, 20_000),
    "lstm-online": (20_000,),
}
TAXI_SIZES = {"rls": (1_752, 17_520, 175_200), "esn": (17_520,), "arima": (1_752,)}


def on_symbols(name: str, n: int) -> Callable[[], object]:
    """Twelve random sequences of eight, each followed by a noise symbol."""
    chance = np.random.default_rng(0)
    shown = chance.integers(20, size=(12, 9))[chance.integers(12, size=n // 9 + 1)]
    shown[:, -1] = -1 - chance.integers(50_000, size=len(shown))
    symbols, endings = shown.ravel()[:n], np.arange(7, n, 9)
    return lambda: deque(SYMBOL_MODELS[name].predict(symbols, endings, 20), 0)


def on_counts(name: str, n: int) -> Callable[[], object]:
    rows = np.arange(n)
    times = np.datetime64("2020-01-01") + rows * np.timedelta64(30, "m")
    counts = np.random.default_rng(0).normal(15_000 + 9_000 * np.sin(rows * np.pi / 24), 900)
    return lambda: deque(TAXI_MODELS[name].forecast(counts, times), 0)


def main() -> None:
    for models, sizes, prepare, noun in (
        (SYMBOL_MODELS, SYMBOL_SIZES, on_symbols, "elements"),
        (TAXI_MODELS, TAXI_SIZES, on_counts, "rows"),
    ):
        for name, lengths in sizes.items():
            model = models[name]
            if model.missing:
                report("baselines", "library", model.label, model.missing)
                continue
            for n in lengths:
                library("baselines", f"{model.label}, {n:,} {noun}", prepare, name, n)


if __name__ == "__main__":
    main()
