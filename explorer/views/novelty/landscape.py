"""A grid of scores as a picture: shades on either side of the threshold, and the line between."""

import base64
import math
from typing import Any

import numpy as np
from contourpy import contour_generator

from htm.novelty.rows import Floats

_HUGE = 1e150


def grid(side: int) -> Floats:
    """(side, side, 2) places from corner to corner of a picture, from the bottom up."""
    steps = np.linspace(0, 1, side)
    return np.stack(np.meshgrid(steps, steps), axis=-1)


def painted(scores: Floats, threshold: float) -> dict[str, Any] | None:
    """For plane.js. A level is 0 for the most normal, 128 at the threshold, 255 the most novel.

    Levels go by rank, since no two detectors' scores are on one scale.

    >>> land = painted(np.array([[0.0, 1.0], [10.0, 1000.0]]), 5)
    >>> list(base64.b64decode(land["levels"])), len(land["boundary"])
    ([32, 96, 159, 223], 1)
    """
    if math.isnan(threshold) or np.isnan(scores).all():
        return None
    scores = np.nan_to_num(scores, nan=threshold).clip(-_HUGE, _HUGE)
    novel, levels = scores > threshold, np.zeros(scores.shape)
    for where, start in ((~novel, 0), (novel, 127.5)):
        ordered = np.sort(scores[where])
        ranks = sum(np.searchsorted(ordered, scores[where], side) for side in ("left", "right"))
        levels[where] = start + 127.5 * ranks / max(1, 2 * len(ordered))
    places = grid(len(scores))
    lines = contour_generator(places[..., 0], places[..., 1], scores).lines(threshold)
    return {
        "side": len(scores),
        "levels": base64.b64encode(levels.round().astype(np.uint8).tobytes()).decode(),
        "boundary": [np.asarray(line).round(4).ravel().tolist() for line in lines],
    }
