"""A series and its scores, cut to the rows in view and to about a point a pixel, for series.js."""

import math
from typing import Any

import numpy as np

from explorer.views.novelty.drawing import Window, flat
from htm.novelty.rows import Floats

_COLUMNS = 700
_HEADROOM = 3  # A score strip ends at so many times the threshold's height, so that it shows.


def window(values: Floats, rows: range) -> Window:
    low, high = _extent(values[rows.start : rows.stop])
    margin = 0.08 * (high - low)
    corner = np.array([rows.start - 0.5, low - margin])
    return Window(corner, np.array([len(rows), high - low + 2 * margin]))


def series(values: Floats, rows: range) -> dict[str, Any]:
    frame = window(values, rows)
    heights = [float(frame.low[1]), float(frame.low[1] + frame.span[1])]
    return {"rows": [rows.start, rows.stop], "heights": heights, "line": _line(values, rows, frame)}


def scores(values: Floats, rows: range, threshold: float, normal: int) -> dict[str, Any]:
    low, high = _extent(np.append(values[normal // 2 :], threshold))
    if threshold > low:
        high = min(1.08 * (high - low), _HEADROOM * (threshold - low)) + low
    frame = Window(np.array([rows.start - 0.5, low]), np.array([len(rows), high - low]))
    alarms = np.flatnonzero(values > threshold)
    alarms = alarms[(alarms >= max(rows.start, normal)) & (alarms < rows.stop)]
    firsts = np.unique((alarms - rows.start) * _COLUMNS // len(rows), return_index=True)[1]
    return {
        "heights": [low, high],
        "line": _line(values.clip(low, high), rows, frame),
        "threshold": None if math.isnan(threshold) else (threshold - low) / (high - low),
        "alarms": alarms[firsts].tolist(),
    }


def _extent(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)].clip(-1e150, 1e150)
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    return (low, high) if high - low > 1e-12 * abs(high) else (low, low + max(1.0, abs(low)))


def _line(values: Floats, rows: range, frame: Window) -> list[Any]:
    """Of many rows, the lowest and the highest of each column, so that no spike is lost."""
    places = np.arange(rows.start, rows.stop)
    if (each := math.ceil(len(rows) / _COLUMNS)) > 2:
        blocks = np.pad(places, (0, -len(places) % each), "edge").reshape(-1, each)
        lows = np.nan_to_num(values[blocks], nan=np.inf).argmin(axis=1)
        highs = np.nan_to_num(values[blocks], nan=-np.inf).argmax(axis=1)
        places = np.unique(np.take_along_axis(blocks, np.column_stack([lows, highs]), axis=1))
    return flat(frame.shares(np.column_stack([places, values[places]])))
