"""Tells a file of several series in long form from one series with a column of categories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from htm.streams.tables import vocabulary
from htm.streams.tables.cells import Cells, Rows
from htm.streams.tables.order import usual_step
from htm.streams.tables.times import Times

BLANK = "(blank)"
JOINER = " + "  # Between the names of columns that name a series together.

_MOST_COLUMNS = 3


@dataclass(frozen=True)
class Grouping:
    """`codes` gives each row's place in `names`, which are in order of first appearance."""

    columns: tuple[str, ...]
    names: list[str]
    codes: Rows

    @classmethod
    def by(cls, cells: Cells) -> "Grouping":
        names, codes = cells.tidied().distinct()
        return cls((cells.name,), [name or BLANK for name in names], codes)

    def crossed(self, other: "Grouping") -> "Grouping":
        pairs = self.codes * len(other.names) + other.codes
        _, first, codes = np.unique(pairs, return_index=True, return_inverse=True)
        names = [
            f"{self.names[self.codes[row]]}, {other.names[other.codes[row]]}"
            for row in np.sort(first)
        ]
        return Grouping(self.columns + other.columns, names, first.argsort().argsort()[codes])

    def rows(self) -> dict[str, Rows]:
        ends = np.cumsum(np.bincount(self.codes))[:-1]
        rows = np.split(np.argsort(self.codes, kind="stable"), ends)
        return dict(zip(self.names, rows, strict=True))


def find_grouping(
    columns: Sequence[Cells], times: Times | None, values: NDArray[np.float64] | None
) -> Grouping | None:
    """The columns that name the series, if there are several. A log of events has no `values`."""
    if not columns:
        return None
    ticks = None if times is None else times.ticks()
    repeats = 0 if ticks is None else _repeats(ticks)
    uneven = times is not None and times.axis is not None and not _is_even(np.sort(times.axis))
    groupings = [
        grouping
        for cells in columns
        if (repeats or uneven or vocabulary.mentions(cells.name, vocabulary.SERIES))
        and not vocabulary.mentions(cells.name, vocabulary.PART_OF_DAY)
        and (cells.texts != cells.texts[0]).any()
        and 2 * len((grouping := Grouping.by(cells)).names) <= len(cells)
        and len(grouping.names) > 1
    ]
    groupings.sort(key=lambda each: (_is_remark(each), not _is_named(each)))
    if ticks is not None and repeats and groupings:
        shared = _sharing_times(groupings, ticks, repeats, strict=values is None)
        if shared:
            return shared
    if values is None:
        return None
    return next((each for each in groupings if _run_apart(each, times, uneven, values)), None)


def _is_named(grouping: Grouping) -> bool:
    return vocabulary.mentions(grouping.columns[0], vocabulary.SERIES) and not _is_remark(grouping)


def _is_remark(grouping: Grouping) -> bool:
    return vocabulary.mentions(grouping.columns[0], vocabulary.REMARK)


def _repeats(keys: Rows) -> int:
    return int(np.count_nonzero(np.diff(np.sort(keys)) == 0))


def _is_even(axis: NDArray[np.generic]) -> bool:
    return usual_step(np.diff(axis)) is not None


def _sharing_times(
    groupings: list[Grouping], ticks: Rows, repeats: int, strict: bool
) -> Grouping | None:
    """The fewest columns within whose groups the times no longer repeat."""

    def left(grouping: Grouping) -> int:
        return _repeats(grouping.codes * ticks.size + ticks)

    def filled(grouping: Grouping) -> float:
        """Of the grid of all times by all series. A column that splits by chance fills little."""
        return ticks.size / (ticks.size - repeats) / len(grouping.names)

    best, remaining, options = None, repeats, groupings
    for _ in range(_MOST_COLUMNS):
        options = [each for each in options if filled(each) >= (0.8 if strict else 0.25)]
        counts = [left(each) for each in options]
        if not options or min(counts) > 0.75 * remaining:
            return None
        best, remaining = options[int(np.argmin(counts))], min(counts)
        if remaining <= 0.1 * repeats:
            sizes = np.bincount(best.codes)
            outside = ticks.size - sizes.max()
            # A few rows marked "corrected" are no series of their own.
            is_minor = outside < (0.25 if _is_remark(best) else 0.01) * ticks.size
            return best if repeats >= outside / 2 and sizes.max() > 2 and not is_minor else None
        first = best
        options = [
            first.crossed(each) if groupings.index(each) > place else each.crossed(first)
            for place in [next(i for i, g in enumerate(groupings) if g.columns[0] in first.columns)]
            for each in groupings
            if each.columns[0] not in first.columns and filled(each) >= 0.25
        ]
    return None


def _run_apart(
    grouping: Grouping, times: Times | None, uneven: bool, values: NDArray[np.float64]
) -> bool:
    """Whether the groups are series although each has times of its own, or there are none."""
    codes, count = grouping.codes, len(grouping.names)
    if _is_remark(grouping) or codes.size < 5 * count:
        return False
    order = np.argsort(codes, kind="stable")
    within = np.diff(codes[order]) == 0
    joins = np.diff(codes) != 0
    stacked = joins.sum() == count - 1
    if times is None or times.axis is None:
        if stacked:
            return _is_named(grouping)
    elif stacked:
        direction = np.sign(np.diff(times.axis))
        starts_again = np.mean(direction[joins] != np.sign(direction[~joins].sum())) > 0.5
        return bool(starts_again) and (uneven or _is_named(grouping))
    elif uneven and joins.mean() > 0.3 and _is_even_within(times.axis[order], within):
        return True
    # Interleaved series zigzag, and are far smoother each by itself.
    together, apart = np.abs(np.diff(values)), np.abs(np.diff(values[order]))[within]
    return _is_named(grouping) and bool(np.nansum(apart) < 0.5 * np.nansum(together))


def _is_even_within(axis: NDArray[np.generic], within: NDArray[np.bool_]) -> bool:
    steps = np.abs(np.diff(axis)[within])
    step = usual_step(steps)
    # Days of the week come round evenly too.
    return step is not None and step < 86_400_000
