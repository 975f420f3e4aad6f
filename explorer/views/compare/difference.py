"""One grid for two models: each cell is marked as only A's, only B's, or both's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.views import grid, scripts
from explorer.views.compare.style import sheets
from explorer.views.frames import FrameView

Cells = Mapping[str, NDArray[Any]]  # By the name of a mark in difference.js.

_MOST_MAGNIFIED = 120  # Columns in a group. The rest show on the overview only.
_TITLES = {"only_a": "Only A", "only_b": "Only B", "changed": "Unequal", "same": "Both"}


class DifferenceView(FrameView):
    """Reports {layer}, {cell}, {column} and {cancel}."""

    _esm = scripts.module(Path(__file__).with_suffix(".js"))
    _stylesheets = sheets("difference")


def magnified(marks: Cells, height: int, chosen: int | None) -> dict[str, Any]:
    """The groups and marks for a model too large to draw whole. Column `chosen` leads.

    A column goes in the first group that has one of its cells.
    """
    parts, taken = [], np.array([] if chosen is None else [chosen], int)
    if chosen is not None:
        parts.append(("chosen", "Chosen", taken))
    for name, cells in marks.items():
        columns = np.setdiff1d(cells // height, taken)
        taken = np.union1d(taken, columns)
        cut = f", first {_MOST_MAGNIFIED}" * (columns.size > _MOST_MAGNIFIED)
        parts.append((name, _TITLES[name] + cut, columns[:_MOST_MAGNIFIED]))
    shown = np.concatenate([columns for _, _, columns in parts])
    thinned = {}
    for name, cells in marks.items():
        columns = cells // height
        first_of_column = np.diff(columns, prepend=-1) != 0
        thinned[name] = cells[first_of_column | np.isin(columns, shown)]
    return {"groups": grid.magnified_groups(parts), "marks": thinned}
