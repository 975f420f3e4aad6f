"""The baselines on half-hourly counts."""

import numpy as np
import pytest

from htm.errors import InputError
from htm.experiments.baselines import TAXI_MODELS
from htm.experiments.baselines.taxi import BUCKETS
from htm.streams import read_table

MONDAY = 960  # A row at which the models are retrained.
ROWS = np.arange(1_060)
TIMES = np.datetime64("2014-07-01") + ROWS * np.timedelta64(30, "m")
VALUES = 15_000 + 9_000 * np.sin(ROWS * np.pi / 24) + np.random.default_rng(0).normal(0, 300, 1_060)
# The other windows run the same code, and are alike until the series outgrows them.
KINDS = [name for name in TAXI_MODELS if name not in ("lstm-3000", "lstm-6000")]


def finished(run):
    *_, last = run
    assert last.done == 1
    return last


def mape(forecasts, values, first):
    return abs(forecasts[first:-5] - values[first + 5 :]).sum() / values[first + 5 :].sum()


@pytest.mark.parametrize("name", KINDS)
def test_it_learns_from_the_past_alone(taxi_model, name):
    """The change would also move any mean or spread that was taken over the whole series."""
    model, changed = taxi_model(name), np.where(ROWS > MONDAY, 2 * VALUES, VALUES)
    one, other = (finished(model.forecast(each, TIMES, first=MONDAY)) for each in (VALUES, changed))
    assert np.isnan(one.forecasts[:MONDAY]).all()
    assert one.forecasts[MONDAY] == other.forecasts[MONDAY]
    assert mape(one.forecasts, VALUES, MONDAY) < (0.3 if name == "last-value" else 0.06)
    if name not in ("last-week", "median"):  # They have yet to reach the change.
        assert one.forecasts[-1] != other.forecasts[-1]
    assert (one.probabilities is not None) == model.probabilities
    if model.probabilities:
        chances = one.probabilities[MONDAY:]
        np.testing.assert_array_equal(chances[0], other.probabilities[MONDAY])
        np.testing.assert_allclose(chances.sum(axis=1), 1)
        came = BUCKETS.buckets(VALUES[MONDAY + 5 :]).astype(int)
        assert chances[np.arange(came.size), came].mean() > (0.1 if name == "last-value" else 0.3)


def test_the_online_lstm_waits_for_a_target_at_any_place_in_a_batch(taxi_model):
    """Its step at row 700 may use the count of row 700, and not that of row 701."""
    model, rows = taxi_model("lstm-online"), slice(708)
    plain = finished(model.forecast(VALUES[rows], TIMES[rows])).forecasts
    for last in (700, 703):
        other = finished(model.forecast(np.where(last < ROWS, 0, VALUES)[rows], TIMES[rows]))
        np.testing.assert_array_equal(plain[: last + 1], other.forecasts[: last + 1])


@pytest.mark.parametrize("name", ["median", "arima", "lstm-1000"])
def test_a_later_first_row_changes_no_forecast(taxi_model, name):
    early, late = (
        finished(taxi_model(name).forecast(VALUES, TIMES, first=first)) for first in (900, 1_000)
    )
    np.testing.assert_array_equal(early.forecasts[1_000:], late.forecasts[1_000:])


def test_arima_in_full_refits_at_every_row():
    weekly, full = (
        finished(TAXI_MODELS["arima"].forecast(VALUES[:962], TIMES[:962], first=MONDAY, full=full))
        for full in (False, True)
    )
    assert weekly.forecasts[MONDAY] == full.forecasts[MONDAY]
    assert 0 < abs(weekly.forecasts[-1] / full.forecasts[-1] - 1) < 0.05


def test_arima_agrees_with_maximum_likelihood():
    from scipy.signal import lfilter
    from statsmodels.tsa.arima.model import ARIMA

    from htm.experiments.baselines import arima

    values = lfilter([1, 0.5], [1, -1.2, 0.6], np.random.default_rng(1).normal(size=1_500))
    peer = ARIMA(values, order=(2, 0, 1)).fit()
    with pytest.warns(Warning):
        (made,) = arima.forecasts(values, values[:0])
    assert made == pytest.approx(peer.forecast(5)[-1], abs=0.1)
    assert abs(made) > 0.3


@pytest.mark.parametrize("name", ["rls", "arima", "elm"])
def test_a_flat_series_is_forecast_as_flat(name):
    made = finished(TAXI_MODELS[name].forecast(np.full(700, 50), TIMES[:700]))
    np.testing.assert_allclose(made.forecasts[672:], 50)


def test_the_simple_models_on_the_real_series(public_data):
    series = read_table(public_data / "taxi/nyc_taxi.csv").series
    values, rows = series.values, np.arange(17_000, 17_515)
    weeks = [values[rows + 5 - 336 * back] for back in (1, 2, 3, 4)]
    expected = {
        "last-value": values[rows],
        "yesterday": values[rows + 5 - 48],
        "last-week": weeks[0],
        "median": np.median(weeks, axis=0),
    }
    for name, forecasts in expected.items():
        made = finished(TAXI_MODELS[name].forecast(values, series.times, first=17_000))
        np.testing.assert_array_equal(made.forecasts[rows], forecasts)
    made = finished(TAXI_MODELS["last-value"].forecast(values, series.times, first=17_519))
    outcomes = values[-1] + (values[5:] - values[:-5])[-2_000:]
    counts = np.bincount(BUCKETS.buckets(outcomes).astype(int), minlength=22)
    np.testing.assert_allclose(made.probabilities[-1], counts / 2_000)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"values": np.where(ROWS == 7, np.nan, VALUES)}, "Row 7 has no value"),
        ({"times": TIMES[::-1]}, "Row 1 is not half an hour after"),
        ({"times": TIMES[1:]}, "as many times"),
        ({"values": VALUES[:9], "times": TIMES[:9]}, "number of rows must be .* from 673"),
        ({"first": 5_000}, "first must be a whole number from 0 to 1,059"),
    ],
)
def test_bad_input_is_refused_at_the_call(change, message):
    with pytest.raises(InputError, match=message):
        TAXI_MODELS["rls"].forecast(**{"values": VALUES, "times": TIMES} | change)
