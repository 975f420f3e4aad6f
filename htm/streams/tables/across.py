"""Recognises a table whose time runs across the columns, and turns it so that time runs down."""

import itertools
import re
from collections.abc import Iterator

from htm.errors import InputError
from htm.fields import brief
from htm.streams.tables import dates
from htm.streams.tables.candidates import Candidate, Timing, loose
from htm.streams.tables.cells import is_missing
from htm.streams.tables.delimited import Row, too_many_cells
from htm.streams.tables.findings import Notes
from htm.streams.tables.kinds import cell_kind, column_kind
from htm.streams.tables.limits import MAX_COLUMNS, SAMPLE

_FEWEST = 4  # With fewer columns, such headings more likely name things to compare.
_YEAR_STEPS = set(range(1, 11)), set(range(-10, 0))
_DAY_STEPS = {1}, {7}, {28, 29, 30, 31}


def year_of(text: str) -> int | None:
    found = re.fullmatch(r"(1[5-9]\d\d|20\d\d|2100)(\.0| \[YR\d+\])?", text)
    return int(found[1]) if found else None


def is_date(text: str) -> bool:
    return dates.family_of(text) not in (None, dates.CLOCK)


def part_of_year(text: str) -> str | None:
    """
    >>> [part_of_year(text) for text in ("Mär.", "q2", "Total")]
    ['03', 'Q2', None]
    """
    if month := dates.month_number(text):
        return f"{month:02}"
    return text.upper() if re.fullmatch(r"[Qq]\d+", text) else None


def whole_times(headings: list[str], below: list[list[str]]) -> range:
    """The places of the dates, years or day numbers, if they head numbers. Else none."""
    places = (
        _run([is_date(text) for text in headings])
        or _steady_run([year_of(text) for text in headings], _YEAR_STEPS)
        or _steady_run([_day_number(text) for text in headings], _DAY_STEPS)
    )
    cells = (row[at] for row in below[:SAMPLE] for at in places if at < len(row))
    labelled = not places.start or cell_kind(headings[0]) in ("words", "empty")
    return places if labelled and column_kind(cells) == "numbers" else range(0)


def parts_of_times(headings: list[str], below: list[list[str]]) -> range:
    """The places of months or quarters after a column of years, or of clock times after dates."""
    parts = [part_of_year(text) or "" for text in headings]
    if places := _run(list(map(bool, parts))):
        named = parts[places.start : places.stop]
        # A year that starts in July could be named after either end, and Q5 is a question.
        if named != sorted({*named}) or named[-1] > "Q4":
            return range(0)
    elif not (places := _run([dates.family_of(text) == dates.CLOCK for text in headings])):
        return places
    whole = year_of if parts[places.start] else dates.whole_day
    before = [text for row in below[:SAMPLE] for text in row[: places.start][-1:]]
    wholes = list(filter(whole, before))
    return places if len(before) / 2 < len(wholes) == len({*wholes}) else range(0)


def _with_clocks(headings: list[str]) -> list[str]:
    """If 24 of them are numbered as the hours of a day, those are written as times."""
    found = [re.fullmatch(r"(?i:h|he|hr|hour|hora)?[ _]?(\d\d?)h?", text) for text in headings]
    if [int(each[1]) for each in found if each] not in ([*range(24)], [*range(1, 25)]):
        return headings
    return [f"{each[1]}:00" if each else text for each, text in zip(found, headings, strict=True)]


def _run(marks: list[bool]) -> range:
    """The first run of marks, if it is long enough and makes up most of the row."""
    start = marks.index(True) if any(marks) else 0
    length = sum(itertools.takewhile(bool, marks[start:]))
    return range(start, start + length) if length >= max(_FEWEST, len(marks) / 2) else range(0)


def _steady_run(numbers: list[int | None], allowed: tuple[set[int], ...]) -> range:
    places = _run(list(map(bool, numbers)))
    run = filter(None, numbers[places.start : places.stop])
    steps = {later - earlier for earlier, later in itertools.pairwise(run)}
    return places if any(steps <= each for each in allowed) else range(0)


def _day_number(text: str) -> int | None:
    """A spreadsheet's count of days, from 1982 to 2064."""
    return int(text) if re.fullmatch(r"[3-5]\d{4}", text) else None


def upright(
    columns: list[Candidate], rows: Iterator[Row], notes: Notes, chosen: tuple[object, ...]
) -> Iterator[Row] | None:
    """A header and then a row for each time. None, with `rows` unread, to read it as it lies."""
    names = [each.name for each in columns]
    sample = list(map(list, zip(*(each.head[:SAMPLE] for each in columns), strict=True)))
    if places := parts_of_times(_with_clocks(names), sample):
        heading = names[places.start - 1]
        turn, reading = _unfolded, "The rows were joined into one series."
    elif (places := whole_times(names, sample)) and not _has_times(columns, places):
        heading = "Year" if year_of(names[places.start]) else "Date"
        turn, reading = _transposed, "Each row was read as a series."
    else:
        return None
    # Whoever names one of the file's own columns means to read down it.
    named = {loose(name) for name in chosen if isinstance(name, str | int)}
    if not (named - {loose(heading)}).isdisjoint(map(loose, names)):
        return None
    span = f"from {brief(names[places[0]])} to {brief(names[places[-1]])}"
    notes.assume(f"Time runs across the columns, {span}. {reading}")
    notes.unit = "column" if turn is _transposed else notes.unit
    return turn(heading, names, places, _tidied(names, places, rows))


def _has_times(columns: list[Candidate], places: range) -> bool:
    """Whether times run down another column. The headings then name sensors, or seasons."""
    return any(each.timing >= Timing.PLAIN_NUMBERS for each in columns if each.place not in places)


def _tidied(names: list[str], places: range, rows: Iterator[Row]) -> Iterator[Row]:
    for line, written in rows:
        cells = [cell.strip() for cell in written] + [""] * (len(names) - len(written))
        if any(cells[len(names) :]) and cell_kind(cells[places.start]) == "numbers":
            raise too_many_cells(line)
        if any(cells) and cells != names:
            yield line, cells


def _unfolded(heading: str, names: list[str], places: range, rows: Iterator[Row]) -> Iterator[Row]:
    yield 0, [heading, "value"]
    parts, clocks = {at: part_of_year(names[at]) for at in places}, _with_clocks(names)
    for line, cells in rows:
        whole = cells[places.start - 1]
        year, day = year_of(whole), dates.whole_day(whole)
        for at, part in parts.items():
            if part:
                yield line, [f"{year}-{part}" if year else whole or cells[0], cells[at]]
            else:
                yield line, [f"{day} {clocks[at]}" if day else whole, cells[at]]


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
        yield at + 1, [str(year_of(names[at]) or names[at]), *(row[at] for row in series)]
