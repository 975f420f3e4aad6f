"""The tab's fields of the address: the recipe, short forms for writing by hand, and the view."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from explorer.pages.fields import read_number
from explorer.pages.links import LinkReader, Report
from explorer.pages.transport import read_speed, spelt_speed
from htm.fields import brief, read_value, whole_number
from htm.pipeline import MAX_FUTURE, METHODS, READ_OUTS, PipelineSettings
from htm.runs.recipe import MAX_RUN_STEPS
from htm.runs.series import SeriesRecipe, Source, formats

PREFIX = "data."
# The opening step is a few seconds of Play before the first planted fault.
OPENING_SET, OPENING_STEP = "machine", 1_555
_PAPERS_HORIZON = 5
SPANS = (40, 100, 400, 2_000)
RIVALS = [name for name in METHODS if name not in ("forecast", "paper")]
_SHORT_FORMS = ("set", "preset", "horizon", "step")
_OPTIONS: dict[str, Any] = {
    "readout": READ_OUTS,
    "view": ("why", "inside"),
    "span": SPANS,
    "rival": RIVALS,
}
_COUNTS = {"future": MAX_FUTURE, "score_from": MAX_RUN_STEPS}  # With the most of each.
_LOOK = (*_OPTIONS, *_COUNTS)
FIELDS = tuple(PREFIX + name for name in ("run", *_SHORT_FORMS, *_LOOK, "speed", "cell"))


@dataclass(frozen=True)
class Look:
    """How a run is looked at. None of this changes it."""

    readout: str = "ours"
    view: str = "why"
    span: int = 400  # The rows in the chart.
    rival: str | None = None  # A baseline to draw as well.
    cell: int | None = None
    speed: float = 20.0
    future: int = 0  # Rows past the last, in the exported results.
    score_from: int = 0  # The first row that the errors "so far" count.

    def with_option(self, name: str, value: Any) -> "Look":
        if name in _COUNTS:
            value = whole_number(name, value, 0, _COUNTS[name])
        elif name not in _OPTIONS or value not in _OPTIONS[name]:
            options = ", ".join(map(str, _OPTIONS.get(name, ())))
            raise ValueError(f"{name} must be one of {options}, not {brief(value)}.")
        return replace(self, **{name: value})


def usual_recipe(source: Source) -> SeriesRecipe:
    """A visitor's table runs as the command runs it, and most data sets at the paper's horizon."""
    if source.dataset in (None, OPENING_SET):
        return SeriesRecipe.of(source)
    return SeriesRecipe.of(source, horizon=_PAPERS_HORIZON)


def with_preset(recipe: SeriesRecipe, preset: str) -> SeriesRecipe:
    """A horizon that the visitor chose stays. Otherwise it is the new configuration's usual one."""

    def usual_horizon(name: str) -> int:
        own = usual_recipe(recipe.source).pipeline if name == "automatic" else None
        return (own or PipelineSettings.preset(name)).horizon

    horizon: int = recipe.pipeline.horizon
    if horizon == usual_horizon(recipe.pipeline.encoding):
        horizon = usual_horizon(preset)
    return SeriesRecipe.of(recipe.source, preset, recipe.seed, horizon=horizon)


def write(recipe: SeriesRecipe, look: Look) -> dict[str, str | None]:
    usual = Look()
    changed = {name: getattr(look, name) for name in (*_LOOK, "cell")}
    fields = {k: None if v == getattr(usual, k) else str(v) for k, v in changed.items()}
    fields["speed"] = None if look.speed == usual.speed else spelt_speed(look.speed)
    fields |= {**dict.fromkeys(_SHORT_FORMS), "run": formats.to_link(recipe)}
    return {PREFIX + name: value for name, value in fields.items()}


def read(fields: Mapping[str, str], report: Report) -> tuple[SeriesRecipe, Look]:
    """A bad field is reported, and the others are kept. A public data set may be downloaded."""
    recipe = replace(usual_recipe(Source.of(OPENING_SET)), step=OPENING_STEP)
    link, look = LinkReader(fields, report, PREFIX), Look()
    if fields.keys().isdisjoint((f"{PREFIX}run", f"{PREFIX}set")):
        look = Look(view="inside", span=40, rival="no_memory", speed=5.0)
    recipe = link.fold(recipe, ("run", *_SHORT_FORMS), partial(_changed, report))
    look = link.fold(look, _LOOK, lambda old, name, text: old.with_option(name, read_value(text)))
    speed = link.take("speed", look.speed, read_speed)
    cell = link.take("cell", None, read_number, 0, recipe.settings.n_cells - 1, True)
    return recipe, replace(look, speed=speed, cell=cell)


def _changed(report: Report, recipe: SeriesRecipe, name: str, text: str) -> SeriesRecipe:
    if name == "run":
        return formats.from_link(text, report)
    if name == "set":
        return usual_recipe(Source.of(text))
    if name == "preset":
        return with_preset(recipe, text)
    if name == "horizon":
        pipeline = recipe.pipeline.replace(horizon=read_value(text))
        return replace(recipe, pipeline=pipeline, digest=None)
    step = read_value(text)
    end = recipe.end if recipe.digest or recipe.edits else 0
    return recipe if step == recipe.step else replace(recipe, step=step, end=end, digest=None)
