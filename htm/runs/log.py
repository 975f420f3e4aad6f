"""A record for every step of a run, in an array that grows."""

from typing import ClassVar, Self

import numpy as np

from htm.streams.codes import Array


class Log:
    """Row i describes step `first` + i + 1. Its length is the last step that it knows."""

    _row: ClassVar[np.dtype]

    def __init__(self, rows: Array | None = None, first: int = 0) -> None:
        self.first = first
        self._rows = np.zeros(0, self._row) if rows is None else rows.copy()
        self._size = self._rows.size

    def __len__(self) -> int:
        return self.first + self._size

    @property
    def rows(self) -> Array:
        return self._rows[: self._size]

    def copy(self) -> Self:
        return type(self)(self.rows, self.first)

    def blank(self) -> Self:
        return type(self)(first=self.first)

    def between(self, after: int, until: int) -> Array:
        """The rows of the known steps after step `after`, up to and with step `until`."""
        return self.rows[max(0, after - self.first) : max(0, until - self.first)]

    def cut_at(self, step: int) -> None:
        self._size = min(self._size, step - self.first)

    def _extended(self, step: int, n: int) -> Array | None:
        """The rows to fill for the n steps that followed `step`. None if they are known already."""
        end = step - self.first + n
        if end <= self._size:
            return None
        if end > self._rows.size:
            rows = np.zeros(end + end // 2, self._row)
            rows.view(np.uint8)[: self.rows.nbytes] = self.rows.view(np.uint8)
            self._rows = rows
        self._size = end
        return self._rows[end - n : end]
