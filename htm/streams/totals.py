"""A meter's readings as the amounts that were added between them."""

import numpy as np
from numpy.typing import NDArray

_LONGEST_SPAN = 4  # In rows. An average over more says too little about the latest of them.
_RECENT = 200  # Rows, that give the usual time step and the usual increments.


def increments(
    totals: NDArray[np.float64], times: NDArray[np.datetime64] | None = None
) -> NDArray[np.float64]:
    """What each row added to the total, or NaN where that cannot be known.

    After a few blank or absent rows it is their average. A fall to under half is a reset. The
    reading after it counts as the increment only if it is like the recent ones, since a meter
    may also roll over, or be replaced by one that does not start at 0.

    >>> increments(np.array([10, 12, 15, np.nan, 19, 2, 500, 100])).tolist()
    [nan, 2.0, 3.0, nan, 2.0, 2.0, 498.0, 100.0]
    """
    rows = np.flatnonzero(~np.isnan(totals))
    before, after = totals[rows[:-1]], totals[rows[1:]]
    spans = np.diff(rows).astype(float)
    if times is not None:
        spans = np.fmax(spans, _steps_between(times, rows))
    resets = (before > 0) & (after < before / 2)
    added = np.where(resets | (spans > _LONGEST_SPAN), np.nan, (after - before) / spans)
    ordinary = added.copy()
    for place in np.flatnonzero(resets & (spans == 1)):
        recent = ordinary[max(0, place - _RECENT) : place]
        least, most = (each.reduce(recent, initial=np.nan) for each in (np.fmin, np.fmax))
        if least <= after[place] <= most:
            added[place] = after[place]
    found = np.full(totals.size, np.nan)
    found[rows[1:]] = added
    return found


def _steps_between(times: NDArray[np.datetime64], rows: NDArray[np.intp]) -> NDArray[np.float64]:
    """How many usual time steps lie between each of these rows and the next. NaN if unknown."""
    unit = np.timedelta64(1, "ms")
    first_steps = np.diff(times[:_RECENT]) / unit
    if not (first_steps > 0).any():
        return np.full(max(rows.size - 1, 0), np.nan)
    usual = np.median(first_steps[first_steps > 0])
    return np.round(np.diff(times[rows]) / unit / usual)
