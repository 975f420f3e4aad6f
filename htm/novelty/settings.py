"""The kinds of setting that are particular to detectors."""

import math
from typing import Any

from htm.fields import Amount


class Automatic(Amount):
    """A width, radius or the like that is taken from the data while it is None.

    It is in standard deviations if the detector standardises. `Detector.chosen` has the value used.
    """

    def __init__(self, **params: Any) -> None:
        super().__init__(None, **{"bounds": (1e-12, 1e12), **params})

    def _validate(self, value: Any) -> None:
        if value is not None:
            super()._validate(value)


class InSeriesUnits(Automatic):
    """Its `softbounds` suit a series whose deviation is 1. A variance has the `power` 2."""

    __slots__ = ["power"]

    def __init__(self, power: int = 1, **params: Any) -> None:
        super().__init__(bounds=(1e-90, 1e100), **params)
        self.power = power

    def span_for(self, deviation: float) -> tuple[float, float]:
        """The ends of a slider, moved by whole powers of ten.

        >>> InSeriesUnits(2, softbounds=(0.01, 2)).span_for(80.0)
        (100.0, 20000.0)
        """
        tens = round(math.log10(min(max(deviation, 1e-40), 1e40))) if deviation > 0 else 0
        low, high = (float(f"{end}e{tens * self.power}") for end in self.softbounds)
        return low, high
