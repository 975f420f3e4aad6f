"""Tells a file of several series in long form from one series with a column of categories."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from htm.streams.tables import vocabulary
from htm.streams.tables.cells import Cells, Mask, Rows
from htm.streams.tables.dates import DAY_MS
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

    def rows(self, kept: Mask) -> dict[str, Rows]:
        """The places of each series' rows among those that are kept."""
        codes = self.codes[kept]
        ends = np.cumsum(np.bincount(codes, minlength=len(self.names)))[:-1]
        groups = np.split(np.argsort(codes, kind="stable"), ends)
        return {name: rows for name, rows in zip(self.names, groups, strict=True) if rows.size}


def find_grouping(
    columns: Sequence[Cells], times: Times | None, values: NDArray[np.float64] | None
) -> Grouping | None:
    """The columns that name the series, if there are several. A log of events has no `values`."""
    columns = [
        cells
        for cells in columns
        if not vocabulary.is_called(cells.name, f"{vocabulary.CALENDAR} {vocabulary.SHIFT}")
        and (values is not None or _is_named(cells.name))
        and (cells.texts != cells.texts[0]).any()
    ]
    if not columns:
        return None
    axis = None if times is None else times.axis
    steps = np.diff(np.sort(axis[~times.missing])) if times and axis is not None else np.array([])
    step = usual_step(steps)
    # One row at nearly every step of a steady clock is one series, whatever the other columns say.
    steady = step is not None and steps.all() and steps.mean() < 1.5 * step
    groupings = [Grouping.by(each) for each in columns if not steady or _is_named(each.name)]
    groupings = [each for each in groupings if 1 < len(each.names) <= len(columns[0]) / 2]
    groupings.sort(key=lambda g: (_is_remark(g), not _is_named(g.columns[0]), len(g.names)))
    if groupings and times and not steady:
        ticks, order = times.ticks(), [cells.name for cells in columns]
        # Names say more than numbers that stand for the same.
        worded = [each for each in groupings if not each.names[0].isdecimal()]
        for options in [worded, groupings] if 0 < len(worded) < len(groupings) else [groupings]:
            if shared := _sharing_times(options, ticks, order):
                return shared
    if values is None:
        return None
    apart = (
        each for each in groupings if not _is_remark(each) and _run_apart(each, axis, step, values)
    )
    return next(apart, None)


def _is_named(column: str) -> bool:
    mentions = functools.partial(vocabulary.mentions, column)
    return mentions(vocabulary.SERIES) and not mentions(vocabulary.REMARK)


def _is_remark(grouping: Grouping) -> bool:
    return vocabulary.mentions(grouping.columns[0], vocabulary.REMARK)


def _sharing_times(groupings: list[Grouping], ticks: Rows, order: list[str]) -> Grouping | None:
    """The fewest columns within whose groups the times no longer repeat."""
    times = int(ticks.max()) + 1
    if not (repeats := ticks.size - times):
        return None

    def repeats_within(grouping: Grouping) -> int:
        return int(np.count_nonzero(np.diff(np.sort(grouping.codes * times + ticks)) == 0))

    def fills_grid(grouping: Grouping) -> bool:
        """Of all times by all series. A column that tells rows apart by chance fills little."""
        return ticks.size >= 0.3 * times * len(grouping.names)

    groupings = options = list(filter(fills_grid, groupings))
    chosen: list[Grouping] = []
    left = repeats
    while left > 0.1 * repeats:
        counts = [repeats_within(each) if fills_grid(each) else left for each in options]
        if len(chosen) == _MOST_COLUMNS or min(counts, default=left) > 0.75 * left:
            return None
        left, best = min(counts), options[np.argmin(counts)]
        chosen.append(groupings.pop(np.argmin(counts)))
        options = [best.crossed(each) for each in groupings if left > 0.1 * repeats]

    chosen.sort(key=lambda each: order.index(each.columns[0]))
    best = functools.reduce(Grouping.crossed, chosen)
    largest = np.bincount(best.codes).max()
    others = ticks.size - largest
    # A few rows marked "corrected" are no series of their own.
    is_minor = others < (0.25 if _is_remark(best) else 0.01) * ticks.size
    return best if repeats >= others / 2 and largest > 2 and not is_minor else None


def _run_apart(
    grouping: Grouping, axis: NDArray[Any] | None, step: float | None, values: NDArray[np.float64]
) -> bool:
    """Whether the groups are series although each has times of its own, or there are none."""
    codes, count, named = grouping.codes, len(grouping.names), _is_named(grouping.columns[0])
    if codes.size < 5 * count:
        return False
    joins = np.diff(codes) != 0
    if joins.sum() == count - 1:  # Stacked, if the time starts again at the joins.
        if axis is None:
            return named
        direction = np.sign(np.diff(axis))
        return bool(np.mean(direction[joins] == -np.sign(direction[~joins].sum())) > 0.5)
    order = np.argsort(codes, kind="stable")
    within = np.diff(codes[order]) == 0
    if axis is not None and joins.mean() > 0.3:  # Polled in turn, each on a steady clock.
        own = usual_step(np.abs(np.diff(axis[order])[within]))
        if own is not None and 2 * count * (step or 0) < own < DAY_MS:
            return True
    # Interleaved series zigzag, and are far smoother each by itself.
    together, apart = np.abs(np.diff(values)), np.abs(np.diff(values[order]))[within]
    return named and bool(np.nansum(apart) < 0.5 * np.nansum(together))
