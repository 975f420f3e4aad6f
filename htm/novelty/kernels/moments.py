"""No series kernel is told the series' scale. Each keeps fading moments `m` of the past values.

A row is one value. Column 1 of a table is the value that the detector expects or assigns.
"""

import math

from htm.compiled import inner
from htm.novelty.rows import Floats

# Of the values, and of the changes from one to the next.
SEEN, LAST, MEAN, VARIANCE, LAST_CHANGE, CHANGE_SQUARE, CHANGE_PRODUCT, MOMENTS = range(8)
READY = 10  # Values, before the moments mean anything.
MEMORY = 1_000.0  # Values.
WILD = 10.0  # Deviations. A value further out counts as this, lest it deafen a detector for long.


@inner
def tamed(value: float, square: float, seen: float) -> float:
    limit = WILD * math.sqrt(square) if square and seen > READY else math.inf
    return max(-limit, min(value, limit))


@inner
def track(m: Floats, value: float) -> None:
    if m[SEEN]:
        rate = 1 / min(m[SEEN], MEMORY)
        gap = tamed(value - m[MEAN], m[VARIANCE], m[SEEN])
        change = tamed(value - m[LAST], m[CHANGE_SQUARE], m[SEEN])
        m[MEAN] += gap / min(m[SEEN] + 1, MEMORY)
        m[VARIANCE] += rate * (gap * gap - m[VARIANCE])
        m[CHANGE_SQUARE] += rate * (change * change - m[CHANGE_SQUARE])
        m[CHANGE_PRODUCT] += rate * (change * m[LAST_CHANGE] - m[CHANGE_PRODUCT])
        m[LAST_CHANGE] = change
    else:
        m[MEAN] = value
    m[SEEN], m[LAST] = m[SEEN] + 1, value


@inner
def deviation_of(square: float, m: Floats, value: float) -> float:
    """Never below rounding, so that a flat series gives finite scores."""
    return math.sqrt(square) + 1e-12 * max(abs(value), abs(m[MEAN])) + 1e-100
