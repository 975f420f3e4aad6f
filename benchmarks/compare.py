"""How long comparisons take, and where each switch first acts: 2048 × 32, Figure 4's stream.

Run it with `python -m benchmarks.compare`. Times are CPU seconds, the median of three seeds,
with the kernels already compiled.
"""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from htm.memory import RULES, SWITCHES, Settings
from htm.memory.presets import HTM_CORE
from htm.runs import Recipe, Run
from htm.runs.comparison import LEVEL_LABELS, Comparison, Plan
from htm.streams import task

STEPS = 20_000
SEEDS = (0, 1, 2)

seconds: dict[str, list[float]] = defaultdict(list)
notes: dict[str, list[str]] = defaultdict(list)


@contextmanager
def timed(name: str) -> Iterator[list[str]]:
    start = time.process_time()
    yield notes[name]
    seconds[name].append(time.process_time() - start)


def search_each_level(title: str, run: Run, changes: dict[str, object]) -> None:
    """Each search starts afresh, and includes finding the cause."""
    for level, label in LEVEL_LABELS.items():
        comparison = Comparison.forked(run, {}, changes)
        with timed(f"{title}: first difference in {label}") as note:
            found = comparison.first_difference(level)
            note.append(f"step {found.step:,}" if found else "none")


def measure(seed: int) -> None:
    run = Run(Recipe(Settings(), task("fig4"), seed))
    search_each_level("Paper against NuPIC", run, RULES["nupic"])

    comparison = Comparison.forked(run, {}, {})
    with timed(f"Equal settings: search {STEPS:,} steps in vain"):
        comparison.first_difference("synapses", STEPS)
    comparison = Comparison.forked(run, {}, RULES["nupic"])
    with timed(f"Paper against NuPIC: {STEPS:,} steps with curves") as note:
        comparison.seek(STEPS)
        note.append(f"{comparison.curves()['synapses'][-1]:.0%} apart")
    with timed("Then: one step back"):
        comparison.seek(STEPS - 1)
    with timed("Then: count the synapses that differ") as note:
        note.append(f"of {sum(comparison.distance().totals.values()) / 1e6:.1f} million")
    del comparison

    with timed(f"One model alone: {STEPS:,} steps"):
        run.seek(STEPS)
    with timed(f"Fork at step {STEPS:,}"):
        Comparison.forked(run, {}, RULES["nupic"])
    search_each_level("Forked, paper against NuPIC", run, RULES["nupic"])


def print_each_switch() -> None:
    """Where NuPIC's rules part from themselves with one switch of the draft or htm.core. Seed 0."""
    run = Run(Recipe(Settings(rules="nupic"), task("fig4")))
    print("| Switch | Synapses | Predictions | Predicted symbol |\n|---|---|---|---|")
    for name in SWITCHES:
        comparison = Comparison.forked(run, {name: (RULES["literal"] | HTM_CORE)[name]}, {})
        found = [comparison.first_difference(level, STEPS) for level in LEVEL_LABELS]
        steps = " | ".join(f"{first.step:,}" if first else "none" for first in found)
        print(f"| `{name}` | {steps} |")


def main() -> None:
    Plan.default().open().first_difference("symbol")
    for seed in SEEDS:
        measure(seed)
    print("| What | Seconds | Result, by seed |\n|---|---|---|")
    for name, times in seconds.items():
        print(f"| {name} | {statistics.median(times):.2f} | {'; '.join(notes[name])} |")
    print()
    print_each_switch()


if __name__ == "__main__":
    main()
