"""Which rules does another implementation follow? Answered from a trace: see docs/traces.md."""

from htm.runs.diagnosis.findings import PHASES, Cause, Finding, SegmentEvidence
from htm.runs.diagnosis.inquiry import diagnose
from htm.runs.diagnosis.results import CHECKED_RULES, Diagnosis, Estimate

__all__ = [
    "CHECKED_RULES",
    "PHASES",
    "Cause",
    "Diagnosis",
    "Estimate",
    "Finding",
    "SegmentEvidence",
    "diagnose",
]
