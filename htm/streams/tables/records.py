"""The rows of a table once they are parsed, and what is then judged of each series."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from htm.fields import brief
from htm.streams.tables import order, times, units
from htm.streams.tables.cells import Cells, Mask, Rows
from htm.streams.tables.findings import Notes
from htm.streams.tables.kinds import column_kind
from htm.streams.tables.times import Times
from htm.streams.tables.values import MARKS, Values

NOT_LEARNED = "kept, but not learned."


@dataclass(frozen=True)
class Records:
    """Every part has an entry for each row."""

    cells: Cells
    numbers: Values | None  # None for words.
    times: Times | None
    inputs: Mapping[str, NDArray[Any]]

    def take(self, rows: Rows | Mask) -> "Records":
        return Records(
            self.cells.take(rows),
            self.numbers and self.numbers.take(rows),
            self.times and self.times.take(rows),
            {name: column[rows] for name, column in self.inputs.items()},
        )


def holds_numbers(cells: Cells) -> bool:
    """A sensor may say "offline" for a while before its first reading."""
    spread = cells.spread()
    return any(
        column_kind(texts) != "words" for texts in (spread, spread[:: len(spread) // 20 + 1])
    )


def as_one_series(records: Records, notes: Notes, words: bool | None, keep_order: bool) -> Records:
    """In one unit and in time order, with every odd row noted."""
    cells = records.cells
    if records.numbers is not None and (words is False or holds_numbers(cells)):
        records = replace(records, numbers=units.in_one_unit(records.numbers, cells, notes))
        _report_values(records, notes)
    else:
        records = replace(records, cells=cells.tidied(), numbers=None)
        blank = records.cells.texts == ""
        notes.about("value", cells.lines[blank], "No event in ROWS: nothing is shown there.")
    if records.times is None:
        return records
    times.report(records.times, cells.lines, notes)
    if (rows := order.time_order(records.times, cells.lines, notes, keep_order)) is not None:
        records = records.take(rows)
    if records.times and records.numbers:  # Events come when they will.
        order.report_spacing(records.times, records.cells.lines, notes)
    return records


def _report_values(records: Records, notes: Notes) -> None:
    read, cells = records.numbers, records.cells
    assert read is not None
    blank = np.isnan(read.values) & ~read.unreadable & ~read.explained
    notes.about(
        "value", cells.lines[blank], f"The value is blank, NaN or infinite in ROWS: {NOT_LEARNED}"
    )
    if read.unreadable.any():
        what = f"a number in {read.unit}" if read.unit else "a plain number"
        example = brief(cells.texts[read.unreadable.argmax()])
        text = f"The value is not {what} in ROWS, such as {example}: {NOT_LEARNED}"
        notes.about("value", cells.lines[read.unreadable], text)
    text = f"The decimal mark is not a {MARKS[read.decimal]} in ROWS: read with its own mark."
    notes.about("cells", cells.lines[read.other_mark], text)
