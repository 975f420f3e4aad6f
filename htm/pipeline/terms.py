"""The terms of an additive model: each is a curve or a table of one column, or of two."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from htm.memory.kernels.layout import Array

MOST_LEVELS = 200  # The commonest categories of a column get a weight each. The rest share one.
_SPARE_LEVELS = 8  # For categories that have yet to appear.
_WILD = 10.0  # No knot lies further out than this many times the range of the middle 80%.
_EXTRAPOLATED = 3.0  # A curve goes on straight for this many times its own length.


@dataclass(frozen=True)
class Factor:
    """A column of the table `lag` rows back or, with `over`, its change over that many rows.

    A number's effect is drawn with straight lines between `knots`. For a category, `knots` are the
    numbers of those that have a weight. Either has one more weight, for a blank.
    """

    column: int
    is_category: bool = False
    lag: int = 0
    over: int = 0
    knots: tuple[float, ...] = ()

    def entries(self, table: Array, n: int) -> Array:
        """For the last n rows of a table, which has room for the lags before them."""
        column = table[: len(table) - self.lag, self.column]
        return column[-n:] - column[-n - self.over : -self.over] if self.over else column[-n:]

    def fitted(self, entries: Array, n_knots: int) -> Self:
        """With up to so many knots, and with one at each value if there are no more."""
        known = np.sort(entries[~np.isnan(entries)])
        knots, counts = np.unique(known, return_counts=True)
        if self.is_category:
            knots = np.sort(knots[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
        elif knots.size > n_knots:
            low, high = known[[known.size // 10, -1 - known.size // 10]]
            room = _WILD * (high - low) or np.inf
            known = known[(low - room <= known) & (known <= high + room)]
            # Between even steps and even shares of the rows, so as to suit any distribution.
            shares = known[np.linspace(0.005 * known.size, 0.995 * known.size, n_knots).astype(int)]
            first, last = shares[[0, -1]] if shares[0] < shares[-1] else knots[[0, -1]]
            knots = np.unique((shares + np.linspace(first, last, n_knots)) / 2)
        return replace(self, knots=tuple(knots.tolist()))

    def stepped(self, entries: Array, misses: Array) -> Self:
        """Two straight pieces, with a jump where the misses on either side differ most."""
        ends = self.fitted(entries, 2).knots
        order = np.argsort(entries, kind="stable")[: np.count_nonzero(~np.isnan(entries))]
        ordered, below = entries[order], np.arange(1, order.size)
        if self.is_category or len(ends) < 2:
            return replace(self, knots=ends)
        sums = np.cumsum(misses[order] - misses[order].mean())[:-1]
        gains = np.where(np.diff(ordered) > 0, sums**2 / (below * (order.size - below)), -1)
        knots = np.unique([*ends, *ordered[gains.argmax() :][:2]])
        return replace(self, knots=tuple(knots.tolist()))

    def with_spare_levels(self, n_categories: int) -> Self:
        """`n_categories` have appeared so far. The next few are learned as soon as they do."""
        spare = range(n_categories, n_categories + _SPARE_LEVELS)
        return replace(self, knots=(*self.knots, *spare))

    def basis(self, entries: Array) -> Array:
        """A row for each entry, which says how much each weight counts.

        >>> Factor(0, knots=(0, 10, 20)).basis(np.array([2.5, np.nan])).tolist()
        [[0.75, 0.25, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]]
        """
        knots, out = np.array(self.knots), np.zeros((entries.size, len(self.knots) + 1))
        if self.is_category or knots.size < 2:
            out[:, :-1] = entries[:, None] == knots
            out[:, -1] = ~out.any(axis=1)
            return out
        out[:, -1] = blank = np.isnan(entries)
        rows, room = np.flatnonzero(~blank), _EXTRAPOLATED * (knots[-1] - knots[0])
        known = entries[rows].clip(knots[0] - room, knots[-1] + room)
        left = knots[1:-1].searchsorted(known)
        part = (known - knots[left]) / (knots[left + 1] - knots[left])
        out[rows, left], out[rows, left + 1] = 1 - part, part
        return out


Term = tuple[Factor, ...]


def n_weights(term: Term) -> int:
    return int(np.prod([len(factor.knots) + 1 for factor in term]))


def basis(term: Term, table: Array, n: int) -> Array:
    """For the table's last n rows. Two factors have a weight for each pair of their own."""
    first, *others = (factor.basis(factor.entries(table, n)) for factor in term)
    for other in others:
        first = (first[:, :, None] * other[:, None]).reshape(n, -1)
    return first
