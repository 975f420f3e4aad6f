"""Turns a table whose time runs across the columns into one whose time runs down."""

import itertools
from collections.abc import Iterator

from htm.fields import brief
from htm.streams.tables import periods
from htm.streams.tables.body import date_and_clock
from htm.streams.tables.cells import is_missing
from htm.streams.tables.delimited import Row
from htm.streams.tables.findings import Notes
from htm.streams.tables.limits import MAX_COLUMNS


def upright(
    names: list[str], sample: list[list[str]], rows: Iterator[Row], notes: Notes
) -> Iterator[Row] | None:
    """A header and then a row for each time. None, with `rows` unread, if it is upright already."""
    if places := periods.parts_of_times(names, sample):
        turn, reading = _unfolded, "The rows were joined into one series."
    elif (places := periods.whole_times(names, sample)) and not periods.is_date(sample[0][0]):
        turn, reading = _transposed, "Each row was read as a series."
        notes.unit = "column"
    else:
        return None
    span = f"from {brief(names[places[0]])} to {brief(names[places[-1]])}"
    notes.assume(f"Time runs across the columns, {span}. {reading}")
    padded = (
        (line, [cell.strip() for cell in cells] + [""] * (len(names) - len(cells)))
        for line, cells in rows
    )
    return turn(names, places, (row for row in padded if any(row[1]) and row[1] != names))


def _unfolded(names: list[str], places: range, rows: Iterator[Row]) -> Iterator[Row]:
    yield 0, [names[0], "value"]
    parts = {at: periods.part_of_year(names[at]) for at in places}
    for line, cells in rows:
        year, dated = periods.year_of(cells[0]), periods.is_date(cells[0])
        for at, part in parts.items():
            if part:
                yield line, [f"{year}-{part}" if year else cells[0], cells[at]]
            else:
                yield line, [date_and_clock(cells[0], names[at]) if dated else cells[0], cells[at]]


def _transposed(names: list[str], places: range, rows: Iterator[Row]) -> Iterator[Row]:
    filled = (row for _, row in rows if not all(is_missing(row[at]) for at in places))
    series = list(itertools.islice(filled, MAX_COLUMNS))
    if len(series) == MAX_COLUMNS:
        raise ValueError(
            f"Time runs across the columns, and such a table may have {MAX_COLUMNS - 1:,} rows. "
            "Keep only those that you need."
        )
    labels = range(places.start)
    telling = [at for at in labels if len({row[at] for row in series}) > 1] or labels[:1]
    heading = "Year" if periods.year_of(names[places[0]]) else "Date"
    yield 0, [heading, *(", ".join(row[at] for at in telling) or "value" for row in series)]
    for at in places:
        yield at + 1, [names[at], *(row[at] for row in series)]
