"""A comparison as a link, as a file, and as two names."""

import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from htm.errors import InputError
from htm.memory import Settings
from htm.runs import Edit
from htm.runs.comparison import GALLERY, Plan, sides
from htm.runs.comparison.naming import named_recipe, shared_settings

KEPT = json.loads((Path(__file__).parents[3] / "fixtures/compare-link-v1.json").read_text("utf-8"))
FIELDS = dict(parse_qsl(urlsplit(KEPT["link"]).query, keep_blank_values=True))


def test_a_link_of_version_1_gives_the_same_synapses():
    comparison = Plan.from_fields(FIELDS, pytest.fail).open()
    assert (comparison.start, comparison.step) == (KEPT["fork"], KEPT["step"])
    assert [comparison.a.memory.digest(), comparison.b.memory.digest()] == KEPT["digests"]
    assert comparison.distance().totals == KEPT["synapses"]


@pytest.mark.parametrize("plan", [Plan.default(), *(entry.plan() for entry in GALLERY.values())])
def test_links_and_files_give_the_plan_back(plan):
    assert Plan.from_fields(plan.to_fields(), pytest.fail) == plan
    assert Plan.from_json(plan.to_json(), pytest.fail) == plan


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"cmp.step": "soon"}, "cmp.step"),
        ({"cmp.a": FIELDS["cmp.a"] + ",increment:7"}, "increment"),
        ({"cmp.b": "columns:9," + FIELDS["cmp.b"]}, "share columns"),
        ({"cmp.b": FIELDS["cmp.b"] + ",<b>"}, "No setting is called '<b>'"),
    ],
)
def test_a_bad_field_is_reported_and_the_others_are_kept(bad, named):
    problems, sound = [], Plan.from_fields(FIELDS, pytest.fail)
    plan = Plan.from_fields(FIELDS | bad, problems.append)
    assert len(problems) == 1 and named in problems[0]
    assert (plan.base, plan.a, plan.b) == (sound.base, sound.a, sound.b)


def test_a_side_starts_from_the_values_at_the_fork():
    edits = (
        Edit(3, {"increment": 0.2}, learn=False),
        Edit(5, {}, {"boundaries": False}),
        Edit(9, {"increment": 0.3}),
    )
    plan = Plan(
        replace(Plan.default().base, edits=edits, step=7), a={"increment": 0.2}, b={"learn": True}
    )
    assert (plan.a, plan.b) == ({}, {"learn": True})
    assert plan.values("a") == sides.values_of(plan.open().a.now)
    assert plan.values("a")["boundaries"] is False


def test_a_later_version_is_not_guessed_at():
    problems = []
    assert Plan.from_fields(FIELDS | {"cmp.v": "2"}, problems.append) == Plan.default()
    assert "version '2'" in problems[0]


def test_a_past_that_replays_otherwise_is_refused():
    plan = Plan.from_fields(FIELDS, pytest.fail)
    with pytest.raises(InputError, match="other synapses"):
        replace(plan, base=replace(plan.base, seed=1)).open()


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(FIELDS)), st.text(max_size=12), st.integers(0, 500))
def test_any_damaged_link_still_gives_a_plan(name, junk, place):
    damaged = FIELDS | {name: FIELDS[name][:place] + junk + FIELDS[name][place + 3 :]}
    plan = Plan.from_fields(damaged, lambda _: None)
    assert Plan.from_fields(plan.to_fields(), pytest.fail) == plan


@pytest.mark.parametrize(
    "content",
    [
        b"", b"\xff\xfe", b"[]", b"7", b"[" * 100_000, Plan.default().to_json()[:-9],
        b'{"kind": "htm-explorer comparison", "fields": {"cmp.run": 3}}',
        b'{"kind": "htm-explorer comparison", "fields": ["cmp.run"]}',
    ],
    ids=range(8),
)  # fmt: skip
def test_a_foreign_file_is_refused(content):
    with pytest.raises(InputError, match="not a saved comparison"):
        Plan.from_json(content, pytest.fail)


def test_a_name_applies_its_parts_in_turn():
    base = Plan.default().base
    recipe = named_recipe("nupic_defaults, paper, punishment=0.02, boundaries=false", base)
    size = {"columns": 256, "cells_per_column": 4}
    assert recipe.settings == Settings.preset(
        "nupic_defaults", rules="paper", punishment=0.02, **size
    )
    assert not recipe.stream.boundaries


def test_a_name_overrides_a_saved_runs_edits_of_its_fields_only():
    edits = (Edit(9, settings={"strict": True, "increment": 0.2}),)
    recipe = named_recipe("nupic", replace(Plan.default().base, edits=edits))
    assert recipe.edits == (Edit(9, settings={"increment": 0.2}),)


def test_a_rule_set_takes_table_1_unless_that_cannot_fit():
    assert shared_settings("paper", "nupic_defaults") == Settings()
    assert shared_settings("classroom", "nupic") == Settings.preset("classroom")
