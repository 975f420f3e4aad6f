"""On the series that people bring, no forecast is wild or much worse than the last value."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import ordinary
from htm.pipeline import Errors, Pipeline, forecast
from htm.streams import DATASETS

TABLES = Path(__file__).parents[2] / "tables"


@pytest.mark.parametrize(("place", "kind"), list(enumerate(ordinary.KINDS)))
def test_the_error_is_within_5_percent_of_the_last_values_and_the_interval_is_sane(place, kind):
    rows, horizon = ((300, 5), (300, 1), (60, 5))[place % 3]
    ratio, coverage, width = ordinary.measure(ordinary.make(kind, rows, seed=7), horizon)
    assert ratio < 1.05 and coverage > 0.75 and width < 30


def test_a_blank_does_not_throw_the_forecast_off():
    table = forecast(TABLES / "holiday_blanks.csv")
    after = table[table.value.shift(fill_value=0).isna()]
    assert table.forecast[896] == pytest.approx(2.66, abs=0.02)
    assert (after.forecast - after.value).abs().mean() < 0.05
    assert (after.upper - after.lower).mean() > 1.2 * (table.upper - table.lower).mean()


def test_a_seasons_first_return_does_not_throw_the_forecast_off():
    table = forecast(TABLES / "second_year.csv")
    assert table.forecast[258] == pytest.approx(3.89, abs=0.01)
    assert (table.forecast - table.last_value).abs().max() < 0.03


def test_a_lone_absurd_value_is_not_followed():
    values = np.random.default_rng(0).normal(size=200).cumsum()
    values[150] = 1e12
    assert forecast(values).forecast.abs().max() < 200


@pytest.mark.parametrize("seed", [0, 1])
def test_the_memory_helps_on_the_machine_within_1500_rows(seed):
    rows = Pipeline(seed=seed).feed(DATASETS["machine"].load().values[:1_500]).rows
    errors = Errors.of(rows[500:]).mae
    assert errors["forecast"] < 0.75 * errors["no_memory"] < 0.75 * errors["seasonal_rls"]
    assert errors["seasonal_rls"] < min(errors["last_value"], errors["seasonal_naive"])
