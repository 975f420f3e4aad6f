"""Every known disagreement between paper and code, each with a run that shows it."""

from htm.fields import brief
from htm.runs.comparison.gallery.scenario import Scenario
from htm.runs.comparison.gallery.switches import SWITCHES
from htm.runs.comparison.gallery.traps import TRAPS
from htm.runs.comparison.gallery.values import VALUES

__all__ = ["GALLERY", "GROUPS", "Scenario", "scenario"]

GROUPS = {"Traps": TRAPS, "Rules": SWITCHES, "Values": VALUES}
GALLERY = {entry.name: entry for entries in GROUPS.values() for entry in entries}


def scenario(name: str) -> Scenario:
    if name not in GALLERY:
        raise ValueError(f"No scenario is called {brief(name)}. Try: {', '.join(GALLERY)}.")
    return GALLERY[name]
