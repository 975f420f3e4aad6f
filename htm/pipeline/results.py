"""A pipeline's rows as the columns of an output, the same for the library, command and page."""

from typing import Any

import numpy as np

from htm.memory.kernels.layout import Array
from htm.pipeline.events import EVENT_EVIDENCE, EVENT_METHODS
from htm.pipeline.rows import EVIDENCE, FORECASTS, ROW
from htm.streams import Series

Columns = dict[str, Any]  # By name: an array of numbers, or a list of texts.

_LEADING = ("value", "forecast", "anomaly", "alarm", "evidence")
COLUMNS = tuple(dict.fromkeys([*_LEADING, "lower", "upper", *(ROW.names or ())]))
EVENT_COLUMNS = (*_LEADING, "last_value", "first_order", "first_order_alarm", "raw_anomaly")


class Results:
    """Give it a series' rows in order, in any number of pieces, and then any rows of the future.

    A running total is written as it was read, with its `increment` beside it. Its forecasts are
    the reading of a horizon earlier plus the increments that were forecast since.
    """

    def __init__(self, series: Series, horizon: int) -> None:
        self._series, self._done = series, 0
        self._forecast_sums = np.zeros(len(FORECASTS))
        # For each of the latest rows, the last reading less the sums of the forecasts up to it.
        self._anchors = np.full((horizon, len(FORECASTS)), np.nan)

    def columns(self, rows: Array) -> Columns:
        if self._series.words:
            return self._of_events(rows)
        found = {name: rows[name] for name in COLUMNS} | _evidence(rows, EVIDENCE)
        if self._series.running_total:
            found |= self._as_totals(rows)
        self._done += rows.size
        return found

    def _of_events(self, rows: Array) -> Columns:
        words = np.array([*self._series.words, ""], object)
        found = {name: rows[name] for name in EVENT_COLUMNS} | _evidence(rows, EVENT_EVIDENCE)
        for name in ("value", *EVENT_METHODS):
            found[name] = words[np.nan_to_num(rows[name], nan=-1).astype(int)].tolist()
        return found

    def _as_totals(self, rows: Array) -> Columns:
        readings = np.full(rows.size, np.nan)
        known = self._series.values[self._done : self._done + rows.size]
        readings[: known.size] = known
        forecasts = np.column_stack([rows[name] for name in FORECASTS])
        sums = np.vstack([self._forecast_sums, np.nan_to_num(forecasts)]).cumsum(axis=0)
        horizon = len(self._anchors)
        anchors = np.vstack([self._anchors, readings[:, None] - sums[1:]])
        places = np.arange(len(anchors))
        anchors = anchors[np.maximum.accumulate(np.where(np.isnan(anchors[:, 0]), 0, places))]
        totals = anchors[:-horizon] + sums[:-1] + forecasts
        self._forecast_sums, self._anchors = sums[-1], anchors[-horizon:]
        made = dict(zip(FORECASTS, totals.T, strict=True))
        return made | {"value": readings, "increment": rows["value"]}


def _evidence(rows: Array, names: tuple[str, ...]) -> Columns:
    return {"evidence": [names[place] for place in rows["evidence"].tolist()]}
