"""A bug is located: at the step where it first shows, and in the phase that has it."""

import copy
from functools import cache

import pytest

from htm.runs import traces
from htm.runs.diagnosis import diagnose, summary
from htm.runs.diagnosis.examples import EXAMPLES
from tests.htm.runs.diagnosis.foreign import read, record, without

BUGS = {
    "connected only above the threshold": ("predict", "at exactly 0.5"),
    "no clipping at 1": ("reinforce", "should stay at 1, but is 1.1"),
    "duplicate synapses": ("grow", "two synapses from cell"),
    "evicts the strongest synapse": ("grow", "should be gone, but is there"),
    "evicts the freshest segment": ("grow", "is gone, but should have stayed"),
    "use is never noted": ("grow", "last_used should be renewed"),
    "wrong first permanence": ("grow", "should be 0.3, but is 0.35"),
    "the worst match learns": ("winner", "best matching segment"),
    "any cell wins": ("winner", "fewest segments"),
    "learns when told not to": ("grow", "Learning was off"),
    "one predicted cell fires": ("activate", "should fire"),
    "reinforces twice if sure": ("reinforce", "should go from 0.53 to 0.63, but is 0.73"),
    "spares odd cells": ("punish", "should go from 0.3 to 0.19, but is 0.3"),
}


@cache
def _sound():
    return record(160, seed=1)


def sound():
    return copy.deepcopy(_sound() | {"steps": _sound()["steps"][:40]})


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_in_the_code_is_located(bug):
    n_steps = 160 if bug == "evicts the freshest segment" else 80
    case = record(n_steps, seed=1, bug=bug)
    found = diagnose(read(case), effort=0.03)
    phase, (first, *_) = next(iter(found.by_phase().items()))
    assert (phase, BUGS[bug][1] in first.message) == (BUGS[bug][0], True), first.message
    assert "Closest are NuPIC’s rules." in summary.details(found)
    assert found.misdeclared == []
    assert not any(found.switches.values())
    pairs = enumerate(zip(case["steps"], _sound()["steps"], strict=False), 1)
    departs = next(number for number, (buggy, right) in pairs if buggy != right)
    # These three change the trace before they break a rule: a draw, or a stamp that is not needed.
    early = bug in ("any cell wins", "duplicate synapses", "use is never noted")
    assert first.step >= departs if early else first.step == departs


def test_rounding_at_the_threshold_is_named_as_the_likely_cause():
    found = diagnose(read(record(60, seed=1, bug="connected only above the threshold")))
    assert "its floats may fall just short" in summary.details(found)[-1]


def test_a_bug_is_located_under_hidden_switches_and_a_wrong_value():
    case = record(80, seed=1, bug="wrong first permanence", strict=True, regrow="full")
    case["params"]["decrement"] = 0.1
    found = diagnose(read(case))
    assert list(found.by_phase()) == ["grow"]
    assert [found.best[name] for name in ("strict", "regrow", "decrement")] == [True, "full", 0.07]


@pytest.mark.parametrize(("error", "explained"), [(0.00004, True), (0.0001, False)])
def test_the_tolerance_is_half_a_ten_thousandth(error, explained):
    case = sound()
    case["steps"][-1]["after"]["segments"][0]["synapses"][0][1] -= error
    assert diagnose(read(case), effort=0.03).explained == explained


def test_the_evidence_holds_the_segment_before_as_expected_and_as_recorded():
    case = sound()
    segment = case["steps"][-1]["after"]["segments"][-1]
    right = {source: round(permanence, 4) for source, permanence in segment["synapses"]}
    source = segment["synapses"][0][0]
    segment["synapses"][0][1] = 0.0123
    (finding,) = diagnose(read(case), effort=0.03).findings
    assert (finding.step, finding.segment.cell) == (40, segment["cell"])
    assert (finding.segment.expected, finding.segment.recorded) == (right, right | {source: 0.0123})


def test_a_synapse_from_a_cell_that_was_not_active_is_no_legal_draw():
    case = sound()
    first, second = case["steps"] = case["steps"][:2]
    stranger = min(set(range(72)) - set(first["active"]) - set(second["active"]))
    second["after"]["segments"][0]["synapses"][0][0] = stranger
    (finding,) = diagnose(read(case)).findings
    assert (finding.phase, f"grew from cell {stranger}," in finding.message) == ("grow", True)


def test_a_total_that_disagrees_with_the_state_is_reported():
    case = sound()
    case["steps"][30]["n_synapses"] += 1
    assert [(f.step, f.phase) for f in diagnose(read(case)).findings] == [(31, "totals")]


def test_a_bug_between_two_states_is_found_at_the_second():
    case = without(record(40, seed=1, bug="wrong first permanence"), "after", every=4)
    phase, (first, *_) = next(iter(diagnose(read(case), effort=0.03).by_phase().items()))
    assert (phase, first.step) == ("learn", 4)


def test_an_impossible_prediction_is_found_from_cells_alone():
    case = without(record(60, width=8), "after")
    winners = {cell for step in case["steps"] for cell in step["winner"]}
    case["steps"][-1]["predictive"].append(stranger := min(set(range(72)) - winners))
    (finding,) = diagnose(read(case), effort=0.03).findings
    assert (finding.step, finding.phase) == (60, "predict")
    assert f"Cell {stranger} is predictive" in finding.message


def test_the_examples_show_what_their_titles_say():
    found = {name: diagnose(*traces.from_bytes(e.content())) for name, e in EXAMPLES.items()}
    assert found["switches"].switches["strict"] == [True]
    assert found["switches"].switches["punish_synapses"] == ["all"]
    assert found["values"].misdeclared == ["activation_threshold", "decrement"]
    steps = {phase: {f.step for f in group} for phase, group in found["bug"].by_phase().items()}
    assert steps.keys() == {"reinforce", "punish"}
    assert steps["reinforce"] == {58}
    assert steps["punish"] <= set(range(90, 111))
    assert (found["cells"].n_states, found["cells"].rule_sets["nupic"]) == (0, None)
