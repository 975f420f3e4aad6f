"""Writes a DataFrame, a Series or an array as rows of text, so that one set of rules reads all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from htm.errors import InputError
from htm.streams.tables.cells import CHUNK
from htm.streams.tables.delimited import Row
from htm.streams.tables.limits import Limits, check_columns


def frame_rows(data: Any, limits: Limits) -> tuple[list[str], Iterator[Row]]:
    """The names of the columns, and the rows, numbered from 0 as `iloc` does."""
    import pandas as pd

    if isinstance(data, set | frozenset) or not hasattr(data, "__len__") or np.isscalar(data):
        raise InputError(
            "A table is read from a path, bytes, text, a DataFrame, a Series or an array, not "
            f"from {type(data).__name__}."
        )
    try:
        limits.check_rows(len(data))
        frame = pd.DataFrame(data)
    except TypeError as error:
        raise InputError(f"This is not a table: {error}.") from None
    limits.check_rows(len(frame))
    check_columns(frame.shape[1])
    unnamed = list(frame.columns) == list(range(frame.shape[1]))
    names = ["" if unnamed else _name(label) for label in frame.columns]
    columns: list[Any] = [frame.iloc[:, place] for place in range(frame.shape[1])]
    for level in reversed(range(frame.index.nlevels)):
        index = frame.index.get_level_values(level)
        if index.name is not None or index.dtype.kind not in "iu":
            names.insert(0, "index" if index.name is None else _name(index.name))
            columns.insert(0, index.to_series())
    return names, _rows(columns, len(frame))


def _name(label: Any) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _rows(columns: list[Any], size: int) -> Iterator[Row]:
    step = max(1, CHUNK // max(1, len(columns)))
    for start in range(0, size, step):
        texts = [_texts(column.iloc[start : start + step]) for column in columns]
        yield from enumerate(map(list, zip(*texts, strict=True)), start)


def _texts(column: Any) -> list[str]:
    if column.dtype.name.startswith("period"):
        column = column.dt.start_time
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "M":
        return list(np.datetime_as_string(column.to_numpy(), "ms").tolist())
    cells = column.astype(object).where(column.notna(), "").tolist()
    return [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    text = str(cell)
    if isinstance(cell, float):
        return text + "0" if text[-4:-3] == "." else text  # 1.234 could be taken for thousands.
    return text.replace("\0", "")
