"""An exported trace is the run itself."""

import gzip
import json

import pytest

from htm.errors import InputError
from htm.memory import Settings
from htm.runs import Edit, Recipe, Run, traces
from htm.runs.traces import writing
from htm.streams import task

EDITS = (Edit(10, {"strict": False}), Edit(20, learn=False), Edit(22, feed="Z", boundary=True))
RECIPE = Recipe(Settings.preset("classroom"), task("context", 256), 5, EDITS, end=30)


def test_each_step_is_that_of_the_run():
    run = Run(RECIPE)
    for step in traces.export(RECIPE)["steps"]:
        run.advance()
        moment, memory = run.moment(), run.memory
        assert (step["reset"], step["learn"]) == (moment.boundary, moment.learned)
        assert step["columns"] == moment.columns.tolist()
        assert step["winner"] == memory.winner_cells.tolist()
        listed = [(s["cell"], dict(s["synapses"])) for s in step["after"]["segments"]]
        assert listed == [(s.cell, s.synapses) for s in memory.snapshot().segments()]
    assert run.step == 30


def test_an_edit_is_declared_and_the_state_before_it_is_given():
    steps = dict(enumerate(traces.export(RECIPE, every=25)["steps"], 1))
    assert {n: s["params"] for n, s in steps.items() if "params" in s} == {11: {"strict": False}}
    assert [number for number, step in steps.items() if "after" in step] == [10, 25, 30]


@pytest.mark.parametrize(("draws", "randomness"), [("lowest", "lowest"), ("random", "foreign")])
def test_the_file_says_whether_others_can_repeat_its_draws(draws, randomness):
    recipe = Recipe(Settings.preset("classroom", draws=draws), task("context", 256))
    whole = json.loads(gzip.decompress(traces.to_bytes([traces.export(recipe, steps=2)])))
    assert (whole["format"], whole["kind"]) == (1, "runs")
    assert whole["cases"][0]["randomness"] == randomness


def test_too_large_an_export_is_refused(monkeypatch):
    monkeypatch.setattr(writing, "MAX_EXPORT_ENTRIES", 1000)
    with pytest.raises(InputError, match=r"at most 1,000 cells and synapses.* at step \d+ of 30"):
        traces.export(RECIPE)
