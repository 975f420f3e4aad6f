"""A column of numbers in the order that it is read, with its times if it has any."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Series:
    """`values` is NaN where a row has no usable number.

    `times` are as the clock on the wall showed them, since that is what seasons follow. They may
    be NaT, repeat, skip or go backwards.

    `inputs` are other columns by name, with an entry for each row: numbers (NaN for none) or
    categories as text ("" for none). `running_total` says that the values are a meter's readings.
    """

    values: NDArray[np.float64]
    times: NDArray[np.datetime64] | None = None
    name: str = "series"  # Of the file or the data set.
    column: str = "value"
    inputs: Mapping[str, NDArray[Any]] = field(default_factory=dict, kw_only=True)
    running_total: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        values = _numbers(self.values)
        times = None if self.times is None else _frozen(np.array(self.times, "datetime64[ms]"))
        if values.ndim != 1 or (times is not None and times.shape != values.shape):
            raise ValueError("A series needs a flat list of values, and as many times or none.")
        inputs = {name: _numbers_or_texts(column) for name, column in self.inputs.items()}
        for name, column in inputs.items():
            if column.shape != values.shape:
                raise ValueError(f"The input {name!r} needs an entry for each value.")
        object.__setattr__(self, "values", values)
        object.__setattr__(self, "times", times)
        object.__setattr__(self, "inputs", inputs)

    def __len__(self) -> int:
        return self.values.size

    @functools.cached_property
    def digest(self) -> str:
        """Of all that decides a run: the values, times and inputs, but no names."""
        found = hashlib.sha256(self.values.astype("<f8").data)
        if self.times is not None:
            found.update(self.times.astype("<i8").data)
        for column in self.inputs.values():
            numeric = column.dtype.kind == "f"
            found.update(column.astype("<f8").data if numeric else "\0".join(column).encode())
        if self.running_total:
            found.update(b"running total")
        return found.hexdigest()[:16]


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def _numbers(given: ArrayLike) -> NDArray[np.float64]:
    numbers = np.array(given, np.float64)
    numbers[~np.isfinite(numbers)] = np.nan
    return _frozen(numbers)


def _numbers_or_texts(given: ArrayLike) -> NDArray[Any]:
    """Texts are kept as objects, so that one long entry does not widen all the others."""
    column = np.asarray(given)
    if column.dtype.kind in "biuf":
        return _numbers(column)
    texts = ["" if entry is None or entry != entry else str(entry) for entry in column.ravel()]
    return _frozen(np.array(texts, object).reshape(column.shape))
