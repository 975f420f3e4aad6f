"""Reads a table, step by step."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np

from htm.fields import brief
from htm.streams.tables import events, times
from htm.streams.tables.body import Body, collect, is_summary, no_rows
from htm.streams.tables.cells import Cells, Mask
from htm.streams.tables.choice import Choice, candidates_in, choose
from htm.streams.tables.delimited import Row
from htm.streams.tables.findings import Kind, Notes
from htm.streams.tables.kinds import cell_kind, column_kind
from htm.streams.tables.layout import Layout, find_layout, unique_names
from htm.streams.tables.limits import HEAD, MAX_BYTES, MAX_ROWS, SAMPLE, Limits
from htm.streams.tables.sources import Source, open_source
from htm.streams.tables.table import Table
from htm.streams.tables.times import Times
from htm.streams.tables.upright import upright
from htm.streams.tables.values import MARKS, Values, proven_mark, read_values


def read_table(
    source: Any,
    *,
    name: str | None = None,
    column: str | None = None,
    time_column: str | EllipsisType | None = ...,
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
    bytes. Whatever is not given is worked out; `time_column=None` means that there are no times.
    Raises `AmbiguousTable` rather than guess, and `ValueError` if there is no table to read.

    >>> table = read_table("Sales\n\nDay;Sum\n31.01.2024;1.250,5\n01.02.2024;n/a\n")
    >>> table.series.values.tolist(), table.time_texts[0]
    ([1250.5, nan], '2024-01-31 00:00:00')
    >>> for note in table.notes:
    ...     print(note.text)
    Skipped 1 row (line 1) above the table.
    The value is blank, NaN or infinite in 1 row (line 5): kept, but not learned.
    """
    check_options(decimal, separator, day_first=day_first, year_first=year_first, header=header)
    limits = Limits(max_bytes, max_rows)
    opened = open_source(source, limits, separator, sheet, encoding)
    notes = Notes(opened.unit)
    layout, sample, rows = start(opened, header, notes)
    if turned := upright(layout, sample, rows, notes, column, time_column):
        opened = replace(opened, rows=turned, names=None)
        layout, sample, rows = start(opened, True, notes)
    choice = choose(candidates_in(layout, opened.names, sample), column, time_column)
    body = collect(opened, rows, layout, choice, notes, limits)

    cells = body.value
    kind = _value_kind(cells)
    found = _read_times(body, choice, notes, day_first, year_first)
    dropped = np.zeros(len(cells), bool)
    if opened.names is None:
        dropped = _not_data(body, found, kind == "numbers", notes)
    if dropped.all():
        raise no_rows(layout)
    if dropped.any():
        cells, found = cells.without(dropped), found and found.without(dropped)

    values = None
    if kind == "numbers":
        elsewhere = _mark_of_other_columns(layout, choice, sample)
        values = read_values(cells, notes, decimal, opened.separator, elsewhere)
        _report_values(values, cells, body.split[~dropped], notes)
    else:
        events.report(cells, notes)
    if found and body.time:
        times.report(found, body.time.without(dropped) if dropped.any() else body.time, notes)
    if choice.others:
        others = ", ".join(map(brief, choice.others[:5])) + " and more" * (len(choice.others) > 5)
        notes.assume(f"{brief(cells.name)} was chosen. There are also {kind} in {others}.")
    return Table(
        name=name or opened.name,
        columns=tuple(replace(c, kind=kind) if c.name == cells.name else c for c in choice.columns),
        column=cells.name,
        kind=kind,
        unit=values.unit if values else "",
        time_parts=tuple(part.name for part in choice.time),
        header=layout.header is not None or opened.names is not None,
        separator=opened.separator,
        decimal=values.decimal if values else ".",
        sheet=opened.sheet,
        sheets=opened.sheets,
        notes=tuple(notes),
        _cells=cells,
        _values=values.values if values else None,
        _times=found,
    )


def check_options(decimal: Any, separator: Any, **flags: Any) -> None:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {brief(decimal)}.")
    if separator is not None and (
        not isinstance(separator, str) or separator[1:] or separator in ('"', "\n", "\r", "\0")
    ):
        raise ValueError(f"separator must be one character or '', not {brief(separator)}.")
    for name, value in flags.items():
        if not isinstance(value, bool | None):
            raise ValueError(f"{name} must be True, False or None, not {brief(value)}.")


def start(
    source: Source, header: bool | None, notes: Notes
) -> tuple[Layout, list[list[str]], Iterator[Row]]:
    """The layout, the first rows of data, and then all the rows of data."""
    rows = source.rows
    if source.names is None:
        rows = itertools.dropwhile(lambda row: not "".join(row[1]).strip(), rows)
    head = list(itertools.islice(rows, HEAD))
    tidy = [(line, [cell.strip() for cell in cells]) for line, cells in head]
    if source.names is not None:
        layout = Layout(unique_names(source.names), None, 0)
    else:
        filled = [(line, cells) for line, cells in tidy if any(cells)]
        if len(filled) == 1 and _is_list_of_numbers(filled[0][1]):
            notes.assume("The one row was read as a column.")
            head = tidy = [(filled[0][0], [cell]) for cell in filled[0][1]]
        layout = find_layout(tidy, header, notes)
    sample = [cells for _, cells in tidy[layout.start :] if any(cells)]
    if layout.start == len(head) or (layout.header and not sample and len(head) < HEAD):
        raise no_rows(layout)
    return layout, sample, itertools.chain(head[layout.start :], rows)


def _is_list_of_numbers(cells: list[str]) -> bool:
    return len(cells) > 2 and {"numbers"} == set(map(cell_kind, cells)) - {"empty"}


def _mark_of_other_columns(layout: Layout, choice: Choice, sample: list[list[str]]) -> str | None:
    numeric = {each.name for each in choice.columns if each.kind == "numbers"} - {choice.value.name}
    places = [place for place, name in enumerate(layout.names) if name in numeric]
    return proven_mark(row[at] for row in sample[:SAMPLE] for at in places if at < len(row))


def _value_kind(cells: Cells) -> Kind:
    kind = column_kind(cells.first_filled())
    if kind not in ("numbers", "words"):
        raise ValueError(f"{brief(cells.name)} has no values: its cells are blank, NaN or times.")
    # A sensor may say "offline" for a while before its first reading.
    spread = cells.texts[:: max(1, len(cells) // SAMPLE)].tolist()
    return "numbers" if column_kind(spread) == "numbers" else kind


def _read_times(
    body: Body, choice: Choice, notes: Notes, day_first: bool | None, year_first: bool | None
) -> Times | None:
    if body.time is None:
        return None
    column = choice.time[0]
    numeric = len(choice.time) == 1 and column_kind(body.time.first_filled()) == "numbers"
    if not numeric or column.has_digit_dates:
        return times.from_texts(body.time, notes, day_first, year_first, digits=numeric)
    mark = proven_mark(column.texts) or "."
    numbers = read_values(body.time, notes, mark, None, None).values
    return times.from_numbers(numbers, column.stamp)


def _not_data(body: Body, found: Times | None, numeric: bool, notes: Notes) -> Mask:
    """Totals and remarks. A row with a time of its own is always data."""
    cells = body.value
    timeless = (
        np.ones(len(cells), bool) if found is None or found.labels is not None else found.missing
    )
    totals = body.totals & timeless if numeric else np.zeros(len(cells), bool)
    remarks = np.zeros(len(cells), bool)
    if body.time is not None and found is not None and found.labels is None:
        for row in np.flatnonzero(timeless):
            time, value = body.time.texts[row], cells.texts[row]
            if is_summary(time):
                totals[row] = True
            elif cell_kind(time) == "words":
                remarks[row] = cell_kind(value) != "numbers" if numeric else not value
    elif cells.texts[-1] == "```" or (numeric and is_summary(cells.texts[-1])):
        remarks[-1] = True
    notes.about("skipped", cells.lines[totals], "Skipped ROWS: a total or another summary.")
    notes.about("skipped", cells.lines[remarks & ~totals], "Skipped ROWS: words, not data.")
    return totals | remarks


def _report_values(read: Values, cells: Cells, split: Mask, notes: Notes) -> None:
    unreadable, kept = read.unreadable & ~split, "kept, but not learned."
    blank = np.isnan(read.values) & ~unreadable & ~split
    read.values[split] = np.nan
    if np.isnan(read.values).all():
        raise ValueError(f"{brief(cells.name)} has no finite numbers.")
    notes.about("value", cells.lines[blank], f"The value is blank, NaN or infinite in ROWS: {kept}")
    if unreadable.any():
        what = f"a number in {read.unit}" if read.unit else "a plain number"
        example = brief(cells.texts[unreadable.argmax()])
        text = f"The value is not {what} in ROWS, such as {example}: {kept}"
        notes.about("value", cells.lines[unreadable], text)
    text = f"There are too many cells to tell which is the value in ROWS: {kept}"
    notes.about("value", cells.lines[split], text)
    text = f"The decimal mark is not a {MARKS[read.decimal]} in ROWS: read with its own mark."
    notes.about("cells", cells.lines[read.other_mark], text)
