import json
from dataclasses import asdict
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest

from explorer.pages.dynamics import link
from explorer.pages.dynamics.benches import BENCHES
from explorer.pages.tab import MAX_LINK

FIXTURE = Path(__file__).parents[2] / "fixtures" / "dynamics-link-v1.json"


def reopened(lab):
    return link.read(link.write(lab.bench.name, lab.shelf))


def test_a_version_1_link_still_opens_the_same_state():
    kept = json.loads(FIXTURE.read_text(encoding="utf-8"))
    opened, shelf, complaints = link.read(dict(parse_qsl(kept["query"], keep_blank_values=True)))
    assert (opened, complaints) == (kept["bench"], [])
    for name, expected in kept["states"].items():
        scene = BENCHES[name].scene(shelf[name])
        assert json.loads(json.dumps(asdict(shelf[name]))) == expected["recipe"]
        numbers = [each.y[-1] for each in scene.plots[0].series]
        assert numbers == pytest.approx(expected["curves_end_at"], abs=1e-6)


@pytest.mark.parametrize("name", BENCHES)
def test_every_experiment_survives_its_link(lab, name):
    lab.open(name)
    for example in lab.bench.examples:
        lab.use_form({"bench": name, "example": example})
        opened, shelf, complaints = reopened(lab)
        assert (opened, complaints) == (name, [])
        assert all(shelf[each] == lab.shelf[each] for each in BENCHES)


def test_the_link_holds_every_value_of_the_open_bench_and_of_changed_ones(lab):
    lab.edit("a2", "0.02")
    lab.open("stanley")
    fields = link.write("stanley", lab.shelf)
    assert {key.split(".")[1] for key in fields} == {"v", "bench", "stanley", "dipole"}
    assert (fields["dyn.stanley.alpha"], fields["dyn.dipole.a1"]) == ("1.05", "0.01")


def test_other_benches_give_way_when_the_link_grows_long(lab):
    for name in BENCHES:
        lab.open(name)
        lab.set_speed(1.0)
    lab.open("array")
    for _ in range(390):
        lab.switch("A1", None)
    fields = link.write("array", lab.shelf)
    assert len(urlencode(fields, safe=",:")) <= MAX_LINK
    assert link.read(fields)[1]["array"] == lab.recipe


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("dyn.bench", "nothing"),
        ("dyn.dipole.g", "-1"),
        ("dyn.dipole.g", "1e999"),
        ("dyn.dipole.pins", "9"),
        ("dyn.dipole.speed", "inf"),
        ("dyn.dipole.clock", "20001"),
        ("dyn.dipole.gestures", "5:q:1"),
        ("dyn.dipole.gestures", "9:a:1,5:a:0"),
        ("dyn.dipole.gestures", ",".join(["5:a:1"] * 401)),
        ("dyn.dipole.colour", "red"),
        ("dyn.array.live", "0"),
        ("dyn.field.printed", "50"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_field_is_named_and_the_others_are_kept(key, text):
    opened, shelf, (complaint,) = link.read({key: text, "dyn.dipole.a2": "0.02", "tab": "dynamics"})
    assert key in complaint
    assert opened == "dipole"
    assert shelf["dipole"] == BENCHES["dipole"].opening.with_values(a2=0.02)


def test_a_later_version_is_not_guessed_at():
    _, shelf, (complaint,) = link.read({"dyn.v": "2", "dyn.dipole.a2": "0.02"})
    assert "dyn.v is '2'" in complaint
    assert shelf["dipole"] == BENCHES["dipole"].opening


def test_the_scorecard_reads_a_constant_given_for_its_model():
    _, shelf, _ = link.read({"dyn.bench": "criteria", "dyn.stanley.tau": "10"})
    assert shelf["criteria"].values["stanley_tau"] == 10
