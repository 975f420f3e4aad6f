"""Encoders, pooler, memory, read-outs and detector, joined."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from htm.fields import brief
from htm.memory import Batch, Changes, Sets, Settings, Snapshot, TemporalMemory
from htm.memory.kernels.layout import Array
from htm.pipeline.back import Back
from htm.pipeline.encoders import milliseconds
from htm.pipeline.front import WARM_UP, Front
from htm.pipeline.rows import FORECASTS, blank_rows
from htm.pipeline.settings import LARGEST, LIVE, PipelineSettings
from htm.streams import Series

_MOST_ROWS = 512  # In one pass through the stages, which bounds the list of active cells.
_MOST_BETWEEN_EVICTIONS = 256
_MOST_BYTES = 2**28

Watch = int | Literal["all"] | None


class Fed(NamedTuple):
    rows: Array  # One of `rows.ROW` for each row fed.
    changes: Changes  # To the watched segments.


@dataclass(frozen=True, eq=False)
class State:
    """All that a pipeline has learned. Nothing changes it."""

    memory: Snapshot
    front: Front
    back: Back

    @property
    def nbytes(self) -> int:
        return self.memory.nbytes + self.front.nbytes + self.back.nbytes


def check_fit(settings: PipelineSettings, memory: Settings) -> None:
    """Refuse a pair that cannot work, or whose arrays would be unreasonably large."""
    if settings.active_columns > memory.columns:
        raise ValueError(
            f"{settings.active_columns} columns cannot be active out of {memory.columns}."
        )
    waiting = 8 * settings.horizon * settings.active_columns * memory.cells_per_column
    if memory.columns > 8_192 or waiting > _MOST_BYTES:
        raise ValueError(
            "A pipeline has at most 8,192 columns, and its rows ahead × active columns × cells "
            f"per column are at most {_MOST_BYTES // 8:,}."
        )


class Pipeline:
    """Forecasts a series and flags its anomalies, from the rows that it has been fed alone.

    How the rows are split among calls of `feed` changes nothing.

    >>> pipeline = Pipeline(PipelineSettings(horizon=2))
    >>> rows = pipeline.feed(np.arange(300) % 10).rows
    >>> rows["forecast"][-3:].round(1).tolist(), pipeline.coming["forecast"].round(1).tolist()
    ([7.0, 8.0, 9.0], [0.0, 1.0])
    """

    def __init__(
        self,
        settings: PipelineSettings | None = None,
        memory: Settings | None = None,
        seed: int = 0,
        state: State | None = None,
    ) -> None:
        """`state` is a `snapshot` of a pipeline that had these sizes and this seed."""
        if not isinstance(settings, PipelineSettings | None):
            raise ValueError(f"settings must be a PipelineSettings, not {brief(settings)}.")
        self._settings = settings or PipelineSettings()
        memory = Settings() if memory is None else memory
        check_fit(self._settings, memory)
        if state:
            self.memory = TemporalMemory.from_snapshot(state.memory, memory, seed, _trusted=True)
            self.front, self.back = state.front.copy(), state.back.copy()
        else:
            self.memory = TemporalMemory(memory, seed)
            self.front = Front(self._settings, memory.columns, seed)
            self.back = Back(self._settings, self.front, (memory.columns, memory.cells_per_column))

    @property
    def settings(self) -> PipelineSettings:
        """Between two rows, assign settings that differ only in the fields of `LIVE`."""
        return self._settings

    @settings.setter
    def settings(self, settings: PipelineSettings) -> None:
        for name, value in self._settings.differences(settings).items():
            if name not in LIVE:
                raise ValueError(f"{name}={brief(value)} needs a new pipeline.")
        self._settings = settings

    @property
    def coming(self) -> Array:
        """The rows still to come that have been forecast, nearest first."""
        rows = blank_rows(self._settings.horizon)
        for name, forecasts in zip(FORECASTS, self.back.made.waiting.T, strict=True):
            rows[name] = forecasts
        return rows

    @property
    def nbytes(self) -> int:
        return self.memory.nbytes + self.front.nbytes + self.back.nbytes

    def snapshot(self) -> State:
        return State(self.memory.snapshot(), self.front.copy(), self.back.copy())

    def copy(self) -> Self:
        """An independent pipeline with the same future."""
        return type(self)(self._settings, self.memory.settings, self.memory.seed, self.snapshot())

    @property
    def needs_pretraining(self) -> bool:
        return self._settings.reads_ahead and self.front.pooler.learns

    def pretraining(self, series: Series) -> Iterator[float]:
        """If the settings ask for it, train the pooler on the series' first rows, in slices."""
        if self.needs_pretraining:
            yield from self.front.pretraining(*_arrays(series))

    def feed(
        self, values: ArrayLike, times: Any = None, learn: bool = True, watch: Watch = None
    ) -> Fed:
        """Take in rows. One whose value is NaN or infinite is a step without input or learning."""
        if self.needs_pretraining:
            raise ValueError("These settings pretrain the pooler: run `pretraining` first.")
        given = Series(np.atleast_1d(np.asarray(values, float)), times)
        numbers, clock = _arrays(given)
        rows, changes, start = blank_rows(numbers.size), Changes([]), 0
        while start < numbers.size:
            self._review_if_due(bool(learn))
            part = slice(start, start + self._unbroken(numbers[start : start + _MOST_ROWS]))
            rows[part], noted = self._pass(numbers[part], clock[part], bool(learn), watch)
            changes, start = changes + noted, part.stop
        rows["value"] = given.values
        return Fed(rows, changes)

    def _review_if_due(self, learn: bool) -> None:
        """Just before a row, so that all that is on show after a row was in force for it."""
        front = self.front
        if front.n_values == front.next_review:
            if learn or front.n_values == WARM_UP:  # Choosing anew is learning too.
                self.back.follow(front, front.review(), self._settings)
            front.schedule_review()

    @property
    def _eviction_period(self) -> int:
        """Evicting in batches is cheaper. A batch is at most a tenth of the cap, or one row's."""
        rows = self._settings.max_segments // (10 * self._settings.active_columns)
        return int(min(max(rows, 1), _MOST_BETWEEN_EVICTIONS))

    def _unbroken(self, values: Array) -> int:
        """How many of these rows can go by before a review or an eviction is due."""
        counts = self.front.n_values + np.cumsum(~np.isnan(values))
        most = min(values.size, int(np.searchsorted(counts, self.front.next_review)) + 1)
        if self._settings.max_segments:
            return min(most, self._eviction_period - self.front.rows % self._eviction_period)
        return most

    def _pass(self, values: Array, clock: Array, learn: bool, watch: Watch) -> Fed:
        settings, front = self._settings, self.front
        encoded = front.step(values, clock, learn)
        cells, tallies, changes = self._remember(encoded.columns, learn, watch)
        with np.errstate(invalid="ignore"):
            raw = tallies["bursting_columns"] / tallies["input_columns"]
        rows = self.back.step(front, encoded, cells, raw, settings, learn)
        if learn and settings.max_segments and front.rows % self._eviction_period == 0:
            # A row adds at most a segment for each column, so the cap holds until the next time.
            room = self._eviction_period * settings.active_columns
            changes += self.memory.forget(settings.max_segments - room, watch)
        rows["segments"] = tallies["segments"]
        rows["segments"][-1] = self.memory.n_segments
        return Fed(rows, changes)

    def _remember(self, columns: Sets, learn: bool, watch: Watch) -> tuple[Sets, Array, Changes]:
        """Step the memory. Learning from an empty input would punish every prediction."""
        present = np.diff(columns.bounds) > 0
        cuts = [0, *(np.flatnonzero(np.diff(present)) + 1), present.size]
        records = [
            self.memory.run(
                Batch(columns.members, columns.bounds[a : b + 1], np.zeros(b - a, bool)),
                learn and present[a],
                watch=watch,
                cells=True,
            )
            for a, b in pairwise(cuts)
        ]
        return (
            Sets.joined([record.active for record in records if record.active]),
            np.concatenate([record.tallies for record in records]),
            sum((record.changes for record in records), Changes([])),
        )


def _arrays(series: Series) -> tuple[Array, Array]:
    timeless = series.times is None
    clock = np.full(len(series), np.nan) if timeless else milliseconds(series.times)  # type: ignore[arg-type]
    return series.values.clip(-LARGEST, LARGEST), clock
