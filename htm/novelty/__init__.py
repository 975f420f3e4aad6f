"""The detectors of Marsland, "Novelty Detection in Learning Systems" (2002), behind one interface.

>>> ring = EXAMPLES["ring_far"].draw()
>>> detector = DETECTORS["mahalanobis"]().fit(ring.train)
>>> detector.verdict([[1, 0], [3, 3]], false_alarms=0.05).tolist()
[False, True]
"""

from htm.novelty.calibration import Calibration
from htm.novelty.card import FAMILIES, Card, Failure
from htm.novelty.catalogue import DETECTORS, EXAMPLES
from htm.novelty.detector import Detector
from htm.novelty.examples import Example, Split
from htm.novelty.kinds import PatternDetector, SeriesDetector, SetDetector, VectorDetector
from htm.novelty.labelled import LABELLED
from htm.novelty.online import Online
from htm.novelty.ranking import Entry, entrants, leaderboard
from htm.novelty.recalling import Recalling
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
