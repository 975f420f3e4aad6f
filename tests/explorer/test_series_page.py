"""The Data streams tab's player and frames, with no browser."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from explorer.kit.painter import packed
from explorer.pages.series import address
from explorer.pages.series.frame import frame, overview
from explorer.pages.series.intake import Intake
from explorer.pages.tab import Visit
from explorer.teaching.rehearsal import rehearsing
from htm.runs.series import SeriesRecipe, SeriesRun
from htm.streams import Series

AWKWARD = {
    "one row": [3.0],
    "all blank": [np.nan] * 40,
    "constant": [0.0] * 90,
    "huge": [1.0, 2.0] * 40 + [1e300, -1e300, 1.0],
    "gaps": [1.0, np.nan, -2.0] * 40,
}


def strictly(content):
    def refuse(word):
        raise AssertionError(f"A browser cannot read {word}.")

    return json.loads(packed(content), parse_constant=refuse)


@pytest.mark.parametrize("values", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("timed", [False, True])
def test_awkward_series_give_frames_that_a_browser_can_read(values, timed):
    times = np.datetime64("2024-01-01T00:00") + np.arange(len(values)) % 50
    times[::7] = np.datetime64("NaT")
    run = SeriesRun(SeriesRecipe.of(Series(values, times if timed else None), horizon=2))
    for step in (0, 1, len(values)):
        run.seek(step)
        for look in (address.Look(), address.Look("paper", "inside", 100, "last_value")):
            chart = strictly(frame(run, look))["chart"]
            assert chart["range"][0] < chart["range"][1]
        assert strictly(overview(run))["known"] == step


def test_a_forecast_is_drawn_at_the_row_that_it_is_about():
    run = SeriesRun(SeriesRecipe.of("sawtooth", horizon=5))
    run.advance(400)
    lines = frame(run, address.Look(span=100))["chart"]["lines"]
    assert lines["value"][-5:] == [None] * 5
    assert None not in lines["forecast"]
    np.testing.assert_allclose(lines["forecast"][:-5], lines["value"][:-5], atol=15)


def test_a_setting_that_needs_a_new_model_returns_to_the_same_row_and_loses_nothing():
    start = {"tab": "data", "data.set": "sine", "data.step": "100"}
    with rehearsing(SimpleNamespace(tab="data", start=start, prepare=())) as page:
        player = page.subject.player
        page.call(lambda: player.inject("shift"))
        before = page.call(player.run.recipe)
        page.call(lambda: player.set_pipeline("horizon", 2))
        after = page.call(player.run.recipe)
        assert (after.step, after.pipeline.horizon, after.edits) == (101, 2, before.edits)
        page.call(lambda: player.open_branch(*player.branches.recipes))
        assert page.call(player.run.recipe) == before


def test_a_bad_field_is_reported_and_the_others_are_kept():
    fields = {"data.set": "nile", "data.horizon": "0", "data.span": "7", "data.step": "50"}
    problems = []
    recipe, look = address.read(fields | {"data.view": "inside"}, problems.append)
    assert (recipe.source.dataset, recipe.step, look.view) == ("nile", 50, "inside")
    assert [problem.split()[2] for problem in problems] == ["data.horizon", "data.span"]
    written = {k: v for k, v in address.write(recipe, look).items() if v is not None}
    assert address.read(written, problems.append) == (recipe, look)


def test_a_spike_is_an_alarm_soon_after_the_season_is_learned():
    rows = np.arange(300)
    values = 100 + 30 * np.sin(rows * np.pi / 12) + np.random.default_rng(0).normal(0, 2, rows.size)
    values[258] = 115  # An ordinary value, where the wave is at its lowest.
    times = np.datetime64("2024-03-20T00") + rows
    run = SeriesRun(SeriesRecipe.of(Series(values, times), horizon=5))
    run.advance(300)
    assert run.alarms()[run.alarms() > 200].tolist() == [258]


def test_errors_on_a_large_offset_can_be_told_apart():
    run = SeriesRun(SeriesRecipe.of(Series(1013 + 0.3 * np.sin(np.arange(200) / 4)), horizon=5))
    run.advance(200)
    shown = frame(run, address.Look())
    assert len({row["cells"][0][0] for row in shown["errors"]["rows"]}) > 3
    assert "the same as" not in shown["sentence"]


def test_the_export_keeps_a_tables_own_times_and_a_branch_drops_its_panel():
    text = "time,value\n" + "".join(f"08:{n:02}:00,{n % 7}\n" for n in range(60))
    with rehearsing(SimpleNamespace(tab="data", start={"data.set": "nile"}, prepare=())) as page:
        player = page.subject.player
        intake = Intake(Visit({}), player)
        page.call(lambda: player.inject("spike"))
        page.call(lambda: player.set_preset("authors"))
        assert len(player.run.script.recipe.injections) == 1
        intake._on_file("clock.csv", text.encode())
        assert page.call(lambda: intake.results(player.run))["time"][5] == "08:05:00"
        assert page.call(lambda: intake.described(player.run))["table"]["name"] == "clock.csv"
        page.call(lambda: player.open_branch(next(iter(player.branches.recipes))))
        assert page.call(lambda: intake.described(player.run))["table"] is None
