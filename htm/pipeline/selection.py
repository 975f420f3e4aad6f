"""Finds which columns foretell a target, at which lags and in which pairs: stepwise regression."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline.terms import MOST_LEVELS, Factor, Term, basis, n_weights

MOST_LAG, _MOST_PAIR_LAG = 24, 8  # Rows, beyond the horizon.
MOST_TERMS, MOST_WEIGHTS = 12, 320
_KNOTS, _PAIR_KNOTS = (2, 5, 9, 17, 33, 65), (2, 3, 5, 9)  # The finenesses that a curve may have.
_BINS, _PAIR_BINS, _PAIRS_TRIED, _REFINED = 16, 4, 3, 2
# What a term must gain, in twice its log-likelihood: for each weight, and for being one of many.
_WEIGHT_PRICE, _TERM_PRICE = 2.5, 14.0
_FEWEST_FREE_ROWS = 8


class _Fit:
    """Least squares with a weight for each row, against which further terms can be tried."""

    def __init__(self, design: Array, targets: Array, weights: Array, horizon: int) -> None:
        self._roots = np.sqrt(weights)[:, None]
        weighted = design * self._roots
        weighted /= np.maximum(np.linalg.norm(weighted, axis=0), 1e-300)
        self._axes = weighted @ _whitening(weighted.T @ weighted, 1.0)
        scaled = targets * self._roots[:, 0]
        self._left = scaled - self._axes @ (self._axes.T @ scaled)
        self.misses = self._left / self._roots[:, 0]
        # Rounding is no miss: it would leave something for any term to explain.
        self._total = self._left @ self._left + 1e-12 * (scaled @ scaled) + 1e-300
        # Misses further ahead than one row overlap, and so each proves less.
        likeness = max(self._left[1:] @ self._left[:-1] / self._total, 0)
        self._overlap = min((1 + likeness) / (1 - likeness + 1e-9), horizon)

    def robust_weights(self) -> Array:
        """Least squares with these approaches least absolute error."""
        sizes = np.abs(self.misses)
        floor = max(np.median(sizes), 0.05 * sizes.mean(), 1e-100)
        return floor / np.maximum(sizes, floor)

    def profit(self, columns: Array) -> float:
        """What adding these would gain, less their price."""
        columns = columns[:, columns.any(axis=0)] * self._roots
        gram, shared = columns.T @ columns, self._axes.T @ columns
        axes = _whitening(gram - shared.T @ shared, gram.diagonal().mean())
        gain = np.square(self._left @ columns @ axes).sum() / self._total
        free = len(columns) - self._axes.shape[1] - axes.shape[1]
        if free < max(_FEWEST_FREE_ROWS, axes.shape[1]):
            return -math.inf
        evidence = -free * math.log(max(1 - gain, 1e-12)) / self._overlap
        return evidence - _WEIGHT_PRICE * axes.shape[1] - _TERM_PRICE


def _whitening(gram: Array, size: float) -> Array:
    """Turns columns of this Gram matrix into orthonormal ones, leaving out what they repeat."""
    squares, axes = np.linalg.eigh(gram)
    kept = squares > 1e-9 * size
    return axes[:, kept] / np.sqrt(squares[kept])


class Selection:
    """Adds the most profitable term while there is one, and then drops those no longer needed.

    `table` has `MOST_LAG` + `horizon` rows before those of `targets`, which are NaN if unknown.
    The model always has the columns of `base`. Only `inputs` are tried at lags, and not `others`.
    """

    def __init__(
        self,
        table: Array,
        inputs: Sequence[Factor],
        others: Sequence[Factor],
        base: Array,
        targets: Array,
        horizon: int,
    ) -> None:
        self._table, self._inputs, self._others, self._horizon = table, inputs, others, horizon
        self._known = ~np.isnan(targets + base.sum(axis=1))
        self._base, self._targets = base[self._known], targets[self._known]
        self._bins: dict[tuple[Factor, int], Array] = {}
        self._fitted: dict[tuple[Factor, int], Factor] = {}
        self.terms: list[Term] = []
        self.typical_miss = math.nan
        if self._targets.size > _FEWEST_FREE_ROWS:
            self._select()

    def _select(self) -> None:
        fit = self._robust_fit(np.ones(self._targets.size))
        while len(self.terms) < MOST_TERMS and (term := self._next_term(fit)):
            self.terms.append(term)
            fit = self._robust_fit(fit.robust_weights())
        weights = fit.robust_weights()
        for term in self.terms[:-1]:
            rest = [other for other in self.terms if other is not term]
            if self._fit(rest, weights).profit(self._basis(term)) <= 0:
                self.terms = rest
        self.typical_miss = float(np.median(np.abs(fit.misses)))

    def _fit(self, terms: list[Term], weights: Array) -> _Fit:
        design = np.hstack([self._base, *map(self._basis, terms)])
        return _Fit(design, self._targets, weights, self._horizon)

    def _robust_fit(self, weights: Array) -> _Fit:
        return self._fit(self.terms, self._fit(self.terms, weights).robust_weights())

    def _basis(self, term: Term) -> Array:
        return basis(term, self._table, self._known.size)[self._known]

    def _entries(self, factor: Factor) -> Array:
        return factor.entries(self._table, self._known.size)[self._known]

    def _with_knots(self, term: Term, n_knots: int) -> Term:
        for factor in term:
            if (factor, n_knots) not in self._fitted:
                self._fitted[factor, n_knots] = factor.fitted(self._entries(factor), n_knots)
        return tuple(self._fitted[factor, n_knots] for factor in term)

    def _next_term(self, fit: _Fit) -> Term | None:
        """Pairs come last, or one would be taken for what its two factors do apart."""
        misses = fit.misses * np.sqrt(fit.robust_weights())
        misses -= misses.mean()
        single = self._best(fit, self._singles(misses), _KNOTS)
        return single or self._best(fit, self._pairs(misses), _PAIR_KNOTS)

    def _best(self, fit: _Fit, shortlist: Iterable[Term], n_knots: tuple[int, ...]) -> Term | None:
        """Each is tried straight and curved, and the best few at every fineness and as a step."""
        room = MOST_WEIGHTS - sum(map(n_weights, self.terms))
        profits: dict[Term, float] = {}

        def profit(term: Term) -> float:
            if term not in profits:
                fits = n_weights(term) <= room and term not in self.terms
                profits[term] = fit.profit(self._basis(term)) if fits else -math.inf
            return profits[term]

        def trial(term: Term) -> float:
            return max(profit(self._with_knots(term, n)) for n in (n_knots[0], n_knots[2]))

        for term in sorted(dict.fromkeys(shortlist), key=trial)[-_REFINED:]:
            for n in n_knots:
                profit(self._with_knots(term, n))
            if len(term) == 1:
                profit((term[0].stepped(self._entries(term[0]), fit.misses),))
        best = max(profits, key=profits.__getitem__, default=None)
        return best if best and profits[best] > 0 else None

    @property
    def _chosen(self) -> list[Factor]:
        return [replace(factor, knots=()) for term in self.terms for factor in term]

    def _singles(self, misses: Array) -> Iterator[Term]:
        yield from ((factor,) for factor in (*self._inputs, *self._others, *self._chosen))
        for factor in self._inputs:
            for over in (0,) if factor.is_category else (0, self._horizon):
                lagged = ((replace(factor, lag=lag, over=over),) for lag in range(MOST_LAG + 1))
                (best,) = max(lagged, key=lambda term: self._promise(term, misses))
                yield from ((best,), (replace(best, over=0),))
        for factor in self._chosen:
            if factor.column < len(self._inputs):
                lags = max(factor.lag - 1, 0), min(factor.lag + 1, MOST_LAG)
                yield from ((replace(factor, lag=lag),) for lag in lags)

    def _pairs(self, misses: Array) -> list[Term]:
        factors = dict.fromkeys([*self._inputs, *self._others, *self._chosen])
        pairs: list[Term] = [
            pair
            for pair in itertools.combinations(factors, 2)
            if min(factor.column for factor in pair) < len(self._inputs)
        ]
        for lag in range(1, _MOST_PAIR_LAG + 1):
            pairs += itertools.combinations([replace(f, lag=lag) for f in self._inputs], 2)
        return sorted(pairs, key=lambda pair: self._promise(pair, misses))[-_PAIRS_TRIED:]

    def _promise(self, term: Term, misses: Array) -> float:
        """A quick stand-in for a trial: how far the misses' means differ between bins."""
        bins = self._binned(term[0], _BINS if len(term) == 1 else _PAIR_BINS)
        for other in (self._binned(factor, _PAIR_BINS) for factor in term[1:]):
            bins = bins * (other.max() + 1) + other
        counts, sums = np.bincount(bins), np.bincount(bins, misses)
        by_chance = np.count_nonzero(counts) * (misses @ misses) / misses.size
        return float((sums**2 / np.maximum(counts, 1)).sum() - 1.5 * by_chance)

    def _binned(self, factor: Factor, n_bins: int) -> Array:
        if (factor, n_bins) not in self._bins:
            entries = self._entries(factor)
            if factor.is_category:
                bins = np.nan_to_num(entries + 1).astype(np.int64) % (MOST_LEVELS + 1)
            else:
                edges = np.sort(entries)[np.arange(1, n_bins) * entries.size // n_bins]
                # From both sides, so that a value which fills many rows has a bin to itself.
                bins = edges.searchsorted(entries) + edges.searchsorted(entries, "right")
            self._bins[factor, n_bins] = bins
        return self._bins[factor, n_bins]
