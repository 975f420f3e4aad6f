"""Traces: the steps of any sequence memory, ours or another's, as JSON. See docs/traces.md."""

import textwrap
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
    "recorder_usage",
    "to_bytes",
]


def recorder_source() -> bytes:
    """The recorder, as a file for users to put beside their own code."""
    return resources.files(__name__).joinpath("recorder.py").read_bytes()


def recorder_usage() -> str:
    """The sample of code in the recorder's docstring.

    >>> recorder_usage().splitlines()[0]
    'from htm_recorder import Recorder'
    """
    paragraphs = recorder_source().decode().replace("\r", "").split('"""')[1].split("\n\n")
    return textwrap.dedent("\n\n".join(part for part in paragraphs if part.startswith(" ")))
