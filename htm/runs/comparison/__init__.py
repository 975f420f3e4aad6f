"""Two sets of rules on one stream: how far apart they get, where they part, and why.

See docs/paper-vs-code.md.
"""

from htm.runs.comparison.accounts import STAGES, Account
from htm.runs.comparison.causes import Cause, Flip
from htm.runs.comparison.differences import LEVEL_LABELS, Difference
from htm.runs.comparison.distance import Distance, Split
from htm.runs.comparison.gallery import GALLERY, Scenario
from htm.runs.comparison.log import LEVELS
from htm.runs.comparison.pair import SEARCH_STEPS, Comparison
from htm.runs.comparison.plan import Plan

__all__ = [
    "GALLERY",
    "LEVELS",
    "LEVEL_LABELS",
    "SEARCH_STEPS",
    "STAGES",
    "Account",
    "Cause",
    "Comparison",
    "Difference",
    "Distance",
    "Flip",
    "Plan",
    "Scenario",
    "Split",
]
