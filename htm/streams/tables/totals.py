"""Recognises sums: a column that is a running total, and a row that adds up others."""

import re

import numpy as np
from numpy.typing import NDArray

from htm.streams.tables import vocabulary
from htm.streams.tables.cells import Cells, Mask
from htm.streams.tables.dates import DAY_MS
from htm.streams.tables.order import usual_step
from htm.streams.tables.times import Times
from htm.streams.tables.vocabulary import mentions

Floats = NDArray[np.float64]

_TOTAL = r"(grand |sub-?)?totale?s?|sum(me|a)?|gesamt(summe)?|insgesamt|totaal|итого|合計|合计"
_TOTAL_LABEL = re.compile(rf"({_TOTAL})\s*:?", re.I)
_SUMMARY_LABEL = re.compile(
    rf"(.* )?({_TOTAL}|average|avg|mean|median|min(imum)?|max(imum)?|count|mittelwert)\b.*", re.I
)
_ROUNDING = 1e-3  # By which a total may differ from the sum of its rounded parts.


def is_running_total(values: Floats, times: Times | None, name: str) -> bool:
    """Whether the values only ever add uneven amounts, apart from starting again.

    Prices and populations may never fall either, so `name` settles what the values cannot.
    """
    readings = values[~np.isnan(values)]
    steps = np.diff(readings)
    rises, falls = np.count_nonzero(steps > 0), steps < 0
    if rises < max(5, 3 * falls.sum()) or readings.min() < 0:
        return False
    added = steps[~falls]
    after, before = readings[1:][falls], readings[:-1][falls]
    halved = after < before / 2
    resets = halved & (after <= 2 * np.quantile(added[added > 0], 0.95))
    # A long record may have a corrected reading, or a new meter that does not start at 0.
    allowed = readings.size // 200
    if (~halved).sum() > allowed or (halved & ~resets).sum() > allowed + 1:
        return False
    if np.ptp(added) <= 1e-6 * added.max():  # An index, a ramp or a sawtooth.
        return False
    if mentions(name, vocabulary.CUMULATIVE) or "_total" in name:
        return True
    likely = mentions(name, vocabulary.METERED) or (
        rises >= 12 and (resets.any() or not _is_monthly_or_slower(times))
    )
    is_level = mentions(name, vocabulary.LEVEL)
    return bool(likely and not is_level and _are_amounts(added, readings[1:][~falls]))


def _is_monthly_or_slower(times: Times | None) -> bool:
    if times is None or times.wall is None or times.axis is None:
        return False
    known = times.axis[~times.missing]
    return bool(known.size and np.ptp(known) >= 27 * DAY_MS * (known.size - 1))


def _are_amounts(added: Floats, readings: Floats) -> bool:
    """Whether the increments vary of their own accord, and are not a trend with noise on it."""
    if np.mean(added == 1) > 0.9:  # Row numbers, of which some were left out.
        return False
    if np.mean(added == 0) > 0.2:  # Trends do not stand still, but stairs do.
        rises = np.flatnonzero(added)
        return bool(
            usual_step(np.diff(rises)) in (None, 1) or np.ptp(added[rises]) > 1e-6 * added.max()
        )
    added = np.clip(added, *np.quantile(added, [0.02, 0.98])) / added.max()
    if added.std() <= 0.005 * added.mean():
        return False
    readings = readings / readings.max()
    with_level = np.corrcoef(added, readings)[0, 1]
    rates = added / np.maximum(readings, 1e-9)
    compounds = with_level > 0.5 and rates.std() / rates.mean() < 0.8 * added.std() / added.mean()
    if compounds or with_level < -0.8:  # Growth that feeds on itself, or that levels off.
        return False
    # Noise on a level is taken back by the next step, which correlates the two by -0.5.
    varying = added - added.mean()
    return bool(varying[1:] @ varying[:-1] > -0.3 * (varying @ varying))


def unlabelled_totals(values: Floats, times: Times | None) -> Mask:
    """Rows that equal the sum of the others, or of those since the last such row.

    Only a row with no time, or the first or last row, is suspected.
    """
    found = np.zeros(values.size, bool)
    if values.size < 5:
        return found
    amounts = np.nan_to_num(values)
    timeless = times.missing if times else found.copy()
    if (breaks := np.flatnonzero(timeless)).size:
        sums = np.diff(np.cumsum(np.where(timeless, 0, amounts))[breaks], prepend=0)
        several = np.diff(np.cumsum(amounts != 0)[breaks], prepend=0) > 3
        found[breaks] = several & np.isclose(amounts[breaks], sums, _ROUNDING, 0)
    if timeless[-1] and (data := amounts[~timeless]).size > 3:  # An average may stand there too.
        foot = np.flatnonzero(~timeless)[-1] + 1
        for summary in filter(None, (data.sum(), data.mean())):
            found[foot:] |= np.isclose(amounts[foot:], summary, _ROUNDING, 0)
    for end in (-1, 0):
        others = ~found
        others[end] = False
        if (rest := amounts[others]).size > 3 and abs(amounts[end]) > 3 * np.abs(rest).max():
            tolerance = 1e-9 if _has_own_time(times, end) else _ROUNDING
            found[end] |= np.isclose(amounts[end], rest.sum(), tolerance, 0)
    return found


def _has_own_time(times: Times | None, row: int) -> bool:
    if times is None or times.missing[row]:
        return False
    return times.axis is None or np.count_nonzero(times.axis == times.axis[row]) == 1


def labelled_totals(labels: Cells) -> Mask:
    texts, codes = labels.distinct()
    return np.array([bool(_TOTAL_LABEL.fullmatch(text)) for text in texts], bool)[codes]


def is_summary(time_text: str) -> bool:
    """Whether what stands in the place of a time says that the row sums up others."""
    return bool(_SUMMARY_LABEL.fullmatch(time_text[:60]))
