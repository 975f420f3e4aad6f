"""Distances between rows, and the widths and radii that the data suggest."""

import numpy as np

from htm.novelty.rows import Floats, thinned
from htm.novelty.scaling import varying

QUERIES = 300  # Rows whose neighbours are looked at to choose a width.
NEIGHBOURS = 5_000  # Rows among which they are sought.


def squared_distances(rows: Floats, others: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(rows, others, "sqeuclidean")


def distinct(rows: Floats) -> Floats:
    """The first of each set of equal rows, in their order."""
    return rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]


def spacings(rows: Floats, queries: int = QUERIES) -> Floats:
    """How far some rows are from the nearest different one. 0 if there is none."""
    return np.sqrt(_to_the_others(rows, queries).min(axis=1))


def likeliest_width(rows: Floats) -> float:
    """The Parzen width under which each row is likeliest, given the others (by EM)."""
    squares = _to_the_others(rows, QUERIES)
    count = max(1, min(60, squares.shape[1] - 1))  # Rows further off hardly contribute.
    squares = np.partition(squares, count - 1, axis=1)[:, :count]
    nearest, columns = squares.min(axis=1, keepdims=True), varying(rows).sum()
    if not (columns and nearest.any()):
        return 0.0
    variance = nearest.mean() / columns
    for _ in range(20):
        shares = np.exp(((nearest - squares) / (2 * variance)).clip(-700))
        variance = np.mean((shares * squares).sum(axis=1) / shares.sum(axis=1)) / columns
    return float(np.sqrt(variance))


def log_kernel_sum(
    rows: Floats, centres: Floats, widths: Floats | float, log_weights: Floats | float
) -> Floats:
    """ln Σ weight · exp(−‖row − centre‖² / 2 width²), which is finite however far the row is."""
    terms = squared_distances(rows, centres)
    terms *= -0.5 / np.square(widths)
    terms += log_weights
    largest = terms.max(axis=1)
    terms -= largest[:, None]
    np.maximum(terms, -60, out=terms)  # Smaller terms add nothing, and underflow is slow.
    return largest + np.log(np.exp(terms, out=terms).sum(axis=1))


def _to_the_others(rows: Floats, queries: int) -> Floats:
    rows = distinct(thinned(rows, NEIGHBOURS))
    asked = thinned(np.arange(len(rows)), queries)
    squares = squared_distances(rows[asked], rows)
    if len(rows) > 1:
        squares[np.arange(len(asked)), asked] = np.inf
    return squares
