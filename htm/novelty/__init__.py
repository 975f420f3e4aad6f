"""The detectors of Marsland, "Novelty Detection in Learning Systems" (2002), behind one interface.

>>> ring = EXAMPLES["ring_far"].draw()
>>> detector = DETECTORS["mahalanobis"]().fit(ring.train)
>>> detector.verdict([[1, 0], [3, 3]], false_alarms=0.05).tolist()
[False, True]
"""

from htm.novelty.bases.detector import Detector
from htm.novelty.bases.kinds import PatternDetector, SeriesDetector, SetDetector, VectorDetector
from htm.novelty.bases.online import Online
from htm.novelty.bases.recalling import Recalling
from htm.novelty.calibration import Calibration
from htm.novelty.card import FAMILIES, Card, Failure
from htm.novelty.catalogue import DETECTORS, EXAMPLES
from htm.novelty.examples import Example, Split
from htm.novelty.examples.labelled import LABELLED
from htm.novelty.ranking import Entry, entrants, leaderboard
from htm.novelty.trial import Trial, judge

__all__ = [
    "DETECTORS",
    "EXAMPLES",
    "FAMILIES",
    "LABELLED",
    "Calibration",
    "Card",
    "Detector",
    "Entry",
    "Example",
    "Failure",
    "Online",
    "PatternDetector",
    "Recalling",
    "SeriesDetector",
    "SetDetector",
    "Split",
    "Trial",
    "VectorDetector",
    "entrants",
    "judge",
    "leaderboard",
]
