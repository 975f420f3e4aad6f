"""What was understood of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from htm.streams.series import Series
from htm.streams.symbols import SymbolStream

MAX_BYTES = 50 * 2**20
MAX_ROWS = 2_000_000


class AmbiguousTable(ValueError):
    """Read the table again with `option` set to one of the values of `choices`."""

    def __init__(self, question: str, option: str, choices: Mapping[str, Any]) -> None:
        super().__init__(question)
        self.question, self.option, self.choices = question, option, dict(choices)


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    example: str


@dataclass(frozen=True)
class Note:
    kind: str
    text: str
    count: int
    lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    column: str
    time_column: str | None
    series: Series
    kind: str = "numbers"
    notes: tuple[Note, ...] = ()
    time_format: str | None = None
    day_first: bool | None = None
    separator: str | None = ","
    decimal: str = "."
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    symbols: SymbolStream | None = None

    def __len__(self) -> int:
        return len(self.series)

    @property
    def time_texts(self) -> list[str]:
        if self.series.times is None:
            return [str(row) for row in range(len(self))]
        return [t.replace("T", " ") for t in np.datetime_as_string(self.series.times, "s")]

    def facts(self) -> list[str]:
        return [f"{len(self):,} rows", f"values from {self.column}"]
