"""Online detectors whose rows all go through one kernel, singly or in bulk."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from htm.novelty.kernels.common import admit
from htm.novelty.online import Online
from htm.novelty.rows import Floats

_NO_TABLE = np.empty((0, 1))
_PLAIN = frozenset({float, np.float64, int, list, tuple})
_FLOAT = np.dtype(float)


class Compiled(Online):
    """`_begin` sets `_state`, the kernel's last arguments, and `_room`, the scratch that it needs."""

    _kernel: ClassVar[Callable[..., float]]  # See `htm.novelty.kernels`.
    _state: tuple[Any, ...]
    _room = 0

    def learn_one(self, row: Any) -> None:
        if self._fitted and (seen := self._seen) + 1 != self._review:
            one = self._admitted(row, seen % self.kept_rows)
            if one is not None:
                type(self)._kernel(one, True, _NO_TABLE, np.empty(self._room), *self._state)
                own = self.__dict__  # Assigning in the usual way takes as long as the kernel.
                own["_seen"], own["_calibration"] = seen + 1, None
                return
        super().learn_one(row)

    def score_one(self, row: Any) -> float:
        if self._fitted and (one := self._admitted(row, -1)) is not None:
            return type(self)._kernel(one, False, _NO_TABLE, np.empty(self._room), *self._state)
        return super().score_one(row)

    def _admitted(self, row: Any, place: int) -> Floats | None:
        """A plain row, checked and scaled. Any other takes the long way, which explains faults."""
        try:
            if type(row) is dict and len(row) == len(names := self._names or ()):
                row = [row[name] for name in names]
            elif not (row.dtype is _FLOAT if type(row) is np.ndarray else type(row) in _PLAIN):
                return None
            one = np.array(row, _FLOAT, order="C", ndmin=2)
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
        centre, unit = self._scale
        return one if one.ndim == 2 and admit(one, centre, unit, self._latest, place) else None

    def _table_columns(self) -> int:
        return 1

    def _run(self, rows: Floats, learn: bool) -> Floats:
        """The kernel's table."""
        table = np.full((len(rows), self._table_columns()), np.nan)
        rows = np.require(rows[:, None] if rows.ndim == 1 else rows, float, ["C", "W"])
        type(self)._kernel(rows, learn, table, np.empty(self._room), *self._state)
        return table

    def _learn(self, rows: Floats) -> None:
        self._run(rows, True)

    def _score(self, rows: Floats) -> Floats:
        return self._run(rows, False)[:, 0]

    def _stream(self, rows: Floats) -> Floats:
        return self._run(rows, True)[:, 0]


def floats(*values: float | None) -> Sequence[float]:
    """A kernel's constants, always of one type. NaN stands for None."""
    return tuple(np.nan if value is None else float(value) for value in values)
