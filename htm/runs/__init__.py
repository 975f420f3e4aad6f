"""Experiments with a sequence memory: recipes, going back in time, comparing and diagnosing."""

from htm.runs import formats
from htm.runs.adoption import adopt
from htm.runs.budget import Budget, OverBudgetError
from htm.runs.moment import PHASES, Moment
from htm.runs.own_inputs import recipe_for
from htm.runs.recipe import Damage, Edit, Recipe
from htm.runs.recorded_states import InexactStateWarning, from_trace
from htm.runs.run import Run
from htm.runs.sdrs import AmbiguousSDRs, SDRs, read_sdrs

__all__ = [
    "PHASES",
    "AmbiguousSDRs",
    "Budget",
    "Damage",
    "Edit",
    "InexactStateWarning",
    "Moment",
    "OverBudgetError",
    "Recipe",
    "Run",
    "SDRs",
    "adopt",
    "formats",
    "from_trace",
    "read_sdrs",
    "recipe_for",
]
