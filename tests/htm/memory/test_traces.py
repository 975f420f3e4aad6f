"""The engine against recorded steps: every cell, synapse and permanence."""

import gzip
import json
from pathlib import Path

import pytest

from htm.memory import Segment, Settings, Snapshot, TemporalMemory

TRACES = Path(__file__).parents[2] / "traces"
FILES = "steps_named steps_random runs_no_randomness runs_lowest runs_full_size runs_switches"


def memory_in(state, settings):
    n = len(state["segments"])
    segments = [
        Segment(s["cell"], age - n, s["last_used"], dict(s["synapses"]))
        for age, s in enumerate(state["segments"])
    ]
    snapshot = Snapshot.of_segments(segments, state["active"], state["winner"], state["iteration"])
    return TemporalMemory.from_snapshot(snapshot, settings)


def assert_state(memory, state, arrange):
    snapshot = memory.snapshot()
    assert snapshot.iteration == state["iteration"]
    ours = [(s.cell, s.last_used, arrange(s.synapses.items())) for s in snapshot.segments()]
    theirs = [
        (s["cell"], s["last_used"], arrange(map(tuple, s["synapses"]))) for s in state["segments"]
    ]
    assert ours == theirs


@pytest.mark.parametrize("name", FILES.split())
def test_every_step_is_as_recorded(name):
    cases = json.loads(gzip.decompress((TRACES / f"{name}.json.gz").read_bytes()))["cases"]
    arrange = sorted if name == "runs_no_randomness" else list
    assert cases
    for case in cases:
        settings = Settings(rules="nupic", draws="lowest", **case["params"])
        memory = TemporalMemory(settings)
        for number, recorded in enumerate(case["steps"]):
            place = f"{case['name']}, step {number}"
            if "before" in recorded:
                memory = memory_in(recorded["before"], settings)
            if recorded["reset"]:
                memory.reset()
            step = memory.step(recorded["columns"], learn=recorded["learn"])
            assert step.active_cells.tolist() == recorded["active"], place
            assert step.winner_cells.tolist() == recorded["winner"], place
            assert step.predictive_cells.tolist() == recorded["predictive"], place
            assert memory.n_segments == recorded["n_segments"], place
            assert memory.n_synapses == recorded["n_synapses"], place
            if "after" in recorded:
                assert_state(memory, recorded["after"], arrange)
