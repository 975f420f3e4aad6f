"""What each bench draws and exports, set against the library."""

import base64

import numpy as np
import pytest

from explorer.pages.novelty.benches import BENCHES
from explorer.views.novelty import landscape, strips
from htm.novelty import DETECTORS, EXAMPLES
from htm.novelty.following import follow


def places(scene, shares):
    return scene["low"] + np.reshape(shares, (-1, 2)) * scene["span"]


@pytest.mark.parametrize("key", DETECTORS)
def test_one_click_shows_the_failure_that_a_card_describes(playground, key):
    player, failure = playground(), DETECTORS[key].card.failure
    for bench in player.benches.values():
        bench.set("show", "")
    player.show_failure(key)
    assert failure.sentence in player.drawn()["view"]["failure"]
    outcome = player.bench.outcomes[key]
    if "missed" in failure.expect:
        assert 1 - outcome.shares["found"] > failure.expect["missed"][0] - 0.15
    if player.opened == "points":  # The probe stands on a mistake.
        assert outcome.verdict == ("novel" if "false_alarms" in failure.expect else "normal")
    player.edit("rate", "10")
    assert player.drawn()["view"]["failure"] is None


@pytest.mark.parametrize(
    ("bench", "fields"),
    [
        ("points", {"rows": 150, "step": 40}),
        ("patterns", {"data": "noisy_glyphs", "rows": 20}),
        ("series", {"data": "spikes", "span": 150, "step": 700, "normal": 20}),
    ],
)
def test_every_detector_on_offer_gives_a_verdict(playground, bench, fields):
    player = playground(bench, **fields)
    assert set(player.bench.TELLING) <= set(player.bench.offered())
    assert len(player.bench.TELLING) == 6
    for key in player.bench.offered():
        player.edit("show", key)
        assert player.drawn()[f"reading:{key}"].get("verdict") in ("novel", "normal"), key


def test_a_new_detector_appears_with_card_controls_insides_and_failure(playground, newcomer):
    player = playground(show="box", box="slack:1.2")
    parts = player.drawn()
    assert "box" in [entry[0] for entry in parts["side"]["detectors"]["families"]["Other methods"]]
    assert (parts["card"]["title"], parts["card"]["settings"][0]["label"]) == ("A box", "Slack")
    [box] = parts["inside:box"]["shapes"]
    train = EXAMPLES["ring"].draw().train
    corner = train.mean(axis=0) + 1.2 * np.abs(train - train.mean(axis=0)).max(axis=0)
    np.testing.assert_allclose(places(parts["scene"], box["second"]), [corner], atol=1e-3)

    player.show_failure("box")  # In ten dimensions, which only the leaderboard can show.
    for _ in player.bench.jobs()["box"]:
        pass
    assert player.opened == "leaderboard"
    assert "it misses" in player.bench.picture()["entry:box"]["note"]


def test_the_landscape_its_boundary_and_the_probe_agree_with_the_library(playground):
    player = playground(data="moons", show="parzen", cut="folds", rate=10, probe="0.1,0.3")
    parts = player.drawn(extras=True)
    detector = DETECTORS["parzen"]().fit(EXAMPLES["moons"].draw().train)
    scene, land, threshold = parts["scene"], parts["land:parzen"], detector.threshold(0.1)
    shaded = np.frombuffer(base64.b64decode(land["levels"]), np.uint8) > 127
    grid = places(scene, landscape.grid(land["side"]))
    np.testing.assert_array_equal(shaded, detector.verdict(grid, 0.1))
    on_the_line = detector.novelty(places(scene, np.hstack(land["boundary"])))
    assert np.median(np.abs(on_the_line - threshold)) < 0.05
    outcome = player.bench.outcomes["parzen"]
    assert (outcome.score, outcome.cut.threshold) == (detector.novelty([[0.1, 0.3]])[0], threshold)


@pytest.mark.parametrize("percent", [1, 5, 20])
def test_the_false_alarm_rate_holds_on_points_that_set_no_threshold(playground, percent):
    player = playground(rate=percent)
    player.finish_work()
    for outcome in player.bench.outcomes.values():
        assert outcome.shares["false_alarms"] == pytest.approx(percent / 100, abs=0.008, rel=0.3)


def test_setting_the_rate_takes_over_from_a_methods_own_rule(playground):
    player = playground("patterns", show="hopfield")
    assert player.drawn()["reading:hopfield"]["verdict"] == "novel"
    player.edit("rate", "4")
    assert player.drawn()["reading:hopfield"]["verdict"] == "normal"


def test_series_open_with_the_rate_in_force_and_say_where_it_is_not(playground):
    player = playground("series")
    parts, kept = player.drawn(), player.bench.outcomes["gwr"]
    assert 0 < np.mean(kept.model[300:600] > kept.cut.threshold) <= 0.01
    assert parts["reading:habituating"]["notes"] == ["No rate sets it lower than this."]


def test_back_is_exact_and_the_last_step_is_the_fit(playground):
    player = playground(show="gwr,mahalanobis")

    def network():
        return player.drawn()["inside:gwr"]["shapes"]

    fitted = network()
    player.seek(120)
    early = network()
    player.step()
    assert network() != early
    player.back()
    assert network() == early != fitted
    assert player.drawn()["inside:gwr"]["seen"] == "1" * 120 + "0" * 180
    player.seek(player.playable.end - 1)
    np.testing.assert_allclose(network()[0]["places"], fitted[0]["places"], atol=0.01)
    player.step()
    assert (player.bench.step, network()) == (None, fitted)


def test_drawn_points_are_learnt_where_they_were_put_whatever_the_zoom(playground):
    player = playground(show="parzen", probe="0,0")
    scene = player.drawn()["scene"]
    middle = (0 - np.array(scene["low"])) / scene["span"]
    player.edit("draw", ",".join(map(str, [*middle] * 20)))
    assert player.drawn()["reading:parzen"]["verdict"] == "normal"
    player.edit("outliers", "5")
    wider = player.drawn()["scene"]
    assert wider["span"] > scene["span"]
    np.testing.assert_allclose(places(wider, wider["points"])[300:320], 0, atol=2e-3)

    player.edit("outliers", "0")
    player.edit("erase", ",".join(map(str, [*middle, *scene["points"][:2]])))
    parts = player.drawn()
    assert parts["reading:parzen"]["verdict"] == "novel"
    assert 270 < len(parts["scene"]["points"]) / 2 < 300
    player.edit("clear", "")
    assert player.drawn()["scene"] == scene


@pytest.mark.parametrize("drawn", ["", "gAgA", "gAgA" * 5])
def test_next_to_no_points_give_a_picture_or_a_reason(playground, drawn):
    player = playground(data="blank", drawn=drawn, show="mahalanobis,gwr,som,two_sample")
    player.step()
    parts = player.drawn(extras=True)
    for key in player.bench.shown:
        reading = parts[f"reading:{key}"]
        assert "went wrong" not in reading.get("trouble", "")
        assert reading.get("trouble") or reading["compared"]


def test_a_stored_pattern_leaves_no_residual(playground):
    player = playground("patterns", show="kohonen_oja")
    player.edit("input", player.drawn()["scene"]["novel"][0])
    assert player.drawn()["reading:kohonen_oja"]["verdict"] == "novel"
    player.edit("store", "")
    parts = player.drawn()
    charts = {chart["label"]: chart["values"] for chart in parts["inside:kohonen_oja"]["charts"]}
    assert charts["Recalled"] == charts["Input"]
    assert set(charts["Residual"]) == {0.5}
    assert player.table()["role"].tolist().count("stored") == parts["view"]["end"] == 4


def test_fames_histograms_merge_as_patterns_are_stored(playground):
    player = playground("patterns", data="random_patterns", rows=600, show="fame")

    def overlap(stored):
        player.seek(stored)
        [chart] = (c for c in player.drawn()["inside:fame"]["charts"] if c["kind"] == "histogram")
        return np.minimum(*(shares for _, shares in chart["lines"])).sum()

    assert overlap(40) == 0 < overlap(230) < 0.05 < overlap(600)


def test_a_series_is_scored_as_the_library_does_and_counted_up_to_the_latest_row(playground):
    player, split = playground("series", data="spikes", show="kalman"), EXAMPLES["spikes"].draw()
    assert player.drawn()["reading:kalman"]["facts"][0][1].startswith("5 of 5")
    *_, followed = follow(DETECTORS["kalman"](), np.r_[split.train, split.test], normal=600)
    np.testing.assert_array_equal(player.table()["kalman score"], followed.scores)
    player.seek(671)
    reading = player.drawn()["reading:kalman"]
    assert (reading["verdict"], reading["facts"][0][1][:6]) == ("novel", "1 of 1")


def test_a_long_series_is_thinned_without_losing_a_spike():
    values = np.zeros(25_000)
    values[[12_345, 20_001, 500]] = 9, -4, np.nan
    drawn = strips.series(values, range(25_000))
    low, high = drawn["heights"]
    heights = low + (high - low) * np.array(drawn["line"][1::2], float)
    assert len(heights) < 1_500
    np.testing.assert_allclose([np.nanmin(heights), np.nanmax(heights)], [-4, 9], atol=0.01)


def test_the_leaderboard_ranks_all_that_apply_and_has_the_reference_figures(playground):
    player = playground("leaderboard", data="wine_0")
    player.finish_work()
    table = player.table()
    aucs = dict(zip(table["detector"], table["auc"], strict=True))
    assert set(aucs) == {key for key, each in DETECTORS.items() if each.kind == "vectors"}
    assert table["auc"] == sorted(table["auc"], reverse=True)
    assert [aucs["mahalanobis"], aucs["knn"]] == pytest.approx([0.9632, 0.9776], abs=1e-4)
    player.edit("data", "cancer")
    assert not any(name.startswith("entry:") for name in player.bench.picture())


def test_every_data_set_on_offer_is_described():
    for kind in BENCHES.values():
        bench = kind()
        for name in bench.sources():
            bench.set("data", name)
            assert bench.about()
