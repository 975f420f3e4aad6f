"""Bad input is named in the error, and changes nothing."""

import re

import numpy as np
import pytest

from htm import Settings, TemporalMemory
from htm.errors import InputError
from htm.memory import Batch


@pytest.fixture
def memory():
    memory = TemporalMemory(Settings.preset("classroom"))
    memory.run([range(8), range(8, 16)] * 6)
    return memory


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ([3, 256], "256"),
        ([3, -1], "-1"),
        (np.array([3, -1]), "-1"),
        (np.array([2**63 + 5], np.uint64), str(2**63 + 5)),
        ([3, 10**30], str(10**30)),
        ([3, -(10**30)], str(-(10**30))),
        ([1.5], "1.5"),
        ([float("nan")], "nan"),
        (np.array([np.inf]), "inf"),
        ([True], "True"),
        ([None], "None"),
        (["7"], "'7'"),
        ("12", "'12'"),
        (5, "5"),
        (np.zeros((2, 2), int), "(2, 2)"),
        (np.arange(400) % 2, "dense row, but there are 256 columns"),
        (np.arange(256) % 4 // 3 * 255, "dense row, but some are neither"),
    ],
)
def test_bad_columns(memory, columns, named):
    before = memory.digest()
    with pytest.raises(InputError, match=re.escape(named)):
        memory.step(columns)
    with pytest.raises(InputError, match=re.escape(named)):
        memory.run([[1, 2], columns])
    assert memory.digest() == before


@pytest.mark.parametrize("bounds", [[0, 5], [-1, 1], [2, 1], [0]])
def test_a_batch_cannot_point_outside_its_columns(memory, bounds):
    with pytest.raises(InputError, match="batch"):
        memory.run(Batch(np.array([1, 2]), np.array(bounds), np.array([False])))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("activation_threshold", 0),
        ("activation_threshold", 2.5),
        ("activation_threshold", True),
        ("increment", float("nan")),
        ("increment", 1.01),
        ("punishment", 0.00001),
        ("max_synapses_per_segment", 256),
        ("strict", "no"),
        ("regrow", "often"),
        ("columns", 128),
    ],
)
def test_bad_settings(memory, name, value):
    before = memory.settings.to_dict()
    with pytest.raises(InputError, match=f"{name}.*{re.escape(repr(value))}"):
        memory.change(decrement=0.3, **{name: value})
    with pytest.raises(InputError, match=name):
        setattr(memory.settings, name, value)
    assert memory.settings.to_dict() == before


def test_unknown_names_are_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"'theta'.*activation_threshold"):
        Settings(theta=3)
    with pytest.raises(InputError, match=r"'table2'.*table1"):
        Settings.preset("table2")
    with pytest.raises(InputError, match=r"'htm'.*nupic"):
        Settings(rules="htm")


def test_the_largest_model_works_and_the_next_is_refused():
    memory = TemporalMemory(Settings(columns=8192, strict=False))
    first, last = range(40), range(8152, 8192)
    anomalies = [
        (memory.reset(), memory.step(first), memory.step(last))[2].anomaly for _ in range(6)
    ]
    assert anomalies == [1, 1, 1, 1, 0, 0]
    with pytest.raises(InputError, match="262,144"):
        Settings(columns=8193)


def test_a_step_is_read_only_and_leaves_its_input_alone(memory):
    columns = np.array([5, 3, 3, 1])
    step = memory.step(columns)
    assert columns.tolist() == [5, 3, 3, 1]
    with pytest.raises(ValueError, match="read-only"):
        step.active_cells[0] = 0
