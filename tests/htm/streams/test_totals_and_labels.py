"""A running total's increments, and the times that follow a series."""

import numpy as np
import pandas as pd
import pytest

from htm.pipeline import forecast
from htm.streams import Series
from htm.streams.time_labels import time_labels

USED = 2 + np.sin(np.arange(240) * np.pi / 12)
HOURS = pd.date_range("2024-01-01", periods=240, freq="h").to_numpy()


def signal(totals, times=HOURS):
    return Series(totals, times, running_total=True).signal


def test_a_reset_to_zero_keeps_its_increment_and_a_new_meter_has_none():
    daily = USED.reshape(10, 24).cumsum(axis=1).ravel()
    np.testing.assert_allclose(signal(daily)[1:], USED[1:])
    replaced = 5_000 + USED.cumsum()
    replaced[100:] -= 4_000
    assert np.flatnonzero(np.isnan(signal(replaced))).tolist() == [0, 100]


def test_absent_rows_are_no_spike():
    kept = np.delete(np.arange(240), [50, *range(100, 130)])
    found = signal(USED.cumsum()[kept], HOURS[kept])
    assert found[50] == pytest.approx(USED[50:52].mean())
    assert np.flatnonzero(np.isnan(found)).tolist() == [0, 99]


@pytest.mark.parametrize("horizon", [1, 3])
def test_a_total_is_written_as_read_and_forecast_from_earlier_readings_alone(horizon):
    totals = 5_000 + USED.cumsum()
    totals[150] = np.nan
    table = forecast(Series(totals, HOURS, running_total=True), horizon=horizon)
    np.testing.assert_array_equal(table.value, totals)
    np.testing.assert_allclose(table.increment[1:150], USED[1:150])
    assert (table.forecast - table.value)[140:].abs().max() < 0.5
    totals[200:] += 50
    jumped = forecast(Series(totals, HOURS, running_total=True), horizon=horizon)
    assert jumped.forecast[: 200 + horizon].equals(table.forecast[: 200 + horizon])
    assert jumped.alarm[200]


@pytest.mark.parametrize(
    ("times", "labels", "following"),
    [
        (None, None, ["3", "4"]),
        (None, ["1000", "1000.5", "1001"], ["1001.5", "1002"]),
        (None, ["Wk 1", "Wk 2", "Wk 3"], ["Wk 3 + 1", "Wk 3 + 2"]),
        (["2024-01", "2024-02", "2024-03"], None, ["2024-04-01 00:00:00", "2024-05-01 00:00:00"]),
        (["NaT"] * 3, None, ["", ""]),
        (
            ["2024-01-01T00", "2024-01-01T01", "2024-01-01T02"],
            [f"2024-01-01 0{hour}:00:00+00:00" for hour in (5, 6, 7)],
            ["2024-01-01 08:00:00+00:00", "2024-01-01 09:00:00+00:00"],
        ),
    ],
)
def test_the_times_go_on_as_they_were_going(times, labels, following):
    assert time_labels(Series([1, 2, 3], times, labels=labels), 3, 5) == following


def test_trading_days_skip_the_weekend_despite_a_holiday():
    days = pd.bdate_range("2024-01-01", "2024-02-02").delete(10)
    following = time_labels(Series(np.ones(days.size), days), days.size, days.size + 1)
    assert following == ["2024-02-05 00:00:00"]
