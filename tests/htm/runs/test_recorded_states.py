"""A state from a trace, taken over by our engine."""

import json

import pytest

from htm import Settings
from htm.errors import InputError
from htm.runs import Edit, InexactStateWarning, Recipe, Run, formats, from_trace, traces
from htm.runs.advice import advice
from htm.runs.comparison import Comparison
from htm.streams import task

SMALL = Settings(
    columns=80, cells_per_column=4, max_segments_per_cell=2, max_synapses_per_segment=3
)


def case_of(*segments, **step):
    after = {"segments": [{"cell": c, "last_used": 0, "synapses": s} for c, s in segments]}
    first = {"columns": [0], "active": [0, 1, 2, 3], "winner": [1], "after": after} | step
    case = {"params": {"columns": 80, "cells_per_column": 4}, "steps": [first]}
    return traces.from_bytes(json.dumps(case).encode())[0]


def synapses(run):
    return [(segment.cell, segment.synapses) for segment in run.memory.snapshot().segments()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("step", [2, 30, 61, 89])
def test_from_any_state_the_run_ends_as_the_trace_does(step):
    settings = Settings.preset("classroom", rules="nupic", draws="lowest", max_segments_per_cell=1)
    edits = Edit(40, learn=False), Edit(70, learn=True)
    recipe = Recipe(settings, task("context", 256, dropout=0.2), edits=edits, step=120)
    (case,) = traces.from_bytes(traces.to_bytes([traces.export(recipe)]))
    run = Run.open(formats.from_json(formats.to_json(from_trace(case, step, settings))))
    assert run.step == step
    run.seek(120)
    assert synapses(run) == synapses(Run.open(recipe))
    assert from_trace(case, step + 1, settings, before=True).first == step


def test_a_state_has_the_diagnosed_rules_and_is_forked_against_ours():
    recipe = Recipe(Settings.preset("classroom", rules="literal"), task("context", 256))
    (case,) = traces.from_bytes(traces.to_bytes([traces.export(recipe, steps=12, every=2)]))
    comparison = Comparison.forked(Run(from_trace(case, 8)), {}, {"reinforce": "all"})
    found = comparison.first_difference("synapses")
    assert (found.step, found.cause.fields) == (10, ("reinforce",))
    with pytest.raises(InputError, match=r"no state at step 7\. Try 6 or 8"):
        from_trace(case, 7)


@pytest.mark.parametrize(
    ("segments", "step", "note", "held"),
    [
        ([(9, [[1, 0.2], [2, 0.3], [1, 0.4]])], {}, "1 duplicate synapse", {2: 0.3, 1: 0.4}),
        (
            [(9, [[1, 1.3], [2, 0.4]])],
            {},
            "Lowered 1 permanence to 1, from up to 1.3",
            {1: 1, 2: 0.4},
        ),
        ([(9, [[1, -0.1]])], {}, "Raised 1 permanence to 0", {1: 0}),
        ([(9, [[1, 0.21234]])], {}, "Rounded 1 permanence to 0.0001", {1: 0.2123}),
        ([(9, [[1, 0.49999997]])], {}, "0.49999997", {1: 0.5}),
        ([(9, [[1, 0.2]])] * 3, {}, "max_segments_per_cell = 2 is passed in 1 cell", {1: 0.2}),
        (
            [(9, [[n, 0.2] for n in range(4)])],
            {},
            "passed in 1 segment",
            dict.fromkeys(range(4), 0.2),
        ),
        (
            [(9, [[n, 0.1 + 0.1 * (n > 1)] for n in range(257)])],
            {},
            "Left out 2 synapses",
            dict.fromkeys(range(2, 257), 0.2),
        ),
        ([(9, [[1, 0.2]])], {"winner": None}, "No winner cells", {1: 0.2}),
        ([(9, [[1, 0.2]])], {"winner": [1, 7]}, "Left out 1 winner", {1: 0.2}),
        ([(9, [[1, 0.2]])], {"predictive": [9]}, "predicts 0 cells and the trace 1", {1: 0.2}),
    ],
)
def test_what_cannot_be_held_exactly_is_said_and_stays_with_the_run(segments, step, note, held):
    with pytest.warns(InexactStateWarning) as warned:
        recipe = from_trace(case_of(*segments, **step), settings=SMALL)
    assert note in str(warned[0].message)
    run = Run(formats.from_link(formats.to_link(recipe)))
    assert note in advice(run)
    assert synapses(run) == [(9, held)] * len(segments)
    run.advance(3)


@pytest.mark.filterwarnings("error")
def test_single_precision_alone_is_no_change():
    assert not from_trace(case_of((9, [[1, 0.31000003]])), settings=SMALL).start.notes
