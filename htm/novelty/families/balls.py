"""The support of the data as a union of balls (section 2)."""

from collections.abc import Iterator

import numpy as np

from htm.fields import Count
from htm.novelty.card import Card, Failure
from htm.novelty.distances import spacings, squared_distances
from htm.novelty.kinds import VectorDetector
from htm.novelty.online import Online
from htm.novelty.rows import Floats, thinned
from htm.novelty.settings import Automatic
from htm.novelty.shapes import Ellipses, Shape


class Balls(Online, VectorDetector):
    key = "balls"
    card = Card(
        title="Support by balls",
        family="outliers",
        idea="Put a ball around every normal point. Whatever lies in none of them is novel "
        "(Devroye and Wise).",
        equation=r"\text{novel if } \min_i \lVert x - x_i \rVert > \rho",
        section="2, eqs. 6–7",
        chosen="Once the store is full, it holds a fair random sample of all rows so far.",
        suits="ring",
        failure=Failure(
            "uneven",
            "One radius must serve both clusters. Wide enough for the loose one, it swallows the "
            "novel points beside the tight one.",
            {"missed": (0.9, 1)},
        ),
    )

    radius = Automatic(
        softbounds=(0.01, 1),
        label="Radius, ρ",
        doc="The method's own threshold. From the data: 95% of rows have a neighbour so near. "
        "Eqs. 6–7.",
    )
    capacity = Count(
        1_000,
        bounds=(1, 20_000),
        softbounds=(10, 2_000),
        label="Most balls",
        doc="Bounds the memory. A design choice.",
    )

    def _begin(self, rows: Floats) -> None:
        self._chance, self._met = self._rng(), 0
        self._centres = np.zeros((self.capacity, rows.shape[1]))
        stored = thinned(rows, self.capacity)
        self._radius = self._automatic("radius", lambda: np.quantile(spacings(stored), 0.95))

    def _learn(self, rows: Floats) -> None:
        """Reservoir sampling."""
        numbers, capacity = self._met + np.arange(len(rows)), len(self._centres)
        drawn = (self._chance.random(len(rows)) * (numbers + 1)).astype(np.int64)
        places = np.where(numbers < capacity, numbers, drawn)
        self._centres[places[places < capacity]] = rows[places < capacity]
        self._met += len(rows)

    def _fit(self, rows: Floats) -> None:
        super()._fit(rows)
        if len(rows) > self.capacity:
            self._notes.append(f"Keeps {self.capacity:,} of {len(rows):,} rows, at random.")

    def _score(self, rows: Floats) -> Floats:
        if not self._met:
            return np.full(len(rows), np.nan)
        return np.sqrt(squared_distances(rows, self._centres[: self._met]).min(axis=1))

    def _own_threshold(self) -> float:
        return self._radius

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        yield Ellipses.discs("Ball of radius ρ", self._centres[: self._met], self._radius)
