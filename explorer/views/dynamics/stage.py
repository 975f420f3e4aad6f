"""The cards that show a scene: its account and curves, its circuit or table, its equations."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import panel as pn
from panel.custom import Child, Children

from explorer.views import scripts
from explorer.views.dynamics.scene import Analysis, Scene
from explorer.views.dynamics.strips import Strips
from explorer.views.frames import FrameView, packed

_HERE = Path(__file__).parent


def frame_of(scene: Scene, **marks: Any) -> str:
    """All of a scene that stage.js draws. `marks` become data attributes once it is painted."""
    words = ("headline", "detail", "warning", "clock", "x_label", "equations")
    return packed(
        {
            **{name: getattr(scene, name) for name in words},
            "legends": [plot.legend() for plot in scene.plots],
            "drawing": scene.drawing and scene.drawing.as_data(),
            "matrix": scene.matrix and scene.matrix._asdict(),
            "analysis": scene.analyse is not None,
            "marks": marks,
        }
    )


def analysis_plot() -> Any:
    """The class that draws an analysis. The first call is slow: make it off the event loop."""
    return import_module("explorer.views.dynamics.analysis").AnalysisPlot


class Stage(FrameView):
    """Reports {name} for a click in the circuit, and {row, column} for one in the table."""

    strips = Children()
    side_plot = Child()

    _esm = scripts.module(_HERE / "stage.js")
    _stylesheets = [
        (_HERE / name).read_text(encoding="utf-8") for name in ("common.css", "stage.css")
    ]

    def __init__(self, on_time_clicked: Callable[[float], object], **params: Any) -> None:
        strips, holder = Strips(on_time_clicked), pn.Column(sizing_mode="stretch_both", margin=0)
        super().__init__(strips=strips.panes, side_plot=holder, **params)
        self._strips = strips
        self._analysis: Any = None

    def show_curves(self, scene: Scene, colours: Mapping[str, str]) -> None:
        self._strips.show(scene, colours)

    def show_analysis(self, analysis: Analysis, colours: Mapping[str, str]) -> None:
        if self._analysis is None:
            options = {"sizing_mode": "stretch_both", "margin": 0, "linked_axes": False}
            self.side_plot.append(pn.pane.HoloViews(backend="bokeh", **options))
            self._analysis = analysis_plot()(self.side_plot[0])
        self._analysis.show(analysis, colours)
        self._send_msg({"analysis": packed({**analysis.plot.legend(), "note": analysis.note})})

    def await_bench(self, name: str) -> None:
        """Say that work is going on, unless a frame of this bench comes soon."""
        self._send_msg({"awaited": name})
