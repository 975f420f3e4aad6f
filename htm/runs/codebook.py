"""The columns of a run's symbols, whether drawn from the seed or given."""

from collections.abc import Sequence

import numpy as np

from htm.runs.recipe import Recipe
from htm.streams.codes import Array, symbol_codes


class Codebook:
    """`rows` has a row for each symbol. One with fewer columns repeats its first to fill it."""

    def __init__(self, recipe: Recipe, symbols: Sequence[str]) -> None:
        """The symbols of the recipe's alphabet come first."""
        width, blocks = int(recipe.stream.width), recipe.stream.codes == "blocks"
        given = list((recipe.alphabet or {}).values())
        self.rows = symbol_codes(symbols, recipe.seed, recipe.settings.columns, width, blocks)
        self.sizes = np.array([*map(len, given), *[width] * (len(symbols) - len(given))], int)
        self.even = bool((self.sizes == width).all())
        if extra := self.sizes.max(initial=width) - width:
            self.rows = np.hstack([self.rows, self.rows[:, :1].repeat(extra, axis=1)])
        for row, columns in zip(self.rows, given, strict=False):
            row[:] = columns[0] if columns else 0
            row[: len(columns)] = columns

    def columns(self, symbol: int) -> Array:
        return self.rows[symbol, : self.sizes[symbol]]

    def probes(self, n: int) -> Array:
        """For `TemporalMemory.run`, to measure the first n symbols. Read it with `scores`."""
        rows = self.rows[:n]
        # A row of nothing but the first column tells how much the filling added to the count.
        return rows if self.even else np.vstack([rows, rows[:, :1].repeat(rows.shape[1], axis=1)])

    def scores(self, overlaps: Array) -> Array:
        """Each symbol's predicted columns, as if all symbols had a whole row of them."""
        if self.even:
            return overlaps
        counts, firsts = np.split(overlaps, 2, axis=-1)
        width, sizes = self.rows.shape[1], self.sizes[: counts.shape[-1]]
        return (counts - firsts // width * (width - sizes)) / sizes.clip(1) * width

    def matching(self, columns: Array, n: int) -> int:
        """The first of n symbols that has exactly these ascending columns, or else −1."""
        candidates = np.flatnonzero(self.sizes[:n] == columns.size).tolist()
        return next((i for i in candidates if (np.sort(self.columns(i)) == columns).all()), -1)
