"""Diagnose: load a trace of another implementation, and see which rules it follows."""

from explorer.pages.diagnose.panel import DiagnosePanel

__all__ = ["DiagnosePanel"]
