import numpy as np
import pytest

from htm.dynamics import Pulses, Stanley
from htm.dynamics.protocols import drawing_times, protocol, switched_on
from htm.errors import InputError

EFFECTS = {"a": {"S": 1}, "b": {"S": 10}}


def levels(pulses):
    """The input in the middle of each unit of time."""
    stretches = protocol(pulses.switches(), pulses.duration, EFFECTS, {})
    return Stanley().run(stretches, np.arange(pulses.duration) + 0.5)["S"].tolist()


def test_series_of_pulses_with_rests():
    pulses = Pulses(delay=1, pulses=2, width=1, period=2, series=2, rest=2)
    assert levels(pulses) == [0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0]


def test_pulses_longer_than_their_period_join_up():
    assert levels(Pulses(pulses=2, width=2, period=1, rest=1)) == [1, 1, 1, 1, 0]


def test_the_second_stimulus_adds_and_may_outlast_the_first():
    pulses = Pulses(width=2, second_pulses=2, second_start=1, second_period=2)
    assert levels(pulses) == [1, 11, 0, 10]
    assert [switched_on(pulses.switches(), t) for t in (0, 1, 2)] == [{"a"}, {"a", "b"}, set()]


def test_too_many_pulses_are_refused():
    with pytest.raises(InputError, match="50 series of 21 pulses pass the limit of 1,000"):
        Pulses(series=50, pulses=21).switches()


@pytest.mark.parametrize("rest", [30, 2000, 100_000])
def test_straight_lines_between_the_drawing_times_follow_the_curve(rest):
    stretches, model = [(30, {"S": 1}), (rest, {})] * 5, Stanley()
    times = drawing_times(stretches)
    between = (times[1:] + times[:-1]) / 2
    drawn = np.interp(between, times, model.run(stretches, times)["y"])
    assert drawn == pytest.approx(model.run(stretches, between)["y"], abs=0.01)
