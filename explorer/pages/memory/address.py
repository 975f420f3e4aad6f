"""The tab's fields of the address: the recipe, short forms for writing by hand, and the view."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import param

from explorer.pages.fields import read_option
from explorer.pages.links import LinkReader, Report
from explorer.pages.tab import MAX_LINK
from explorer.pages.transport import read_speed, spelt_speed
from htm.fields import read_value, whole_number
from htm.memory import Settings
from htm.runs import PHASES, Recipe, formats, shelf
from htm.runs.script import Script
from htm.streams import SymbolStream, coding_for, task

USUAL_SPEED = 5.0
_SHORT_FORMS = ("preset", "rules", "task", "seed", *Settings.names(), *SymbolStream.names(), "step")
FIELDS = ("held", "run", *_SHORT_FORMS, "speed", "cell", "phase", "pin")

# On clean input > and ≥ nearly always agree. With a few columns missing, this seed and step put
# the segments that predict Y exactly on θ, and the memory is some 60 steps from perfect.
OPENING = Recipe(Settings.preset("classroom"), task("context", 256, dropout=0.05), 460, step=39)
OPENING_CELL = 162


@dataclass(frozen=True)
class Address:
    recipe: Recipe = OPENING
    speed: float = USUAL_SPEED
    cell: int | None = None
    phase: str = PHASES[-1]
    pin: int | None = None  # The step that is pinned.

    def fields(self) -> dict[str, str | None]:
        link = formats.to_link(self.recipe)
        return {
            **dict.fromkeys(_SHORT_FORMS),
            "run": link,
            # A reload falls back on the notebook's run, until the address can hold its own.
            **({"held": None} if len(link) <= MAX_LINK else {}),
            "speed": None if self.speed == USUAL_SPEED else spelt_speed(self.speed),
            "cell": None if self.cell is None else str(self.cell),
            "phase": None if self.phase == PHASES[-1] else self.phase,
            "pin": None if self.pin is None else str(self.pin),
        }

    def handed_over(self) -> tuple[dict[str, str], "Held | None"]:
        """Fields that open this in the same process, however large it is, and what they name."""
        fields = {name: value for name, value in self.fields().items() if value is not None}
        if len(fields["run"]) <= MAX_LINK:
            return fields, None
        link = fields.pop("run")
        held = Held(self.recipe, hashlib.sha256(link.encode()).hexdigest()[:16], len(link))
        return {"held": shelf.keep(held), **fields}, held


@dataclass
class Held:
    """A notebook's run that is too large for a link."""

    recipe: Recipe
    digest: str
    nbytes: int


def link_caveat(recipe: Recipe, too_large: bool, noun: str, export: str) -> str:
    """What to add to "Link copied." if the link does not hold all of a run or a comparison."""
    if too_large:
        return f" It leaves out the {noun}, which is too large. Export → {export} keeps that."
    if formats.is_portable(recipe):
        return ""
    return f" It opens only while this program runs. Export → {export} keeps the whole {noun}."


def read(fields: Mapping[str, str], report: Report) -> Address:
    """A bad field is reported, and the others are kept."""
    address = LinkReader(fields, report).fold(Address(), FIELDS, partial(_with_field, report))
    if address.recipe is OPENING and address.cell is None:
        return replace(address, cell=OPENING_CELL)
    return address


def _with_field(report: Report, address: Address, name: str, text: str) -> Address:
    if name == "speed":
        return replace(address, speed=read_speed(text))
    if name == "phase":
        return replace(address, phase=read_option(text, PHASES))
    if name == "cell":
        last = address.recipe.settings.n_cells - 1
        return replace(address, cell=whole_number(name, read_value(text), 0, last))
    if name == "pin":
        recipe = address.recipe
        return replace(address, pin=whole_number(name, read_value(text), recipe.first, recipe.end))
    if name == "held":
        return replace(address, recipe=shelf.find(Held, text).recipe)
    if name != "run":
        recipe = _shortened(address.recipe, name, text)
        Script(recipe)
        return replace(address, recipe=recipe)
    return replace(address, recipe=formats.from_link(text, report))


def _shortened(recipe: Recipe, name: str, text: str) -> Recipe:
    """Without a `run` to change, short forms start from a new classroom model on clean input."""
    if name == "step":
        step = read_value(text)
        return recipe if step == recipe.step else replace(recipe, step=step, digest=None)
    if recipe is OPENING:
        recipe = Recipe(OPENING.settings, OPENING.stream.replace(dropout=0))
    settings, stream = recipe.settings, recipe.stream
    if name == "seed":
        recipe = replace(recipe, seed=read_value(text))
    elif name == "preset":
        settings = Settings.preset(text)
        full_size = coding_for(settings.columns) == coding_for(Settings().columns)
        stream = task("fig4") if full_size else stream.replace(**coding_for(settings.columns))
    elif name == "rules":
        settings = settings.with_rules(text)
    elif name == "task":
        stream = task(text, settings.columns)
    elif name in Settings.names():
        settings = settings.replace(**{name: _field_value(Settings, name, text)})
        if name == "columns":
            stream = stream.replace(**coding_for(settings.columns))
    else:
        stream = stream.replace(**{name: _field_value(SymbolStream, name, text)})
    return replace(recipe, settings=settings, stream=stream, digest=None)


def _field_value(kind: Any, name: str, text: str) -> Any:
    return text if isinstance(kind.param[name], param.String | param.Selector) else read_value(text)
