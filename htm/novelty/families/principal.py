"""The minor principal components (section 2)."""

from collections.abc import Iterator

import numpy as np

from htm.fields import Count, Flag
from htm.novelty.bases.kinds import VectorDetector
from htm.novelty.bases.recalling import Recalling
from htm.novelty.card import Card, Failure
from htm.novelty.families.ellipses import Gaussian, ridge_setting
from htm.novelty.parts.scaling import varying
from htm.novelty.plane import principal_axes
from htm.novelty.rows import Floats
from htm.novelty.shapes import Chart, Curves

EXPLAINED = 0.9


class Pca(Recalling, VectorDetector):
    key = "pca"
    card = Card(
        title="Principal components",
        family="outliers",
        idea="Normal data hardly vary along their last principal axes. A point that does has "
        "broken a relation between the columns.",
        equation=r"\textstyle\sum_{k > d - q} z_k^2 \quad\text{or}\quad "
        r"\sum_{k > d - q} z_k^2 / \lambda_k",
        section="2",
        chosen="Unless q is given, the last components are those beyond 90% of the variance.",
        suits="line",
        failure=Failure(
            "line_beyond",
            "Points along the first axis leave no residual, however far out they are.",
            {"missed": (0.8, 1)},
        ),
    )

    minor = Count(
        0,
        bounds=(0, 2_000),
        softbounds=(0, 20),
        label="Last components, q",
        doc="How many are summed, besides any constant columns. 0: all beyond the first that "
        "explain 90% of the variance. Section 2.",
    )
    weighted = Flag(
        False,
        label="Divide by λ",
        doc="Weigh each component against its own variance. With all of them, this is the "
        "Mahalanobis distance. Section 2.",
    )
    ridge = ridge_setting()

    def _fit(self, rows: Floats) -> None:
        self._mean, columns = rows.mean(axis=0), int(varying(rows).sum())
        self._variances, axes = principal_axes(rows - self._mean)
        explaining = (
            np.searchsorted(self._variances.cumsum(), EXPLAINED * self._variances.sum()) + 1
        )
        self._major = max(0, columns - self.minor if self.minor else min(explaining, columns - 1))
        self._axes = axes[:, self._major :]
        minor = np.diag(self._variances[self._major :])
        self._spread = Gaussian.of(np.zeros(len(minor)), minor, self.ridge)

    def _recall(self, rows: Floats) -> Floats:
        return rows - (rows - self._mean) @ self._axes @ self._axes.T

    def _score(self, rows: Floats) -> Floats:
        scores = (rows - self._mean) @ self._axes
        return self._spread.squared_distances(scores) if self.weighted else (scores**2).sum(axis=1)

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        yield from super()._charts(rows)
        numbers = np.arange(1.0, self._columns + 1)
        first = numbers <= self._major
        lines = {"Ignored": self._variances * first, "Summed": self._variances * ~first}
        yield Curves("Variance along each axis", "Component", "λ", numbers, lines, "bars")
