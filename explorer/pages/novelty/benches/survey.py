"""What one fitted detector makes of a cloud and the plane around it, whatever its threshold."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.pages.novelty.benches.clouds import Cloud
from explorer.pages.novelty.benches.verdicts import Cut, Outcome, over, share
from explorer.views.novelty import drawing, landscape
from htm.novelty import Detector, shapes
from htm.novelty.rows import Floats

COARSE, FINE = 56, 144  # The sides of the grid that is drawn at once, and of the one that follows.
_FINE_BANDS = 8


class Learner:
    """An online detector on its way through the rows, in the order of its own `fit`."""

    def __init__(self, detector: Any, rows: Floats) -> None:
        self.order = detector.order(len(rows))
        self._detector, self._rows = detector, rows
        self._step: int | None = None

    def at(self, step: int) -> Detector:
        """Going back learns again from the start, which is quick enough to need no checkpoint."""
        if self._step is None or step < self._step:
            self._detector.begin(self._rows)
            self._step = 0
        self._detector.learn(self._rows[self.order[self._step : step]])
        self._step = step
        return self._detector


@dataclass(eq=False)
class Survey:
    """`normal` and `novel` are the scores of the test points. A detector of sets has no `grid`."""

    detector: Any
    cloud: Cloud
    normal: Floats
    novel: Floats
    inside: dict[str, Any]
    grid: Floats | None

    @classmethod
    def of(cls, detector: Detector, cloud: Cloud, learnt: Any) -> Self:
        """`learnt` are the numbers of the points met so far, or None once learning is over."""
        normal, novel = (detector.novelty(rows) for rows in (cloud.normal, cloud.novel))
        inside = drawing.insides(detector.insides(), cloud.window)
        inside |= {} if learnt is None else drawing.progress(learnt, len(cloud.train))
        survey = cls(detector, cloud, normal, novel, inside, None)
        if detector.kind != "sets":
            survey.grid = survey._scores_at(landscape.grid(COARSE))
        return survey

    def sharpening(self) -> Iterator[int]:
        """Puts a finer grid in place, a band at a time."""
        if self.grid is not None:
            bands = []
            for band in np.array_split(landscape.grid(FINE), _FINE_BANDS):
                bands.append(self._scores_at(band))
                yield len(bands)
            self.grid = np.vstack(bands)

    def _scores_at(self, shares: Floats) -> Floats:
        places = self.cloud.window.places(shares.reshape(-1, 2))
        return self.detector.novelty(places).reshape(shares.shape[:2])

    def score(self, met: Floats) -> float:
        whole = self.detector.kind == "sets"
        return self.detector.compare(met) if whole else float(self.detector.novelty(met)[0])

    def meeting(self, met: Floats) -> dict[str, Any]:
        """The insides as they meet the probe, less the shapes that are there without it."""
        carried = [shapes.Points("The set", met)] if len(met) > 1 else []
        inside = drawing.insides([*carried, *self.detector.insides(met)], self.cloud.window)
        return inside | {"shapes": [s for s in inside["shapes"] if s not in self.inside["shapes"]]}

    def mistake(self, cut: Cut, false_alarm: bool) -> tuple[float, ...] | None:
        """A test point that it gets wrong, in one way or the other."""
        wrong = self.cloud.novel[~(self.novel > cut.threshold)]
        if false_alarm:
            wrong = self.cloud.normal[self.normal > cut.threshold]
        return tuple(wrong[0].tolist()) if len(wrong) and self.grid is not None else None

    def outcome(self, cut: Cut, score: float, tested: bool) -> Outcome:
        shares, facts = {}, {}
        if len(self.normal):
            shares["false_alarms"] = over(self.normal, cut)
            facts["False alarms on new normal points"] = share(shares["false_alarms"])
        if len(self.novel):
            shares["found"] = over(self.novel, cut)
            facts |= {"Novel test points found": share(shares["found"])} if tested else {}
        notes = self.detector.notes
        if self.grid is None:
            notes.append("It judges a whole set, which the probe carries. So it has no landscape.")
        facts = {} if math.isnan(cut.threshold) else facts
        return Outcome(self.detector, cut, score, shares, facts, tuple(notes), self.detector.chosen)
