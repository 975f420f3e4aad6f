"""Alarms in generated event logs: counts of contexts, the last word alone, and bursting."""

from collections.abc import Callable

import numpy as np

from htm.pipeline import forecast
from htm.streams import Series

ROWS, SEEDS = 1_500, range(100, 120)
Log = list[str]


def cycle(rng: np.random.Generator) -> Log:
    length = rng.integers(4, 20)
    return [f"w{row % length}" for row in range(ROWS)]


def routines(rng: np.random.Generator) -> Log:
    middle = [f"m{place}" for place in range(rng.integers(2, 6))]
    picks = rng.integers(0, 2, ROWS // (len(middle) + 2))
    return [word for pick in picks for word in (f"start{pick}", *middle, f"end{pick}")]


def chain(rng: np.random.Generator) -> Log:
    sequels = [[(word + 1) % 12, *rng.choice(12, 2)] for word in range(12)]
    words = [0]
    for pick in rng.choice(3, ROWS - 1, p=[0.7, 0.25, 0.05]):
        words.append(sequels[words[-1]][pick])
    return [f"w{word}" for word in words]


def new_word(log: Log, row: int) -> int:
    log[row] = "new"
    return row


def swap(log: Log, row: int) -> int:
    row = next(at for at in range(row, len(log)) if log[at] != log[at + 1])
    log[row], log[row + 1] = log[row + 1], log[row]
    return row


def wrong_ending(log: Log, row: int) -> int:
    row = next(at for at in range(row, len(log)) if log[at].startswith("end"))
    log[row] = "end1" if log[row] == "end0" else "end0"
    return row


def measure(make: Callable[[np.random.Generator], Log], plant: Callable[[Log, int], int]) -> str:
    caught, false = np.zeros((2, 3))
    for seed in SEEDS:
        log = make(np.random.default_rng(seed))
        row = plant(log, len(log) - 40)
        table = forecast(Series.of_words(log))
        raised = np.array([table.alarm, table.first_order_alarm, table.raw_anomaly > 0.5])
        caught += raised[:, row : row + 3].any(axis=1)
        false += raised[:, 300:row].sum(axis=1) / len(SEEDS)
    return " | ".join(f"{hit:.0f}; {alarms:.1f}" for hit, alarms in zip(caught, false, strict=True))


if __name__ == "__main__":
    print("| Caught; false alarms a log, from row 300 | Ours | The last word alone | Bursting |")
    print("|---|---|---|---|")
    for name, make, plant in (
        ("A cycle, a new word", cycle, new_word),
        ("A cycle, two words swapped", cycle, swap),
        ("Two routines with one middle, the wrong ending", routines, wrong_ending),
        ("A Markov chain with rare steps, two words swapped", chain, swap),
    ):
        print(f"| {name} | {measure(make, plant)} |")
