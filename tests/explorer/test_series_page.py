"""The Data streams tab's player and frames, with no browser."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from explorer.pages.series import address
from explorer.pages.series.frame import frame, overview
from explorer.teaching.rehearsal import rehearsing
from explorer.views.frames import packed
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
