"""The tab's fields of the address: `dyn.v`, `dyn.bench`, and `dyn.<bench>.<name>`."""

import math
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from explorer.pages.dynamics.bench import Bench
from explorer.pages.dynamics.benches import BENCHES
from explorer.pages.dynamics.fields import as_text, read_number, read_option
from explorer.pages.dynamics.lab import Shelf
from explorer.pages.dynamics.recipe import MAX_CLOCK, MAX_GESTURES, MAX_PINS, Recipe, Values
from explorer.pages.tab import MAX_LINK
from explorer.pages.transport import SPEEDS as ALL_SPEEDS
from htm.dynamics.model import MAX_DURATION
from htm.dynamics.protocols import Switch
from htm.fields import brief

PREFIX = "dyn."
VERSION = "1"
# Flat out would be over at once, since any time of a run is worked out directly.
SPEEDS = {label: speed for label, speed in ALL_SPEEDS.items() if speed < math.inf}


def write(opened: str, shelf: Shelf) -> dict[str, str]:
    """The open bench, and as many of the other changed ones as there is room for.

    Every value is written out, so that a later release's defaults cannot change the run.
    """
    link = {f"{PREFIX}v": VERSION, f"{PREFIX}bench": opened} | _fields(opened, shelf[opened])
    for name, bench in BENCHES.items():
        own = {key: bench.opening.values[key] for key in bench.borrowed}
        if shelf[name].with_values(**own) != bench.opening:
            longer = link | _fields(name, shelf[name])
            link = longer if len(urlencode(longer, safe=",:")) <= MAX_LINK else link
    return link


def _fields(name: str, recipe: Recipe) -> dict[str, str]:
    own = {**recipe.values, "pins": len(recipe.pins)}
    own |= {key: getattr(recipe, key) for key in ("live", "speed", "cursor", "clock")}
    own["gestures"] = ",".join(f"{time:.0f}:{what}:{on:d}" for time, what, on in recipe.gestures)
    for n, pin in enumerate(recipe.pins, 1):
        own |= {f"pin{n}.{key}": pin[key] for key in pin if pin[key] != recipe.values[key]}
    return {f"{PREFIX}{name}.{key}": as_text(value) for key, value in own.items()}


def read(address: Mapping[str, str]) -> tuple[str, Shelf, list[str]]:
    """The open bench, every bench's recipe, and a sentence for each field that was left out."""
    reader, shelf, first = _Reader(address), Shelf(), next(iter(BENCHES))
    if (version := reader.unread.pop("v", VERSION)) != VERSION:
        return first, shelf, [f"{PREFIX}v is {brief(version)}. This release reads only {VERSION}."]
    opened = reader.take("bench", first, read_option, BENCHES)
    for name, bench in BENCHES.items():
        shelf[name] = reader.recipe(bench, shelf[name])
    unknown = [f"{brief(PREFIX + key)} is not a known field." for key in reader.unread]
    return opened, shelf, reader.complaints + unknown


class _Reader:
    def __init__(self, address: Mapping[str, str]) -> None:
        own = (key for key in address if key.startswith(PREFIX))
        self.unread = {key.removeprefix(PREFIX): address[key] for key in own}
        self.complaints: list[str] = []

    def take(self, key: str, otherwise: Any, parse: Callable[..., Any], *limits: Any) -> Any:
        if key not in self.unread:
            return otherwise
        try:
            return parse(PREFIX + key, self.unread.pop(key), *limits)
        except ValueError as error:
            self.complaints.append(str(error))
            return otherwise

    def recipe(self, bench: Bench, start: Recipe) -> Recipe:
        def values(prefix: str, otherwise: Values) -> Values:
            return {
                key: self.take(f"{bench.name}.{prefix}{key}", otherwise[key], control.read)
                for key, control in bench.controls.items()
            }

        def own(name: str, *how: Any) -> Any:
            return self.take(f"{bench.name}.{name}", getattr(start, name), *how)

        current = values("", start.values)
        pins = self.take(f"{bench.name}.pins", None, read_number, 0, MAX_PINS, True)
        return Recipe(
            current,
            start.pins
            if pins is None
            else tuple(values(f"pin{n + 1}.", current) for n in range(pins)),
            live=own("live", read_option, bench.modes),
            gestures=own("gestures", _gestures, bench),
            cursor=own("cursor", read_number, 0, int(MAX_DURATION), True),
            clock=own("clock", read_number, 0, MAX_CLOCK, True),
            speed=own("speed", read_option, SPEEDS.values()),
        )


def _gestures(called: str, text: str, bench: Bench) -> tuple[Switch, ...]:
    entries = text.split(",") if text else []
    if len(entries) > MAX_GESTURES:
        raise ValueError(f"{called} may hold {MAX_GESTURES} gestures, not {len(entries):,}.")
    gestures: list[Switch] = []
    for entry in entries:
        match entry.split(":"):
            case [time, name, "0" | "1" as on] if bench.knows_switch(name):
                earliest = gestures[-1].time if gestures else 0
                at = read_number(f"A time in {called}", time, earliest, MAX_CLOCK, whole=True)
                gestures.append(Switch(at, name, on == "1"))
            case _:
                raise ValueError(f"{called} must list time:stimulus:0 or 1, not {brief(entry)}.")
    return tuple(gestures)
