"""The Data streams tab's player and frames, with no browser."""

import io
import json
import shlex
import shutil
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from explorer.cli import main
from explorer.kit.painter import packed
from explorer.pages.series import address
from explorer.pages.series.frame import frame, overview
from explorer.pages.series.intake import Intake
from explorer.pages.tab import Visit
from explorer.teaching.rehearsal import Rehearsal
from htm.runs.series import SeriesRecipe, SeriesRun, Source, formats
from htm.streams import Series

TABLES = Path(__file__).parents[1] / "tables"
AWKWARD = {
    "one row": [3.0],
    "all blank": [np.nan] * 40,
    "constant": [0.0] * 90,
    "huge": [1.0, 2.0] * 40 + [1e300, -1e300, 1.0],
    "gaps": [1.0, np.nan, -2.0] * 40,
}


@contextmanager
def rehearsing(part):
    played = Rehearsal(SimpleNamespace(**vars(part), controls=()))

    def call(command):
        results = []
        played.controller.submit(lambda: results.append(command()))
        played.workspace.settle()
        return results[0]

    yield SimpleNamespace(subject=played.controller.subject, call=call, perform=played.perform)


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


class Page:
    """The tab's player and intake, driven as its gestures would."""

    def __init__(self, rehearsal):
        self.call, self.player = rehearsal.call, rehearsal.subject.player
        self.intake = Intake(Visit({}), self.player)

    def drop(self, path):
        self.call(lambda: self.intake._read(path.name, path.read_bytes(), {}, False))

    def answer(self, option, value):
        self.call(lambda: self.intake._correct(option, {"value": value}))

    def form(self):
        return strictly(self.call(lambda: self.intake.described(self.player.run)))["table"]

    def export(self):
        files = []
        self.call(lambda: self.player.export(files.append))
        return files[0]

    def reopen(self, recipe):
        self.call(lambda: self.player.open_series("nile"))
        assert self.form() is None
        self.call(lambda: self.player.open(recipe, "before"))


@pytest.fixture
def page():
    start = {"data.set": "nile", "data.step": "1"}
    with rehearsing(SimpleNamespace(tab="data", start=start, prepare=())) as rehearsal:
        yield Page(rehearsal)


def as_a_command(line, path, folder, monkeypatch):
    shutil.copy(path, folder)
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "argv", shlex.split(line))
    with suppress(SystemExit):
        main()
    return Path("results.csv").read_bytes()


@pytest.mark.filterwarnings("ignore:Cyclopts application invoked without tokens")
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("zoned", lambda page: None),
        ("long_stacked", lambda page: page.call(lambda: page.player.set_option("future", 3))),
        ("long_stacked", lambda page: page.answer("series", "room_temp")),
        ("events_random", lambda page: page.call(lambda: page.player.set_seed(3))),
        ("fiscal_weeks", lambda page: page.call(lambda: page.player.set_preset("authors"))),
        ("fiscal_weeks", lambda page: page.call(lambda: page.player.set_detector("range"))),
        ("filler", lambda page: page.answer("missing", "-999, -1")),
        ("late_start", lambda page: page.answer("inputs", ["dew"])),
    ],
)
def test_the_page_exports_the_file_that_its_command_writes(
    page, name, change, tmp_path, monkeypatch
):
    page.drop(path := TABLES / f"{name}.csv")
    assert page.form()["command"] == f"htm-explorer run {name}.csv --out results.csv"
    change(page)
    step = page.player.run.step
    assert page.export() == as_a_command(page.form()["command"], path, tmp_path, monkeypatch)
    assert page.player.run.step == step


@pytest.mark.parametrize(
    ("name", "second"),
    [("elapsed", "1000.5"), ("fiscal_weeks", "FY20 Wk 2"), ("zoned", "2024-03-01 06:00:00+00:00")],
)
def test_times_and_what_was_understood_survive_a_link_a_file_and_branches(page, name, second):
    page.drop(TABLES / f"{name}.csv")
    recipe, form, exported = page.call(page.player.run.recipe), page.form(), page.export()
    assert pd.read_csv(io.BytesIO(exported), dtype=str).time[1] == second
    linked, saved = formats.to_link(recipe), formats.to_json(recipe)
    for reopened in (formats.from_link(linked), formats.from_json(saved)):
        page.reopen(reopened)
        assert (page.form(), page.export()) == (form, exported)
    page.call(lambda: page.player.open_series("nile"))
    page.call(lambda: page.player.open_branch([*page.player.branches.recipes][-1]))
    assert page.form() == form


def test_a_correction_keeps_the_other_settings_also_in_a_saved_file(page):
    page.drop(TABLES / "late_start.csv")
    page.call(lambda: page.player.set_pipeline("horizon", 3))
    page.call(lambda: page.player.set_pipeline("threshold", 0.7))
    page.answer("time_column", None)
    page.reopen(formats.from_json(formats.to_json(page.call(page.player.run.recipe))))
    step = page.player.run.step
    page.answer("column", "dew")
    run = page.player.run
    assert (run.series.column, run.series.times, run.step) == ("dew", None, step)
    assert (run.now.pipeline.horizon, run.now.pipeline.threshold) == (3, 0.7)


def test_a_link_finds_its_own_file_and_not_another_with_the_same_rows():
    rows = "".join(f"{value},PLACE\n" for value in np.random.default_rng(0).random(2_000))
    mine, theirs = (
        SeriesRecipe.of(Source.read("a.csv", f"x,note\n{rows}".replace("PLACE", note).encode()))
        for note in ("mine", "secret")
    )
    link = formats.to_link(mine)
    formats.to_link(theirs)
    assert b"secret" not in formats.from_link(link).source.reading.content


def test_the_export_marks_the_rows_that_were_injected(page):
    page.drop(TABLES / "fiscal_weeks.csv")
    step, plain = page.player.run.step, pd.read_csv(io.BytesIO(page.export()))
    page.call(lambda: page.player.inject("spike"))
    changed = pd.read_csv(io.BytesIO(page.export()))
    assert "injected" not in plain and changed.injected.dropna().to_dict() == {step: "Spike"}
    assert np.flatnonzero(changed.value != plain.value).tolist() == [step]
    assert page.form()["edited"]


def test_a_log_ends_at_its_end_and_is_right_about_as_often_as_chance(page):
    page.drop(TABLES / "events_random.csv")
    page.call(lambda: page.player.seek(900))
    run = page.player.run
    shown = strictly(page.call(lambda: frame(run, address.Look(view="inside"))))
    assert run.finished and run.step == len(pd.read_csv(TABLES / "events_random.csv"))
    assert "2024-03-01" in shown["place"] and run.hits()["forecast"] < 0.15 * run.step
    assert len(shown["chart"]["lanes"]) == 9


def test_the_tab_opens_inside_the_model_on_a_series_where_the_memory_helps():
    recipe, look = address.read({}, print)
    shown = frame(SeriesRun.open(recipe), look)
    assert [stage for stage, _ in shown["inside"]["flow"]] == [
        "Value", "Bits", "Columns", "Cells", "Forecast",
    ]  # fmt: skip
    assert "The memory cuts the error" in shown["errors"]["note"]
