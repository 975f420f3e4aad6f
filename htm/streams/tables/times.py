"""Reads a column of times, in one format and one unit."""

import functools
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from htm.fields import brief
from htm.streams.tables import dates
from htm.streams.tables.cells import CHUNK, Cells, Mask, Texts, is_missing, shape_of
from htm.streams.tables.dates import DAY_MS, Moments
from htm.streams.tables.findings import AmbiguousTable, Notes
from htm.streams.tables.limits import SAMPLE
from htm.streams.tables.stamps import Stamp

_NO_TIME = np.datetime64("NaT", "ms")
_NO_ZONE = np.iinfo(np.int16).min
_ORDERS = {"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}


@dataclass(frozen=True)
class Times:
    """A column that places rows in time. It has `wall` times, plain `numbers`, or only `labels`."""

    format: str
    wall: Moments | None = None
    offsets: NDArray[np.int16] | None = None
    numbers: NDArray[np.float64] | None = None
    labels: Texts | None = None
    day_first: bool | None = None

    @property
    def dated(self) -> Moments | None:
        return None if self.format == dates.CLOCK else self.wall

    @functools.cached_property
    def places(self) -> NDArray[Any] | None:
        """What orders the rows: UTC where there is a zone, so a clock put back is no repeat."""
        if self.wall is None or self.offsets is None:
            return self.numbers if self.wall is None else self.wall
        return self.wall - np.where(self.offsets == _NO_ZONE, 0, self.offsets).astype("m8[m]")

    @property
    def missing(self) -> Mask:
        return np.asarray(self.labels == "" if self.places is None else np.isnan(self.places))

    def without(self, dropped: Mask) -> "Times":
        arrays = {name: value for name, value in vars(self).items() if name != "places"}
        kept: Any = {k: v[~dropped] for k, v in arrays.items() if isinstance(v, np.ndarray)}
        return replace(self, **kept)

    def texts(self) -> list[str]:
        """Each depends on its own row alone, and not on how the file spelt it."""
        if self.labels is not None:
            return list(self.labels.tolist())
        if self.numbers is not None:
            return ["" if np.isnan(number) else f"{number:.15g}" for number in self.numbers]
        assert self.places is not None
        start = len("1970-01-01T") if self.format == dates.CLOCK else 0
        texts: list[str] = []
        for first in range(0, self.places.size, CHUNK):
            full = np.datetime_as_string(self.places[first : first + CHUNK]).tolist()
            texts += [
                "" if text == "NaT" else text[start:].replace("T", " ").removesuffix(".000")
                for text in full
            ]
        if self.offsets is None:
            return texts
        zoned = (self.offsets != _NO_ZONE).tolist()
        return [f"{t}+00:00" if t and z else t for t, z in zip(texts, zoned, strict=True)]


def from_numbers(numbers: NDArray[np.float64], stamp: Stamp | None) -> Times:
    if stamp is None:
        return Times("plain numbers", numbers=numbers)
    valid = (numbers >= stamp.low) & (numbers < stamp.high)
    steps = np.where(valid, numbers, 0) * (stamp.milliseconds / stamp.rounding)
    moments = np.datetime64(stamp.origin, "ms") + steps.round().astype(np.int64) * stamp.rounding
    return Times(stamp.format, np.where(valid, moments, _NO_TIME))


def from_texts(
    cells: Cells, notes: Notes, day_first: bool | None, year_first: bool | None, digits: bool
) -> Times:
    """With `digits`, the cells are bare digits such as 20240131."""
    form_of = dates.digits_form if digits else dates.time_form
    forms = [form for text in cells.first_filled() if (form := form_of(shape_of(text)))]
    if not forms:
        return Times("labels, not dates", labels=cells.texts)
    family = Counter(form.family for form in forms).most_common(1)[0][0]
    model = next(form for form in forms if form.family == family)
    orders = ["dmy"]
    if family == dates.YEAR_LAST:
        orders = list(_ORDERS) if len(model.part("year")) == 2 else ["dmy", "mdy"]

    readings: dict[str, Moments] = {order: np.full(len(cells), _NO_TIME) for order in orders}
    offsets = np.full(len(cells), _NO_ZONE, np.int16)
    for shape, rows, texts in cells.by_shape():
        if (form := form_of(shape)) and form.family == family:
            parts = dates.Parts(form, texts)
            for order, reading in readings.items():
                if order != "ymd" or len(form.part("year")) == 2:
                    reading[rows] = parts.wall_clock(order)
            if (minutes := parts.offsets()) is not None:
                offsets[rows] = minutes
    zones = offsets if (offsets != _NO_ZONE).any() else None

    if family != dates.YEAR_LAST:
        years = digits and not model.part("month")
        return Times("years" if years else family, readings["dmy"], zones)
    if "ymd" in readings and _is_year_first(cells, readings, day_first, year_first):
        return Times(_ORDERS["ymd"], readings["ymd"], zones)
    if day_first is None:
        day_first = _is_day_first(cells, notes, readings, dotted=model.part("between") == ".")
    order, other = ("dmy", "mdy") if day_first else ("mdy", "dmy")
    if (lost := _only(readings[other], readings[order])).sum() > _only(
        readings[order], readings[other]
    ).sum() + 1:
        raise ValueError(
            f"The dates are not {_ORDERS[order]}: {notes.unit} {cells.lines[lost.argmax()]} has "
            f"{brief(cells.texts[lost.argmax()])}. Choose {_ORDERS[other]}."
        )
    return Times(_ORDERS[order], readings[order], zones, day_first=day_first)


def _only(reading: Moments, other: Moments) -> Mask:
    """The rows that are dates in one reading and not in the other."""
    return ~np.isnat(reading) & np.isnat(other)


def _span(reading: Moments) -> str:
    days = reading[~np.isnat(reading)].astype("datetime64[D]")
    return f"{days[0]} to {days[-1]}" if days.size else "no dates"


def _travel(reading: Moments) -> float:
    """The usual jump from one date to the next. The right reading seldom has the larger."""
    steps = np.abs(np.diff(reading[~np.isnat(reading)].astype(np.int64) // DAY_MS))
    return float(np.median(steps[steps > 0])) if steps.any() else 0


def _is_year_first(
    cells: Cells, readings: dict[str, Moments], day_first: bool | None, year_first: bool | None
) -> bool:
    """24-01-31 is seldom meant as 2024, so this asks only if the last number moves like a day."""
    if year_first is not None or day_first is not None:
        return bool(year_first)
    reading, usual = readings["ymd"], readings["dmy"]
    if _only(usual, reading).any() or _only(readings["mdy"], reading).any():
        return False
    if _travel(reading) >= _travel(usual) and not _only(reading, usual).any():
        return False
    raise AmbiguousTable(
        f"Does the year come first in {brief(cells.name)}, as in {brief(cells.first_filled()[0])}?",
        "year_first",
        {f"year first ({_span(reading)})": True, f"year last ({_span(usual)})": False},
    )


def _is_day_first(cells: Cells, notes: Notes, readings: dict[str, Moments], dotted: bool) -> bool:
    """Only a date that cannot be read the other way is proof: a guess could change with a cut."""
    dmy, mdy = readings["dmy"], readings["mdy"]
    for_day, for_month = _only(dmy, mdy), _only(mdy, dmy)
    differ = ~np.isnat(dmy) & ~np.isnat(mdy) & (dmy != mdy)

    def cite(rows: Mask) -> str:
        return f"{brief(cells.texts[rows.argmax()])} on {notes.unit} {cells.lines[rows.argmax()]}"

    if for_day.any() and for_month.any():
        why = f"It has both {cite(for_day)} and {cite(for_month)}."
    elif for_month.any():
        if not dotted or for_month[:SAMPLE].any():
            return False
        why = f"Dates with dots have the day first, but it has {cite(for_month)}."
    elif for_day.any() or dotted or not differ.any():
        return True
    else:
        why = f"Every date can be read both ways, such as {cite(differ)}."
    likelier_first = sorted(("dmy", "mdy"), key=lambda order: _travel(readings[order]))
    names = {"dmy": "day first", "mdy": "month first"}
    raise AmbiguousTable(
        f"Does the day or the month come first in {brief(cells.name)}? {why}",
        "day_first",
        {f"{names[order]} ({_span(readings[order])})": order == "dmy" for order in likelier_first},
    )


def report(times: Times, cells: Cells, notes: Notes) -> None:
    """Note the times that are missing, repeat or go backwards."""
    missing = np.flatnonzero(times.missing)
    blank = np.array([is_missing(cells.texts[row]) for row in missing], bool)
    notes.about("time", cells.lines[missing[blank]], "No time in ROWS: kept in place.")
    if (unread := missing[~blank]).size:
        notes.about(
            "time",
            cells.lines[unread],
            f"The time in ROWS does not fit the column's format ({times.format}), such as "
            f"{brief(cells.texts[unread[0]])}: kept in place, without a time.",
        )
    if times.places is None or times.format == dates.CLOCK:
        return
    known = ~times.missing
    places, lines = times.places[known], cells.lines[known][1:]
    repeats, backwards = places[1:] == places[:-1], places[1:] < places[:-1]
    notes.about("order", lines[repeats], "The time repeats in ROWS: kept in the file's order.")
    advice = "."
    if backwards.sum() > max(1, (~repeats).sum() / 2):
        advice = ". The newest row seems to be first: sort oldest first to forecast the future."
    notes.about(
        "order",
        lines[backwards],
        f"The time goes backwards in ROWS: kept in the file's order{advice}",
    )
