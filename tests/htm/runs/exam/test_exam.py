"""The exam passes sound memories, and shows every fault. benchmarks/exam.py diagnoses them all."""

import pytest

from htm.runs import exam
from tests.htm.runs.diagnosis.foreign import read, record, without
from tests.htm.runs.exam import mutants


@pytest.mark.parametrize(
    ("rules", "seed", "left_open"),
    [("nupic", 0, []), ("htmcore", 1, ["winner_ties"]), ("paper", 2, ["prune_segments"])],
)
def test_a_sound_memory_passes_with_every_rule_exercised(rules, seed, left_open):
    mark = mutants.marked(rules, seed)
    assert (mark.passes, mark.attempt, mark.found.unexercised) == (True, "whole", [])
    assert mark.found.undetermined == left_open


@pytest.mark.parametrize(
    "change",
    [
        {"bugs": ("the decrement's sign is reversed",)},
        {"grow_candidates": "all"},
        {"punishment": 0.07},
    ],
    ids=str,
)
def test_a_fault_fails_and_is_named(change):
    mark = mutants.marked("nupic", 3, **change)
    assert not mark.passes and mutants.is_named(mark.found, change)


def test_an_exam_that_was_cut_short_or_changed_is_known():
    case = mutants.sat("nupic", 0)
    case = case | {"steps": case["steps"][:30]}
    assert exam.attempt(read(case)) == exam.attempt(read(without(case, "after"))) == "incomplete"
    assert exam.attempt(read(case | {"params": exam.SETTINGS | {"decrement": 0}})) == "altered"
    assert exam.attempt(read(record(30))) is None
