"""The user's own inputs: SDRs from files and arrays. See docs/own-inputs.md."""

from htm.runs.sdrs.matrices import READINGS, AmbiguousSDRs, NotSDRs
from htm.runs.sdrs.reading import SUFFIXES, from_bytes, read_sdrs
from htm.runs.sdrs.recording import SDRs

__all__ = [
    "READINGS",
    "SUFFIXES",
    "AmbiguousSDRs",
    "NotSDRs",
    "SDRs",
    "from_bytes",
    "read_sdrs",
]
