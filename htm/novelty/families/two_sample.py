"""The two-sample test (section 2)."""

import math
from collections.abc import Iterator

import numpy as np

from htm.novelty.bases.kinds import SetDetector
from htm.novelty.card import Card, Failure
from htm.novelty.rows import Floats
from htm.novelty.shapes import Chart, Curves


class TwoSample(SetDetector):
    key = "two_sample"
    card = Card(
        title="Two-sample test",
        family="outliers",
        idea="Ask whether a whole batch comes from the same distribution as the normal data: find "
        "the widest gap between their cumulative distributions (Kolmogorov–Smirnov).",
        equation=r"D = \max_j \, \sup_x \lvert F_j(x) - G_j(x) \rvert",
        section="2",
        chosen="The survey only names the test. It is applied to each column, and the widest gap "
        "counts. The method's own threshold is the 5% level, shared among the columns.",
        suits="shifted",
        failure=Failure(
            "turned",
            "It looks at one column at a time, so it misses a correlation that changes sign.",
            {"missed": (0.75, 1)},
        ),
    )

    def _fit(self, rows: Floats) -> None:
        self._sorted = np.sort(rows.T, axis=1).copy()

    def _gaps(self, sets: Floats) -> Floats:
        """SciPy's `ks_2samp` statistic for each column and set, without sorting both again."""
        size, count = sets.shape[1], self._sorted.shape[1]
        steps, gaps = np.arange(size + 1) / size, []
        for normal, values in zip(self._sorted, np.sort(sets.transpose(2, 0, 1)), strict=True):
            over = steps[1:] - np.searchsorted(normal, values, "right") / count
            under = np.searchsorted(normal, values, "left") / count - steps[:-1]
            gaps.append(np.maximum(over, under).max(axis=1))
        return np.array(gaps)

    def _score(self, rows: Floats) -> Floats:
        return self._gaps(rows).max(axis=0)

    def _own_threshold(self) -> float:
        sizes = 1 / self.window + 1 / self._sorted.shape[1]
        return math.sqrt(math.log(2 * self._columns / 0.05) * sizes / 2)

    def _charts(self, rows: Floats) -> Iterator[Chart]:
        if not len(rows):
            return
        latest = rows[-self.window :]
        column = int(self._gaps(latest[None]).argmax())
        samples = {"Normal": self._sorted[column], "Latest set": np.sort(latest[:, column])}
        ends = [each[end] for each in samples.values() for end in (0, -1)]
        x = np.linspace(min(ends), max(ends), 200)
        yield Curves(
            "The column that differs most",
            str(self._names[column]) if self._names else f"Column {column + 1}",
            "Share of rows up to here",
            x * self._scale.unit[column] + self._scale.centre[column],
            {name: np.searchsorted(each, x, "right") / len(each) for name, each in samples.items()},
        )
