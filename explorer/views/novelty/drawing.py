"""A detector's shapes and charts as plain lists, for shapes.js and charts.js."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from htm.novelty import shapes
from htm.novelty.parts.scaling import Scale
from htm.novelty.rows import Floats

_MOST_MARKS = 2_000
_MOST_IN_CHART = 800
_FAR = 100  # Pictures' widths. Canvases draw nothing at all for coordinates that are vast.


class Window(NamedTuple):
    """The part of the plane that a picture shows. A place in it is two shares, from 0 to 1."""

    low: Floats
    span: Floats

    def shares(self, places: Floats) -> Floats:
        return (places - self.low) / self.span

    def places(self, shares: Floats) -> Floats:
        return self.low + shares * self.span

    def holds(self, places: Floats) -> Any:
        return (np.abs(self.shares(places) - 0.5) <= 0.501).all(axis=-1)

    def listed(self, places: Floats) -> list[float | None]:
        return flat(self.shares(places))


def flat(values: Any) -> list[float | None]:
    """Shares of a picture, to a ten-thousandth. None is a gap."""
    return _listed(np.round(np.clip(values, -_FAR, _FAR), 4))


def _listed(values: Any) -> list[Any]:
    values = np.ravel(values)
    known = np.isfinite(values)
    return (values if known.all() else np.where(known, values, np.array(None))).tolist()


def insides(
    things: Iterable[shapes.Shape | shapes.Chart],
    window: Window | None = None,
    rows: range | None = None,
) -> dict[str, Any]:
    """Along a series, `rows` are those in view, and charts over its samples become `strips`."""
    drawn: dict[str, Any] = {"shapes": [], "charts": [], "strips": []}
    first_map = None
    for thing in things:
        if isinstance(thing, shapes.Shape) and window:
            moved = thing.unscaled(Scale(-window.low / window.span, 1 / window.span))
            drawn["shapes"].append({"label": thing.label, **_shape(moved, bool(rows))})
        elif isinstance(thing, shapes.HeatMap):
            first_map = first_map or thing
            drawn["charts"].append(_heat_map(thing, first_map))
        elif isinstance(thing, shapes.Histogram):
            drawn["charts"].append(_histogram(thing))
        elif isinstance(thing, shapes.Curves):
            along = rows if thing.x_label == "Sample" else None
            drawn["strips" if along else "charts"].append(_curves(thing, along))
    return drawn


def progress(learnt: Any, count: int) -> dict[str, Any]:
    """Which of so many points an online detector has met, and which was the latest."""
    seen = np.bincount(learnt, minlength=count) > 0
    latest = int(learnt[-1]) if len(learnt) else None
    return {"seen": "".join(np.where(seen, "1", "0")), "latest": latest}


def among(normal: Floats, threshold: float, score: float) -> list[dict[str, Any]]:
    """A chart of where the threshold and one score fall among normal scores, if there are any."""
    normal = normal[np.isfinite(normal)]
    if not len(normal) or np.isnan([threshold, score]).any():
        return []
    low, high = min(normal.min(), threshold), max(np.quantile(normal, 0.995), threshold)
    place = float(np.clip(score, low - 0.1 * (high - low), high + 0.5 * (high - low)))
    marks = {"threshold": threshold, "probe" if place == score else "probe, or further": place}
    groups = {"normal points": normal[normal <= high]}
    return [_histogram(shapes.Histogram("How the verdict comes about", "Score", groups, marks))]


def thinned_curve(across: Floats, up: Floats) -> list[Any]:
    return flat(np.column_stack([across, up])[_spread(np.arange(len(across)), 300)])


def _spread(places: Any, most: int) -> Any:
    """At most so many, with the first and the last."""
    return places[np.linspace(0, len(places) - 1, min(len(places), most)).astype(int)]


def _shape(shape: shapes.Shape, cropped: bool) -> dict[str, Any]:
    def kept(places: Floats) -> Any:
        wanted = np.abs(places[:, 0] - 0.5) < 0.52 if cropped else np.ones(len(places), bool)
        return _spread(np.flatnonzero(wanted), _MOST_MARKS)

    def pairs(kind: str, first: Floats, second: Floats) -> dict[str, Any]:
        which = kept(first)
        return {"kind": kind, "first": flat(first[which]), "second": flat(second[which])}

    match shape:
        case shapes.Points(_, places, shades, groups):
            which = kept(places)
            return {"kind": "points", "places": flat(places[which])} | {
                name: flat(each[which]) if name == "shades" else each[which].tolist()
                for name, each in (("shades", shades), ("groups", groups))
                if each is not None
            }
        case shapes.Graph(_, nodes, edges, shades):
            graph = {"kind": "graph", "places": flat(nodes), "edges": np.ravel(edges).tolist()}
            return graph if shades is None else graph | {"shades": flat(shades)}
        case shapes.Segments(_, starts, ends):
            return pairs("segments", starts, ends)
        case shapes.Boxes(_, lows, highs):
            return pairs("boxes", lows, highs)
        case shapes.Band(_, lower, upper):
            return pairs("band", lower, upper)
        case shapes.Paths(_, lines):
            return {"kind": "paths", "lines": [flat(line[kept(line)]) for line in lines]}
        case shapes.Ellipses(_, centres):
            which, (radii, angles) = kept(centres), shape.axes()
            return pairs("ellipses", centres, radii) | {"angles": flat(angles[which])}
    raise ValueError(f"The page cannot draw a {type(shape).__name__}.")


def _heat_map(chart: shapes.HeatMap, first: shapes.HeatMap) -> dict[str, Any]:
    """A pattern of ±1, and whatever is on its scale, is ink on paper. Other signs get colours."""
    values = np.nan_to_num(np.asarray(chart.values, float))
    low, high = map(float, chart.limits or (values.min(), values.max()))
    inked = chart.limits == first.limits and np.isin(first.values, first.limits or ()).all()
    if signed := bool(low < 0 < high and (not inked or np.mean(values == 0) > 0.3)):
        low, high = -max(-low, high), max(-low, high)
    return {
        "kind": "map",
        "label": chart.label,
        "columns": values.shape[1],
        "values": flat(((values - low) / (high - low or 1)).clip(0, 1)),
        "ends": [f"{end + 0:.2g}".replace("-", "−") for end in (low, high)],
        "signed": signed,
    }


def _histogram(chart: shapes.Histogram) -> dict[str, Any]:
    edges, counts = chart.counts()
    return {
        "kind": "histogram",
        "label": chart.label,
        "axes": [chart.x_label, "Share"],
        "x": _listed(edges),
        "lines": [[name, flat(each / max(1, each.sum()))] for name, each in counts.items()],
        "marks": [[name, float(place)] for name, place in chart.marks.items()],
    }


def _curves(chart: shapes.Curves, rows: range | None) -> dict[str, Any]:
    x = np.asarray(chart.x, float)
    wanted = (x >= rows.start) & (x < rows.stop) if rows else np.isfinite(x)
    which = _spread(np.flatnonzero(wanted & (x > 0 if chart.log_x else True)), _MOST_IN_CHART)
    return {
        "kind": chart.style,
        "label": chart.label,
        "axes": [chart.x_label, chart.y_label],
        "x": _listed(x[which]),
        "lines": [[name, _listed(np.asarray(y, float)[which])] for name, y in chart.lines.items()],
        "log": chart.log_x,
    }
