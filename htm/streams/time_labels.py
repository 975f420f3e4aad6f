"""The times of a series as text, and the times that would follow its last row."""

import numpy as np
from numpy.typing import NDArray

from htm.streams.series import Series

_RECENT = 60  # Rows, from which the time step is taken.
_UTC = "+00:00"


def iso_texts(times: NDArray[np.datetime64]) -> list[str]:
    """
    >>> iso_texts(np.array(["2024-01-31T12:00", "NaT"], "M8[ms]"))
    ['2024-01-31 12:00:00', '']
    """
    texts = np.datetime_as_string(times).tolist()
    return ["" if text == "NaT" else text.replace("T", " ").removesuffix(".000") for text in texts]


def time_labels(series: Series, start: int, stop: int) -> list[str]:
    """Of these rows, which may run on past the last. Without times they are the rows' numbers."""
    if series.labels is None and series.times is None:
        return list(map(str, range(start, stop)))
    if series.labels is not None:
        known = series.labels[start:stop].tolist()
    else:
        known = iso_texts(series.times[start:stop])  # type: ignore[index]
    if stop <= len(series):
        return known
    return known + _following_labels(series, stop - len(series))[max(0, start - len(series)) :]


def following_times(times: NDArray[np.datetime64], n: int) -> NDArray[np.datetime64]:
    """By the calendar if the latest times keep to it (months, weekdays), else by their usual step.

    >>> months = np.array(["2024-01-31", "2024-02-29", "2024-03-31"], "M8[ms]")
    >>> iso_texts(following_times(months, 2))
    ['2024-04-30 00:00:00', '2024-05-31 00:00:00']
    """
    recent = np.unique(times[-_RECENT:])
    recent = recent[~np.isnat(recent)]
    if recent.size < 2:
        return np.full(n, "NaT", "M8[ms]")
    steps, day, ahead = np.sort(np.diff(recent)), np.timedelta64(1, "D"), np.arange(1, n + 1)
    step, last, dates = steps[steps.size // 2], recent[-1], recent.astype("M8[D]")
    if step == day and last - recent[0] >= 14 * day and np.is_busday(dates).all():
        return np.busday_offset(dates[-1], ahead) + (last - dates[-1])
    if every := round(step / day / 30.44):
        for start in (0, 1):  # The same day from the month's start, or from the next one's.
            months = recent.astype("M8[M]") + np.timedelta64(start, "M")
            if np.ptp(offsets := recent - months) == np.timedelta64(0, "ms"):
                return months[-1] + (every * ahead).astype("m8[M]") + offsets[-1]
    return last + step * ahead


def _following_labels(series: Series, n: int) -> list[str]:
    labels = [] if series.labels is None else series.labels[-_RECENT:].tolist()
    if series.times is not None and not labels:
        return iso_texts(following_times(series.times, n))
    if series.times is not None and labels[-1].endswith(_UTC):
        zone = series.times[-1] - np.datetime64(labels[-1].removesuffix(_UTC))
        return [text and text + _UTC for text in iso_texts(following_times(series.times, n) - zone)]
    try:
        numbers = np.array(labels, float)
    except ValueError:
        numbers = np.empty(0)
    if numbers.size < 2:
        return [f"{labels[-1]} + {ahead}" for ahead in range(1, n + 1)]
    step = np.median(np.diff(numbers))
    return [f"{numbers[-1] + ahead * step:.12g}" for ahead in range(1, n + 1)]
