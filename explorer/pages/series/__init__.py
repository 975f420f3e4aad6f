"""The Data streams tab."""

from explorer.pages.series.tab import SeriesTab

__all__ = ["SeriesTab"]
