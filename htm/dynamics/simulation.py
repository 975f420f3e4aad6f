"""What `simulate` returns. It has its own module because pandas is slow to import."""

from typing import TYPE_CHECKING

import pandas as pd

from htm.drawn import Drawn
from htm.dynamics.kernels.equations import Floats

if TYPE_CHECKING:
    from htm.dynamics.model import Model


class Simulation(Drawn, pd.DataFrame):
    """A DataFrame that Jupyter shows as curves. Any table derived from it is a plain one."""

    _drawing = "simulation:simulation"
    _metadata = ["_model"]
    _model: "Model | None" = None

    @classmethod
    def of(cls, model: "Model", columns: dict[str, Floats]) -> "Simulation":
        table = cls(columns)
        table._model = model.replace()  # A model's constants can be assigned to later.
        return table
