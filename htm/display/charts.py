"""Curves and bars, whose size does not grow with the data."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from htpy import Node
from numpy.typing import NDArray

from htm.display import markup
from htm.display.markup import AMBER, BLUE, GREEN, GREY, INK, PURPLE, WIDTH, caption, stroked

Array = NDArray[Any]
Rule = tuple[str, str, Sequence[float]]  # Upright lines: their meaning, dashes and places.

# Each curve has its own dashes, so that none depends on colour.
PENS = ((BLUE, ""), (AMBER, "6 2"), (GREEN, "2 2"), (PURPLE, "8 2 2 2"), (GREY, "12 4"))
_LEFT, _RIGHT, _TOP, _FOOT = 52, 22, 8, 34
_BUCKETS = 300


def ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Round numbers within the range.

    >>> ticks(0, 1, 2), ticks(33, 37, 8, whole=True)
    ([0.0, 0.5, 1.0], [33, 34, 35, 36, 37])
    """
    least = max((high - low) / most, whole)
    power = 10 ** math.floor(math.log10(least))
    gap = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999)
    return [n * gap for n in range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)]


def outline_rows(values: Array) -> Array:
    """The rows that keep a curve's look: its ends, and each short stretch's lowest and highest.

    >>> 54_321 in outline_rows(np.eye(1, 100_000, 54_321)[0])
    True
    """
    if values.size <= 2 * _BUCKETS:
        return np.arange(values.size)
    size = -(-values.size // _BUCKETS)
    buckets = np.pad(values, (0, -values.size % size), "edge").reshape(-1, size)
    gaps, firsts = np.isnan(buckets), np.arange(len(buckets)) * size
    lowest = firsts + np.where(gaps, np.inf, buckets).argmin(axis=1)
    highest = firsts + np.where(gaps, -np.inf, buckets).argmax(axis=1)
    return np.unique(np.r_[0, lowest, highest, values.size - 1].clip(max=values.size - 1))


def extent(arrays: Iterable[Array], least: float = 1e-9) -> tuple[float, float]:
    """From the lowest to the highest finite value, and at least that share of their size."""
    finite = np.concatenate([values[np.isfinite(values)] for values in arrays])
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    if high - low < 1e-9:  # Level, but for rounding.
        return low, low + max(1, abs(low))
    return low, max(high, low + least * abs(low))


@dataclass(frozen=True)
class Axes:
    across: tuple[float, float]
    up: tuple[float, float]
    height: int
    width: int = WIDTH

    def x(self, values: Any) -> Any:
        low, high = self.across
        return _LEFT + (values - low) / (high - low) * (self.width - _LEFT - _RIGHT)

    def y(self, values: Any) -> Any:
        low, high = self.up
        return _TOP + (high - values) / (high - low) * self.height

    def upright(self, x: float, dashes: str = "", colour: str = INK) -> Node:
        return stroked(f"M{self.x(x):.1f} {_TOP}v{self.height}", colour, 1, dashes)

    def level(self, y: float, dashes: str = "", colour: str = INK) -> Node:
        return stroked(f"M{_LEFT} {self.y(y):.1f}H{self.width - _RIGHT}", colour, 1, dashes)

    def bars(self, lefts: Array, width: float, heights: Array) -> str:
        floor, across = self.y(0), self.x(width) - self.x(0)
        return "".join(
            markup.box(x, floor, across, min(y - floor, -1))
            for x, y in zip(self.x(lefts), self.y(heights), strict=True)
        )

    def curve(self, xs: Array, ys: Array) -> str:
        """NaN is a gap, and a point between two gaps is a dot."""
        rows = outline_rows(ys)
        points = zip(self.x(xs[rows]).tolist(), self.y(ys[rows]).tolist(), strict=True)
        return "".join(
            "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in stretch) + "h.5"
            for known, stretch in itertools.groupby(points, lambda xy: math.isfinite(sum(xy)))
            if known
        )

    def picture(
        self, label: str, *marks: Node, axis: str = "", named: Mapping[float, str] | None = None
    ) -> Node:
        """With an `axis` to name, it is numbered too: by `named` places, or round numbers."""
        floor, levels = _TOP + self.height, ticks(*self.up, max(2, self.height // 22))
        parts = [self.level(y, colour="#8884") for y in levels]
        parts += [caption(_short(y), _LEFT - 6, self.y(y) + 4, "end") for y in levels]
        if axis:
            if named is None:
                named = {x: _number(x) for x in ticks(*self.across, 8, whole=axis == "step")}
            parts += [caption(name, self.x(x), floor + 15, "middle") for x, name in named.items()]
            parts.append(caption(axis, self.x(sum(self.across) / 2), floor + 30, "middle"))
        height = floor + (_FOOT if axis else 6)
        return markup.picture(label, height, parts, marks, width=self.width)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) and abs(value) < 1e10 else f"{value:,.8g}"


def _short(value: float) -> str:
    """What fits beside the plot."""
    return f"{value / 1e6:g}M" if 1e6 <= abs(value) < 1e9 else f"{value:,g}"


def curves(
    title: str,
    xs: Array,
    series: Mapping[str, Array],
    *,
    axis: str = "",
    up: tuple[float, float] | None = None,
    height: int = 96,
    rules: Sequence[Rule] = (),
) -> Node:
    """A line for each of up to five series."""
    lines = {name: np.asarray(values, float) for name, values in series.items()}
    axes = Axes(extent([xs]), up or extent(lines.values(), 0.01), height)
    marks, keys = [], []
    for (name, values), (colour, dashes) in zip(lines.items(), PENS, strict=False):
        marks.append(stroked(axes.curve(xs, values), colour, 1.7, dashes, stroke_linejoin="round"))
        keys.append((stroked("M0 6h22", colour, 2, dashes), name))
    for meaning, dashes, places in rules:
        inside = (x for x in places if xs[0] - 1 <= x <= xs[-1])
        if apart := {round(axes.x(x) / 4): x for x in inside}:
            outline = "".join(f"M{axes.x(x):.1f} {_TOP}v{height}" for x in apart.values())
            marks.append(stroked(outline, INK, 1, dashes))
            keys.append((stroked("M16 0v12", INK, 1, dashes), meaning))
    label = f"{title}: {', '.join(lines)}"
    return [markup.legend(title, keys), axes.picture(label, *marks, axis=axis)]
