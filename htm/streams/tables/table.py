"""What was understood of a table."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from htm.errors import InputError
from htm.fields import brief
from htm.streams.series import Series
from htm.streams.symbols import SymbolStream
from htm.streams.tables import order
from htm.streams.tables.candidates import matching
from htm.streams.tables.cells import Cells, Mask, Rows, tidied
from htm.streams.tables.delimited import SEPARATORS
from htm.streams.tables.events import event_stream
from htm.streams.tables.findings import AmbiguousTable, Column, Kind, Note, Notes
from htm.streams.tables.kinds import whole_kind
from htm.streams.tables.times import Times, report_times
from htm.streams.tables.totals import is_running_total
from htm.streams.tables.units import in_one_unit
from htm.streams.tables.values import Values, report_values
from htm.wording import counted, summed_up


class SeriesOptions(NamedTuple):
    """The arguments of `read_table` that apply to each series by itself."""

    words: bool | None
    running_total: bool | None
    keep_order: bool
    line: str  # What notes call a line.


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """To change a choice, call `read_table` again with the argument of the same name.

    A table of several series is in the file's order until it is `split`, or one is picked.
    Names, examples and notes quote the file, so show them as text and never as markup.
    """

    name: str
    columns: tuple[Column, ...]
    column: str
    time_parts: tuple[str, ...]  # The time column, and any that complete it.
    series_column: str | None  # Such as "sensor", or "site + sensor".
    series_names: tuple[str, ...]  # All in the file, or none if it has one series.
    missing: tuple[float | str, ...]  # The codes that were taken to mean "no value".
    header: bool
    separator: str | None  # "" for one column, None for a workbook or a DataFrame.
    encoding: str | None
    sheet: str | None
    sheets: tuple[str, ...]
    notes: tuple[Note, ...]
    inputs: Mapping[str, NDArray[Any]]  # Numbers (NaN for none) or texts ("" for none).
    _cells: Cells
    _numbers: Values | None  # None for words.
    _times: Times | None
    _groups: Mapping[str, Rows]  # The rows of each series, until split.
    _options: SeriesOptions
    series_name: str | None = None
    running_total: bool = False

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return summed_up(self)

    def split(self) -> dict[str, "Table"]:
        """Each series by its name. The only one of a file has the empty name."""
        if not self._groups:
            return {self.series_name or "": self}
        return {name: self._only(name) for name in self._groups}

    def pick(self, series: str | None) -> "Table":
        """One series by its name, or with None all the rows as one series."""
        if series is not None and not self._groups:
            raise InputError(
                f"There is no series {brief(series)} to pick, since no column names several. "
                "Choose a column of values, or say which column names the series."
            )
        if series is not None:
            series = matching(str(series), self.series_names, "series", "series")
        table = self._only(series)
        if (numbers := table._numbers) and np.isnan(numbers.values).all():
            raise InputError(f"{brief(series or self.column)} has no finite numbers.")
        return table

    def _take(self, rows: Rows | Mask) -> "Table":
        return replace(
            self,
            inputs={name: column[rows] for name, column in self.inputs.items()},
            _cells=self._cells.take(rows),
            _numbers=self._numbers and self._numbers.take(rows),
            _times=self._times and self._times.take(rows),
        )

    @np.errstate(over="ignore", invalid="ignore")  # Cells may hold numbers up to 1e308.
    def _only(self, name: str | None) -> "Table":
        """One series, in one unit and in time order, with every odd row noted."""
        words, total, keep_order, line = self._options
        notes = Notes(line)
        table = self if name is None else self._take(self._groups[name])
        cells, numbers, spread = table._cells, table._numbers, table._cells.spread()
        if numbers and (words is False or whole_kind(spread, spread) != "words"):
            numbers = in_one_unit(numbers, cells, notes)
            report_values(numbers, cells, notes)
        else:
            cells, numbers = cells.mapped(tidied), None
            blank = cells.lines[cells.texts == ""]
            notes.about("value", blank, "No event in ROWS: nothing is shown there.")
        table = replace(table, series_name=name, _cells=cells, _numbers=numbers, _groups={})
        if table._times:
            report_times(table._times, cells.lines, notes)
            if (rows := order.time_order(table._times, cells.lines, notes, keep_order)) is not None:
                table = table._take(rows)
        if table._times and numbers:  # Events come when they will.
            order.report_spacing(table._times, table.lines, notes)
        if table._numbers and total is None:
            called = f"{self.column} {name or ''} {table.unit}"
            if total := is_running_total(table._numbers.values, table._times, called):
                why = f"{brief(name or self.column)} only adds up, as a meter does"
                notes.assume(f"{why}, so it was taken for a running total.")
        return replace(table, notes=(*self.notes, *notes), running_total=bool(total and numbers))

    @functools.cached_property
    def kind(self) -> Kind:
        """Of the values: "numbers" or "words". Each of several series has its own."""
        numbers = self._numbers
        has_none = numbers is None or (self._groups and np.isnan(numbers.values).all())
        return "words" if has_none else "numbers"

    @property
    def unit(self) -> str:
        """Written beside the numbers, such as "€"."""
        return self._numbers.unit if self._numbers else ""

    @property
    def decimal(self) -> str:
        return self._numbers.decimal if self._numbers else "."

    @property
    def times(self) -> NDArray[np.datetime64] | None:
        """As the clock on the wall showed them."""
        return self._times.dated if self._times else None

    @property
    def time_column(self) -> str | None:
        return self.time_parts[0] if self.time_parts else None

    @property
    def time_format(self) -> str | None:
        """In words, with the unit if the times are numbers."""
        return self._times.format if self._times else None

    @property
    def day_first(self) -> bool | None:
        """None unless the dates are of a form in which that is a choice."""
        return self._times.day_first if self._times else None

    @property
    def lines(self) -> NDArray[np.int64]:
        """Where each row is in the file."""
        return self._cells.lines

    @property
    def texts(self) -> list[str]:
        """The value column, a text for each row. Numbers are as written, and words tidied."""
        return self._cells.texts.tolist()

    @functools.cached_property
    def series(self) -> Series:
        self._check_single()
        if self._numbers is None:
            numeric = [brief(column.name) for column in self.columns if column.kind == "numbers"]
            advice = f"Choose {' or '.join(numeric[:5])}" if numeric else "It can run as symbols"
            example = brief(self._cells.texts[0])
            raise InputError(
                f"{brief(self.column)} holds words such as {example}, not numbers. {advice}."
            )
        numbers, total = self._numbers.values, self.running_total
        return Series(numbers, self.times, running_total=total, **self._series_fields())

    def as_series(self) -> Series:
        """What the pipeline runs: `series`, or an event log if the values are words."""
        if self.kind == "numbers":
            return self.series
        self._check_single()
        return Series.of_words(self.texts, self.times, **self._series_fields())

    def _series_fields(self) -> dict[str, Any]:
        labels = self.time_texts if self._times and not self._times.are_plain_dates else None
        return {"name": self.name, "column": self.column, "inputs": self.inputs, "labels": labels}

    def _check_single(self) -> None:
        if self._groups:
            question = f"{brief(self.series_column)} names {len(self._groups):,} series. Which one?"
            raise AmbiguousTable(question, "series", {name: name for name in self._groups})

    @functools.cached_property
    def time_texts(self) -> list[str]:
        """For an output's time column: ISO, in UTC if there are zones. Without times, 0, 1, 2…"""
        return self._times.texts() if self._times else list(map(str, range(len(self))))

    @functools.cached_property
    def symbols(self) -> SymbolStream:
        """The column as one sequence, a symbol for each filled cell. Numbers count as names."""
        self._check_single()
        return event_stream(self._cells.mapped(tidied))

    def facts(self) -> list[str]:
        """What was understood, in short phrases."""
        unit = f" ({self.unit})" if self.unit else ""
        facts = [counted(len(self), "row"), f"{self.kind} from {brief(self.column)}{unit}"]
        if self.series_names:
            several = f"{len(self.series_names):,} series named in {brief(self.series_column)}"
            picked = self.series_name
            facts.append(several if picked is None else f"{brief(picked)}, one of {several}")
        if self.running_total:
            facts.append("a running total")
        if self.inputs:
            facts.append(f"inputs {' and '.join(map(brief, self.inputs))}")
        if self._times:
            zoned = ", with zones" if self._times.offsets is not None else ""
            parts = " and ".join(map(brief, self.time_parts))
            facts.append(f"times from {parts} ({self.time_format}{zoned})")
        else:
            facts.append("no times")
        if self.sheet is not None:
            facts.append(f"sheet {brief(self.sheet)}")
        if self.separator:
            facts.append(f"separated by {SEPARATORS.get(self.separator, repr(self.separator))}")
        if self.encoding not in (None, "utf-8"):
            facts.append(f"encoded as {self.encoding}")
        if self.decimal == ",":
            facts.append("decimal commas")
        return facts if self.header else [*facts, "no header"]
