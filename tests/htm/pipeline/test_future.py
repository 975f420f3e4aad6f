"""Forecasts past the horizon."""

import numpy as np
import pytest

from benchmarks import ordinary
from htm import Settings
from htm.errors import InputError
from htm.pipeline import MAX_FUTURE, Pipeline, PipelineSettings

SMALL = Settings(columns=256, cells_per_column=4)


def fed(values, times=None, horizon=1):
    pipeline = Pipeline(PipelineSettings(horizon=horizon), SMALL)
    pipeline.feed(values, times)
    return pipeline


def test_a_season_on_a_trend_is_carried_on():
    rows = np.arange(900)
    values = 0.5 * rows + 30 * (rows % 12 < 4)
    future = fed(values[:400], horizon=3).future(500)
    assert future["forecast"] == pytest.approx(values[400:], rel=0.03)
    assert (future["seasonal_naive"] == np.resize(values[388:400], 500)).all()
    assert (future["last_value"][2:] == values[399]).all()


def test_closed_days_are_skipped_whether_or_not_the_times_are_given():
    days = ordinary.business_days(230)
    values = (days.astype(int) % 7) ** 2.0
    pipeline = fed(values[:200], days[:200])
    for times in (None, days[200:]):
        assert pipeline.future(30, times)["forecast"] == pytest.approx(values[200:], abs=0.01)


def test_a_walks_interval_widens_as_the_root_of_the_lead():
    future = fed(np.random.default_rng(0).normal(size=2_000).cumsum()).future(36)
    widths = (future["upper"] - future["lower"])[[3, 15, 35]]
    assert widths == pytest.approx(2 * 1.645 * np.array([2, 4, 6]), rel=0.3)


def test_it_beats_seasonal_naive_and_holds_its_share():
    ours, naive, _, held = ordinary.measure_future(ordinary.make("seasonal", 800, 7), 48)
    assert ours < 0.95 * naive and 0.8 < held < 0.98


def test_during_the_warm_up_there_is_none_and_limits_are_kept():
    pipeline = fed([1, 2, 3])
    assert np.isnan(pipeline.future(9)["forecast"]).all() and not pipeline.future(0).size
    for arguments in ([MAX_FUTURE + 1], [-1], [3, ordinary.days(2)]):
        with pytest.raises(InputError, match="future rows"):
            pipeline.future(*arguments)
