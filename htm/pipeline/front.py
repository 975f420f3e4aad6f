"""The stages before the memory: they choose seasons and encoders, and turn rows into columns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from htm.memory import Sets
from htm.memory.kernels.layout import Array
from htm.pipeline.coding import Coding, Field, InputCoding, choose_coding, choose_span, joined
from htm.pipeline.inputs import Inputs
from htm.pipeline.pooler import SpatialPooler
from htm.pipeline.recall import Recall, Recalled
from htm.pipeline.seasons import Season, choose_seasons
from htm.pipeline.settings import PipelineSettings
from htm.pipeline.stage import Stage

WARM_UP = 20  # Values, before anything is chosen.
PRETRAINING_ROWS = 5_000
_WINDOW = 12_288  # The latest rows, which each choice goes by. Three of the longest season.
_EVERY = 4_096
_EARLY_REVIEWS = (WARM_UP, *(n << doubling for doubling in range(7) for n in (32, 48)))
_PRETRAINING_SLICE = 250


class Encoded(NamedTuple):
    past: Recalled
    columns: Sets
    inputs: Array  # As from `Inputs.table`.


class Front(Stage):
    """Choices are reviewed after fixed numbers of values, so no later row can affect them."""

    def __init__(
        self, settings: PipelineSettings, n_columns: int, seed: int, inputs: Inputs
    ) -> None:
        self._settings, self._seed, self.inputs = settings, seed, inputs
        self.input_codings = tuple(InputCoding(name, seed=seed) for name in inputs.names)
        self.rows = self.n_values = 0
        self.next_review = WARM_UP  # In values.
        self.coding: Coding | None = None
        if settings.encoding == "authors":
            self.coding = Coding(float(settings.low), float(settings.high), authors=True)
        n_bits = Coding.n_bits(settings, len(inputs.names))
        self.pooler = SpatialPooler(n_bits, n_columns, settings, seed)
        self.recall = Recall((), settings.horizon)
        self.naive_season = -1  # Which season the seasonal naive forecast copies.
        self.fields: list[Field] = []  # Of the latest row.
        # Values, times and inputs, as a ring.
        self._window = np.full((2 + len(inputs.names), _WINDOW), np.nan)

    @property
    def seasons(self) -> tuple[Season, ...]:
        return self.recall.seasons

    def schedule_review(self) -> None:
        early = (n for n in _EARLY_REVIEWS if n > self.n_values)
        self.next_review = next(early, (self.n_values // _EVERY + 1) * _EVERY)

    def step(
        self, values: Array, clock: Array, learn: bool, inputs: Array | None = None
    ) -> Encoded:
        inputs = np.empty((values.size, 0)) if inputs is None else inputs
        past = self.recall.step(self.rows, values, clock)
        places = (self.rows + np.arange(values.size)) % _WINDOW
        self._window[:, places] = values, clock, *inputs.T
        self.rows += values.size
        self.n_values += int(np.count_nonzero(~np.isnan(values)))
        if self.coding is None:
            return Encoded(past, Sets.empty(values.size), inputs)
        fields = self.coding.fields(
            values, clock, dict(zip(self.seasons, past.phases.T, strict=True))
        )
        fields += self._input_fields(self.input_codings, values, inputs)
        self.fields = [
            field._replace(bits=np.sort(field.bits[-1][field.bits[-1] >= 0])) for field in fields
        ]
        return Encoded(past, Sets.of_rows(self.pooler.pool(joined(fields), learn)), inputs)

    def _input_fields(
        self, codings: tuple[InputCoding, ...], values: Array, inputs: Array
    ) -> list[Field]:
        """A row without a value has no bits at all."""
        return [
            coding.field(np.where(np.isnan(values), np.nan, entries), categories)
            for coding, entries, categories in zip(
                codings, inputs.T, self.inputs.categories, strict=True
            )
        ]

    def _spanning(self, inputs: Array) -> tuple[InputCoding, ...]:
        return tuple(
            replace(coding, span=choose_span(entries, coding.span))
            for coding, entries in zip(self.input_codings, inputs.T, strict=True)
        )

    def review(self) -> Recalled:
        """Choose again. Returns the latest rows, as they look under the seasons now chosen."""
        first = max(0, self.rows - _WINDOW)
        window = self._window.take(np.arange(first, self.rows), axis=1, mode="wrap")
        values, clock, inputs = window[0], window[1], window[2:].T
        self.input_codings = self._spanning(inputs)
        given = self._settings.season
        seasons = (Season(given),) if given else choose_seasons(values, clock, self.seasons)
        recall = Recall(seasons, self._settings.horizon)
        past = recall.step(first, values, clock)
        if seasons != self.seasons:
            self.recall = recall
        self.naive_season = _best_to_copy(past)
        if self._settings.encoding == "automatic":
            self.coding = choose_coding(values, seasons, self.coding, self._seed)
        return past

    def pretraining(self, values: Array, clock: Array, inputs: Array) -> Iterator[float]:
        """Train the pooler on the first rows and freeze it. Dropped half way, it does nothing."""
        values, clock, inputs = (part[:PRETRAINING_ROWS] for part in (values, clock, inputs))
        pooler, codings = self.pooler.copy(), self._spanning(inputs)
        assert self.coding is not None  # The settings allow this only with the authors' encoders.
        bits = joined(
            self.coding.fields(values, clock, {}) + self._input_fields(codings, values, inputs)
        )
        starts = list(range(0, len(bits), _PRETRAINING_SLICE)) * self._settings.pooler_passes
        for done, start in enumerate(starts):
            pooler.pool(bits[start : start + _PRETRAINING_SLICE])
            yield done / len(starts)
        pooler.freeze()
        self.pooler, self.input_codings = pooler, codings


def _best_to_copy(past: Recalled) -> int:
    """The season whose copy was closest, on the rows where every season had one."""
    gaps = np.abs(past.now[:, :, 0] - past.values[:, None])
    tried = np.flatnonzero(np.count_nonzero(~np.isnan(gaps), axis=0) >= WARM_UP)
    common = gaps[:, tried][~np.isnan(gaps[:, tried]).any(axis=1)]
    if not common.size:
        return min(0, gaps.shape[1] - 1)
    return int(tried[common.mean(axis=0).argmin()])
