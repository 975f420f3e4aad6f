"""One ellipse around the normal data (section 2)."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from htm.fields import Amount
from htm.novelty.card import Card, Failure
from htm.novelty.kinds import VectorDetector
from htm.novelty.rows import Floats
from htm.novelty.shapes import Ellipses, Shape

COVERED = 0.975


class Gaussian(NamedTuple):
    mean: Floats
    covariance: Floats
    whitening: Floats

    @classmethod
    def of(cls, mean: Floats, covariance: Floats, ridge: float) -> Self:
        covariance = covariance + ridge * np.eye(len(mean))
        variances, axes = np.linalg.eigh(covariance)
        least = 1e-12 * variances.max() or 1.0  # Even without a ridge, nothing is divided by 0.
        return cls(mean, covariance, axes / np.sqrt(variances.clip(least)))

    @classmethod
    def fitted(cls, rows: Floats, ridge: float) -> Self:
        return cls.of(rows.mean(axis=0), np.atleast_2d(np.cov(rows.T, ddof=0)), ridge)

    def squared_distances(self, rows: Floats) -> Floats:
        """Eq. 5."""
        return np.square((rows - self.mean) @ self.whitening).sum(axis=1)

    def ellipse(self, label: str, squared_distance: float) -> Ellipses:
        return Ellipses(label, self.mean[None], squared_distance * self.covariance[None])


def chi_squared_cut(columns: int) -> float:
    from scipy.special import chdtri

    return float(chdtri(columns, 1 - COVERED))


class Mahalanobis(VectorDetector):
    key = "mahalanobis"
    card = Card(
        title="Mahalanobis distance",
        family="outliers",
        idea="Fit one Gaussian, and measure how many standard deviations a point lies from its "
        "centre, in that direction.",
        equation=r"D^2 = (x - \mu)^\top \Sigma^{-1} (x - \mu)",
        section="2, eq. 5",
        chosen="A small ridge is added to Σ, so that it can always be inverted.",
        suits="cloud",
        failure=Failure(
            "ring_hole",
            "The centre of a ring is its mean, so the empty hole looks most normal of all.",
            {"auc": (0, 0.01)},
        ),
    )

    ridge = Amount(
        0.001,
        bounds=(0, 1e6),
        softbounds=(0, 1),
        label="Ridge",
        doc="Added to the variance in every direction. A design choice.",
    )

    def _fit(self, rows: Floats) -> None:
        self._gaussian = Gaussian.fitted(rows, self.ridge)

    def _score(self, rows: Floats) -> Floats:
        return self._gaussian.squared_distances(rows)

    def _own_threshold(self) -> float:
        return chi_squared_cut(self._columns)

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        yield self._gaussian.ellipse("One standard deviation", 1)
        yield self._gaussian.ellipse("97.5% of the Gaussian", self._own_threshold())
