"""Reads a table, step by step."""

from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np

from htm.errors import InputError
from htm.fields import brief
from htm.streams.tables.across import upright
from htm.streams.tables.body import Body, choose
from htm.streams.tables.candidates import Candidate, Role, Timing, find, listed
from htm.streams.tables.findings import Notes
from htm.streams.tables.gathering import gather, in_use, start
from htm.streams.tables.grouping import JOINER, groups
from htm.streams.tables.limits import MAX_BYTES, MAX_ROWS, Limits
from htm.streams.tables.parts import read_times
from htm.streams.tables.sentinels import Codes
from htm.streams.tables.sources import check_options, open_source
from htm.streams.tables.table import SeriesOptions, Table
from htm.streams.tables.totals import unlabelled_totals

_COLLECTED = 24  # Of a wider table, only those further columns that its first rows favour.


@np.errstate(over="ignore", invalid="ignore")  # Cells may hold numbers up to 1e308.
def read_table(
    source: Any,
    *,
    name: str | None = None,
    column: str | None = None,
    time_column: str | EllipsisType | None = ...,
    series: str | None = None,
    series_column: str | EllipsisType | None = ...,
    inputs: Sequence[str] = (),
    words: bool | None = None,
    running_total: bool | None = None,
    missing: Codes | None = None,
    keep_order: bool = False,
    day_first: bool | None = None,
    year_first: bool | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_bytes: int = MAX_BYTES,
    max_rows: int = MAX_ROWS,
) -> Table:
    r"""Read a path, a file's bytes, pasted text, a DataFrame, a pandas Series or an array.

    A string is text if it has a line break, and otherwise a path: pass what a stranger typed as
    bytes. Whatever is not given is worked out. `time_column=None` means that there are no times,
    `series_column=None` that there is one series, and `missing=()` that no number is a code.
    Raises `AmbiguousTable` rather than guess, and `InputError` if there is no table to read.

    >>> table = read_table("Sales\n\nDay;Sum\n31.01.2024;1.250,5\n01.02.2024;n/a\n")
    >>> table.series.values.tolist(), table.time_texts[0]
    ([1250.5, nan], '2024-01-31 00:00:00')
    >>> for note in table.notes:
    ...     print(note.text)
    Skipped 1 row (line 1) above the table.
    The value is blank, NaN or infinite in 1 row (line 5): kept, but not learned.
    """
    check_options(decimal=decimal, separator=separator, header=header, missing=missing)
    check_options(day_first=day_first, year_first=year_first, keep_order=keep_order)
    check_options(inputs=inputs, words=words, running_total=running_total)
    opened = open_source(source, Limits(max_bytes, max_rows), separator, sheet, encoding)
    notes, head = opened.notes, start(opened, header)
    if turned := upright(head.columns, head.rows, notes, (column, time_column)):
        opened = replace(opened, rows=turned, names=None)
        head = start(opened, True)
        if column is None:  # Each row of the file is now a column.
            column, series = series, None

    found = in_use(head.columns)
    inputs = [find(each, found).name for each in inputs or ()]
    keys = _key_columns(series_column, found)
    reserved = [*inputs, *(keys or ())]
    early = choose(found, column, time_column, reserved)
    wanted = {*found[:_COLLECTED], *early.time.values(), *early.ranked[:2]}
    wanted |= {each for each in found if each.name in reserved}
    whole, cut = gather(opened, head, wanted, early.ranked[0])
    found = [whole.get(each.name, each) for each in found]
    column = None if column is None else early.ranked[0].name
    choice = choose(list(whole.values()), column, time_column, reserved)
    times = read_times(choice.time, notes, day_first, year_first) if choice.time else None
    collected = {each.name: each.cells for each in whole.values()}
    body = Body(choice, collected, times, cut, notes, decimal, opened.separator)
    if opened.names is None:
        body.drop_remarks(next((c for c in whole.values() if c.kind == "words"), found[0]))

    if keys is None:
        keys = body.find_keys([*reserved, column or ""], words)
    value = next((each for each in choice.ranked if each.name not in keys), None)
    if value is None or value.name in inputs:
        taken = brief((value or choice.ranked[0]).name)
        raise InputError(f"{taken} holds the values, so it cannot be an input or name the series.")
    if value.kind == "empty":
        raise InputError(f"{brief(value.name)} has no values: its cells are blank, NaN or times.")
    numeric = words is False or (not words and (value.kind == "numbers" or bool(keys)))
    if numeric and opened.names is None:
        sums = unlabelled_totals(body.numbers(value.name).values, body.times)
        body.drop(sums, "a sum of other rows")
    numbers, codes = body.values(value.name, missing) if numeric else (None, missing or ())
    given = {name: body.input(whole[name], missing) for name in inputs}
    if column is None:
        _note_rivals(value, found, [*inputs, *keys, *(c.name for c in choice.time.values())], notes)
    stamps = [each for each in list(choice.time.values())[:1] if each.timing >= Timing.STAMPS]
    rows = groups([body.cells[key] for key in keys])
    table = Table(
        name=name or opened.name,
        columns=tuple(replace(c.column, kind="time") if c in stamps else c.column for c in found),
        column=value.name,
        time_parts=tuple(part.name for part in choice.time.values()),
        series_column=JOINER.join(keys) or None,
        series_names=tuple(rows),
        missing=tuple(codes),
        header=head.layout.header is not None or opened.names is not None,
        separator=opened.separator,
        encoding=opened.encoding,
        sheet=opened.sheet,
        sheets=opened.sheets,
        notes=tuple(notes),
        inputs=given,
        _cells=body.cells[value.name] if numeric else body.words(value.name, codes),
        _numbers=numbers,
        _times=body.times,
        _groups=rows,
        _options=SeriesOptions(words, running_total, keep_order, notes.unit),
    )
    return table if rows and series is None else table.pick(series)


def _key_columns(given: str | EllipsisType | None, found: list[Candidate]) -> list[str] | None:
    """Those that the user says name the series. None if that is to be worked out."""
    if given is None or isinstance(given, EllipsisType):
        return [] if given is None else None
    is_one = any(each.name == given for each in found)
    return [find(name, found).name for name in ([given] if is_one else str(given).split(JOINER))]


def _note_rivals(value: Candidate, found: list[Candidate], used: list[str], notes: Notes) -> None:
    alike = (each for each in found if each.kind == value.kind and each.role > Role.REFERENCE)
    if rivals := [each.name for each in alike if each is not value and each.name not in used]:
        others = f"There are also {value.kind} in {listed(rivals, 5)}."
        notes.assume(f"{brief(value.name)} was chosen. {others}")
