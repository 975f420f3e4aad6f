"""Straightening the data until one Gaussian fits them (section 4)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from htm.fields import Count
from htm.novelty.bases.kinds import VectorDetector
from htm.novelty.card import Card, Failure
from htm.novelty.families.ellipses import Gaussian, chi_squared_cut, ridge_setting
from htm.novelty.parts.networks import MOST_ROWS, units_setting
from htm.novelty.parts.scaling import varying
from htm.novelty.rows import Floats, thinned
from htm.novelty.shapes import Chart, Curves, Paths, Shape

WORTHWHILE = 0.8  # A bend is kept if it leaves less than this share of a straight fit's error.


class Bend(NamedTuple):
    """Takes a function of the other columns from one column, which keeps volume and is undone
    by adding it back."""

    column: int
    directions: Floats  # (columns, units), with zeros for the column itself.
    offsets: Floats
    weights: Floats
    slopes: Floats  # Of its linear part.

    def features(self, rows: Floats) -> Floats:
        return np.tanh(rows @ self.directions + self.offsets)

    def apply(self, rows: Floats, sign: int = 1) -> None:
        rows[:, self.column] -= sign * (self.features(rows) @ self.weights + rows @ self.slopes)


def least_squares(features: Floats, targets: Floats) -> tuple[Floats, float]:
    """The weights, and the error to expect on fresh rows (by generalised cross-validation)."""
    count, size = features.shape
    features, targets = features - features.mean(axis=0), targets - targets.mean()
    products = features.T @ features + 1e-5 * count * np.eye(size)
    weights = np.linalg.solve(products, features.T @ targets)
    return weights, np.mean((targets - features @ weights) ** 2) / (1 - (size + 1) / count) ** 2


class MutualInformation(VectorDetector):
    key = "mutual_information"
    card = Card(
        title="Minimum mutual information",
        family="density",
        idea="Bend space, without changing any volume, until the columns are as independent as "
        "they can be. One Gaussian then fits even a curved cloud (Parra).",
        equation=r"z = f(x), \quad \det f' = 1, \quad "
        r"\min_f \textstyle\sum_i \ln \operatorname{var} z_i"
        "\n"
        r"\textstyle\sum_i (z_i - \bar z_i)^2 / \operatorname{var} z_i",
        section="4",
        recalled="The objective and the score.",
        chosen="f is a chain of additive couplings on random tanh features, each fitted by least "
        "squares and kept only if it beats a straight line, and then one linear map.",
        suits="arch",
        failure=Failure(
            "ring_hole",
            "No smooth, invertible map can close a hole, so the middle of the ring ends up in the "
            "middle of the Gaussian.",
            {"auc": (0, 0.1)},
        ),
    )
    most_rows = MOST_ROWS
    most_columns = 200

    layers = Count(
        2,
        bounds=(0, 20),
        softbounds=(0, 6),
        label="Layers",
        doc="Each may bend every column once. With none, this is the Mahalanobis distance.",
    )
    units = units_setting(12, "Of each bend. A design choice.")
    ridge = ridge_setting()

    def _fit(self, rows: Floats) -> None:
        rng, rows, columns = self._rng(), rows.copy(), np.flatnonzero(varying(rows))
        self._bends: list[Bend] = []
        enough = len(columns) > 1 and len(rows) > 3 * (len(columns) + self.units)
        for column in np.tile(columns[::-1], self.layers * enough):
            if bend := self._bend(rows, column, columns[columns != column], rng):
                bend.apply(rows)
                self._bends.append(bend)
        self._gaussian, self._freedom = Gaussian.fitted(rows, self.ridge), max(1, len(columns))

    def _bend(
        self, rows: Floats, column: int, others: np.ndarray, rng: np.random.Generator
    ) -> Bend | None:
        mean, deviation = rows[:, others].mean(axis=0), rows[:, others].std(axis=0) + 1e-100
        directions = np.zeros((self._columns, self.units))
        drawn = rng.normal(0, len(others) ** -0.5, (len(others), self.units))
        directions[others] = drawn / deviation[:, None]
        offsets = rng.normal(size=self.units) - mean @ directions[others]
        bend = Bend(column, directions, offsets, np.zeros(self.units), np.zeros(self._columns))
        straight = (rows[:, others] - mean) / deviation
        weights, error = least_squares(np.c_[bend.features(rows), straight], rows[:, column])
        if error >= WORTHWHILE * least_squares(straight, rows[:, column])[1]:
            return None
        bend.weights[:], bend.slopes[others] = (
            weights[: self.units],
            weights[self.units :] / deviation,
        )
        return bend

    def _straightened(self, rows: Floats) -> Floats:
        rows = rows.copy()
        for bend in self._bends:
            bend.apply(rows)
        return rows

    def _score(self, rows: Floats) -> Floats:
        return self._gaussian.squared_distances(self._straightened(rows))

    def _own_threshold(self) -> float:
        return chi_squared_cut(self._freedom)

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        angles = np.linspace(0, 2 * np.pi, 200)
        circle = np.c_[np.cos(angles), np.sin(angles)] * chi_squared_cut(2) ** 0.5
        outline = self._gaussian.mean + circle @ np.linalg.inv(self._gaussian.whitening)
        for bend in reversed(self._bends):
            bend.apply(outline, -1)
        yield Paths("The Gaussian's 97.5% ellipse, bent back", [outline])

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        if self._columns > 1:
            normal = self._working(thinned(self._kept(), 500))
            z = (self._straightened(normal) - self._gaussian.mean) @ self._gaussian.whitening
            yield Curves("Straightened", "z₁", "z₂", z[:, -1], {"Normal rows": z[:, -2]}, "dots")
