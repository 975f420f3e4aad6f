"""Which rules does another implementation follow? Answered from a trace: see docs/traces.md."""

from htm.runs.diagnosis.findings import PHASES, Finding, SegmentEvidence
from htm.runs.diagnosis.inquiry import diagnose
from htm.runs.diagnosis.results import Diagnosis, Estimate

__all__ = ["PHASES", "Diagnosis", "Estimate", "Finding", "SegmentEvidence", "diagnose"]
