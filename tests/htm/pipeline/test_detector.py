"""Faults of shape and order within the usual range, and silence where there are none."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from htm import Settings
from htm.pipeline import EVIDENCE, Pipeline
from htm.pipeline.stretches import KEPT, LENGTHS, Stretches

SMALL = Settings(columns=256, cells_per_column=4)
SHAPES = {
    "wave": lambda phase: 0.5 + 0.3 * np.sin(2 * np.pi * phase) + 0.25 * np.cos(4 * np.pi * phase),
    "saw": lambda phase: phase,
    "square": lambda phase: 1.0 * (phase < 0.4),
    "beat": lambda phase: np.exp(-(((phase - 0.3) / 0.05) ** 2)),
}
# Each fault, as the rows of the clean series that are shown from its start on, for a period of 40.
ROWS = np.arange(100)
FAULTS = {
    "reversed": np.r_[ROWS[:30][::-1], ROWS[30:]],
    "swapped": np.r_[ROWS[16:32], ROWS[:16], ROWS[32:]],
    "skipped beat": np.r_[np.zeros(40), ROWS[40:]],
    "phase jump": ROWS + 13,
    "changed period": ROWS * 1.25,
}


def cycle(shape, rows, period, noise, seed=0):
    phases = (rows / period + 1e-9) % 1
    return SHAPES[shape](phases) + np.random.default_rng(seed).normal(0, noise, len(rows))


@pytest.mark.parametrize(("shape", "noise"), [("wave", 0.03), ("saw", 0), ("beat", 0.02)])
def test_faults_within_the_usual_range_raise_an_alarm(shape, noise):
    pipeline = Pipeline(memory=SMALL)
    clean = cycle(shape, np.arange(1_200), 40, noise)
    assert not pipeline.feed(clean).rows["alarm"][200:].any()
    assert not pipeline.copy().feed(cycle(shape, ROWS, 40, noise, 1)).rows["alarm"].any()
    faulty = {name: cycle(shape, rows, 40, noise, 1) for name, rows in FAULTS.items()}
    faulty["frozen"] = np.full(100, clean[-1])
    for name, values in faulty.items():
        rows = pipeline.copy().feed(values.clip(clean.min(), clean.max())).rows
        assert rows["alarm"][:50].any() and rows["alarm"].sum() <= 3, name
        assert EVIDENCE[rows["evidence"][rows["alarm"]][0]] not in ("new value", "bursting"), name


@pytest.mark.parametrize(
    ("shape", "period", "noise", "minutes"),
    [
        ("square", 2, 0.02, None),
        ("saw", 7, 0, 60),
        ("wave", 37.7, 0, None),
        ("beat", 53.3, 0.01, 5),
        ("square", 130, 0.04, 60),
        ("wave", 288, 0.05, 5),
        ("square", 700, 0, None),
    ],
)
def test_a_clean_cycle_raises_no_alarm_once_seen(shape, period, noise, minutes):
    rows = np.arange(max(1_500, 4 * int(period)))
    times = minutes and np.datetime64("2024-01-01T00:00") + rows * minutes
    found = Pipeline(memory=SMALL).feed(cycle(shape, rows, period, noise), times).rows
    assert not found["alarm"][max(200, 2 * int(period)) :].any()


def test_missing_values_are_no_jump_in_phase_and_an_earlier_fault_does_not_deafen():
    values = cycle("wave", np.arange(2_000), 40, 0.02)
    values[700:717] = np.nan
    for start in (1_200, 1_710):
        values[start : start + 30] = values[start : start + 30][::-1]
    alarms = np.flatnonzero(Pipeline(memory=SMALL).feed(values).rows["alarm"])
    assert set(alarms[alarms > 200] // 100) == {12, 17}


def test_under_a_trend_no_stretch_repeats_and_the_forecast_tells():
    values = cycle("wave", np.arange(1_500), 40, 0.01) + np.arange(1_500) / 200
    values[1_410] -= 0.5
    rows = Pipeline(memory=SMALL).feed(values).rows
    assert rows["alarm"][1_410] and rows["alarm"][500:].sum() == 1
    assert EVIDENCE[rows["evidence"][1_410]] == "missed forecast"


def test_distances_are_those_of_a_plain_search_and_a_wild_stretch_is_forgotten():
    values = np.random.default_rng(0).random(KEPT + 2_100)
    values[100:103] = 1e12
    low, high = np.minimum.accumulate(values), np.maximum.accumulate(values)
    spans, nearest, *distances = Stretches().step(values, low, high)
    assert spans[5_000] > 1e11 and spans[-1] < 1
    assert nearest[-1] == np.abs(values[-1 - KEPT : -1] - values[-1]).min()
    for length, found in zip(LENGTHS, distances, strict=True):
        assert np.isnan(found[: 2 * length - 1]).all() and not np.isnan(found[2 * length - 1])
        for stop in (90, values.size):
            if stop >= 2 * length:
                earlier = values[max(0, stop - KEPT - length + 1) : stop - length]
                gaps = sliding_window_view(earlier, length) - values[stop - length : stop]
                assert found[stop - 1] == pytest.approx(np.sqrt((gaps**2).mean(axis=1).min()))
