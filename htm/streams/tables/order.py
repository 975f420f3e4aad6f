"""Puts rows in time order, and reports the times that repeat and the gaps between them."""

import itertools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from htm.streams.tables.cells import Mask, Rows
from htm.streams.tables.dates import DAY_MS
from htm.streams.tables.findings import Notes
from htm.streams.tables.limits import HEAD
from htm.streams.tables.times import Times
from htm.wording import counted

_HOUR_MS, _WEEK_MS = DAY_MS // 24, 7 * DAY_MS
# The first days, as 100 × month + day, of the weeks in which Europe, North America, Australia and
# New Zealand change their clocks.
_BACK, _FORWARD = (401, 1025, 1101), (308, 325, 401, 924, 1001)
_REVERSED = "The newest row is first, so the rows were reversed."
_SPANS = {"day": DAY_MS, "hour": _HOUR_MS, "minute": 60_000, "second": 1000}


def time_order(times: Times, lines: Rows, notes: Notes, keep: bool) -> Rows | None:
    """The rows from oldest to newest, or None to leave them. A row with no time keeps its place
    after the row before it."""
    if (axis := times.axis) is None or _comes_round(times):
        if keep or not _counts_down(times.written[:HEAD].tolist()):
            return None
        notes.assume(_REVERSED)
        return np.arange(lines.size)[::-1]
    known = np.flatnonzero(~times.missing)
    steps = np.diff(axis[known])
    if not (steps < 0).any():
        return None
    if keep:
        text = "The time goes backwards in ROWS: kept in the file's order."
        notes.about("order", lines[known[1:][steps < 0]], text)
        return None
    rows = np.arange(axis.size)
    if (steps < 0).sum() > 2 * (steps > 0).sum():  # Reversed whole, for the sake of equal times.
        notes.assume(_REVERSED)
        rows, known = rows[::-1], known[::-1]
    keys = axis[known]
    if times.is_local:
        keys = np.where(_in_repeated_hour(keys), np.maximum.accumulate(keys), keys)
    text = "The time goes backwards in ROWS: the rows were sorted by time."
    notes.about("order", np.sort(lines[known[1:][np.diff(keys) < 0]]), text)
    last_known = np.maximum(np.cumsum(~times.missing[rows]) - 1, 0)
    return rows[np.argsort(keys[last_known], kind="stable")]


def _comes_round(times: Times) -> bool:
    """Whether they are plain numbers that start again, such as the hour of the day."""
    if times.numbers is None or not (np.diff(known := times.numbers[~times.missing]) < 0).any():
        return False
    return np.unique(known).size < 0.75 * known.size


def _counts_down(labels: list[str]) -> bool:
    """Whether the numbers in labels such as "14:30" or "FY20 Wk 3" nearly always fall."""
    numbers = [list(map(int, re.findall(r"\d{1,9}", label))) for label in labels]
    falls = [later < earlier for earlier, later in itertools.pairwise(numbers) if later != earlier]
    return len(falls) > 3 and sum(falls) > 0.7 * len(falls)


def _may_change_clocks(wall: Rows, weeks: tuple[int, ...]) -> Mask:
    """Whether these times are in the small hours of a Sunday in one of these weeks."""
    days = wall.astype("M8[ms]").astype("M8[D]")
    months = days.astype("M8[M]")
    dates = 100 * (months.astype(np.int64) % 12 + 1) + (days - months).astype(np.int64) + 1
    in_week = np.isin(dates, np.add.outer(weeks, np.arange(7)))
    return in_week & ((wall - 3 * DAY_MS) % _WEEK_MS < 4 * _HOUR_MS)


def _in_repeated_hour(wall: Rows) -> Mask:
    """The rows of the second pass through the hour by which the clocks were put back."""
    latest = np.maximum.accumulate(wall)
    behind = np.flatnonzero(wall[1:] <= latest[:-1]) + 1
    found = np.zeros(wall.size, bool)
    if 0 < behind.size < wall.size / 2 and (wall % DAY_MS).any():
        same_hour = wall[behind] // _HOUR_MS == latest[behind] // _HOUR_MS
        found[behind] = same_hour & _may_change_clocks(wall[behind], _BACK)
        # Rows that were sent again repeat the hours around it too.
        days = wall // DAY_MS
        found &= ~np.isin(days, days[behind[~found[behind]]])
    return found


def usual_step(steps: NDArray[Any]) -> float | None:
    """The step between most rows, or None if they are unevenly spaced."""
    if not (forward := steps[steps > 0]).size:
        return None
    step = float(np.quantile(forward, 0.5, method="lower"))
    return step if np.mean(np.abs(forward - step) <= 0.15 * step) > 0.6 else None


def report_spacing(times: Times, lines: Rows, notes: Notes) -> None:
    """Note repeated times and gaps."""
    if times.axis is None:
        return
    known = np.flatnonzero(~times.missing)
    axis = times.axis[known]
    if (np.diff(axis) <= 0).any():
        folded = _in_repeated_hour(axis) if times.is_local else np.zeros(axis.size, bool)
        text = "The clocks seem to go back an hour in ROWS: kept in the order they came."
        notes.about("order", np.sort(lines[known[folded]]), text)
        known = known[~folded][np.argsort(axis[~folded], kind="stable")]
        axis = times.axis[known]
    repeats = known[1:][np.diff(axis) == 0]
    notes.about("order", np.sort(lines[repeats]), "The time repeats in ROWS: all were kept.")

    if (gaps := _gaps(axis, times)).size:
        longest = gaps[np.argmax(axis[gaps + 1] - axis[gaps])]
        length = axis[longest + 1] - axis[longest]
        span = f"{length:g}" if times.wall is None else _duration(length)
        start, end = times.take(known[longest : longest + 2]).texts()
        which = "it" if gaps.size == 1 else "the longest"
        text = f"There is a gap in time before ROWS: {which} is {span}, from {start} to {end}."
        notes.about("gap", np.sort(lines[known[gaps + 1]]), text)


def _gaps(axis: NDArray[Any], times: Times) -> Rows:
    """The places after which rows are absent."""
    steps = np.diff(axis)
    if np.count_nonzero(steps) < 3:
        return np.array([], np.int64)
    if (step := usual_step(steps)) is None:
        return np.flatnonzero(steps > 10 * np.quantile(steps[steps > 0], 0.95))
    long = steps > 1.5 * step
    if times.wall is not None and step < _WEEK_MS and long.any():
        long &= np.diff(_open_slots(axis, round(step))) > 1
        if times.is_local:
            skip_an_hour = np.flatnonzero(steps == step + _HOUR_MS)
            long[skip_an_hour] &= ~_may_change_clocks(axis[skip_an_hour], _FORWARD)
    return np.flatnonzero(long)


def _open_slots(axis: Rows, step: int) -> Rows:
    """Counts steps, but not in nights and weekends that never have a row."""
    span = axis[-1] - axis[0]
    if span < 2 * DAY_MS:
        return axis // step
    period = _WEEK_MS if span >= 3 * _WEEK_MS else DAY_MS
    periods, within = np.divmod(axis, period)
    if period == DAY_MS and np.is_busday(days := periods.astype("M8[D]")).all():
        periods = np.busday_count(days[0], days)
    slots, slot = np.unique(within // step, return_inverse=True)
    return np.asarray(periods * slots.size + slot)


def _duration(milliseconds: int) -> str:
    for unit, size in _SPANS.items():
        if milliseconds >= 2 * size or milliseconds == size:
            return counted(round(milliseconds / size), unit)
    return f"{milliseconds} ms"
