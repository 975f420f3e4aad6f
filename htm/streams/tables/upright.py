"""Turns a table whose time runs across the columns into one whose time runs down."""

import itertools
import re
from collections.abc import Iterator

from htm.errors import InputError
from htm.fields import brief
from htm.streams.tables import periods
from htm.streams.tables.candidates import Timing, candidates_in, loose
from htm.streams.tables.cells import is_missing
from htm.streams.tables.delimited import Row
from htm.streams.tables.findings import Notes
from htm.streams.tables.gathering import too_many_cells
from htm.streams.tables.kinds import cell_kind
from htm.streams.tables.layout import Layout
from htm.streams.tables.limits import MAX_COLUMNS


def upright(
    layout: Layout,
    sample: list[list[str]],
    rows: Iterator[Row],
    notes: Notes,
    column: object,
    time_column: object,
) -> Iterator[Row] | None:
    """A header and then a row for each time. None, with `rows` unread, to read it as it lies."""
    names = layout.names
    if places := periods.parts_of_times(names, sample):
        heading = names[places.start - 1]
        turn, reading = _unfolded, "The rows were joined into one series."
    elif (places := periods.whole_times(names, sample)) and not _has_times(layout, places, sample):
        heading = "Year" if periods.year_of(names[places.start]) else "Date"
        turn, reading = _transposed, "Each row was read as a series."
    else:
        return None
    # Whoever names one of the file's own columns means to read down it.
    named = {loose(name) for name in (column, time_column) if isinstance(name, str | int)}
    if not (named - {loose(heading)}).isdisjoint(map(loose, names)):
        return None
    span = f"from {brief(names[places[0]])} to {brief(names[places[-1]])}"
    notes.assume(f"Time runs across the columns, {span}. {reading}")
    notes.unit = "column" if turn is _transposed else notes.unit
    return turn(heading, names, places, _tidied(names, places, rows))


def _has_times(layout: Layout, places: range, sample: list[list[str]]) -> bool:
    """Whether times run down another column. The headings then name sensors, or seasons."""
    others = (each for each in candidates_in(layout, None, sample) if each.place not in places)
    return any(each.timing >= Timing.PLAIN_NUMBERS for each in others)


def _tidied(names: list[str], places: range, rows: Iterator[Row]) -> Iterator[Row]:
    for line, written in rows:
        cells = [cell.strip() for cell in written] + [""] * (len(names) - len(written))
        if any(cells[len(names) :]) and cell_kind(cells[places.start]) == "numbers":
            raise too_many_cells(line)
        if any(cells) and cells != names:
            yield line, cells


def _unfolded(heading: str, names: list[str], places: range, rows: Iterator[Row]) -> Iterator[Row]:
    yield 0, [heading, "value"]
    parts = {at: periods.part_of_year(names[at]) for at in places}
    for line, cells in rows:
        whole = cells[places.start - 1]
        year, dated = periods.year_of(whole), periods.is_date(whole)
        day = re.sub(r"[ T]00:00:00(\.000)?$", "", whole)
        for at, part in parts.items():
            if part:
                yield line, [f"{year}-{part}" if year else whole or cells[0], cells[at]]
            else:
                yield line, [f"{day} {names[at]}" if dated else whole, cells[at]]


def _transposed(
    heading: str, names: list[str], places: range, rows: Iterator[Row]
) -> Iterator[Row]:
    filled = (row for _, row in rows if not all(is_missing(row[at]) for at in places))
    series = list(itertools.islice(filled, MAX_COLUMNS))
    if len(series) == MAX_COLUMNS:
        raise InputError(
            f"Time runs across the columns, and such a table may have {MAX_COLUMNS - 1:,} rows. "
            "Keep only those that you need."
        )
    labels = range(places.start)
    telling = [at for at in labels if len({row[at] for row in series}) > 1] or labels[:1]
    yield 0, [heading, *(", ".join(row[at] for at in telling) or "value" for row in series)]
    for at in places:
        yield at + 1, [str(periods.year_of(names[at]) or names[at]), *(row[at] for row in series)]
