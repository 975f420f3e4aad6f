"""A series' recipe as text: the experiment file, the field of a link, and a Python script."""

import json
import pprint
from dataclasses import replace
from os import PathLike
from typing import Any

from htm import atomic
from htm.memory import Settings
from htm.pipeline import PipelineSettings
from htm.runs import formats, shelf
from htm.runs.formats import Report, refuse
from htm.runs.series.recipe import SeriesEdit, SeriesRecipe, SeriesScript
from htm.runs.series.source import Source

KIND = "htm-explorer series experiment"
FORMAT = 1


def to_dict(recipe: SeriesRecipe) -> dict[str, Any]:
    """Every value written out, with the rows themselves unless they are a data set's."""
    return _written(recipe, recipe.source.to_dict())


def _written(recipe: SeriesRecipe, series: dict[str, Any]) -> dict[str, Any]:
    return {
        "kind": KIND,
        "format": FORMAT,
        "pipeline": recipe.pipeline.to_dict(),
        "settings": recipe.settings.to_dict(),
        "seed": recipe.seed,
        "edits": [edit.to_dict() for edit in recipe.edits],
        "step": recipe.step,
        "end": recipe.end,
        "digest": recipe.digest,
        "series": series,
    }


def from_dict(data: Any, report: Report = refuse, **limits: int) -> SeriesRecipe:
    """A checked recipe. Given `report`, a bad field is reported and the others are kept.

    A public data set is downloaded, if it is not at hand. `limits` go to `Source.from_dict`.
    """
    formats.require_kind(data, KIND, FORMAT, "an htm-explorer experiment on a series")
    problems: list[str] = []
    pipeline = formats.read_group(PipelineSettings, data.get("pipeline"), problems.append)
    settings = formats.read_group(Settings, data.get("settings"), problems.append)
    edits = formats.read_edits(SeriesEdit, data.get("edits"), problems.append)
    source = Source.from_dict(data.get("series"), **limits)
    values = {name: data.get(name) for name in ("seed", "step", "end", "digest")}
    recipe = SeriesRecipe(source, pipeline, settings, edits=edits)
    recipe = formats.with_values(recipe, values, problems.append)
    SeriesScript(recipe)  # Edits that are sound alone can still be impossible together.
    for problem in problems:
        report(problem)
    # With a field replaced, this is knowingly another run.
    return replace(recipe, digest=None) if problems else recipe


def to_json(recipe: SeriesRecipe) -> bytes:
    return formats.sized(json.dumps(to_dict(recipe), indent=1, ensure_ascii=False).encode())


def from_json(content: bytes, report: Report = refuse) -> SeriesRecipe:
    return from_dict(formats.parsed(content), report)


def save(recipe: SeriesRecipe, path: str | PathLike[str]) -> None:
    atomic.write(path, to_json(recipe))


def load(path: str | PathLike[str]) -> SeriesRecipe:
    return formats.read_file(path, from_json)


def is_portable(recipe: SeriesRecipe) -> bool:
    """Whether its link opens anywhere: it names a data set, or holds a very short series."""
    return recipe.source.dataset is not None or formats.fits_link(recipe.source)


def to_link(recipe: SeriesRecipe) -> str:
    """A link that is not portable names its series by digest, and opens only in this process."""
    if is_portable(recipe):
        return formats.packed(to_dict(recipe))
    shelf.keep(recipe.source)
    return formats.packed(_written(recipe, recipe.source.reference()))


def from_link(field: str, report: Report = refuse) -> SeriesRecipe:
    data = formats.parsed(formats.unpacked(field))
    return from_dict(data, report, room=formats.LINK_ROOM_UNPACKED)


def to_script(recipe: SeriesRecipe) -> str:
    """A program that replays the run. Users' text appears in it only as string literals."""
    return f'''"""Replays a run of htm-explorer, and checks that it gives the same synapses."""

from htm.pipeline import METHODS
from htm.runs.series import SeriesRun, formats

RECIPE = {pprint.pformat(to_dict(recipe), sort_dicts=False, width=90, compact=True)}

run = SeriesRun.open(formats.from_dict(RECIPE))
table = run.table()
print(f"Row {{run.step}}: {{run.memory.n_segments}} segments, {{run.alarms().size}} alarms")
print("Digest:", run.memory.digest())
for name, error in run.errors().mae.items():
    print(f"{{METHODS[name]:25}} mean absolute error {{error:.4g}}")
'''
