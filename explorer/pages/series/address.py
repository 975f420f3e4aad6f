"""The tab's fields of the address: the recipe, short forms for writing by hand, and the view."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.pages.fields import read_number
from explorer.pages.links import LinkReader, Report
from explorer.pages.transport import read_speed, spelt_speed
from htm.fields import brief, read_value
from htm.pipeline import METHODS, PRESETS, READ_OUTS
from htm.runs.series import SeriesRecipe, Source, formats

PREFIX = "data."
# The opening step is a few seconds of Play before the first planted fault.
OPENING_SET, OPENING_STEP, USUAL_HORIZON = "demand", 1_380, 5
SPANS = (100, 400, 2_000)
RIVALS = [name for name in METHODS if name not in ("forecast", "paper")]
_SHORT_FORMS = ("set", "preset", "horizon", "step")
_OPTIONS: dict[str, Any] = {
    "readout": READ_OUTS,
    "view": ("why", "inside"),
    "span": SPANS,
    "rival": RIVALS,
}
FIELDS = tuple(PREFIX + name for name in ("run", *_SHORT_FORMS, *_OPTIONS, "speed", "cell"))


@dataclass(frozen=True)
class Look:
    """How a run is looked at. None of this changes it."""

    readout: str = "ours"
    view: str = "why"
    span: int = 400  # The rows in the chart.
    rival: str | None = None  # A baseline to draw as well.
    cell: int | None = None
    speed: float = 20.0

    def with_option(self, name: str, value: Any) -> "Look":
        if name not in _OPTIONS or value not in _OPTIONS[name]:
            options = ", ".join(map(str, _OPTIONS.get(name, ())))
            raise ValueError(f"{name} must be one of {options}, not {brief(value)}.")
        return replace(self, **{name: value})


def with_preset(recipe: SeriesRecipe, preset: str) -> SeriesRecipe:
    """The authors knew their series' range beforehand, so their encoders are given this one's."""
    if preset not in PRESETS:
        raise ValueError(f"No preset is called {brief(preset)}. Try: {', '.join(PRESETS)}.")
    values: dict[str, Any] = {"horizon": recipe.pipeline.horizon}
    known = recipe.series.values[~np.isnan(recipe.series.values)]
    if preset == "authors" and recipe.source.dataset != "taxi" and known.size:
        low, high = float(known.min()), float(known.max())
        values |= {"low": low, "high": high if high > low else math.nextafter(low + 1, math.inf)}
    return SeriesRecipe.of(recipe.source, preset, recipe.seed, **values)


def write(recipe: SeriesRecipe, look: Look) -> dict[str, str | None]:
    usual = Look()
    changed = {name: getattr(look, name) for name in (*_OPTIONS, "cell")}
    fields = {k: None if v == getattr(usual, k) else str(v) for k, v in changed.items()}
    fields["speed"] = None if look.speed == usual.speed else spelt_speed(look.speed)
    fields |= {**dict.fromkeys(_SHORT_FORMS), "run": formats.to_link(recipe)}
    return {PREFIX + name: value for name, value in fields.items()}


def read(fields: Mapping[str, str], report: Report) -> tuple[SeriesRecipe, Look]:
    """A bad field is reported, and the others are kept. A public data set may be downloaded."""
    recipe = replace(SeriesRecipe.of(OPENING_SET, horizon=USUAL_HORIZON), step=OPENING_STEP)
    link, look = LinkReader(fields, report, PREFIX), Look()
    recipe = link.fold(recipe, ("run", *_SHORT_FORMS), partial(_changed, report))
    look = link.fold(
        look, _OPTIONS, lambda old, name, text: old.with_option(name, read_value(text))
    )
    speed = link.take("speed", look.speed, read_speed)
    cell = link.take("cell", None, read_number, 0, recipe.settings.n_cells - 1, True)
    return recipe, replace(look, speed=speed, cell=cell)


def _changed(report: Report, recipe: SeriesRecipe, name: str, text: str) -> SeriesRecipe:
    if name == "run":
        return formats.from_link(text, report)
    if name == "set":
        return SeriesRecipe.of(Source.of(text), horizon=USUAL_HORIZON)
    if name == "preset":
        return with_preset(recipe, text)
    if name == "horizon":
        pipeline = recipe.pipeline.replace(horizon=read_value(text))
        return replace(recipe, pipeline=pipeline, digest=None)
    step = read_value(text)
    end = recipe.end if recipe.digest or recipe.edits else 0
    return recipe if step == recipe.step else replace(recipe, step=step, end=end, digest=None)
