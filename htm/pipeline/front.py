"""The stages before the memory: they choose seasons and encoders, and turn rows into columns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from htm.memory import Sets
from htm.memory.kernels.layout import Array
from htm.pipeline.coding import Coding, Field, choose_coding, joined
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


class Front(Stage):
    """Choices are reviewed after fixed numbers of values, so no later row can affect them."""

    def __init__(self, settings: PipelineSettings, n_columns: int, seed: int) -> None:
        self._settings, self._seed = settings, seed
        self.rows = self.n_values = 0
        self.next_review = WARM_UP  # In values.
        self.coding: Coding | None = None
        if settings.encoding == "authors":
            self.coding = Coding(float(settings.low), float(settings.high), authors=True)
        self.pooler = SpatialPooler(Coding.n_bits(settings), n_columns, settings, seed)
        self.recall = Recall((), settings.horizon)
        self.naive_season = -1  # Which season the seasonal naive forecast copies.
        self.fields: list[Field] = []  # Of the latest row.
        self._window = np.full((2, _WINDOW), np.nan)  # Values and times, as a ring.

    @property
    def seasons(self) -> tuple[Season, ...]:
        return self.recall.seasons

    def schedule_review(self) -> None:
        early = (n for n in _EARLY_REVIEWS if n > self.n_values)
        self.next_review = next(early, (self.n_values // _EVERY + 1) * _EVERY)

    def step(self, values: Array, clock: Array, learn: bool) -> Encoded:
        past = self.recall.step(self.rows, values, clock)
        places = (self.rows + np.arange(values.size)) % _WINDOW
        self._window[:, places] = values, clock
        self.rows += values.size
        self.n_values += int(np.count_nonzero(~np.isnan(values)))
        if self.coding is None:
            return Encoded(past, Sets.empty(values.size))
        fields = self.coding.fields(
            values, clock, dict(zip(self.seasons, past.phases.T, strict=True))
        )
        self.fields = [
            field._replace(bits=np.sort(field.bits[-1][field.bits[-1] >= 0])) for field in fields
        ]
        return Encoded(past, Sets.of_rows(self.pooler.pool(joined(fields), learn)))

    def review(self) -> Recalled:
        """Choose again. Returns the latest rows, as they look under the seasons now chosen."""
        first = max(0, self.rows - _WINDOW)
        values, clock = self._window.take(np.arange(first, self.rows), axis=1, mode="wrap")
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

    def pretraining(self, values: Array, clock: Array) -> Iterator[float]:
        """Train the pooler on the first rows and freeze it. Dropped half way, it does nothing."""
        values, clock, pooler = (
            values[:PRETRAINING_ROWS],
            clock[:PRETRAINING_ROWS],
            self.pooler.copy(),
        )
        assert self.coding is not None  # The settings allow this only with the authors' encoders.
        bits = joined(self.coding.fields(values, clock, {}))
        starts = list(range(0, len(bits), _PRETRAINING_SLICE)) * self._settings.pooler_passes
        for done, start in enumerate(starts):
            pooler.pool(bits[start : start + _PRETRAINING_SLICE])
            yield done / len(starts)
        pooler.freeze()
        self.pooler = pooler


def _best_to_copy(past: Recalled) -> int:
    """The season whose copy was closest, on the rows where every season had one."""
    gaps = np.abs(past.now[:, :, 0] - past.values[:, None])
    tried = np.flatnonzero(np.count_nonzero(~np.isnan(gaps), axis=0) >= WARM_UP)
    common = gaps[:, tried][~np.isnan(gaps[:, tried]).any(axis=1)]
    if not common.size:
        return min(0, gaps.shape[1] - 1)
    return int(tried[common.mean(axis=0).argmin()])
