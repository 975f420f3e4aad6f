"""The one kind of setting that is particular to detectors."""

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
