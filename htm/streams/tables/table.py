"""What was understood of a table."""

import functools
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from htm.fields import brief
from htm.streams.series import Series
from htm.streams.symbols import SymbolStream
from htm.streams.tables.cells import Cells
from htm.streams.tables.delimited import SEPARATORS
from htm.streams.tables.events import event_stream
from htm.streams.tables.findings import Column, Kind, Note
from htm.streams.tables.times import Times
from htm.wording import counted, summed_up


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """To change a choice, call `read_table` again with the argument of the same name.

    Names, examples and notes quote the file, so show them as text and never as markup.
    """

    name: str
    columns: tuple[Column, ...]
    column: str
    kind: Kind  # Of `column`: "numbers" or "words".
    unit: str  # Written beside the numbers, such as "€".
    time_parts: tuple[str, ...]  # The time column, and any that complete it.
    header: bool
    separator: str | None  # "" for one column, None for a workbook or a DataFrame.
    decimal: str
    sheet: str | None
    sheets: tuple[str, ...]
    notes: tuple[Note, ...]
    _cells: Cells = field(kw_only=True)
    _values: NDArray[np.float64] | None = field(kw_only=True)
    _times: Times | None = field(kw_only=True)

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return summed_up(self)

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
        """The value column as it is written, a text for each row."""
        return self._cells.texts.tolist()

    @functools.cached_property
    def series(self) -> Series:
        if self._values is None:
            numeric = [brief(column.name) for column in self.columns if column.kind == "numbers"]
            advice = f"Choose {' or '.join(numeric[:5])}" if numeric else "It can run as symbols"
            raise ValueError(
                f"{brief(self.column)} holds words such as {brief(self._cells.texts[0])}, not "
                f"numbers. {advice}."
            )
        return Series(
            self._values, self._times.dated if self._times else None, self.name, self.column
        )

    @functools.cached_property
    def time_texts(self) -> list[str]:
        """For an output's time column: ISO, in UTC if there are zones. Without times, 0, 1, 2…"""
        return self._times.texts() if self._times else list(map(str, range(len(self))))

    @functools.cached_property
    def symbols(self) -> SymbolStream:
        """The column as one sequence, a symbol for each filled cell. Numbers count as names."""
        return event_stream(self._cells)

    def facts(self) -> list[str]:
        """What was understood, in short phrases."""
        unit = f" ({self.unit})" if self.unit else ""
        facts = [counted(len(self), "row"), f"{self.kind} from {brief(self.column)}{unit}"]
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
        if self.decimal == ",":
            facts.append("decimal commas")
        return facts if self.header else [*facts, "no header"]
