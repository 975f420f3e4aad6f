"""Traces: the steps of any sequence memory, ours or another's, as JSON. See docs/traces.md."""

from importlib import resources

from htm.runs.traces.cases import Case
from htm.runs.traces.reading import MAX_MEGABYTES, from_bytes, read
from htm.runs.traces.writing import export, to_bytes

RECORDER_NAME = "htm_recorder.py"

__all__ = [
    "MAX_MEGABYTES",
    "RECORDER_NAME",
    "Case",
    "export",
    "from_bytes",
    "read",
    "recorder_source",
    "to_bytes",
]


def recorder_source() -> bytes:
    """The recorder, as a file for users to put beside their own code."""
    return resources.files(__name__).joinpath("recorder.py").read_bytes()
