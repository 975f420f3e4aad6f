"""A bug is named, and located: at the step where it first shows, and in the phase that has it."""

import copy
from functools import cache

import numpy as np
import pytest

from htm.memory import RULES
from htm.runs import traces
from htm.runs.diagnosis import diagnose, summary
from htm.runs.diagnosis.examples import EXAMPLES
from tests.htm.runs.diagnosis.foreign import BUGS, KNOWN_HABITS, read, record, without

CROWDED = {"columns": 16, "cells_per_column": 2, "noise": 0.5, "seed": 1}
EFFORT = 0.02
SLOW_TO_SHOW = {
    "no cap on segments": {"n_steps": 50},
    "any change renews last_used": {"n_steps": 80, "seed": 4},
    "evicts the freshest segment": {"n_steps": 80, "seed": 4},
    "use is never noted": {"n_steps": 80},
    "only the best segment learns": {"n_steps": 80},
}


@cache
def _sound():
    return record(40, seed=1)


def sound():
    return copy.deepcopy(_sound())


@pytest.mark.parametrize("bug", KNOWN_HABITS)
def test_a_known_habit_is_the_one_cause_and_costs_no_true_rule(bug):
    options = CROWDED | {"n_steps": 40} | SLOW_TO_SHOW.get(bug, {})
    found = diagnose(read(record(bugs=(bug,), dated=False, **options)), EFFORT)
    assert [cause.key for cause in found.causes] == [BUGS[bug]]
    assert all(value in found.switches[name] for name, value in RULES["nupic"].items())
    assert (found.passes, found.fitting_rule_sets) == (False, [])
    accepted = found.accepting([BUGS[bug]])
    assert (accepted.explained, accepted.fitting_rule_sets) == (True, ["nupic"])
    assert accepted.misdeclared == []


@pytest.mark.parametrize(
    "bugs",
    [
        ("duplicate synapses", "no clipping at 1"),
        ("no cap on segments", "punishes where the column came"),
        ("resets are not recorded", "percentages"),
        ("any change renews last_used", "a reset keeps the winners"),
    ],
)
def test_two_habits_are_told_apart(bugs):
    found = diagnose(read(record(60, bugs=bugs, real=np.float32, **CROWDED)), EFFORT)
    assert {cause.key for cause in found.causes} == {BUGS[bug] for bug in bugs}
    first, second = found.causes
    assert len(first.steps) >= len(second.steps)
    assert found.accepting([1]).causes == [second]


@pytest.mark.parametrize(
    ("bug", "phase", "words"),
    [
        ("wrong first permanence", "grow", "initial permanence: 0.35 instead of 0.3"),
        ("the worst match learns", "winner", "another segment than the best matching"),
        ("any cell wins", "winner", "not a cell with fewest segments"),
        ("learns when told not to", "reinforce", "always with learning off"),
        ("one predicted cell fires", "activate", "predictive cells do not fire"),
        ("reinforces twice if sure", "reinforce", "+0.2 instead of +0.1; always in predicted"),
        ("spares odd cells", "punish", "always on cell 1 of a column"),
    ],
)
def test_another_bug_is_described_by_what_its_steps_share(bug, phase, words):
    options = CROWDED if bug in ("one predicted cell fires", "spares odd cells") else {}
    found = diagnose(read(record(80, bugs=(bug,), **options)), EFFORT)
    cause = found.causes[0]
    assert (cause.key, words in cause.text) == (BUGS[bug], True), found.causes
    assert phase in {finding.phase for finding in cause.findings}
    assert not {cause.key for cause in found.causes} & set(KNOWN_HABITS.values())
    assert ("Closest are NuPIC’s rules." in summary.details(found), found.misdeclared) == (True, [])


@pytest.mark.parametrize(
    "bug", ["no clipping at 1", "spares odd cells", "predicts before learning"]
)
def test_a_cause_starts_at_the_step_where_the_trace_leaves_that_of_a_sound_memory(bug):
    case = record(40, seed=1, bugs=(bug,))
    pairs = enumerate(zip(case["steps"], _sound()["steps"], strict=True), 1)
    departs = next(number for number, (buggy, right) in pairs if buggy != right)
    assert diagnose(read(case), EFFORT).unexplained_steps[0] == departs


def test_a_float_a_hair_under_the_threshold_is_quoted():
    values = {"initial_permanence": 0.42, "increment": 0.04, "margin": 0}
    found = diagnose(read(record(40, noise=0, **values)), EFFORT)
    assert [cause.key for cause in found.causes] == ["at_threshold"]
    assert "such as 0.49999" in found.causes[0].text


@pytest.mark.parametrize("ties", ["lowest", "oldest", "random"])
def test_any_choice_among_tied_segments_is_legal_and_the_habit_is_named(ties):
    found = diagnose(read(record(80, ties=ties, **CROWDED)), EFFORT)
    assert (found.passes, found.ties.key) == (True, ties)
    assert all(len(finding.rivals) >= 2 for finding in found.ties.findings)


def test_a_bug_is_located_under_hidden_switches_and_a_wrong_value():
    case = record(60, seed=1, bugs=("wrong first permanence",), strict=True, regrow="full")
    case["params"]["decrement"] = 0.1
    found = diagnose(read(case), EFFORT)
    assert list(found.by_phase()) == ["grow"]
    assert [found.best[name] for name in ("strict", "regrow", "decrement")] == [True, "full", 0.07]


def test_one_stray_step_leaves_the_table_of_switches():
    case = sound()
    right = diagnose(read(case)).switches
    case["steps"][-1]["after"]["segments"][0]["synapses"][0][1] = 0.0123
    found = diagnose(read(case))
    assert (found.unexplained_steps, found.switches) == ([40], right)


def test_percentages_may_be_declared_as_such():
    case = record(30, bugs=("percentages",))
    case["params"] = {k: 100 * v if isinstance(v, float) else v for k, v in case["params"].items()}
    found = diagnose(read(case), EFFORT)
    assert ([cause.key for cause in found.causes], found.misdeclared) == (["percentages"], [])


@pytest.mark.parametrize("every", [4, 1000])
def test_a_missing_reset_is_found_without_every_state(every):
    case = record(60, bugs=("resets are not recorded",), columns=200, width=4, noise=0, resets=1)
    found = diagnose(read(without(case, "after", every=every)), EFFORT)
    assert [cause.key for cause in found.causes] == ["missing_reset"]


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
    case = without(record(40, seed=1, bugs=("wrong first permanence",)), "after", every=4)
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
    found = {name: diagnose(*traces.from_bytes(e.content()), 0.1) for name, e in EXAMPLES.items()}
    assert found["switches"].switches["strict"] == [True]
    assert found["switches"].switches["punish_synapses"] == ["all"]
    assert found["values"].misdeclared == ["activation_threshold", "decrement"]
    unpunished, doubled = found["bug"].causes
    assert (unpunished.key, set(unpunished.steps) <= set(range(90, 111))) == ("not_punished", True)
    assert (doubled.steps, doubled.text.endswith("+0.2 instead of +0.1")) == ([58], True)
    assert (found["cells"].n_states, found["cells"].rule_sets["nupic"]) == (0, None)
