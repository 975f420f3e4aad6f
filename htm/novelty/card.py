"""What a detector says about itself. The page and the docs derive from it, and tests check it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

FAMILIES = {
    "outliers": "Statistical outliers",
    "filters": "Novelty filters and auto-associators",
    "density": "Density and disagreement",
    "change": "Prediction and change",
    "maps": "Self-organising networks",
    "kernels": "Kernel boundaries",
    "attractors": "Attractor memories",
    "others": "Other methods",
    "baselines": "Baselines from outside the survey",
}


@dataclass(frozen=True)
class Failure:
    """A case that the detector gets wrong: one of `EXAMPLES`, and settings to run it with.

    `expect` puts the sentence in figures: it maps "auc", "missed" or "false_alarms" to the range
    in which that falls. Verdicts allow 5% false alarms, or follow the method's `own_threshold`.
    """

    example: str
    sentence: str
    expect: Mapping[str, tuple[float, float]]
    settings: Mapping[str, Any] = field(default_factory=dict)
    own_threshold: bool = False


@dataclass(frozen=True, kw_only=True)
class Card:
    """A detector's idea, equations, source and known failure."""

    title: str
    family: str  # A key of FAMILIES.
    idea: str
    equation: str  # TeX for KaTeX, without dollar signs. Each line is an equation by itself.
    section: str  # Of the survey, with equation numbers. Empty for a method from outside it.
    suits: str  # One of EXAMPLES on which the default settings do well.
    failure: Failure
    recalled: str = ""  # What comes from recall of the literature, and was not checked against it.
    chosen: str = ""  # What is a design choice.
    stand_in: str = ""  # What this replaces, where the survey prints too little to run.
    erratum: str = ""

    def caveats(self) -> dict[str, str]:
        """Each remark that applies, under its heading."""
        remarks = {
            "Stand-in": self.stand_in,
            "Erratum": self.erratum,
            "Recalled, not checked": self.recalled,
            "Design choice": self.chosen,
        }
        return {heading: remark for heading, remark in remarks.items() if remark}
