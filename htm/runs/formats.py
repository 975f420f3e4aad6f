"""A recipe as text: the experiment file, the field of a link, and a Python script."""

import base64
import binascii
import json
import pprint
import zlib
from collections.abc import Callable
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from htm import atomic
from htm.fields import Fields, brief
from htm.memory import Settings
from htm.runs.recipe import MAX_EDITS, Edit, Recipe
from htm.runs.script import Script
from htm.streams import SymbolStream

KIND = "htm-explorer experiment"
FORMAT = 1
MAX_BYTES = 4 * 2**20

Report = Callable[[str], None]


def to_dict(recipe: Recipe) -> dict[str, Any]:
    """Every value written out, so that no later change of a default can alter the run."""
    return {
        "kind": KIND,
        "format": FORMAT,
        "settings": recipe.settings.to_dict(),
        "stream": recipe.stream.to_dict(),
        "seed": recipe.seed,
        "edits": [edit.to_dict() for edit in recipe.edits],
        "step": recipe.step,
        "end": recipe.end,
        "digest": recipe.digest,
    }


def _refuse(problem: str) -> None:
    raise ValueError(problem)


def from_dict(data: Any, report: Report = _refuse) -> Recipe:
    """A checked recipe. Given `report`, a bad field is reported and the others are kept."""
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise ValueError("This is not an htm-explorer experiment.")
    if data.get("format") != FORMAT:
        raise ValueError(
            f"The experiment has format {brief(data.get('format'))}, and this release reads "
            f"format {FORMAT}."
        )
    problems: list[str] = []
    settings = _group(Settings, data.get("settings"), problems.append)
    stream = _group(SymbolStream, data.get("stream"), problems.append)
    recipe = Recipe(settings, stream, edits=_edits(data.get("edits"), problems.append))
    for name in ("seed", "step", "end", "digest"):
        try:
            value: Any = data.get(name)
            recipe = replace(recipe, **{name: value})
        except ValueError as error:
            problems.append(str(error))
    Script(recipe)  # Edits that are sound alone can still be impossible together.
    for problem in problems:
        report(problem)
    # With a field replaced, this is knowingly another run.
    return replace(recipe, digest=None) if problems else recipe


def _group(kind: type[Fields], values: Any, report: Report) -> Any:
    if not isinstance(values, dict):
        report(f"{kind.__name__} must be names with values, not {brief(values)}.")
        return kind()
    if missing := [name for name in kind.names() if name not in values]:
        report(f"{kind.__name__} lacks {', '.join(missing)}.")
    sound = {}
    for name, value in values.items():
        try:
            kind.check_values({name: value})
            sound[name] = value
        except ValueError as error:
            report(str(error))
    return kind(**sound)


def _edits(entries: Any, report: Report) -> tuple[Edit, ...]:
    if not isinstance(entries, list) or len(entries) > MAX_EDITS:
        report(f"edits must be a list of at most {MAX_EDITS:,}, not {brief(entries)}.")
        return ()
    names, edits = {field.name for field in fields(Edit)}, []
    for entry in entries:
        try:
            if not isinstance(entry, dict) or not {"step"} <= entry.keys() <= names:
                raise ValueError(f"An edit has a step and what changed, unlike {brief(entry)}.")
            edits.append(Edit(**entry))
        except ValueError as error:
            report(str(error))
    return tuple(edits)


def to_json(recipe: Recipe) -> bytes:
    return json.dumps(to_dict(recipe), indent=1, ensure_ascii=False).encode()


def from_json(content: bytes, report: Report = _refuse) -> Recipe:
    if len(content) > MAX_BYTES:
        raise ValueError(f"An experiment is at most {MAX_BYTES // 2**20} MB, and this is more.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This is cut short, damaged, or not an experiment ({error}).") from None
    return from_dict(data, report)


def save(recipe: Recipe, path: str | PathLike[str]) -> None:
    with atomic.replacing(path) as file:
        file.write(to_json(recipe))


def load(path: str | PathLike[str]) -> Recipe:
    with Path(path).open("rb") as file:
        try:
            return from_json(file.read(MAX_BYTES + 1))
        except ValueError as error:
            raise ValueError(f"Cannot open {path}: {error}") from None


def to_link(recipe: Recipe) -> str:
    """The experiment file, compressed, in characters that any address may hold."""
    text = json.dumps(to_dict(recipe), separators=(",", ":"), ensure_ascii=False)
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def from_link(field: str, report: Report = _refuse) -> Recipe:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(
            base64.urlsafe_b64decode(f"{field}==".encode()), MAX_BYTES + 1
        )
    except (binascii.Error, zlib.error):
        raise ValueError("The link's recipe is damaged.") from None
    if not inflater.eof and len(content) <= MAX_BYTES:
        raise ValueError("The link's recipe is cut short. Was the whole address copied?")
    return from_json(content, report)


def to_script(recipe: Recipe) -> str:
    """A program that replays the run. Users' text appears in it only as string literals."""
    return f'''"""Replays a run of htm-explorer, and checks that it gives the same synapses."""

from htm.runs import Run, formats

RECIPE = {pprint.pformat(to_dict(recipe), sort_dicts=False, width=90)}

run = Run.open(formats.from_dict(RECIPE))
memory = run.memory
print(f"Step {{run.step}}: {{memory.n_segments}} segments, {{memory.n_synapses}} synapses")
print("Digest:", memory.digest())
print("Expected next:", ascii(run.expected()[:5]))
'''
