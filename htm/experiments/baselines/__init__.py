"""The models that the paper compares HTM with, and the simple ones that it lacks.

Importing this loads none of them. None sees a target before it arrives.
"""

from htm.experiments.baselines.models import (
    INSTALL,
    Baseline,
    Forecasts,
    Scores,
    SymbolModel,
    TaxiModel,
)
from htm.experiments.baselines.registry import SYMBOL_MODELS, TAXI_MODELS

__all__ = [
    "INSTALL",
    "SYMBOL_MODELS",
    "TAXI_MODELS",
    "Baseline",
    "Forecasts",
    "Scores",
    "SymbolModel",
    "TaxiModel",
]
