"""The paper's figures as data: which runs each needs, how it is drawn, and what was published."""

from htm.errors import InputError
from htm.experiments.figures import symbols, taxi
from htm.experiments.figures.figure import Figure, Panel, Published, Reading, Runs
from htm.fields import brief

FIGURES = {figure.name: figure for figure in (*symbols.FIGURES, *taxi.FIGURES, symbols.REBER)}

__all__ = ["FIGURES", "Figure", "Panel", "Published", "Reading", "Runs", "figure_called"]


def figure_called(name: object) -> Figure:
    if not isinstance(name, str) or name not in FIGURES:
        raise InputError(f"No figure is called {brief(name)}. Try: {', '.join(FIGURES)}.")
    return FIGURES[name]
