"""Online detectors whose rows all go through one kernel, singly or in bulk."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, ClassVar

import numpy as np

from htm.compiled import entry_point
from htm.novelty.bases.online import Online
from htm.novelty.kernels.common import admit
from htm.novelty.rows import Floats

_NO_TABLE = np.empty((0, 1))
_NUMBERS = frozenset({float, np.float64, int})


def _bound(kernel: Any, *arguments: Any) -> Callable[[], Any]:
    return partial(entry_point(kernel, *arguments), *arguments)


def _writable(thing: Any) -> Any:
    """Kernels take no read-only arrays, such as joblib maps from a file."""
    return np.require(thing, requirements=["W", "E"]) if isinstance(thing, np.ndarray) else thing


class _Lane:
    """A place for one row, with the kernels bound to it. It spares most of a call's cost."""

    def __init__(self, detector: "KernelDriven") -> None:
        one, work = np.empty((1, detector._columns)), np.empty(detector._room)
        self._row, self._length = one[0], detector._columns
        self._places = {
            shape: one.reshape(shape) for shape in (one[0].shape, detector._grid) if shape
        }
        self._names = itemgetter(*detector._names) if detector._names else None
        given = one, *detector._scale, detector.kind == "patterns", detector._latest
        self._admit = partial(entry_point(admit, *given, 0), *given)
        self.score, self.learn = (
            _bound(type(detector)._kernel, one, learn, _NO_TABLE, work, *detector._state)
            for learn in (False, True)
        )

    def takes(self, row: Any, place: int) -> bool:
        """Whether the row is plain and sound. Any other goes the long way, for its error."""
        form = type(row)
        try:
            if form is np.ndarray and row.dtype.kind in "fiub":
                self._places[row.shape][...] = row
            elif form in _NUMBERS and self._length == 1:
                self._row[0] = row
            elif (form is list or form is tuple) and len(row) == self._length:
                self._row[:] = row
            elif form is dict and self._names and len(row) == self._length:
                self._row[:] = self._names(row)
            else:
                return False
        except (KeyError, TypeError, ValueError, OverflowError):
            return False
        return self._admit(place)


class KernelDriven(Online):
    """`_begin` sets `_state`, the kernel's last arguments, and `_room`, the scratch it needs."""

    _kernel: ClassVar[Callable[..., float]]  # See `htm.novelty.kernels`.
    _state: tuple[Any, ...]
    _room = 0

    def learn_one(self, row: Any) -> None:
        own = self.__dict__  # Assigning in the usual way takes as long as a kernel.
        plain = self._fitted and (seen := own["_seen"]) + 1 != self._review
        if plain and self._quickly(row, seen % self.kept_rows) is not None:
            own["_seen"], own["_calibration"] = seen + 1, None
        else:
            super().learn_one(row)

    def score_one(self, row: Any) -> float:
        score = self._quickly(row, -1) if self._fitted else None
        return super().score_one(row) if score is None else score

    def __getstate__(self) -> dict[str, Any]:
        """`_state` names the arrays that are attributes too, since joblib would part the two."""
        own = dict(super().__getstate__())
        names = {id(each): name for name, each in own.items() if isinstance(each, np.ndarray)}
        own["_state"] = tuple(names.get(id(each), each) for each in own.get("_state", ()))
        return own | {"_lanes": []}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        own = {name: _writable(each) for name, each in stored.items()}
        state = (own[each] if isinstance(each, str) else _writable(each) for each in own["_state"])
        super().__setstate__(own | {"_state": tuple(state)})

    def _quickly(self, row: Any, place: int) -> float | None:
        """Score the row. Unless `place` is −1, also learn it, and keep it there."""
        lanes, score = self._lanes, None
        try:
            lane = lanes.pop()
        except IndexError:
            lane = _Lane(self)
        if lane.takes(row, place):
            score = lane.score() if place < 0 else lane.learn()
        lanes.append(lane)
        return score

    def _keep(self, rows: Floats) -> None:
        super()._keep(rows)
        self._lanes: list[_Lane] = []  # Those not in use, so that two threads never score in one.

    def _table_columns(self) -> int:
        return 1

    def _run(self, rows: Floats, learn: bool, noting: bool = True) -> Floats:
        """The kernel's table."""
        table = np.full((len(rows), self._table_columns()), np.nan) if noting else _NO_TABLE
        rows = np.require(rows[:, None] if rows.ndim == 1 else rows, float, ["C", "W"])
        type(self)._kernel(rows, learn, table, np.empty(self._room), *self._state)
        return table

    def _learn(self, rows: Floats) -> None:
        self._run(rows, True, noting=False)

    def _score(self, rows: Floats) -> Floats:
        return self._run(rows, False)[:, 0]

    def _stream(self, rows: Floats) -> Floats:
        return self._run(rows, True)[:, 0]


def floats(*values: float | None) -> Sequence[float]:
    """A kernel's constants, always of one type. NaN stands for None."""
    return tuple(np.nan if value is None else float(value) for value in values)
