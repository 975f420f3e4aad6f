"""Traces: the steps of any sequence memory, ours or another's, as JSON. See docs/traces.md."""

from htm.runs.traces.writing import export, to_bytes

__all__ = ["export", "to_bytes"]
