"""The link holds the whole picture, and a bad one costs only its bad fields."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest

from explorer.pages.novelty import link
from explorer.pages.tab import MAX_ADDRESS
from htm.runs.formats import refuse

FIXTURE = Path(__file__).parents[2] / "fixtures/novelty-link-v1.json"


def test_a_link_gives_the_same_pictures_on_every_bench(playground):
    player = playground(data="moons", show="gwr,parzen", outliers=7, parzen="width:0.3", step=55)
    player.edit("draw", ",".join(["0.31", "0.62"] * 1_000))
    player.edit("erase", "0.5,0.5,0.6,0.5")
    player.open("patterns")
    for name, text in [("input", "0f" * 8), ("store", ""), ("noise", "3"), ("speed", "2")]:
        player.edit(name, text)
    player.open("series")
    player.edit("show", "kalman")
    address = player.address()
    assert len(urlencode(address, safe=",:")) < MAX_ADDRESS
    other = playground()
    other.open_link(address, refuse)
    assert other.address() == address
    for bench in ("series", "patterns", "points"):
        player.open(bench), other.open(bench)
        assert other.drawn() == player.drawn()
    with pytest.raises(ValueError, match="at most 1,000 marks"):
        player.edit("draw", "0.1,0.1")


def test_a_link_of_the_first_format_opens_as_it_did(playground):
    stored, player = json.loads(FIXTURE.read_text(encoding="utf-8")), playground()
    player.open_link(dict(parse_qsl(stored["link"])), refuse)
    for bench, expected in stored["benches"].items():
        player.open(bench)
        player.finish_work()
        found = {key: [o.score, o.cut.threshold] for key, o in player.bench.outcomes.items()}
        assert found == {key: pytest.approx(pair, rel=1e-6) for key, pair in expected.items()}


@pytest.mark.parametrize(
    ("field", "text", "said"),
    [
        ("nov.bench", "sets", "one of points, patterns"),
        ("nov.colour", "1", "not a known field"),
        ("nov.points.colour", "1", "not a known field"),
        ("nov.points.data", "<b>", "No data are called '<b>'"),
        ("nov.points.data", "own", "Open the file again"),
        ("nov.points.show", "kalman", "no detector 'kalman'"),
        ("nov.points.show", "som,gwr,rce,knn,lof", "At most 4"),
        ("nov.points.rows", "1000000", "from 10 to 2,000"),
        ("nov.points.rate", "nan", "False alarms"),
        ("nov.points.probe", "1", "two numbers"),
        ("nov.points.probe", "1,inf", "coordinate"),
        ("nov.points.drawn", "abc", "damaged"),
        ("nov.points.drawn", "too-large", "too large"),
        ("nov.points.step", "-1", "whole number"),
        ("nov.points.parzen", "sigma:1", "No setting is called 'sigma'"),
        ("nov.points.isolation_forest", "trees:9000", "whole number"),
        ("nov.patterns.input", "ff", "16 hexadecimal digits"),
    ],
)
def test_a_bad_field_is_named_and_the_others_are_kept(field, text, said):
    _, benches, [complaint] = link.read({field: text, "nov.points.outliers": "3"})
    assert said in complaint
    assert benches["points"].fields() == link.read({})[1]["points"].fields() | {"outliers": "3"}
    assert not benches["patterns"].changed


def test_a_later_format_is_refused_whole():
    _, benches, [complaint] = link.read({"nov.v": "2", "nov.points.outliers": "3"})
    assert "reads only 1" in complaint
    assert not benches["points"].changed


def test_a_link_that_calls_the_default_detector_htm_still_opens():
    fields = {"show": "htm_likelihood,htm", "card": "htm", "htm": "seed:0,max_segments:5000"}
    address = {"nov.v": "1"} | {f"nov.series.{name}": text for name, text in fields.items()}
    _, benches, complaints = link.read(address)
    series = benches["series"]
    assert not complaints and series.shown == ("htm_likelihood", "habituating")
    assert series.focus == "habituating" and series.settings[series.focus]["max_segments"] == 5_000
