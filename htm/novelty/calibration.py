"""From a false-alarm rate to a threshold, by way of scores of normal rows that were not learnt."""

import math
from typing import Any

import numpy as np

from htm.errors import InputError
from htm.fields import brief
from htm.novelty.rows import Floats

FALSE_ALARMS = 0.05


class Calibration:
    """A fresh normal score is as likely to take any one of the n + 1 places among these n.

    >>> nineteen = Calibration(np.arange(19.0))
    >>> nineteen.threshold(0.05), nineteen.threshold(0.1), nineteen.least_rate
    (18.0, 17.0, 0.05)
    """

    def __init__(self, scores: Floats, floor: float = -math.inf) -> None:
        self.floor = floor
        self.scores = np.sort(scores[~np.isnan(scores)].clip(floor))

    @property
    def least_rate(self) -> float:
        """The lowest false-alarm rate that so many scores can vouch for."""
        return 1 / (len(self.scores) + 1)

    def threshold(self, false_alarms: float = FALSE_ALARMS) -> float:
        """The score that at most this share of fresh normal rows will exceed."""
        above = math.floor(checked_rate(false_alarms) * (len(self.scores) + 1) + 1e-9)
        if not above:
            raise InputError(
                f"A false-alarm rate of {false_alarms:g} needs the scores of "
                f"{math.ceil(1 / false_alarms - 1 - 1e-9):,} normal rows, and there are "
                f"{len(self.scores):,}. Give more normal rows, or allow more false alarms."
            )
        return float(self.scores[-min(above, len(self.scores))])

    def reached(self, false_alarms: float = FALSE_ALARMS) -> float:
        """The share of these scores that exceed the threshold. Ties can leave it far lower."""
        return float(np.mean(self.scores > self.threshold(false_alarms)))

    def p_values(self, scores: Floats) -> Floats:
        """For each score, the lowest false-alarm rate at which it counts as novel."""
        at_least = len(self.scores) - np.searchsorted(self.scores, scores)
        return np.where(np.isnan(scores), np.nan, (at_least + 1) * self.least_rate)


def checked_rate(rate: Any) -> float:
    if not isinstance(rate, float | np.floating) or not 0 < rate < 1:
        raise InputError(
            f"false_alarms must be a share between 0 and 1, such as 0.05, not {brief(rate)}."
        )
    return float(rate)
