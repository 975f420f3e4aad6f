"""What `simulate` returns: its curves, with pandas' own table folded beneath."""

import htpy as h
import pandas as pd
from htpy import Node
from markupsafe import Markup

from htm.display import markup
from htm.display.dynamics import panels
from htm.dynamics.simulation import Simulation
from htm.wording import counted


def simulation(shown: Simulation) -> Node:
    table = pd.DataFrame._repr_html_(shown)  # type: ignore[attr-defined]
    # It may have been changed in place, into something that is no longer a set of curves.
    columns = {
        name: values.to_numpy(float)
        for name, values in shown.items()
        if isinstance(name, str) and values.dtype.kind in "fiu"
    }
    model, times = shown._model, pd.Series(columns.get("t", []))
    if model is None or times.empty or not times.is_monotonic_increasing:
        return table
    facts = [repr(model), counted(times.size, "row")]
    rows = markup.folded("Rows", Markup(table)) if table else None
    return h.fragment[markup.card("Simulation", facts, panels(model, columns)), rows]
