"""Turns stimuli that are switched on and off, by a schedule or by hand, into a protocol."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from htm.dynamics.constants import constant, count
from htm.dynamics.kernels.equations import Floats
from htm.dynamics.model import Stretch
from htm.errors import InputError
from htm.fields import Fields

FIRST, SECOND = "a", "b"
MAX_PULSES = 1000
_TIME = (0, 1e5)
_BRIEF = 0.25  # About the fastest time constant that the sliders reach.


class Switch(NamedTuple):
    """At `time`, the stimulus called `name` goes on or off."""

    time: float
    name: str
    on: bool


def _train_length(pulses: int, width: float, period: float) -> float:
    return (pulses - 1) * max(period, width) + width if pulses else 0


class Pulses(Fields):
    """Series of pulses, each followed by a rest, and a second stimulus with its own timing."""

    amplitude = constant(1, "Amplitude", "The strength of the stimulus.", (0, 4), (0, 100))
    pulses = count(1, "Pulses", "Pulses in a series.", (0, 60), MAX_PULSES)
    width = constant(1, "Pulse length", "How long a pulse lasts.", (1, 400), _TIME)
    period = constant(2, "Period", "From one pulse's start to the next one's.", (1, 400), _TIME)
    series = count(1, "Series", "How often the pulses and the rest are repeated.", (1, 10), 50)
    rest = constant(0, "Rest after a series", "Quiet after the last pulse.", (0, 2000), _TIME)
    delay = constant(0, "Quiet at the start", "Time before the first pulse.", (0, 100), _TIME)

    second_amplitude = constant(1, "Amplitude", "The second one's strength.", (0, 4), (0, 100))
    second_pulses = count(0, "Pulses", "0 leaves the second stimulus out.", (0, 20), MAX_PULSES)
    second_start = constant(40, "Starts at", "When its first pulse begins.", (0, 500), _TIME)
    second_width = constant(1, "Pulse length", "How long its pulses last.", (1, 400), _TIME)
    second_period = constant(12, "Period", "From one's start to the next.", (1, 400), _TIME)

    @property
    def series_length(self) -> float:
        """From the start of a series' first pulse to the end of its last."""
        return _train_length(self.pulses, self.width, self.period)

    def series_starts(self) -> list[float]:
        return [self.delay + n * (self.series_length + self.rest) for n in range(self.series)]

    @property
    def duration(self) -> float:
        second = _train_length(self.second_pulses, self.second_width, self.second_period)
        first = self.series_starts()[-1] + self.series_length + self.rest
        return max(first, self.second_start + second if self.second_pulses else 0)

    def switches(self) -> list[Switch]:
        """When `FIRST` and `SECOND` go on and off. Pulses longer than their period join up."""
        if self.pulses * self.series > MAX_PULSES:
            raise InputError(
                f"{self.series} series of {self.pulses} pulses pass the limit of "
                f"{MAX_PULSES:,} pulses. Use fewer of either."
            )
        trains = [(FIRST, at, self.pulses, self.width, self.period) for at in self.series_starts()]
        trains.append(
            (SECOND, self.second_start, self.second_pulses, self.second_width, self.second_period)
        )
        switches = [
            Switch(round(start + n * max(period, width) + offset, 6), name, on)
            for name, start, pulses, width, period in trains
            for n in range(pulses)
            for offset, on in ((0, True), (width, False))
        ]
        return sorted(switches, key=lambda switch: switch.time)


def switched_on(switches: Iterable[Switch], time: float) -> set[str]:
    """The stimuli that are on at `time`."""
    latest = {switch.name: switch.on for switch in switches if switch.time <= time}
    return {name for name, on in latest.items() if on}


def protocol(
    switches: Iterable[Switch],
    until: float,
    effects: Mapping[str, Mapping[str, float]],
    background: Mapping[str, float],
) -> list[Stretch]:
    """Each stimulus, while on, adds its `effects` to the `background` inputs.

    The first stretch is always the bare background, so that a model rests under that.

    >>> protocol([Switch(2, "a", True)], 5, {"a": {"J": 1}}, {"I": 2})
    [(2, {'I': 2}), (3, {'I': 2, 'J': 1})]
    """
    stretches: list[Stretch] = []
    on: dict[str, bool] = {}
    now: float = 0

    def hold_until(time: float) -> None:
        inputs = dict(background)
        for name in filter(on.get, on):
            for target, level in effects.get(name, {}).items():
                inputs[target] = inputs.get(target, 0) + level
        stretches.append((time - now, inputs))

    for switch in switches:
        if switch.time > until:
            break
        if switch.time > now or not stretches:
            hold_until(switch.time)
        now, on[switch.name] = switch.time, switch.on
    hold_until(until)
    return stretches


def drawing_times(stretches: Sequence[Stretch], start: float = 0, points: int = 300) -> Floats:
    """Times from `start` on: evenly spread ones, and ever wider steps after each change."""
    edges = np.cumsum([0, *(duration for duration, _ in stretches)])
    edges = np.unique(np.maximum(edges, start))
    spans = np.log1p(np.diff(edges) / _BRIEF)
    growth = max(0.2, spans.sum() / (5 * points))
    offsets = _BRIEF * np.expm1(np.arange(0, spans.max(initial=0), growth))
    crowded = (edges[:-1, None] + offsets)[offsets < np.diff(edges)[:, None]]
    return np.unique(np.round([*crowded, *np.linspace(start, edges[-1], points)], 9))
