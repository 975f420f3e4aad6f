"""Detectors that go on learning, a row at a time and in bounded memory."""

import math
from typing import Any, ClassVar, Self

import numpy as np

from htm.novelty.detector import Detector
from htm.novelty.rows import LARGEST, Floats, named_row, numbers


class Online(Detector):
    """Goes before the kind, as in `class Rce(Online, VectorDetector)`.

    A method fills in `_begin`, `_learn` and `_score`. One that was never fitted takes its scale
    from the first `warm_up` rows, and until it has seen them fits afresh after each.
    """

    online = True
    least_rows = 1
    warm_up: ClassVar[int] = 50
    kept_rows: ClassVar[int] = 1_000  # The latest ones, from which thresholds are worked out.

    _first: tuple[Floats, ...] = ()  # The rows so far, while warming up.

    def begin(self, normal: Any) -> Self:
        """Take scale, widths and starting state from these rows, but learn none of them yet."""
        rows = self._prepare(normal)
        self._keep(rows[:0])
        self._begin(self._working(rows))
        self._fitted = True
        return self

    def learn(self, rows: Any) -> Self:
        """Learn more rows, in order. Before any fit, this is `fit`."""
        if not self._fitted and not self._first:
            return self.fit(rows)
        if self._first:
            for row in rows.to_dict("records") if hasattr(rows, "columns") else rows:
                self.learn_one(row)
        elif len(checked := self._matching(rows)):
            self._learn(self._working(checked))
            self._remember(checked)
        return self

    def learn_one(self, row: Any) -> None:
        if self._first or not self._fitted:
            self._warm(row)
            return
        checked = self._one(row)
        self._learn(self._working(checked))
        self._remember(checked)

    def score_one(self, row: Any) -> float:
        """The row's novelty, or NaN while too little has been learnt."""
        if not self._fitted:
            numbers(named_row(row, None)[0])
            return math.nan
        return float(self._score(self._working(self._one(row)))[0])

    def stream(self, rows: Any) -> Floats:
        """Score each row, and then learn it."""
        if self._first or not self._fitted:
            each = rows.to_dict("records") if hasattr(rows, "columns") else rows
            early = []
            for row in each[: self.warm_up - len(self._first)]:
                early.append(self.score_one(row))
                self.learn_one(row)
            rest = getattr(rows, "iloc", rows)[len(early) :]
            return np.append(early, self.stream(rest) if len(rest) else [])
        checked = self._matching(rows)
        scores = self._stream(self._working(checked)) if len(checked) else np.empty(0)
        self._remember(checked)
        return scores

    # What a method fills in.

    def _begin(self, rows: Floats) -> None:
        """Make the starting state, and choose automatic settings. Learn nothing."""
        raise NotImplementedError

    def _learn(self, rows: Floats) -> None:
        """Must give the same state however the rows are cut into blocks."""
        raise NotImplementedError

    def _fit(self, rows: Floats) -> None:
        self._begin(rows)
        self._learn(rows)

    def _stream(self, rows: Floats) -> Floats:
        scores = np.empty(len(rows))
        for at in range(len(rows)):
            scores[at] = self._score(rows[at : at + 1])[0]
            self._learn(rows[at : at + 1])
        return scores

    # The rest.

    def _one(self, row: Any) -> Floats:
        # The usual cases first, since the full check takes longer than learning does.
        if self.kind == "series":
            if isinstance(row, float) and abs(row) <= LARGEST:
                return np.array([[row]])
        elif (
            self.kind == "vectors"
            and type(row) is np.ndarray
            and row.shape == (self._columns,)
            and row.dtype == np.float64
            and np.vdot(row, row) <= LARGEST
        ):
            return row[None]
        return self._matching([named_row(row, self._names)[0]])

    def _warm(self, row: Any) -> None:
        values, names = named_row(row, self._names if self._first else None)
        first = numbers([*self._first, values])
        if len(first) >= self.least_rows:
            self.fit(first)
        self._names = names
        self._first = tuple(first) if len(first) < max(self.warm_up, self.least_rows) else ()

    def _keep(self, rows: Floats) -> None:
        self._latest = np.zeros((self.kept_rows, rows.shape[1]))
        self._seen = 0
        self._remember(rows)

    def _remember(self, rows: Floats) -> None:
        end = self._seen + len(rows)
        if len(rows) == 1:
            self._latest[self._seen % self.kept_rows] = rows
        else:
            rows = rows[-self.kept_rows :]
            self._latest[np.arange(end - len(rows), end) % self.kept_rows] = rows
        self._seen, self._calibration = end, None

    def _kept(self) -> Floats:
        places = np.arange(max(0, self._seen - self.kept_rows), self._seen)
        return self._latest[places % self.kept_rows]

    def _forget(self) -> None:
        super()._forget()
        self._first = ()
