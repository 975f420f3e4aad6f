"""Reads a table."""

import io
from pathlib import Path
from typing import Any

from htm.streams.series import Series
from htm.streams.tables.table import MAX_BYTES, MAX_ROWS, Column, Table


def read_table(
    source: Any,
    *,
    name: str | None = None,
    column: str | None = None,
    time_column: Any = ...,
    day_first: bool | None = None,
    max_bytes: int = MAX_BYTES,
    max_rows: int = MAX_ROWS,
) -> Table:
    import pandas as pd

    if isinstance(source, str):
        source = source.encode() if "\n" in source else Path(source)
    if isinstance(source, Path):
        name, source = name or source.name, source.read_bytes()
    frame = pd.read_csv(io.BytesIO(source)) if isinstance(source, bytes) else pd.DataFrame(source)
    if str(frame.iloc[0, 0]) == "datetime":
        frame = frame.iloc[2:]
    frame = frame.rename(columns=str)
    if time_column is ...:
        time_column = frame.columns[0] if frame.shape[1] > 1 else None
    column = column or next(each for each in frame.columns if each != time_column)
    times = pd.to_datetime(frame[time_column]).to_numpy() if time_column else None
    values = pd.to_numeric(frame[column], errors="coerce").to_numpy()
    columns = tuple(
        Column(each, "time" if each == time_column else "numbers", str(frame[each].iloc[0]))
        for each in frame.columns
    )
    name = name or "table"
    return Table(name, columns, column, time_column, Series(values, times, name, column))
