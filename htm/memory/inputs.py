"""Turns what callers pass as columns into arrays that the kernels can trust."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np

from htm.fields import brief
from htm.memory.kernels.layout import Array

_WITHIN_INT64 = set(map(np.dtype, ("i1", "i2", "i4", "i8", "u1", "u2", "u4")))


def column_array(columns: Any, n_columns: int) -> Array:
    """A flat array of integers. The kernel itself checks the range, before it changes anything."""
    if not isinstance(columns, np.ndarray):
        if isinstance(columns, str | bytes) or not isinstance(columns, Iterable):
            raise ValueError(f"Columns must be a sequence of numbers, not {brief(columns)}.")
        columns = list(columns)
        if not set(map(type, columns)) <= {int} or not -1 < max(columns, default=0) < n_columns:
            check_each(columns, n_columns)
        try:
            columns = np.array(columns, np.int64)
        except OverflowError:
            refuse(columns, n_columns)
    elif columns.ndim != 1:
        raise ValueError(f"Columns must be a flat sequence, not one of shape {columns.shape}.")
    elif columns.dtype not in _WITHIN_INT64:
        check_each(columns, n_columns)
        columns = columns.astype(np.int64)
    if len(columns) == n_columns > 2 and columns.min() >= 0 and columns.max() <= 1:
        raise ValueError(
            f"These {n_columns} zeros and ones look like a mask. Pass the numbers of the active "
            "columns: numpy.flatnonzero(mask)."
        )
    return columns


def check_each(columns: Iterable[Any], n_columns: int) -> None:
    for column in columns:
        whole = isinstance(column, Integral) and not isinstance(column, bool)
        if not whole or not 0 <= column < n_columns:
            raise ValueError(
                f"A column is a whole number from 0 to {n_columns - 1}, not {brief(column)}."
            )


def refuse(columns: Iterable[Any], n_columns: int) -> NoReturn:
    check_each(columns, n_columns)
    raise ValueError("The columns changed while they were being read.")


class Batch(NamedTuple):
    """The inputs of many steps. Step t gets `columns[bounds[t]:bounds[t + 1]]`."""

    columns: Array
    bounds: Array
    resets: Array  # Whether to reset before step t.

    @classmethod
    def of(cls, inputs: Iterable[Any], n_columns: int) -> Self:
        rows = [np.array(column_array(columns, n_columns)) for columns in inputs]
        bounds = np.cumsum([0, *map(len, rows)])
        return cls(np.concatenate([bounds[:0], *rows]), bounds, np.zeros(len(rows), bool))

    def checked(self) -> "Batch":
        columns, bounds, resets = map(np.asarray, self)
        if (
            not columns.ndim == bounds.ndim == resets.ndim == 1
            or columns.dtype.kind not in "iu"
            or bounds.dtype.kind not in "iu"
            or bounds.size != resets.size + 1
            or not 0 <= bounds[0] <= bounds[-1] <= columns.size
            or (bounds[1:] < bounds[:-1]).any()
        ):
            raise ValueError(
                "A batch needs whole-number columns, a reset flag for each step, and one more "
                "bound than steps, ascending within the columns."
            )
        return Batch(columns.astype(np.int64), bounds.astype(np.int64), resets.astype(bool))
