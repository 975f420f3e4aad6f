"""Experiments, links and scripts."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from htm.errors import InputError
from htm.runs import Run, formats

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPERIMENT = FIXTURES / "format1-experiment.json"
EXPECTED = json.loads((FIXTURES / "format1.json").read_text())["run"]

JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@pytest.mark.parametrize("kind", ["file", "link"])
def test_format_1_opens_to_the_state_that_was_saved(kind):
    recipe = formats.load(EXPERIMENT) if kind == "file" else formats.from_link(EXPECTED["link"])
    run = Run.open(recipe)
    assert (run.step, run.end) == (EXPECTED["step"], EXPECTED["end"])
    assert (run.memory.digest(), run.memory.n_synapses) == (
        EXPECTED["digest"],
        EXPECTED["synapses"],
    )


def test_each_form_gives_the_recipe_back(tmp_path):
    recipe = formats.load(EXPERIMENT)
    formats.save(recipe, tmp_path / "saved.json")
    assert formats.load(tmp_path / "saved.json") == recipe
    assert formats.from_link(formats.to_link(recipe)) == recipe


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again(encoding):
    text = EXPERIMENT.read_text(encoding="utf-8").replace("\n", "\r\n")
    assert formats.from_json(text.encode(encoding)) == formats.load(EXPERIMENT)


def test_the_script_reproduces_the_run_and_runs_no_symbol(tmp_path):
    run = Run.open(formats.load(EXPERIMENT))
    run.feed("'''\"\"\"+exit(3)#\\")
    (tmp_path / "script.py").write_text(formats.to_script(run.recipe()), encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert f"Digest: {run.memory.digest()}" in printed


def test_a_recipe_that_replays_to_other_synapses_is_refused():
    data = json.loads(EXPERIMENT.read_bytes())
    with pytest.raises(InputError, match="other synapses"):
        Run.open(formats.from_dict(data | {"seed": data["seed"] + 1}))


def test_a_bad_field_is_reported_and_the_others_are_kept():
    data, problems = json.loads(EXPERIMENT.read_bytes()), []
    data["settings"]["increment"] = 7
    recipe, whole = formats.from_dict(data, problems.append), formats.load(EXPERIMENT)
    assert problems == ["increment must be a number from 0 to 1, not 7."]
    assert recipe.settings == whole.settings.replace(increment=0.1)
    assert (recipe.edits, recipe.step, recipe.digest) == (whole.edits, whole.step, None)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (EXPERIMENT.read_bytes()[:500], "cut short"),
        (b"\x89PNG\r\n", "not an experiment"),
        (b'{"cases": []}', "not an htm-explorer experiment"),
        (b'{"kind": "htm-explorer experiment", "format": 2}', "format 2"),
        (b"[" * 100_000, "damaged"),
        (b" " * (formats.MAX_BYTES + 1), "at most 50 MB"),
        (b"[" + b"[]," * 2**21, "values"),
    ],
    ids=range(7),
)
def test_other_files_are_refused(content, complaint):
    with pytest.raises(InputError, match=complaint):
        formats.from_json(content)


def test_a_cut_or_mistyped_link_is_refused_or_unharmed():
    link, rng = EXPECTED["link"], np.random.default_rng(0)
    for place in rng.integers(len(link) - 2, size=100):
        with pytest.raises(InputError, match="link"):
            formats.from_link(link[:place])
        try:
            recipe = formats.from_link(f"{link[:place]}{rng.choice([*'Aé% '])}{link[place + 1 :]}")
        except InputError as error:
            assert "link" in str(error)
        else:
            assert recipe == formats.from_link(link)


@settings(max_examples=250)
@given(st.data(), JUNK)
def test_junk_in_any_field_is_a_plain_refusal_or_a_run(data, junk):
    experiment = json.loads(EXPERIMENT.read_bytes())
    edit = data.draw(st.sampled_from(experiment["edits"]))
    holders = [experiment, experiment["settings"], experiment["stream"], edit]
    holder = data.draw(st.sampled_from(holders))
    holder[data.draw(st.sampled_from([*holder, "feed", "settings", "rules", "name"]))] = junk
    try:
        run = Run(formats.from_json(json.dumps(experiment).encode(), lambda _: None))
    except InputError as error:
        assert 0 < len(str(error)) < 700
    else:
        run.advance(90)
        assert run.step == 90
