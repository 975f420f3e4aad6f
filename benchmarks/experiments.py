"""Times `reproduce` and `sweep`. With `baselines`, it times each figure's default run instead.

python -m benchmarks.experiments [baselines]
"""

import os
import sys
import tempfile
from collections.abc import Callable

from benchmarks.measure import command, library
from htm.experiments import FIGURES, HeatMap, Sweep, Trial
from htm.experiments.store import FOLDER_VARIABLE

_HTM = "--models", "htm", "--seeds", 1, "--fresh"
_TINY = "sweep", "words", "preset=classroom", "dropout=0:0.45:0.05", "steps=1000"


def planning(values: int) -> Callable[[], object]:
    grid = {"activation_threshold": range(1, 101), "max_new_synapses": range(1, values + 1)}
    return lambda: HeatMap.of(Sweep("fig6_two", grid, seeds=1), {})


def main() -> None:
    Trial.of("reber", steps=100).run()  # Compiles, if that is still to do.
    Trial.of("fig10", "htm-fixed", steps=700, score_from=680).run()
    command("Reproduce", "Figure 4, HTM, one seed", "reproduce", "fig4", *_HTM)
    longer = "steps=200000", "change_at=100000"
    command("Reproduce", "the same, ten times as long", "reproduce", "fig4", *longer, *_HTM)
    command("Reproduce", "all figures, HTM, one seed", "reproduce", "all", *_HTM)
    command("Sweep", "100 small runs", *_TINY, "--seeds", 10, "--fresh")
    command("Sweep", "1,000 small runs", *_TINY, "--seeds", 100, "--fresh")
    command("Sweep", "the same, all stored", *_TINY, "--seeds", 100)
    for values in (10, 100):
        library("Planning a sweep", f"{100 * values:,} points", planning, values)


def with_baselines() -> None:
    for name in FIGURES:
        command("Reproduce", f"{name}, every default", "reproduce", name, "--fresh")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as store:
        os.environ[FOLDER_VARIABLE] = store
        (with_baselines if sys.argv[1:] == ["baselines"] else main)()
