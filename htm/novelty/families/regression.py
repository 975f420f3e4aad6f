"""Diagnostics of a least-squares line (section 2). The last column that varies is y."""

from collections.abc import Iterator

import numpy as np

from htm.fields import Choice
from htm.novelty.bases.detector import FOLDS
from htm.novelty.bases.kinds import VectorDetector
from htm.novelty.card import Card, Failure
from htm.novelty.parts.scaling import varying
from htm.novelty.rows import Floats
from htm.novelty.shapes import Paths, Points, Segments, Shape


class Predicting(VectorDetector):
    """Predicts one column from the others."""

    def _choose_target(self, rows: Floats) -> None:
        self._target = int(np.flatnonzero(varying(rows)).max(initial=0))
        self._span = rows.min(axis=0), rows.max(axis=0)

    def _inputs(self, rows: Floats) -> Floats:
        """A lone column is its own input."""
        return np.delete(rows, self._target, axis=1) if self._columns > 1 else rows

    def _across(self, beyond: float) -> Floats:
        """Places along the data's range, and past it on each side by that share of it."""
        low, high = self._span
        return low + np.linspace(-beyond, 1 + beyond, 100)[:, None] * (high - low)

    def _with_target(self, rows: Floats, values: Floats) -> Floats:
        return np.where(np.arange(self._columns) == self._target, values[:, None], rows)


class LeastSquares(Predicting):
    def _fit(self, rows: Floats) -> None:
        self._choose_target(rows)
        self._count, self._means = len(rows), rows.mean(axis=0)
        left, sizes, right = np.linalg.svd(self._inputs(rows - self._means), full_matrices=False)
        kept = sizes > 1e-10 * sizes[0]
        self._whitening, self._parameters = right[kept].T / sizes[kept], int(kept.sum()) + 1
        targets = rows[:, self._target] - self._means[self._target]
        self._slopes = self._whitening @ (left[:, kept].T @ targets)

    def _leverages(self, rows: Floats) -> Floats:
        whitened = self._inputs(rows - self._means) @ self._whitening
        return 1 / self._count + np.square(whitened).sum(axis=1)

    def _predictions(self, rows: Floats) -> Floats:
        return self._means[self._target] + self._inputs(rows - self._means) @ self._slopes

    def _line(self) -> Paths:
        places = self._across(0.5)[[0, -1]]
        return Paths("Least-squares line", [self._with_target(places, self._predictions(places))])


class Leverage(LeastSquares):
    key = "leverage"
    card = Card(
        title="Leverage",
        family="outliers",
        idea="A point whose inputs are far from the others' pulls a fitted line towards itself. "
        "The last column is taken as y, and the others as the inputs.",
        equation=r"H = X (X^\top X)^{-1} X^\top" "\n" r"\text{flag } h_{ii} > 2p/n",
        section="2, eqs. 1–4",
        erratum="The survey calls H the pseudoinverse of X. It is XX⁺.",
        suits="line_beyond",
        failure=Failure(
            "line",
            "Leverage never looks at y, so it finds points beside the line no better than chance.",
            {"auc": (0.4, 0.6)},
        ),
    )

    def _score(self, rows: Floats) -> Floats:
        return self._leverages(rows)

    def _normal_scores(self, rows: Floats) -> Iterator[Floats]:
        """Leverage goes as 1/n, and the copies were fitted on fewer rows."""
        return (scores * (1 - 1 / FOLDS) for scores in super()._normal_scores(rows))

    def _own_threshold(self) -> float:
        return 2 * self._parameters / self._count

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        yield self._line()
        yield Points("Leverage over 2p/n", rows[self._leverages(rows) > self._own_threshold()])


class Residuals(LeastSquares):
    key = "residuals"
    card = Card(
        title="Regression residuals",
        family="outliers",
        idea="Fit a line that predicts the last column from the others, and measure how far a "
        "point lies from it, against the usual scatter.",
        equation=r"s^2 = \textstyle\sum_i r_i^2 / (n - p)"
        "\n"
        r"t_i = r_i / (s_{(i)} \sqrt{1 - h_{ii}})",
        section="2, eqs. 1–4",
        chosen="A row is scored as if it alone had been added to the fit. The method's own "
        "threshold is 2.",
        suits="line",
        failure=Failure(
            "line_far_point",
            "One far training point tilts the line onto itself, so novel points in its direction "
            "have smaller residuals than many normal ones.",
            {"auc": (0, 0.6), "missed": (0.9, 1)},
        ),
    )

    residual = Choice(
        default="jackknifed",
        objects={
            "Standardised": "standardised",
            "Studentised": "studentised",
            "Jackknifed": "jackknifed",
        },
        label="Residual",
        doc="Standardised is r/s. Studentised allows for leverage. Jackknifed also leaves the "
        "point out of s. Section 2.",
    )

    def _fit(self, rows: Floats) -> None:
        super()._fit(rows)
        if self._columns == 1:  # The line is then the mean.
            self._whitening, self._slopes, self._parameters = np.zeros((1, 1)), np.zeros(1), 1
        least = 1e-12 * len(rows) * rows[:, self._target].var() or 1.0  # An exact fit has s = 0.
        self._squares = max(float(np.square(self._errors(rows)).sum()), least)

    def _errors(self, rows: Floats) -> Floats:
        return rows[:, self._target] - self._predictions(rows)

    def _score(self, rows: Floats) -> Floats:
        widening = np.sqrt(1 + self._leverages(rows))  # 1/√(1 − h), once the row has joined.
        errors = np.abs(self._errors(rows)) / widening
        freedom = max(1, self._count - self._parameters)
        if self.residual == "jackknifed":
            return errors / np.sqrt(self._squares / freedom)
        studentised = errors / np.sqrt((self._squares + errors**2) / (freedom + 1))
        return studentised if self.residual == "studentised" else studentised / widening

    def _own_threshold(self) -> float:
        return 2.0

    def _shapes(self, rows: Floats) -> Iterator[Shape]:
        yield self._line()
        yield Segments("Residual", rows, self._with_target(rows, self._predictions(rows)))
