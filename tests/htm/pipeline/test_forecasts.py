"""What the forecaster and the detector make of series whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from htm.pipeline import METHODS, Errors, Pipeline, PipelineSettings, explanation, forecast
from htm.pipeline.seasons import choose_seasons
from htm.streams import DATASETS, Series

ROWS = np.arange(1_200)
NOISE = np.random.default_rng(0).normal(size=ROWS.size)
WAVE = 50 + 20 * np.sin(2 * np.pi * ROWS / 24) + NOISE
HOURS = np.datetime64("2024-01-01T00") + ROWS


def errors(table, first=0):
    return Errors.of(table[first:].to_records())


@pytest.mark.parametrize("horizon", [1, 5])
def test_a_forecast_stands_at_its_target_and_is_no_echo(horizon):
    table = forecast(ROWS[:900] % 20.0, horizon=horizon)
    assert table[["forecast", "paper", "no_memory"]][: 20 + horizon].isna().all(axis=None)
    assert table.paper[: 21 + 2 * horizon].isna().all()
    waiting = PipelineSettings().probation
    assert table.anomaly[:waiting].isna().all() and table.anomaly[waiting:].notna().all()
    assert table.last_value.equals(table.value.shift(horizon))
    late = table[600:]
    for name in ("forecast", "seasonal_naive", "seasonal_rls", "paper"):
        assert late[name].to_numpy() == pytest.approx(late.value, abs=0.6), name


@pytest.mark.parametrize("detector", ["habituating", "likelihood"])
def test_a_clean_sine_raises_no_alarm_once_learned(detector):
    table = forecast(np.sin(2 * np.pi * np.arange(5_000) / 100), detector=detector)
    assert not table.alarm[1_000:].any()
    assert table[["anomaly", "likelihood"]][50:].notna().all(axis=None)


@pytest.mark.parametrize("wild", [400, 1e12, -1e12])
def test_a_wild_value_is_unusual_and_neither_spoils_forecasts_nor_deafens(wild):
    values = WAVE.copy()
    values[[600, 1_100]] = wild, 140
    table = forecast(values)
    assert table.alarm[600] and table.raw_anomaly[600] > 0.5 and table.alarm[1_100]
    assert errors(table[640:1_100]).mae["forecast"] < 1.1


def test_a_constant_is_forecast_exactly_and_its_end_is_an_alarm():
    table = forecast(np.where(ROWS[:400] < 300, 0.1, 0.2))
    assert (table.forecast[21:301] == 0.1).all()
    assert table.index[table.alarm][0] == 300


def test_a_stuck_sensor_raises_one_alarm_and_is_then_got_used_to():
    table = forecast(Series(np.where(ROWS < 600, WAVE, WAVE[599]), HOURS))
    (row,) = table.index[table.alarm & (table.index > 590)]
    assert 600 <= row < 610 and table.anomaly.iloc[-1] < 0.5


def test_300_rows_are_enough_to_beat_both_baselines():
    found = errors(forecast(WAVE[:300], horizon=5))
    assert found.rows > 200
    assert found.mae["forecast"] < 0.5 * min(found.mae["last_value"], found.mae["seasonal_naive"])


@pytest.mark.parametrize("coverage", [0.5, 0.9])
def test_the_interval_holds_its_share_of_skewed_noise_that_changes_size(coverage):
    noise = np.random.default_rng(1).exponential(size=2_000) * np.repeat([1, 5, 1, 3], 500)
    held = errors(forecast(noise, horizon=3, coverage=coverage)).coverage["ours"]
    assert held == pytest.approx(coverage, abs=0.03)


def test_seasons_follow_the_clock_through_gaps_repeats_and_closed_days():
    rng = np.random.default_rng(0)
    kept = np.sort(np.append(np.flatnonzero(rng.random(ROWS.size) > 0.03), [300, 301, 700]))
    kept = kept[(kept < 500) | (kept > 540)]
    table = forecast(Series(WAVE[kept], HOURS[kept]))[100:]
    assert (table.seasonal_naive - table.value).abs().median() < 1.2
    days = pd.bdate_range("2024-01-01", periods=200)
    table = forecast(Series(days.day_of_week**2.0, days.to_numpy()), horizon=3)[60:]
    assert (table.seasonal_naive == table.value).all()


@pytest.mark.parametrize(
    ("values", "step", "labels"),
    [
        (WAVE, None, ["24 rows"]),
        (WAVE + ROWS, None, ["24 rows"]),
        (WAVE + 30 * (ROWS // 24 % 7 > 4), None, ["24 rows", "168 rows"]),
        (NOISE, None, []),
        (NOISE.cumsum(), None, []),
        (WAVE, 3_600, ["a day", "a week"]),
        (WAVE, 300, ["24 rows", "a day", "a week"]),
        (NOISE, 86_400, ["a week", "a year"]),
        (NOISE, 31 * 86_400, ["a year"]),
        (NOISE, -3_600, []),
        (NOISE, 0, []),
    ],
)
def test_the_seasons_that_are_found(values, step, labels):
    clock = np.full(ROWS.size, np.nan) if step is None else ROWS * step * 1e3
    assert [season.label for season in choose_seasons(values, clock, ())] == labels


def test_a_level_shift_does_not_lose_the_season():
    table = forecast(WAVE + 500 * (ROWS > 500), horizon=5)
    assert errors(table, 1_000).mae["forecast"] < 2


def test_the_memory_helps_where_the_future_hangs_on_a_distant_row():
    rng, middle = np.random.default_rng(0), [30, 50, 40, 70, 60, 10, 20]
    pair = [0, *middle, 100], [95, *middle, 5]
    parts = [[*pair[i], *rng.integers(0, 100, rng.integers(2))] for i in rng.integers(0, 2, 600)]
    found = errors(forecast(np.concatenate(parts)), -1_000).mae
    assert found["forecast"] < 0.85 * found["no_memory"]


def test_an_explanation_adds_up_and_a_distribution_agrees_with_its_interval():
    pipeline, adjusted = Pipeline(PipelineSettings(horizon=3)), 0
    pipeline.feed(WAVE[:400], HOURS[:400])
    for row in range(400, 430):
        pipeline.feed(WAVE[row : row + 1], HOURS[row : row + 1])
        made, terms = pipeline.coming[-1], explanation.of_forecast(pipeline).terms
        assert sum(term.value for term in terms) == pytest.approx(made["forecast"], rel=1e-4)
        adjusted += terms[-1].name == "Adjustment"
        for read_out, ends in (
            ("ours", ["lower", "upper"]),
            ("paper", ["paper_lower", "paper_upper"]),
        ):
            edges, chances = explanation.distribution(pipeline, read_out)
            lower, upper = np.interp(made[ends].tolist(), edges, np.append(0, chances.cumsum()))
            assert chances.sum() == pytest.approx(1, abs=1e-5) and upper - lower > 0.87
    assert not adjusted


@pytest.mark.parametrize("name", ["co2", "elnino", "sunspots", "nile", "random-walk", "noise"])
def test_it_never_loses_badly_to_a_baseline(name):
    found = errors(forecast(DATASETS[name].load(), horizon=5)).mae
    assert found["forecast"] < 1.05 * min(found["last_value"], found["seasonal_naive"])


def test_the_taxi_targets_and_the_baselines_known_errors(public_data):
    taxi = DATASETS["taxi"].load()
    ours, authors = (errors(forecast(taxi, p, horizon=5), 10_005) for p in ("automatic", "authors"))
    assert ours.rows == authors.rows == 7_515
    assert ours.mape["forecast"] <= 0.052
    assert ours.coverage["ours"] == pytest.approx(0.9, abs=0.01)
    assert authors.mape["paper"] <= 0.082 and authors.nll <= 1.56
    assert [round(ours.mape[name], 3) for name in list(METHODS)[3:]] == [0.322, 0.088, 0.063]
