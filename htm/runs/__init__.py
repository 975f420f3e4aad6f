"""Experiments with a sequence memory: recipes, going back in time, comparing and diagnosing."""

from htm.runs import formats
from htm.runs.adoption import adopt
from htm.runs.budget import Budget, OverBudgetError
from htm.runs.moment import PHASES, Moment
from htm.runs.recipe import Damage, Edit, Recipe
from htm.runs.run import Run

__all__ = [
    "PHASES",
    "Budget",
    "Damage",
    "Edit",
    "Moment",
    "OverBudgetError",
    "Recipe",
    "Run",
    "adopt",
    "formats",
]
