"""Runs of a whole pipeline on a series: recipes, going back, injections, files and links."""

from htm.runs.series import formats
from htm.runs.series.gallery import GALLERY
from htm.runs.series.injections import INJECTIONS, Injection
from htm.runs.series.recipe import SeriesEdit, SeriesRecipe
from htm.runs.series.run import EventRun, SeriesRun, open_run
from htm.runs.series.source import Source

__all__ = [
    "GALLERY",
    "INJECTIONS",
    "EventRun",
    "Injection",
    "SeriesEdit",
    "SeriesRecipe",
    "SeriesRun",
    "Source",
    "formats",
    "open_run",
]
