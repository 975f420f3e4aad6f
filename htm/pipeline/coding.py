"""Which encoders a series gets, and which buckets the paper's classifier sorts it into."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline import encoders
from htm.pipeline.encoders import (
    CategoryEncoder,
    DateEncoder,
    PeriodicEncoder,
    RandomScalarEncoder,
    ScalarEncoder,
)
from htm.pipeline.seasons import Season, keeps_time
from htm.pipeline.settings import PipelineSettings
from htm.wording import number

_VALUE_BITS, _VALUE_WIDTH, _VALUE_BUCKETS = 400, 21, 40
_SEASON_FIELDS, _SEASON_BITS, _SEASON_WIDTH = 2, 300, 21
_INPUT_BITS, _INPUT_WIDTH, _INPUT_STEPS = 200, 21, 40


class Field(NamedTuple):
    """One encoder's part of the input."""

    name: str
    about: str
    size: int
    bits: Array  # Those that are on, counted within this field. For many rows, a row for each.


@dataclass(frozen=True)
class InputCoding:
    """How another column becomes bits: by its category, or by its place in `span`."""

    name: str
    span: tuple[float, float] | None = None  # None until it has had a number.
    left_out: bool = False  # Its bits would only be noise to the memory.
    seed: int = 0

    def field(self, entries: Array, categories: tuple[str, ...]) -> Field:
        """`entries` are a column of `Inputs.table`."""
        bits, size = np.full((entries.size, _INPUT_WIDTH), -1), _INPUT_BITS
        if self.left_out:
            about = "left out for now, as it has not helped to forecast"
        elif categories:
            about, known = "a set of bits for each category", ~np.isnan(entries)
            numbers, places = np.unique(entries[known].astype(np.int64), return_inverse=True)
            encoder = CategoryEncoder(size, _INPUT_WIDTH, self.seed)
            bits[known] = encoder.encode([categories[number] for number in numbers])[places]
        elif self.span:
            slider = ScalarEncoder(*self.span, _INPUT_STEPS + _INPUT_WIDTH, _INPUT_WIDTH)
            about = f"steps of {number(slider.resolution)} from {number(slider.low)} to "
            about += f"{number(slider.high)}, clipped beyond"
            bits, size = slider.encode(entries), slider.size
        else:
            about = "blank so far"
        return Field(self.name, about, size, bits)


@dataclass(frozen=True)
class Coding:
    """Values from `low` to `high` are told apart evenly, and the seasons' phases are encoded."""

    low: float
    high: float
    seasons: tuple[Season, ...] = ()
    authors: bool = False
    seed: int = 0

    @staticmethod
    def n_bits(settings: PipelineSettings, n_inputs: int = 0) -> int:
        if settings.encoding == "authors":
            return ScalarEncoder(0, 1).size + DateEncoder().size + n_inputs * _INPUT_BITS
        return _VALUE_BITS + _SEASON_FIELDS * _SEASON_BITS + n_inputs * _INPUT_BITS

    @property
    def value_encoder(self) -> ScalarEncoder | RandomScalarEncoder:
        if self.authors:
            return ScalarEncoder(self.low, self.high)
        resolution, centre = (self.high - self.low) / _VALUE_BUCKETS, (self.low + self.high) / 2
        shape = _VALUE_BITS, _VALUE_WIDTH
        return RandomScalarEncoder(resolution, centre, *shape, self.seed, _VALUE_BUCKETS // 2)

    def fields(self, values: Array, clock: Array, phases: dict[Season, Array]) -> list[Field]:
        """A row without a value has no bits at all."""
        encoder = self.value_encoder
        about = f"steps of {number(encoder.resolution)} from {number(self.low)} to "
        about += f"{number(self.high)}, {'clipped' if self.authors else 'and wider ones'} beyond"
        found = [Field("Value", about, encoder.size, encoder.encode(values))]
        for name, about, ring, place in self._rings(clock, phases):
            bits = ring.encode(np.where(np.isnan(values), np.nan, place))
            found.append(Field(name, about, ring.size, bits))
        return found

    def _rings(
        self, clock: Array, phases: dict[Season, Array]
    ) -> list[tuple[str, str, PeriodicEncoder, Array]]:
        if self.authors:
            date = DateEncoder()
            return [
                ("Time of day", "in minutes", date.time_of_day, encoders.minute_of_day(clock)),
                ("Weekday", "from Monday", date.day_of_week, encoders.weekday(clock)),
            ]
        return [
            (
                f"Time of {season.name}" if season.name else "Place in the cycle",
                f"goes round in {season.rows:,} rows",
                PeriodicEncoder(season.rows, _SEASON_BITS, _SEASON_WIDTH),
                phases[season],
            )
            for season in self.seasons
        ]

    def buckets(self, values: Array, n: int) -> Array:
        """The classifier's bucket of each value, or −1."""
        found = ScalarEncoder(self.low, self.high, n, 1).buckets(values)
        return np.nan_to_num(found, nan=-1).astype(np.int64)

    def edges(self, n: int) -> Array:
        """The first and the last bucket also take all that lies beyond."""
        edges = self.low + (np.arange(n + 1) - 0.5) * (self.high - self.low) / (n - 1)
        return edges.clip(self.low, self.high)


def joined(fields: list[Field]) -> Array:
    return encoders.side_by_side([f.bits for f in fields], [f.size for f in fields])


def choose_coding(
    values: Array, seasons: tuple[Season, ...], present: Coding | None, seed: int
) -> Coding:
    """The value's range, and the seasons whose phase is worth encoding."""
    steady = tuple(s for s in seasons if not s.name and keeps_time(s.rows, values))
    encoded = (steady or tuple(season for season in seasons if season.name))[:_SEASON_FIELDS]
    span = choose_span(values, (present.low, present.high) if present else None)
    assert span is not None  # The latest row before a review has a value.
    return Coding(*span, encoded, seed=seed)


def choose_span(values: Array, present: tuple[float, float] | None) -> tuple[float, float] | None:
    """The `present` range stays unless it fits badly, since the memory must learn a new one."""
    known = values[~np.isnan(values)]
    if not known.size:
        return present
    low, high = map(float, np.quantile(known, [0.005, 0.995], method="nearest"))
    if low == high:
        low, high = float(known.min()), float(known.max())
    if present:
        outside = np.mean((known < present[0]) | (known > present[1]))
        if outside <= 0.05 and not 0 < 5 * (high - low) < present[1] - present[0]:
            return present
    margin = 0.15 * (high - low) or 0.1 * abs(high) or 1.0
    margin = max(margin, 1e-12 * abs(high), 1e-100)
    floor = 0.0 if low >= 0 else -np.inf
    return max(low - margin, floor), high + margin
