"""The Sequence memory tab's fields of the address."""

import math

import pytest

from explorer.pages.links import TOO_LARGE
from explorer.pages.memory import address
from explorer.pages.tab import Visit
from htm import Settings
from htm.runs import Run
from htm.streams import task


def read(**fields):
    problems = []
    return address.read(fields, problems.append), problems


def test_the_full_size_link():
    found, problems = read(preset="table1", speed="max")
    recipe = found.recipe
    assert (recipe.settings, recipe.stream, recipe.step) == (Settings(), task("fig4"), 0)
    assert (found.speed, found.cell, problems) == (math.inf, None, [])


def test_what_is_written_reads_back():
    run = Run.open(address.OPENING)
    run.edit({"strict": False})
    written = address.Address(run.recipe(), 20.0, 7, "punish")
    assert read(**{k: v for k, v in written.fields().items() if v}) == (written, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("increment", "lots"),
        ("increment", "NaN"),
        ("preset", "huge"),
        ("cell", "99999"),
        ("speed", "warp"),
        ("phase", ""),
        ("step", "-3"),
        ("step", "[" * 5000),
        ("width", "999"),
        ("run", "abc"),
        ("run", TOO_LARGE),
    ],
    ids=range(11),
)
def test_a_bad_field_is_reported_and_the_others_are_kept(name, text):
    found, problems = read(**{"seed": "9", "strict": "False", "sequences": "123", name: text})
    assert len(problems) == 1
    assert f"link's {name}" in problems[0]
    recipe = found.recipe
    assert (recipe.seed, recipe.settings.strict, recipe.stream.sequences) == (9, False, "123")


def test_a_short_form_keeps_the_step_that_is_asked_for():
    for step in (39, 40):
        assert read(step=str(step), rules="nupic", strict="true")[0].recipe.step == step


def test_a_recipe_too_large_for_a_link_is_marked():
    words = " ".join(f"w{number**3 % 9973}x{number}" for number in range(990))
    run = Run(address.OPENING)
    run.edit(stream={"sequences": words})
    for number in range(300):
        run.feed(f"w{number**3 % 9973}x{number}")
    fields, visit = address.Address(run.recipe()).fields(), Visit({})
    visit.set_fields(fields)
    assert visit.browser.query == f"run={TOO_LARGE}"
    assert visit.aside == {"run": fields["run"]}
