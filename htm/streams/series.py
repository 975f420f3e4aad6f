"""A column of numbers in the order that it came, with its times if it has any."""

import functools
import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Series:
    """`values` is NaN where a row has no usable number.

    `times` are as the clock on the wall showed them, since that is what seasons follow. They may
    be NaT, repeat, skip or go backwards.
    """

    values: NDArray[np.float64]
    times: NDArray[np.datetime64] | None = None
    name: str = "series"  # Of the file or the data set.
    column: str = "value"

    def __post_init__(self) -> None:
        values = np.array(self.values, np.float64)
        times = None if self.times is None else np.array(self.times, "datetime64[ms]")
        if values.ndim != 1 or (times is not None and times.shape != values.shape):
            raise ValueError("A series needs a flat list of values, and as many times or none.")
        values[~np.isfinite(values)] = np.nan
        for field, array in (("values", values), ("times", times)):
            if array is not None:
                array.flags.writeable = False
            object.__setattr__(self, field, array)

    def __len__(self) -> int:
        return self.values.size

    @functools.cached_property
    def digest(self) -> str:
        """Of the values and times alone."""
        found = hashlib.sha256(self.values.astype("<f8").data)
        if self.times is not None:
            found.update(self.times.astype("<i8").data)
        return found.hexdigest()[:16]
