"""Seeded series that other columns decide but for a noise of mean size 0.8, or do not bear on.

python -m benchmarks.inputs [--rows N] [--seed N]
"""

import argparse
import time
from typing import NamedTuple

import numpy as np

from htm.pipeline import Errors, Pipeline, PipelineSettings
from htm.streams import DATASETS


class Case(NamedTuple):
    values: np.ndarray
    inputs: dict[str, np.ndarray]
    horizon: int = 1


def cases(n: int, seed: int) -> dict[str, Case]:
    rng, rows = np.random.default_rng(seed), np.arange(n)
    noise, x, other = rng.normal(size=(3, n))
    even, picks, effects = rng.uniform(-1, 1, n), rng.integers(0, 5, n), rng.normal(0, 30, 60)
    many, late = rng.integers(0, 60, n), np.where(rows < 0.4 * n, picks, rng.integers(0, 8, n))
    smooth = np.convolve(other, np.full(30, 30**-0.5), "same")
    wave = 200 + 50 * np.sin(2 * np.pi * rows / 24)
    kind, useless = {"kind": picks.astype(str)}, {"x": x, "kind": picks.astype(str)}

    def later(effect: np.ndarray, lead: int = 1) -> np.ndarray:
        return np.roll(effect, lead) + noise

    return {
        "category": Case(later(effects[picks]), kind),
        "60 categories": Case(later(effects[many]), {"kind": many.astype(str)}),
        "late categories": Case(later(effects[late]), {"kind": late.astype(str)}),
        "numbers as codes": Case(later(effects[many % 20]), {"code": many % 20}),
        "line": Case(later(30 * x), {"x": x}),
        "sine": Case(later(50 * np.sin(9 * even)), {"x": even}),
        "threshold": Case(later(50.0 * (even > 0.23)), {"x": even}),
        "square of a slow input": Case(later(30 * smooth**2, 3), {"x": smooth}),
        "lead of 4": Case(later(30 * x, 4), {"x": x}),
        "lead of 7, horizon 5": Case(later(effects[picks], 7), kind, 5),
        "decides the change": Case(later(10 * x).cumsum(), {"x": x}),
        "on a season": Case(wave + later(30 * x), {"x": x}),
        "product": Case(later(effects[picks] * even), {"x": even, **kind}),
        "one of eight": Case(later(30 * x), {"x": x} | {f"x{i}": rng.random(n) for i in range(7)}),
        "useless, on a season": Case(wave + noise, useless),
        "useless, on a walk": Case(noise.cumsum(), {"x": x.cumsum()}, 5),
        "useless, on the machine": Case(np.resize(DATASETS["machine"].load().values, n), useless),
    }


def late_error(case: Case, with_inputs: bool = True) -> float:
    """The mean absolute error over the later half of the rows."""
    inputs = case.inputs if with_inputs else {}
    pipeline = Pipeline(PipelineSettings(horizon=case.horizon), inputs=inputs)
    rows = pipeline.feed(case.values, inputs=inputs).rows
    return Errors.of(rows[rows.size // 2 :]).mae["forecast"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000)
    parser.add_argument("--seed", type=int, default=1_000)
    options = parser.parse_args()
    late_error(cases(100, 0)["line"])  # Loads the compiled code.
    print(f"{'Mean error':26}{'with':>8}{'without':>8}{'CPU time, as a ratio':>22}")
    for name, case in cases(options.rows, options.seed).items():
        began = time.process_time()
        given, between = late_error(case), time.process_time()
        without, ended = late_error(case, False), time.process_time()
        print(f"{name:26}{given:8.2f}{without:8.2f}{(between - began) / (ended - between):22.1f}")


if __name__ == "__main__":
    main()
