"""From a detector's scores to a threshold, a verdict and the words for them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from htm.fields import Amount, Choice
from htm.novelty import Calibration
from htm.wording import counted, number

_CUTS = {
    "fresh": "The rate, on unseen data",
    "folds": "The rate, cross-validated",
    "own": "Each method's own rule",
}


def rate_field(percent: float) -> Amount:
    return Amount(
        percent,
        bounds=(0.01, 50),
        softbounds=(0.2, 30),
        label="False alarms, %",
        doc="The share of normal data that may be called novel. It sets the thresholds. Moving it "
        "overrules the methods' own rules.",
    )


def cut_field(*names: str) -> Choice:
    return Choice(
        default=names[0],
        objects={_CUTS[name]: name for name in names},
        label="Threshold from",
        doc="Normal scores turn the false-alarm rate into a threshold. A method's own rule, "
        "where it has one, promises no rate.",
    )


class Cut(NamedTuple):
    threshold: float = math.nan  # NaN while there is none, so that nothing exceeds it.
    note: str = ""
    normal: Any = None  # The scores that it was taken from.


def cut_at(calibration: Calibration, percent: float, asked: str) -> Cut:
    """With too few scores for that rate, the lowest that they can vouch for."""
    if not (count := len(calibration.scores)):
        return Cut()
    rate = max(percent / 100, calibration.least_rate)
    notes = ["By the rate, as it has no rule of its own."] * (asked == "own")
    if rate > percent / 100:
        notes.append(f"With {counted(count, 'normal score')}, the least rate is {share(rate)}.")
    if (threshold := calibration.threshold(rate)) == calibration.floor:
        notes.append("No rate sets it lower than this.")
    return Cut(threshold, " ".join(notes), calibration.scores)


def own_cut(threshold: float) -> Cut:
    return Cut(threshold, "By its own rule, not by the rate.")


def share(fraction: float) -> str:
    """
    >>> share(0.047), share(0.5), share(0.0)
    ('4.7%', '50%', '0%')
    """
    return f"{round(100 * fraction, 1 if fraction < 0.1 else 0):g}%"


def over(scores: Any, cut: Cut) -> float:
    """The share of the scores that raise an alarm."""
    return float(np.mean(scores > cut.threshold))


def verdicts(scores: Any, cut: Cut) -> Any:
    """Empty where there is no score or no threshold."""
    words = np.where(scores > cut.threshold, "novel", "normal")
    return np.where(np.isnan(scores) | math.isnan(cut.threshold), "", words)


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one detector makes of a bench. `shares` are for lessons, and `facts` for the page."""

    model: Any
    cut: Cut = field(default_factory=Cut)
    score: float = math.nan  # Of the probe, the pattern or the latest row.
    shares: Mapping[str, float] = field(default_factory=dict)
    facts: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    chosen: Mapping[str, float] = field(default_factory=dict)

    @property
    def verdict(self) -> str:
        return str(verdicts(np.float64(self.score), self.cut))

    def reading(self) -> dict[str, Any]:
        """For reading.js."""
        sign = ">" if self.verdict == "novel" else "≤"
        compared = f"score {number(self.score)} {sign}\xa0threshold\xa0{number(self.cut.threshold)}"
        return {
            "verdict": self.verdict,
            "compared": compared if self.verdict else "No score yet",
            "facts": [*map(list, self.facts.items())],
            "notes": [note for note in (self.cut.note, *self.notes) if note],
        }
