"""Reads a time that is spread over several columns."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from htm.streams.tables import dates, times
from htm.streams.tables import vocabulary as names
from htm.streams.tables.candidates import Candidate, Timing
from htm.streams.tables.cells import Cells, Texts
from htm.streams.tables.dates import DAY_MS
from htm.streams.tables.findings import Notes
from htm.streams.tables.times import Times
from htm.streams.tables.values import proven_mark, read_values

TimeParts = dict[str, Candidate]  # By what each holds, the largest first.

_MILLISECONDS = {"day of year": DAY_MS, "hour": 3_600_000, "minute": 60_000, "second": 1000}
_MARKS = {"month": "-", "day": "-", "week": "-W", "quarter": "-Q"}
# What each part is called, and the most that it can be.
_PARTS = {
    "year": (names.YEAR, 9999),
    "month": (names.MONTH, 13),  # Some offices give the year's mean as a 13th.
    "day": (names.DAY, 31),
    "day of year": (names.DAY_OF_YEAR, 366),
    "quarter": (names.QUARTER, 4),
    "week": (names.WEEK, 53),
    "hour": (names.HOUR, 2400),
    "minute": (names.MINUTE, 60),
    "second": (names.SECOND, 60),
}


def time_parts(time: Candidate, columns: list[Candidate]) -> TimeParts:
    """The column of times, with those that complete it."""
    counts = list(filter(_is_count, columns))
    found = {
        part: [
            c
            for c in counts
            if names.is_called(c.name, called) and max(c.numbers, default=0) <= most
        ]
        for part, (called, most) in _PARTS.items()
    }
    found["month"] += filter(_holds_months, columns)
    parts: TimeParts = {}

    def add(*wanted: str) -> bool:
        """Adds these parts in turn, up to the first that no column holds."""
        for part in wanted:
            if not (free := [each for each in found[part] if each not in parts.values()]):
                return False
            parts[part] = free[0]
        return True

    if time in found["year"] and time.has_digit_dates:
        parts["year"] = time
        for part in ("month", "day of year", "week", "quarter"):
            if add(part):
                break
        dated = add("day") if "month" in parts else "day of year" in parts
    elif _is_in_no_year(time, found):
        dated = add("month", "day")
    else:
        parts["time"] = time
        dated = time.timing >= Timing.STAMPS and _is_whole_days(time)
    if not dated:
        return parts

    # Unless the dates repeat, a column of hours may just as well say how long something took.
    repeats = "time" not in parts or time.recurs
    clocks = [each for each in columns if each.timing == Timing.CLOCK]
    starts = f"{names.TIME} t hour start"
    found["clock"] = [c for c in clocks if not c.named or names.is_called(c.name, starts)]
    found["clock"] += clocks if repeats else []
    found["slot"] = []
    for each in counts:
        if len(set(each.head)) > 2 and (each.is_ordered or not each.numbers):
            if names.mentions(each.name, f"time hours he {names.HOUR}") or _per_day(each) == 24:
                found["hour"].append(each)
            elif names.mentions(each.name, names.SLOT) or _per_day(each) in (48, 96):
                found["slot"].append(each)
    if not add("clock") and repeats:
        add(*(("hour", "minute", "second") if found["hour"] else ("slot",)))
    return parts


def _is_in_no_year(time: Candidate, found: dict[str, list[Candidate]]) -> bool:
    """Whether columns such as "Jun" and "14" give the day, as in a system's log."""
    month, day = found["month"][:1], found["day"][:1]
    is_among = time.timing == Timing.CLOCK or time in month + day
    return bool(is_among and month and day and month != day and _holds_months(month[0]))


def _per_day(column: Candidate) -> int:
    """How far it counts before it starts again, unless it is called an id."""
    if names.mentions(column.name, f"{names.SERIES} {names.IDENTIFIER}"):
        return 0
    counts = {_count(text) for text in column.head}
    return len(counts) if counts <= set(range(len(counts) + 1)) else 0


def _is_count(column: Candidate) -> bool:
    """Such as 7, M07, Q3, 7.0, the hours 07-08, or the clock 073000 or 07.30.00."""
    pattern = r"[A-Z]?\d{1,6}(\.0+)?|\d\d?\.\d\d\.\d\d|\d\d?\s?[-–]\s?\d\d?"
    fitting = sum(bool(re.fullmatch(pattern, text)) for text in column.texts)
    return fitting > 0.8 * len(column.texts)


def _holds_months(column: Candidate) -> bool:
    months = (dates.month_number(text) or re.fullmatch(r"M[01]\d", text) for text in column.texts)
    return bool(column.texts) and all(months)


def _is_whole_days(column: Candidate) -> bool:
    if column.form is None:
        is_serial = column.stamp is not None and column.stamp.milliseconds == DAY_MS
        return column.is_whole_numbers and (is_serial or len(column.texts[0]) == len("20240131"))
    return all(dates.whole_day(text) for text in column.texts if dates.family_of(text))


def read_times(
    parts: TimeParts, notes: Notes, day_first: bool | None, year_first: bool | None
) -> Times:
    first = next(iter(parts.values()))
    later = [part for part in parts if part in (*_MILLISECONDS, "slot")]
    elapsed = np.asarray(sum(_elapsed(part, parts[part].cells) for part in later)).astype("m8[ms]")
    clock = times.from_texts(parts["clock"].cells, notes) if "clock" in parts else None
    if clock and clock.wall is not None:
        elapsed = np.where(clock.written == "", 0, clock.wall - np.datetime64(0, "ms"))

    if "time" not in parts:
        joined = replace(first.cells, texts=_dates(parts))
        found = times.from_texts(joined, notes, digits=parts.keys().isdisjoint(_MARKS))
    elif first.kind != "numbers" or first.has_digit_dates:
        digits = first.kind == "numbers"
        found = times.from_texts(first.cells, notes, day_first, year_first, digits, elapsed)
    else:
        numbers = read_values(first.cells, notes, proven_mark(first.texts) or ".").values
        found = times.from_numbers(first.cells, numbers, first.stamp)
    if found.wall is None:
        return found
    offsets = clock.offsets if clock else found.offsets
    found = replace(found, wall=found.wall + elapsed, offsets=offsets)
    if found.format == dates.YEARLESS and (after := ["clock"] if clock else later):
        found = replace(found, written=found.written + " " + parts[after[0]].cells.texts)
    return times.with_days_ending_at_midnight(found)


def _dates(parts: TimeParts) -> Texts:
    """The calendar's parts, joined in a form that `dates` knows."""
    if "year" not in parts:
        return np.asarray(parts["month"].cells.texts + " " + _digits(parts["day"].cells))
    joined = _digits(parts["year"].cells)
    for part in filter(parts.__contains__, _MARKS):
        joined = joined + _MARKS[part] + _digits(parts[part].cells)
    return joined


def _digits(cells: Cells) -> Texts:
    def digits(text: str) -> str:
        number = dates.month_number(text) or _count(text)
        return text if np.isnan(number) else str(number)

    return cells.mapped(digits).texts


def _count(text: str) -> float:
    found = re.match(r"[A-Z]?(\d{1,6})(?!\d)", re.sub(r"\.(\d\d)\.", r"\1", text))
    return int(found[1]) if found else np.nan


def _elapsed(part: str, cells: Cells) -> NDArray[np.float64]:
    """Milliseconds since the start of the next larger part."""
    texts, codes = cells.distinct()
    counts = np.array(list(map(_count, texts)), float)
    most = np.quantile(np.nan_to_num(counts)[codes], 0.99, method="lower")  # Not a total's.
    if part == "slot":  # Numbered from 1. The day on which clocks go back has a few more.
        per_day = next((count for count in (24, 48, 96, 144, 288) if most <= count * 25 / 24), 1440)
        counts = (counts - (0 not in counts)) * DAY_MS / per_day
    elif part == "hour" and most >= 100:  # As 1330 or 133000 for half past one.
        clock = counts if most > 2400 else 100 * counts
        counts = (clock // 10_000 * 3600 + clock // 100 % 100 * 60 + clock % 100) * 1000
    else:
        counts = (counts - (part == "day of year")) * _MILLISECONDS[part]
    return np.asarray(counts[codes])
