"""Live curves over the steps of a run, with its edits marked and a scrubber laid over them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import param
from panel.custom import JSComponent

from explorer.kit.painter import packed

CHART_STYLE = Path(__file__).with_name("chart.css").read_text(encoding="utf-8")
STYLES = [CHART_STYLE, Path(__file__).with_suffix(".css").read_text(encoding="utf-8")]


class Series(NamedTuple):
    label: str
    colour: str  # A name in the palette.
    dash: str = "solid"
    is_count: bool = False  # A count goes on the right axis. Anything else is a share, on the left.


def chart(
    series: Mapping[str, Series],
    points: Mapping[str, Any],
    step: int,
    end: int,
    edits: Sequence[tuple[int, str]] = (),
    note: str = "",
) -> dict[str, Any]:
    """For curves.js. `points` has an array for "step" and each series. `step` is on screen."""
    steps = np.asarray(points["step"])
    values = {name: np.asarray(points[name], float) for name in series}
    counts = [values[name].max(initial=1) for name, each in series.items() if each.is_count]
    top = _round_up(max(counts)) if counts else None
    place = min(int(np.searchsorted(steps, step)), steps.size - 1)
    lines = [
        {
            **each._asdict(),
            "reading": _reading(values[name][place], each) if step and steps.size else "",
            "heights": _thousandths(values[name] / (top if top and each.is_count else 1)),
        }
        for name, each in series.items()
    ]
    span = _round_up(max(end, 20))
    return {
        "steps": steps, "lines": lines, "top": top, "step": step, "end": end, "span": span,
        "edits": edits, "note": note,
    }  # fmt: skip


class Curves(JSComponent):
    """`on_seek` gets the step that the scrubber is dragged to. Give it a height, or stretch it."""

    content = param.String("null")

    _esm = Path(__file__).with_suffix(".js")
    _stylesheets = STYLES

    def __init__(self, on_seek: Callable[[int], object], **layout: Any) -> None:
        super().__init__(margin=0, **layout)
        self.on_msg(lambda event: on_seek(event.data["seek"]))

    def show(self, content: dict[str, Any]) -> None:
        """`content` comes from `chart`."""
        self.content = packed(content)


def _thousandths(shares: Any) -> Any:
    """With -1 for no data, which JSON cannot spell as NaN."""
    return np.nan_to_num(1000 * shares, nan=-1).round().astype(int)


def _reading(value: float, series: Series) -> str:
    return "" if np.isnan(value) else f"{value:,.0f}" if series.is_count else f"{value:.0%}"


def _round_up(value: float) -> int:
    """An axis that grows in a few jumps is easier to read than one that creeps.

    >>> [_round_up(value) for value in (1, 31, 100, 101, 20_000)]
    [1, 40, 100, 150, 20000]
    """
    unit = 10 ** int(np.log10(value))
    return next(int(unit * k) for k in (1, 1.5, 2, 3, 4, 6, 8, 10) if int(unit * k) >= value)
