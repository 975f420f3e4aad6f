"""One grid for two models: each cell is marked as only A's, only B's, or both's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.kit.cells import groups as grid
from explorer.kit.painter import FrameView
from explorer.views.compare.style import sheets

Cells = Mapping[str, NDArray[Any]]  # By the name of a mark in difference.js.

_MOST_MAGNIFIED = 120  # Columns in a group. The rest show on the overview only.
_TITLES = {"only_a": "Only A", "only_b": "Only B", "changed": "Mixed", "same": "Both"}


class DifferenceView(FrameView):
    """Reports {layer}, {cell}, {column} and {cancel}."""

    _esm = Path(__file__).with_suffix(".js")
    _stylesheets = sheets("difference")


def magnified(marks: Cells, height: int, chosen: int | None) -> dict[str, Any]:
    """The groups and marks for a model too large to draw whole. Column `chosen` leads."""
    held = {name: np.unique(cells // height) for name, cells in marks.items()}
    a, b = held["only_a"], held["only_b"]
    mixed = np.union1d(np.intersect1d(a, b), held.get("changed", a[:0]))
    groups = {
        "only_a": np.setdiff1d(a, mixed),
        "only_b": np.setdiff1d(b, mixed),
        "changed": mixed,
        "same": np.setdiff1d(held["same"], np.concatenate([a, b, mixed])),
    }
    parts = [] if chosen is None else [("chosen", "Chosen", np.array([chosen]))]
    for name, columns in groups.items():
        cut = f" ({columns.size:,})" * (columns.size > _MOST_MAGNIFIED)
        parts.append((name, _TITLES[name] + cut, columns[:_MOST_MAGNIFIED]))
    shown = np.concatenate([columns for _, _, columns in parts])
    # One cell is enough to colour a column on the overview.
    thinned = {name: np.setdiff1d(columns, shown) * height for name, columns in groups.items()}
    for name, cells in marks.items():
        thinned[name] = np.append(thinned[name], cells[np.isin(cells // height, shown)])
    return {"groups": grid.magnified_groups(parts), "marks": thinned}
