"""Forecasts beyond the horizon: simple rules, weighed by how they would have done so far ahead."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from htm.compiled import kernel
from htm.memory.kernels.layout import Array
from htm.pipeline.front import Front
from htm.pipeline.recall import Recall
from htm.pipeline.rows import blank_rows
from htm.pipeline.seasons import Season, next_times

MAX_FUTURE = 10_000  # Rows.
_DEPTHS = (1, 4, 16)  # A profile is the median of so many cycles.
_RATES = (0.0, 1.0, 0.3, 0.05)  # At which a rule follows the series' distance from its profile.
_SPANS = (12, 40, 1_000)  # Rows over which a slope is measured.
_FADING = 24  # The shortest slope is followed for so many rows in all.
_SCALE_RATE, _WILD = 0.01, 20.0
_ORIGINS = 400  # Rows from which each rule is tried.
_MOST_POWER, _TREND_HANDICAP, _HANDICAP = 30.0, 1.0, 1.0
_DOUBT = 2.0  # The interval widens by this share, over the number of trials that do not overlap.
_BLOCK = 1_000


class Outlook(NamedTuple):
    """An entry for each row to come."""

    forecast: Array
    lower: Array
    upper: Array


@kernel
def _smooth(values: Array, rate: float, out: Array) -> None:
    """A running mean that passes over NaN. It is 0 before the first value, or at a rate of 0."""
    mean, count = 0.0, 0
    for t in range(values.size):
        if rate and not np.isnan(values[t]):
            count += 1
            mean += max(rate, 1 / count) * (values[t] - mean)
        out[t] = mean


def _smoothed(values: Array, rate: float) -> Array:
    _smooth(values, rate, out := np.empty(values.size))
    return out


class Profiles:
    """The values at each phase of one season. `phases` go on into the rows to come."""

    def __init__(self, values: Array, phases: Array) -> None:
        rows, self._phases = np.flatnonzero(~np.isnan(values)), phases
        self._rows = rows[np.argsort(phases[rows], kind="stable")]
        self._keys = phases[self._rows] * phases.size + self._rows
        places = np.arange(rows.size)
        counts = 1 + places - self._keys.searchsorted(phases[self._rows] * phases.size)
        self._medians = np.empty((len(_DEPTHS), rows.size))
        for medians, depth in zip(self._medians, _DEPTHS, strict=True):
            back, n = np.arange(depth), np.minimum(counts, depth)
            kept = values[self._rows[np.maximum(places[:, None] - back, 0)]]
            kept = np.sort(np.where(back < n[:, None], kept, np.nan))
            medians[:] = (kept[places, (n - 1) // 2] + kept[places, n // 2]) / 2

    def at(self, targets: Array, origins: Array) -> tuple[Array, Array]:
        """Each depth's median at the targets' phases as of the origins, and its latest row."""
        phases = self._phases[targets]
        places = self._keys.searchsorted(phases * self._phases.size + origins, "right") - 1
        rows = self._rows[places]
        seen = (places >= 0) & (self._phases[rows] == phases)
        return np.where(seen, self._medians[:, places], np.nan), rows


class _Rules:
    """Each is a profile, plus the series' recent distance from it, plus a trend or none.

    No season is a season of one row. So the first rule is the last value.
    """

    def __init__(self, values: Array, phases: Array, seasons: Sequence[Season]) -> None:
        rows = np.arange(values.size)
        self._profiles = [Profiles(values, p) for p in (np.zeros(len(phases), int), *phases.T)]
        self._offsets, self._ages, self._slopes = [], [], []
        filled = _smoothed(values, 1.0)
        for profiles, length in zip(self._profiles, (1, *(s.rows for s in seasons)), strict=True):
            medians, latest = profiles.at(rows, rows - 1)
            self._offsets.append(
                np.array([[_smoothed(values - each, rate) for rate in _RATES] for each in medians])
            )
            self._ages.append(latest)
            # From the same phase, so that the season is not taken for a trend.
            rises = (filled - medians[0]) / np.maximum(rows - latest, 1)
            self._slopes.append([_smoothed(rises, 1 / max(span, length)) for span in _SPANS])
        n_flat = len(_DEPTHS) * len(_RATES)
        self.has_trend = np.tile(
            np.arange((1 + len(_SPANS)) * n_flat) >= n_flat, len(self._profiles)
        )

    def forecasts(self, targets: Array, origins: Array) -> Array:
        """A row for each rule. NaN where it has not seen the target's phase."""
        found = []
        for profiles, offsets, ages, slopes in zip(
            self._profiles, self._offsets, self._ages, self._slopes, strict=True
        ):
            medians, latest = profiles.at(targets, origins)
            flat = (medians[:, None] + offsets[:, :, origins]).reshape(-1, targets.size)
            # The offset makes up for the trend over the age that the profile has at the origin.
            covered = np.outer(np.tile(np.sign(_RATES), len(_DEPTHS)), origins - ages[origins])
            ahead, (short, *longer) = targets - latest - covered, slopes
            found += [flat, flat + short[origins] * _FADING * np.tanh(ahead / _FADING)]
            found += [flat + slope[origins] * ahead for slope in longer]
        return np.vstack(found)


def outlook(
    values: Array, phases: Array, seasons: Sequence[Season], n: int, coverage: float
) -> Outlook:
    """For the n rows after `values`. `phases` has a row for each of both, and a column a season."""
    known = np.flatnonzero(~np.isnan(values))
    steps = np.abs(np.diff(values[known], prepend=values[known[0]]))
    # A miss is measured in the steps before it, so that a series may grow or calm down.
    sizes = _smoothed(np.minimum(steps, _WILD * np.quantile(steps, 0.99)), _SCALE_RATE)
    scales = np.interp(np.arange(values.size), known, sizes + 0.1 * sizes.mean() + 1e-100)
    rules, last = _Rules(values, phases, seasons), known[-1]
    leads = np.arange(values.size, values.size + n) - last
    longest = min(leads[-1], max((last - known[0]) // 4, 1))
    tried = np.unique(np.geomspace(1, longest, 1 + int(2 * np.log2(longest))).round().astype(int))
    trials = [_trial(rules, values, scales, lead, coverage) for lead in tried]
    weights, reaches = (np.array(part) for part in zip(*trials, strict=True))
    forecasts = np.empty(n)
    for start in range(0, n, _BLOCK):
        some = leads[start : start + _BLOCK]
        mixed = np.array([np.interp(some, tried, each) for each in weights.T])
        made = rules.forecasts(last + some, np.full(some.size, last))
        forecasts[start : start + _BLOCK] = _mix(made, mixed)
    reaches = np.maximum.accumulate(reaches) * scales[last]
    below, above = (_extended(each, tried, leads) for each in reaches.T)
    rounding = 1e-12 * np.abs(values[known]).max()
    return Outlook(forecasts, forecasts - below - rounding, forecasts + above + rounding)


def _mix(made: Array, weights: Array) -> Array:
    """As a step from the last value, which stands in if no rule with any weight has a forecast."""
    weights = np.where(np.isnan(made), 0, weights)
    moves = (weights * np.nan_to_num(made - made[0])).sum(axis=0)
    return made[0] + moves / np.maximum(weights.sum(axis=0), 1e-300)


def _trial(
    rules: _Rules, values: Array, scales: Array, lead: int, coverage: float
) -> tuple[Array, Array]:
    """The rules' weights near one lead, and how far below and above their mix to reach, in scales."""
    known = np.flatnonzero(~np.isnan(values[:-lead]))
    known = known[min(known.size // 4, 500) :][-max(5 * _ORIGINS, 30 * lead) :]
    # Origins at uneven steps and leads around this one, so that no season is always in step.
    spread = np.outer([0.754878, 0.569840], np.arange(_ORIGINS)) % 1
    origins = known[(spread[0] * known.size).astype(int)]
    targets = origins + np.maximum(np.round(lead * (0.7 + 0.6 * spread[1])), 1).astype(int)
    answered = np.isin(targets, np.flatnonzero(~np.isnan(values)))
    origins, targets = origins[answered], targets[answered]
    if not origins.size:
        return np.eye(rules.has_trend.size)[0], np.ones(2)
    independent = max(np.ptp(origins) / lead, 1)
    made, came = rules.forecasts(targets, origins), values[targets]
    losses = np.abs(made - came) / scales[origins]
    losses = losses.clip(max=_WILD * np.quantile(losses[0], 0.99) or np.inf)
    tried = ~np.isnan(losses)
    ratios = (np.nansum(losses, axis=1) + 1e-9) / (tried @ losses[0] + 1e-9)
    powers = np.minimum(2 * np.sqrt(independent * tried.mean(axis=1)), _MOST_POWER)
    merits = -powers * np.log(ratios) - _TREND_HANDICAP * rules.has_trend
    merits[1:] -= _HANDICAP
    weights = np.exp(merits - merits.max()) * tried.any(axis=1)
    weights *= weights > 0.05
    misses = (came - _mix(made, weights[:, None])) / scales[origins]
    reach = (np.quantile(misses, [(1 - coverage) / 2, (1 + coverage) / 2]) * [-1, 1]).clip(0)
    return weights / weights.sum(), reach + reach.max() * _DOUBT / independent


def _extended(reaches: Array, tried: Array, leads: Array) -> Array:
    """Past the longest lead tried, the reach goes on growing by the power that it had."""
    growth = np.log((reaches[-1] + 1e-300) / (reaches[0] + 1e-300)) / np.log(max(tried[-1], 2))
    return np.interp(leads, tried, reaches) * np.maximum(leads / tried[-1], 1) ** min(growth, 1)


def future_rows(front: Front, coming: Array, n: int, clock: Array | None, coverage: float) -> Array:
    """`coming`, and then the outlook. `clock` has the times of the n rows, if they are known."""
    rows = blank_rows(n)
    rows[: coming.size] = coming[:n]
    first, values, past_clock, _ = front.latest_rows()
    if n <= coming.size or np.isnan(coming["forecast"][-1]):
        return rows
    later = rows[coming.size :]
    later["last_value"] = later["seasonal_naive"] = coming["last_value"][-1]
    if np.count_nonzero(~np.isnan(values)) < 2:
        return rows
    clock = next_times(past_clock, front.seasons, n) if clock is None else clock
    padded = np.append(values, np.full(n, np.nan))
    past = Recall(front.seasons, 1).step(first, padded, np.append(past_clock, clock))
    believed = values.clip(past.low[-1], past.high[-1])
    made = np.array(outlook(believed, past.phases, front.seasons, n, coverage))[:, coming.size :]
    floor = 0 if past.low[-1] >= 0 else -np.inf
    later["forecast"], later["lower"], later["upper"] = made.clip(floor)
    later["no_memory"] = later["forecast"]
    for copies in past.now[-later.size :, : front.naive_season + 1, 0].T:
        later["seasonal_naive"] = np.where(np.isnan(copies), later["seasonal_naive"], copies)
    return rows
