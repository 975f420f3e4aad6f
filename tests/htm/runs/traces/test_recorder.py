"""The recorder works alone, beside a package called `htm`, and writes what the reader reads."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from htm.runs import traces
from htm.runs.diagnosis import diagnose
from htm.runs.traces.recorder import Recorder
from tests.htm.runs.diagnosis.foreign import record

USERS_PROGRAM = """
import json
from htm_recorder import Recorder

case = json.load(open("steps.json"))
with Recorder("trace.json.gz", **case["params"]) as recorder:
    for step in case["steps"]:
        if step["reset"]:
            recorder.reset()
        segments = [(s["cell"], s["synapses"], s["last_used"]) for s in step["after"]["segments"]]
        recorder.step(step["columns"], step["active"], step["winner"], step["predictive"],
                      segments, learn=step["learn"])
"""
# Set PYTHON2 to a Python 2.7 to try that too.
PYTHONS = [sys.executable, *filter(None, [os.environ.get("PYTHON2")])]


@pytest.mark.parametrize("python", PYTHONS)
def test_it_runs_with_only_the_standard_library(python, tmp_path):
    (tmp_path / traces.RECORDER_NAME).write_bytes(traces.recorder_source())
    (tmp_path / "htm.py").write_text("raise SystemExit('The user’s own package.')", "utf-8")
    (tmp_path / "steps.json").write_text(json.dumps(record(100, regrow="none")))
    subprocess.run([python, "-S", "-E", "-c", USERS_PROGRAM], cwd=tmp_path, check=True)
    found = diagnose(*traces.read(tmp_path / "trace.json.gz"))
    assert (found.n_states, found.switches["regrow"]) == (100, ["none"])


def test_its_text_is_ascii_as_python_2_requires():
    assert traces.recorder_source().isascii()


def test_it_takes_numpy_values_pairs_sets_and_dicts(tmp_path):
    with Recorder(tmp_path / "t.json", np.int64(4), 2, increment=np.float32(0.1)) as recorder:
        recorder.start_from([((3, 1), {(0, 1): np.float32(0.21)})], active={1}, winner=[(0, 1)])
        recorder.step(np.array([3]), np.argwhere([[0, 0]] * 3 + [[1, 1]]), n_segments=np.int8(1))
    (case,) = traces.read(tmp_path / "t.json")
    (step,) = case.steps
    assert case.params == {"columns": 4, "cells_per_column": 2, "increment": 0.1}
    before = step.before.cells, step.before.sources, step.before.units, step.was.winners
    assert [part.tolist() for part in before] == [[7], [1], [2100], [1]]
    assert (step.now.active.tolist(), step.now.winners, step.n_segments) == ([6, 7], None, 1)


class Tensor:
    """Behaves as torch's do: even one number has a `__len__`, which raises."""

    def __init__(self, values):
        self._array = np.array(values)
        self.dtype, self.tolist = f"torch.{self._array.dtype}", self._array.tolist

    def __len__(self):
        return len(self._array)

    def __iter__(self):
        return map(Tensor, self._array)

    def __int__(self):
        return int(self._array)

    def __float__(self):
        return float(self._array)


def test_it_takes_tensors_and_keeps_every_digit(tmp_path):
    hair = np.float32(0.49999997)
    with Recorder(tmp_path / "t.json", columnDimensions=(2, 2), cellsPerColumn=2) as recorder:
        segments = [(Tensor(7), zip(Tensor([1]), Tensor([hair]), strict=True), Tensor(3))]
        mask = Tensor([[False, False]] * 3 + [[True, True]])
        recorder.step(Tensor([[3]]), mask, Tensor([[3, 1]]), list(Tensor([2])), segments)
    (case,) = traces.read(tmp_path / "t.json")
    (step,) = case.steps
    cells = step.columns, step.now.active, step.now.winners, step.now.predictive, step.after.cells
    assert [part.tolist() for part in cells] == [[3], [6, 7], [7], [2], [7]]
    assert (case.params["columns"], step.after.permanences.tolist()) == (4, [float(hair)])


def test_a_trace_may_give_column_dimensions():
    params = {"columnDimensions": [8, 8], "cellsPerColumn": 1}
    case = {"params": params, "steps": [{"columns": [63], "active": [63]}]}
    (found,) = traces.from_bytes(json.dumps(case).encode())
    assert (found.params["columns"], found.ignored) == (64, [])


def test_the_steps_before_a_crash_are_kept(tmp_path):
    with pytest.raises(TypeError), Recorder(tmp_path / "t.gz", 4, 1) as recorder:
        recorder.step([0], [0])
        recorder.step([1], [None])
    (case,) = traces.read(tmp_path / "t.gz")
    assert len(case.steps) == 1
