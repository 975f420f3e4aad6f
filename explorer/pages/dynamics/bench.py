"""A bench turns a recipe into a scene. It keeps no state, so all visitors share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar

from explorer.pages.dynamics.recipe import Recipe, Values
from explorer.pages.fields import Control, as_text
from explorer.views.dynamics.scene import Plot, Scene, Series
from htm.dynamics.protocols import Switch
from htm.fields import Fields

Setup = SimpleNamespace  # A bench's parts, built from one set of values.

_PIN_DASHES = ("dashed", "dotted", "dotdash")


@dataclass(frozen=True)
class Part:
    """A class of declared constants. Each one's key on the bench is `prefix` and its name."""

    kind: type[Fields]
    defaults: Values = field(default_factory=dict)
    prefix: str = ""


@dataclass(frozen=True)
class Example:
    """Changes to the bench's defaults, and the moment worth seeing first."""

    values: Values = field(default_factory=dict)
    time: int = 0
    pins: Sequence[Values] = ()
    gestures: tuple[Switch, ...] = ()


class Bench:
    """`groups` lists the controls: the first group is in view, the others a click away."""

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    parts: ClassVar[Mapping[str, Part]]
    groups: ClassVar[Mapping[str, Sequence[str]]]
    examples: ClassVar[Mapping[str, Example]]
    # Keys that have no control: they say which part of the results is looked at.
    selection: ClassVar[Sequence[str]] = ()
    # Keys that a live run ignores. Their sliders stop at whole numbers.
    timing: ClassVar[Sequence[str]] = ()
    limits: ClassVar[Mapping[str, float]] = {}
    # Keys whose value belongs to another bench, with that bench's name and its own key.
    borrowed: ClassVar[Mapping[str, tuple[str, str]]] = {}
    # The values that `Recipe.live` can take. A bench with no time to play through is not `timed`.
    modes: ClassVar[Sequence[bool]] = (False,)
    timed: ClassVar[bool] = True
    speed: ClassVar[float] = 20.0

    def scene(self, recipe: Recipe) -> Scene:
        raise NotImplementedError

    def table(self, recipe: Recipe) -> Any:
        """The columns, or the rows, of the CSV file."""
        raise NotImplementedError

    def end(self, recipe: Recipe) -> int:
        """The time at which playing stops."""
        return 0

    def buttons(self, values: Values) -> list[tuple[str, str]]:
        """The name and label of each stimulus that can be held."""
        return []

    def knows_switch(self, name: str) -> bool:
        return False

    def cell_values(self, row: int, column: int) -> Values:
        """What a click on the scene's matrix sets."""
        return {}

    @cached_property
    def controls(self) -> dict[str, Control]:
        declared = {
            part.prefix + name: (role, part.kind, name)
            for role, part in self.parts.items()
            for name in part.kind.names()
        }
        shown = [key for keys in self.groups.values() for key in keys]
        return {
            key: Control(*declared[key], self.limits.get(key, float("inf")), key in self.timing)
            for key in [*shown, *self.selection]
        }

    def setup(self, values: Values) -> Setup:
        chosen = {role: dict(part.defaults) for role, part in self.parts.items()}
        for key, control in self.controls.items():
            chosen[control.role][control.name] = values[key]
        return Setup(**{role: part.kind(**chosen[role]) for role, part in self.parts.items()})

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        """Each example's recipe."""
        defaults = {
            key: self.parts[control.role].defaults.get(control.name, control.declared.default)
            for key, control in self.controls.items()
        }
        recipes = {}
        for name, example in self.examples.items():
            values = {**defaults, **example.values}
            pins = tuple({**values, **pin} for pin in example.pins)
            recipe = Recipe(values, pins, self.modes[0], example.gestures, speed=self.speed)
            recipes[name] = recipe.at(example.time)
        return recipes

    @property
    def opening(self) -> Recipe:
        return next(iter(self.recipes.values()))

    def example_shown(self, recipe: Recipe) -> str:
        """The name of the example that `recipe` still is, or ""."""

        def essence(each: Recipe) -> object:
            values = [each.values[key] for key in self.controls if key not in self.selection]
            return values, each.live, each.live and each.gestures

        alike = (name for name, each in self.recipes.items() if essence(each) == essence(recipe))
        return next(alike, "")

    def form(self, shows: Callable[[str], bool] = lambda key: True) -> dict[str, Any]:
        groups = [
            {
                "title": title,
                "controls": [{"key": k, **self.controls[k].description()} for k in keys],
            }
            for title, listed in self.groups.items()
            if (keys := list(filter(shows, listed)))
        ]
        named = {"bench": self.name, "about": self.about, "examples": list(self.examples)}
        return named | {"groups": groups}

    def pinned_values(self, recipe: Recipe) -> list[Values]:
        """Each pin, looking at the same part of its results as the recipe does."""
        selected = {key: recipe.values[key] for key in self.selection}
        return [{**pin, **selected} for pin in recipe.pins]

    def with_pins(self, recipe: Recipe, plots: Sequence[Plot], *pins: Sequence[Plot]) -> list[Plot]:
        """`plots` with the lead series of each pin's plots added. The first names the pin."""
        merged = list(plots)
        for number, (values, theirs) in enumerate(
            zip(self.pinned_values(recipe), pins, strict=True)
        ):
            label = f"pin {number + 1}: {self._difference(values, recipe.values)}"
            titles = [plot.title for plot in merged]
            for plot in theirs:
                kept = [_as_pin(each, label, number) for each in plot.series if each.lead]
                if kept and plot.title in titles:
                    own = merged[place := titles.index(plot.title)]
                    merged[place], label = replace(own, series=[*own.series, *kept]), ""
        return merged

    def _difference(self, pin: Values, values: Values) -> str:
        changes = [
            f"{self.controls[key].declared.label} = {' '.join(as_text(pin[key]).split())[:14]}"
            for key in pin
            if pin[key] != values[key]
        ]
        return ", ".join(changes[:2]) + " …" * (len(changes) > 2) or "the same as now"


def _as_pin(series: Series, label: str, number: int) -> Series:
    kind = "line" if series.kind == "bars" else series.kind
    colour = "muted" if series.kind == "bars" else series.colour
    return replace(series, label=label, dash=_PIN_DASHES[number], kind=kind, colour=colour)
