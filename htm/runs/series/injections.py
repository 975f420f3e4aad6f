"""Faults and changes put into a series on purpose, to see what a pipeline makes of them."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from htm.errors import InputError
from htm.fields import brief, whole_number
from htm.pipeline.encoders import milliseconds, minute_of_day, weekday
from htm.pipeline.settings import LARGEST
from htm.runs.base_recipe import MAX_RUN_STEPS
from htm.streams.codes import Array

INJECTIONS = {
    "spike": "Spike",
    "shift": "Level shift",
    "flat": "Flat stretch",
    "figure11": "Figure 11's change",
}
_SPIKE_RANGES, _SHIFT_RANGES, _FLAT_ROWS = 1.5, 0.75, 30
# On weekdays: the first and the last minute of the day, and the factor.
_FIGURE_11 = ((7 * 60, 10 * 60 + 30, 0.8), (21 * 60, 23 * 60, 1.2))
_LOOKED_AT = 2_000  # Rows, for sizing an injection.


@dataclass(frozen=True)
class Injection:
    """`size` is added by a spike or a shift, and held by a flat stretch. 0 `rows` is for good."""

    kind: str
    size: float = 0.0
    rows: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or self.kind not in INJECTIONS:
            raise InputError(
                f"No injection is called {brief(self.kind)}. Try: {', '.join(INJECTIONS)}."
            )
        size = self.size
        if isinstance(size, bool) or not isinstance(size, Real) or not abs(size) <= LARGEST:
            raise InputError(f"An injection's size must be a finite number, not {brief(size)}.")
        rows = whole_number("An injection's rows", self.rows, 0, MAX_RUN_STEPS)
        object.__setattr__(self, "size", float(size))
        object.__setattr__(self, "rows", rows)

    @classmethod
    def fitting(cls, kind: str, values: Array, step: int) -> "Injection":
        """One that is plain to see against the values around `step`."""
        kind, near = cls(kind).kind, values[max(0, step - _LOOKED_AT) : max(step, 100)]
        near = near[~np.isnan(near)].clip(-LARGEST / 2, LARGEST / 2)
        low, high = np.quantile(near, [0.005, 0.995], method="nearest") if near.size else (0, 0)
        span = float(high - low or abs(high) or 1)
        if kind == "flat":
            seen = values[max(0, step - _LOOKED_AT) : max(step, 1)]
            return cls(kind, np.append(low, seen[np.abs(seen) <= LARGEST])[-1], _FLAT_ROWS)
        if kind == "figure11":
            return cls(kind)
        spike = kind == "spike"
        return cls(kind, float(f"{span * (_SPIKE_RANGES if spike else _SHIFT_RANGES):.3g}"), +spike)

    def apply(self, values: Array, times: Array | None) -> None:
        """Change these rows, the first of which is where it begins. Missing values stay missing."""
        part = values[: self.rows or None]
        if self.kind == "flat":
            part[~np.isnan(part)] = self.size
        elif self.kind != "figure11":
            part += self.size
        elif times is not None:
            clock = milliseconds(times[: part.size])
            minutes, working = minute_of_day(clock), weekday(clock) < 5
            for first, last, factor in _FIGURE_11:
                part[working & (first <= minutes) & (minutes <= last)] *= factor
