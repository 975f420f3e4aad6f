"""Killed cells lose their segments and never fire, in a copy and a saved model too."""

import numpy as np
import pytest

from htm import Settings, TemporalMemory
from htm.errors import InputError
from htm.runs.start import Start

SYMBOLS = [range(first, first + 8) for first in range(0, 32, 8)]


def trained(rules="paper"):
    memory = TemporalMemory(Settings.preset("classroom", rules=rules), seed=1)
    memory.run(SYMBOLS * 12)
    return memory


@pytest.mark.parametrize("rules", ["paper", "nupic"])
def test_dead_cells_never_fire_predict_or_learn(rules):
    memory = trained(rules)
    width = memory.settings.cells_per_column
    dead = np.union1d(np.arange(0, 32 * width, 3), np.arange(width))  # Column 0 dies whole.
    assert np.isin(dead, memory.active_cells).any()
    memory.kill(dead)
    assert memory.dead_cells.tolist() == dead.tolist()
    assert not np.isin(dead, [*memory.active_cells, *memory.predictive_cells]).any()
    for columns in SYMBOLS * 20:
        step = memory.step(columns)
        assert not np.isin(dead, [*step.active_cells, *step.predictive_cells]).any()
    assert not any(memory.segments(cell) for cell in dead)
    assert memory.step(SYMBOLS[0]).anomaly >= 1 / 8
    memory.snapshot().check(memory.settings)


def test_the_dead_stay_dead_when_stored(tmp_path):
    memory = trained()
    whole = memory.digest()
    memory.kill([])
    assert memory.digest() == whole
    memory.kill(range(100, 1000, 2))
    memory.save(tmp_path / "model.npz")
    start = Start.from_dict(Start(memory.snapshot()).to_dict())
    others = [
        memory.copy(),
        TemporalMemory.load(tmp_path / "model.npz"),
        TemporalMemory.from_snapshot(start.snapshot, memory.settings, memory.seed),
    ]
    for each in (memory, *others):
        each.run(SYMBOLS[::-1] * 5)
    assert {other.digest() for other in others} == {memory.digest()}


@pytest.mark.parametrize("cells", [[-1], [10**9], [0.5], ["a"], [True]])
def test_only_cells_can_be_killed(cells):
    memory = trained()
    with pytest.raises(InputError, match="cell is a whole number"):
        memory.kill(cells)
    assert memory.dead_cells.size == 0
