"""Standard settings and inputs that exercise every rule of a temporal memory. See docs/exam.md."""

import json
from importlib import resources
from typing import Literal

from htm.runs import traces
from htm.runs.exam.questions import SETTINGS, steps

DRIVER_NAME, INPUTS_NAME = "htm_exam.py", "htm_exam.json"
_TELLING_STEPS = 20  # No other trace begins with as many of the same inputs.

__all__ = ["DRIVER_NAME", "INPUTS_NAME", "SETTINGS", "attempt", "files", "steps"]


def files() -> dict[str, bytes]:
    """All that someone needs to sit the exam, by file name. None of it imports `htm`."""
    listed = ",\n".join(json.dumps(step) for step in steps())
    return {
        DRIVER_NAME: resources.files(__name__).joinpath("driver.py.txt").read_bytes(),
        INPUTS_NAME: f'{{"settings": {json.dumps(SETTINGS)},\n"steps": [\n{listed}\n]}}\n'.encode(),
        traces.RECORDER_NAME: traces.recorder_source(),
    }


def attempt(case: traces.Case) -> Literal["whole", "incomplete", "altered"] | None:
    """How much of the exam a case is. None if it does not even begin with the exam's inputs.

    It is incomplete if it ends early or lacks states, and altered if settings or inputs differ.
    """
    shown = [(step.columns.tolist(), step.learn) for step in case.steps]
    given = [(step["columns"], step["learn"]) for step in steps()]
    if shown[:_TELLING_STEPS] != given[:_TELLING_STEPS]:
        return None
    if shown != given[: len(shown)] or not SETTINGS.items() <= case.params.items():
        return "altered"
    recorded = all(step.after is not None for step in case.steps)
    return "whole" if recorded and len(shown) == len(given) else "incomplete"
