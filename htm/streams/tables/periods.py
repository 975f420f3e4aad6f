"""Recognises headings that are times, as in a table whose time runs across the columns."""

import itertools
import re

from htm.streams.tables import dates
from htm.streams.tables.cells import shape_of
from htm.streams.tables.kinds import cell_kind, column_kind
from htm.streams.tables.limits import SAMPLE

_FEWEST = 4  # With fewer columns, such headings more likely name things to compare.
_YEAR_STEPS = set(range(1, 11)), set(range(-10, 0))
_DAY_STEPS = {1}, {7}, {28, 29, 30, 31}


def year_of(text: str) -> int | None:
    found = re.fullmatch(r"(1[5-9]\d\d|20\d\d|2100)(\.0| \[YR\d+\])?", text)
    return int(found[1]) if found else None


def is_date(text: str) -> bool:
    return cell_kind(text) == "time" and not is_clock(text)


def is_clock(text: str) -> bool:
    form = dates.time_form(shape_of(text))
    return form is not None and form.family == dates.CLOCK


def part_of_year(text: str) -> str | None:
    """
    >>> [part_of_year(text) for text in ("Mär.", "q2", "Total")]
    ['03', 'Q2', None]
    """
    if month := dates.MONTH_NUMBERS.get(text.lower().removesuffix(".")):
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
    elif not (places := _run(list(map(is_clock, headings)))):
        return places
    whole = year_of if parts[places.start] else is_date
    before = [text for row in below[:SAMPLE] for text in row[: places.start][-1:]]
    wholes = list(filter(whole, before))
    return places if len(before) / 2 < len(wholes) == len({*wholes}) else range(0)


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
