"""Traces of real programs, whose true rules are known from their sources."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from htm.runs import traces
from htm.runs.diagnosis import diagnose, report

TRACES = Path(__file__).parents[3] / "traces" / "others"
ENOUGH_STEPS = {
    "bithtm": 90,
    "htmcore_nocaps": 60,
    "htmcore_table1": 60,
    "htmjava": 180,
    "nupic_cpp": 170,
    "punishes_every_segment": 30,
    "reset_not_recorded": 30,
    "ties_to_oldest": 70,
}


@cache
def diagnosed(name):
    effort = 0.3 if name == "htmcore_table1" else 0.02
    (case,) = traces.read(TRACES / f"{name}.json.gz")
    return diagnose(replace(case, steps=case.steps[: ENOUGH_STEPS.get(name)]), effort)


def first_lines(name):
    return " ".join(list(report.lines(diagnosed(name)))[:6])


@pytest.mark.parametrize(
    ("name", "rules", "verdict"),
    [
        ("htmcore", "htmcore", "fits"),
        ("htmcore_nocaps", "htmcore", "fits"),
        ("htmcore_evict", "htmcore", "fits"),
        ("htmcore_table1", "htmcore", "fits"),
        ("htmcore_cells_only", "htmcore", "inconclusive"),
        ("htmcore_min_wrong", "htmcore", "inconclusive"),
        ("nupic_cpp", "nupic", "fits"),
        ("ties_to_oldest", "nupic", "fits"),
    ],
)
def test_a_sound_memory_fits_its_own_rules_and_no_others(name, rules, verdict):
    found = diagnosed(name).to_dict()
    assert (found["rule_sets"], found["verdict"], found["causes"]) == ([rules], verdict, [])
    assert found["passes"] == (verdict == "fits")
    assert "winners" in found["switches"]["grow_from"]


def test_recency_is_worked_out_from_the_activity():
    assert diagnosed("htmcore_evict").switches["evict_segments_by"] == ["permanence"]
    assert diagnosed("nupic_cpp").switches["evict_segments_by"] == ["recency"]


@pytest.mark.parametrize(
    ("name", "keys", "phrases"),
    [
        ("htmjava", ["synapse_eviction"], ["even the one just grown"]),
        (
            "neurosush",
            ["segment_eviction", "at_threshold", "synapse_eviction"],
            ["a hair under", "(step 229)", "prune = false"],
        ),
        ("bithtm", ["unclipped", "recycles", "keeps_empty"], ["not clipped at 1"]),
        ("rgould", ["duplicates", "synapse_cap"], ["never predicts", "cell 218", "step 261"]),
        ("punishes_every_segment", ["punishes_inputs"], ["punished where their column came"]),
        ("reset_not_recorded", ["missing_reset"], ["missing from the recording before step 5"]),
        ("ties_to_oldest", [], ["go to the oldest segment"]),
    ],
)
def test_the_true_causes_are_in_the_first_lines(name, keys, phrases):
    found = diagnosed(name)
    assert ([cause.key for cause in found.causes], found.misdeclared) == (keys, [])
    assert [phrase for phrase in phrases if phrase not in first_lines(name)] == []
