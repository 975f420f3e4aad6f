"""Reads a table, step by step."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np

from htm.fields import brief
from htm.streams.tables import sentinels
from htm.streams.tables.body import gather, no_rows, not_data
from htm.streams.tables.candidates import (
    Candidate,
    Role,
    Timing,
    candidates_in,
    find,
    listed,
    matching,
)
from htm.streams.tables.cells import TEXT, Cells, Mask
from htm.streams.tables.choice import Choice, choose
from htm.streams.tables.delimited import Row
from htm.streams.tables.findings import Notes
from htm.streams.tables.grouping import JOINER, Grouping, find_grouping
from htm.streams.tables.kinds import cell_kind
from htm.streams.tables.layout import Layout, find_layout, unique_names
from htm.streams.tables.limits import HEAD, MAX_BYTES, MAX_ROWS, Limits
from htm.streams.tables.parts import read_times
from htm.streams.tables.records import Records
from htm.streams.tables.sentinels import Codes
from htm.streams.tables.sources import Source, open_source
from htm.streams.tables.table import Table, Wishes
from htm.streams.tables.times import Times
from htm.streams.tables.totals import unlabelled_totals
from htm.streams.tables.upright import upright
from htm.streams.tables.values import Values, proven_mark, read_values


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
    check_options(None, None, words=words, running_total=running_total, keep_order=keep_order)
    check_lists(inputs=inputs, missing=missing)
    limits = Limits(max_bytes, max_rows)
    opened = open_source(source, limits, separator, sheet, encoding)
    notes = Notes(opened.unit)
    layout, sample, rows = start(opened, header, notes)
    if turned := upright(layout, sample, rows, notes, column, time_column):
        opened = replace(opened, rows=turned, names=None)
        layout, sample, rows = start(opened, True, notes)

    # The first rows show which columns are worth collecting. Those are then judged whole.
    found = candidates_in(layout, opened.names, sample)
    inputs = [find(each, found).name for each in inputs]
    keys = _key_columns(series_column, found)
    reserved = [*inputs, *(keys or ())]
    first = choose(found, column, time_column, reserved)
    wanted = {*first.shortlist(), *(each for each in found if each.name in reserved)}
    wanted |= {next((each for each in found if each.kind == "words"), found[0])}  # May say "Total".
    wanted |= {first.units} - {None}
    collected, cut = gather(opened, rows, layout, wanted, first.ranked[0], notes, limits)
    choice = choose(
        list(collected.values()), column and first.ranked[0].name, time_column, reserved
    )

    times = read_times(choice.time, notes, day_first, year_first) if choice.time else None
    kept = np.ones(cut.size, bool)
    if opened.names is None:
        kept = ~not_data(choice.ranked[0], list(collected.values()), times, notes)
    if not kept.any():
        raise no_rows(layout)
    if not kept.all():
        times, cut = times and times.take(kept), cut[kept]
    cells = {
        name: each.cells if kept.all() else each.cells.take(kept)
        for name, each in collected.items()
    }

    @functools.cache
    def numbers_in(column: Candidate) -> Values:
        others = (each for each in found if each.kind == "numbers" and each.name != column.name)
        elsewhere = proven_mark(text for each in others for text in each.texts)
        return read_values(cells[column.name], notes, decimal, opened.separator, elsewhere)

    grouping = None
    if keys:
        grouping = functools.reduce(Grouping.crossed, (Grouping.by(cells[key]) for key in keys))
    elif keys is None:
        grouping = _grouping(choice, cells, reserved, times, None if words else numbers_in)
    usable = [each for each in choice.ranked if not grouping or each.name not in grouping.columns]
    if not usable or usable[0].name in inputs:
        taken = brief((usable or choice.ranked)[0].name)
        raise ValueError(f"{taken} holds the values, so it cannot be an input or name the series.")
    value = usable[0]
    if value.kind == "empty":
        raise ValueError(f"{brief(value.name)} has no values: its cells are blank, NaN or times.")

    numbers, codes = None, tuple(missing or ())
    if words is False or (not words and (value.kind == "numbers" or grouping)):
        numbers = numbers_in(value)
        if choice.units and choice.units is not value:
            numbers = numbers.with_units(cells[choice.units.name])
        if missing is None:
            codes = sentinels.find_codes(numbers.values, value.name, ask=True)
        numbers = _without_codes(numbers, cells[value.name], codes, cut, notes)
    else:
        cells[value.name] = _as_words(cells[value.name], codes)
    given = {
        name: sentinels.measurements(numbers_in(collected[name]), cells[name], missing, notes)
        if collected[name].kind == "numbers"
        else _as_words(cells[name], missing or ()).tidied().texts.astype(object)
        for name in inputs
    }
    records = Records(cells[value.name], numbers, times, given)
    if numbers and not grouping and opened.names is None:
        totals = unlabelled_totals(numbers.values, times)
        notes.about("skipped", records.cells.lines[totals], "Skipped ROWS: the sum of other rows.")
        records = records.take(~totals) if totals.any() else records

    found = [collected.get(each.name, each) for each in found]
    if column is None:
        taken_already = {value.name, *inputs, *(grouping.columns if grouping else ())}
        alike = (
            each for each in first.rest if each.kind == value.kind and each.role > Role.REFERENCE
        )
        if rivals := [each.name for each in alike if each.name not in taken_already]:
            notes.assume(
                f"{brief(value.name)} was chosen. There are also {value.kind} in {listed(rivals, 5)}."
            )
    stamps = [each for each in list(choice.time.values())[:1] if each.timing >= Timing.STAMPS]
    groups = grouping.rows() if grouping else {}
    table = Table(
        name=name or opened.name,
        columns=tuple(replace(c.column, kind="time") if c in stamps else c.column for c in found),
        column=value.name,
        time_parts=tuple(part.name for part in choice.time.values()),
        series_column=JOINER.join(grouping.columns) if grouping else None,
        series_names=tuple(groups),
        missing=codes,
        header=layout.header is not None or opened.names is not None,
        separator=opened.separator,
        encoding=opened.encoding,
        sheet=opened.sheet,
        sheets=opened.sheets,
        notes=tuple(notes),
        _records=records,
        _groups=groups,
        _wishes=Wishes(words, running_total, keep_order, notes.unit),
    )
    if series is not None and not groups:
        raise ValueError(
            f"The table holds one series to a column, so there is no series {brief(series)} to "
            "pick. Choose a column, or say which column names the series."
        )
    if series is not None or not groups:
        table = table._only(series and matching(series, table.series_names, "series", "series"))
    if table.kind == "numbers" and np.isnan(table._records.numbers.values).all():
        raise ValueError(f"{brief(table.series_name or value.name)} has no finite numbers.")
    return table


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


def check_lists(**lists: Any) -> None:
    for name, value in lists.items():
        if not isinstance(value, list | tuple | None):
            raise ValueError(f"{name} must be a list, not {brief(value)}.")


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


def _key_columns(given: str | EllipsisType | None, found: list[Candidate]) -> list[str] | None:
    """Those that the user says name the series. None if that is to be worked out."""
    if given is None or isinstance(given, EllipsisType):
        return [] if given is None else None
    is_one = any(each.name == given for each in found)
    return [find(name, found).name for name in ([given] if is_one else str(given).split(JOINER))]


def _grouping(
    choice: Choice,
    cells: dict[str, Cells],
    reserved: list[str],
    times: Times | None,
    numbers_in: Any,
) -> Grouping | None:
    value = choice.ranked[0]
    # Numbered shops look like values, until they turn out to name the series.
    spare = any(each.role >= Role.SPARSE for each in choice.ranked[1:]) and value.role < Role.VALUE
    keys = [
        cells[c.name] for c in choice.keys if c.name not in reserved and (c is not value or spare)
    ]
    has_numbers = (
        keys
        and numbers_in
        and sum(cell_kind(text) == "numbers" for text in value.filled) > 0.1 * len(value.filled)
    )
    return find_grouping(keys, times, numbers_in(value).values if has_numbers else None)


def _without_codes(read: Values, cells: Cells, codes: Codes, cut: Mask, notes: Notes) -> Values:
    coded = np.isin(read.values, sentinels.as_numbers(codes))
    for code in codes:
        if isinstance(code, str):
            coded |= cells.texts == code
    kept = "kept, but not learned."
    if coded.any():
        example = brief(cells.texts[coded.argmax()])
        notes.about(
            "value",
            cells.lines[coded],
            f"{example} means that the value is missing in ROWS: {kept}",
        )
    text = f"There are too many cells to tell which is the value in ROWS: {kept}"
    notes.about("value", cells.lines[cut], text)
    gone = coded | cut
    return replace(
        read,
        values=np.where(gone, np.nan, read.values),
        unreadable=read.unreadable & ~gone,
        explained=gone,
    )


def _as_words(cells: Cells, codes: Codes) -> Cells:
    texts, places = cells.distinct()
    blank = {str(code).removesuffix(".0") for code in codes}
    plain = (
        text.removesuffix(".0") if text[:-2].lstrip("-").isdecimal() else text for text in texts
    )
    return replace(cells, texts=np.array(["" if t in blank else t for t in plain], TEXT)[places])
