"""Principal components of matrices of counts (section 7.6)."""

from collections.abc import Iterator

import numpy as np

from htm.novelty.bases.kinds import VectorDetector
from htm.novelty.bases.recalling import Recalling
from htm.novelty.card import Card, Failure
from htm.novelty.rows import Floats
from htm.novelty.settings import Automatic
from htm.novelty.shapes import Chart, HeatMap

EXPLAINED = 0.9
_SHOWN = 3


def eigen_matrices(centred: Floats) -> tuple[Floats, Floats]:
    """Eqs. 76-77: the eigenvalues that are not 0, largest first, and a unit axis for each."""
    few = len(centred) <= centred.shape[1]  # Else the columns' matrix is the smaller, and as good.
    values, vectors = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
    kept = np.flatnonzero(values > 1e-12 * values[-1])[::-1]
    values, axes = values[kept], vectors.T[kept]
    return values, axes @ centred / np.sqrt(values)[:, None] if few else axes


class EigenMatrices(Recalling, VectorDetector):
    key = "eigen_matrices"
    card = Card(
        title="Eigen-matrices (Hickinbotham–Austin)",
        family="others",
        idea="Treat each matrix of counts as a picture, and find the few eigen-pictures that the "
        "normal ones are mixed from. What they cannot rebuild is novel.",
        equation=r"L_{jk} = \Psi_j \cdot \Psi_k, \quad L v = \lambda v, \quad "
        r"u = \frac{1}{\sqrt\lambda} \sum_k v_k \Psi_k",
        section="7.6, eqs. 76–77",
        erratum="Eq. 77 lacks the division by √λ that makes u a unit vector.",
        chosen="The score is the length of what lies outside the first M eigen-matrices.",
        suits="flat",
        failure=Failure(
            "line_beyond",
            "Any amount of a normal eigen-matrix is normal, however extreme.",
            {"missed": (0.5, 1)},
        ),
    )
    takes_grids = True

    components = Automatic(
        bounds=(1, 2_000), softbounds=(1, 20), step=1, label="M eigen-matrices",
        doc="By default as many as explain 90% of the variance, and at most half the columns.",
    )  # fmt: skip

    def _fit(self, rows: Floats) -> None:
        self._mean = rows.mean(axis=0)
        values, axes = eigen_matrices(rows - self._mean)
        enough = np.searchsorted(values.cumsum(), EXPLAINED * values.sum()) + 1
        count = self._automatic("components", lambda: min(enough, rows.shape[1] // 2))
        self._axes = axes[: min(int(count), rows.shape[1] - 1)]

    def _recall(self, rows: Floats) -> Floats:
        return self._mean + (rows - self._mean) @ self._axes.T @ self._axes

    def _score(self, rows: Floats) -> Floats:
        return np.linalg.norm(rows - self._recall(rows), axis=1)

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        yield from super()._charts(rows)
        for number, axis in enumerate(self._axes[: _SHOWN * (self._columns > 2)], 1):
            largest = np.abs(axis).max()
            yield HeatMap(f"Eigen-matrix {number}", self._as_grid(axis), (-largest, largest))
