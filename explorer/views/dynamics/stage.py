"""The cards that show a scene: its account and curves, its circuit or table, its equations."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import param
from panel.custom import Children

from explorer.kit.painter import FrameView, packed
from explorer.views.dynamics.scene import Scene
from explorer.views.dynamics.strips import Strips

_HERE = Path(__file__).parent

STYLES = [(_HERE / name).read_text(encoding="utf-8") for name in ("common.css", "stage.css")]


def frame_of(scene: Scene, **marks: Any) -> str:
    """For stage.js. `marks` become data attributes once the frame is painted."""
    return packed(content_of(scene) | {"marks": marks})


def content_of(scene: Scene) -> dict[str, Any]:
    """All of a scene that board.js draws, which is all but its curves."""
    words = ("headline", "detail", "warning", "clock", "equations")
    legends = [plot.legend() for plot in scene.plots]
    for last in legends[-1:]:
        last["x_label"] = scene.x_label
    return {
        **{name: getattr(scene, name) for name in words},
        "legends": legends,
        "drawing": scene.drawing and scene.drawing.as_data(),
        "matrix": scene.matrix and scene.matrix._asdict(),
        "analysis": scene.analysis and scene.analysis.legend(),
    }


class Stage(FrameView):
    """Reports {name} for a click in the circuit, and {row, column} for one in the table."""

    strips = Children(doc="The plots against time, and last the one at the side.")
    show_equations = param.Boolean(True)

    _esm = _HERE / "stage.js"
    _stylesheets = STYLES

    def __init__(self, on_time_clicked: Callable[[float], object], **params: Any) -> None:
        strips = Strips(on_time_clicked)
        super().__init__(strips=strips.panes, **params)
        self._strips = strips

    def show_curves(self, scene: Scene, colours: Mapping[str, str]) -> None:
        self._strips.show(scene, colours)

    def await_bench(self, name: str) -> None:
        """Say that work is going on, unless a frame of this bench comes soon."""
        self._send_msg({"awaited": name})
