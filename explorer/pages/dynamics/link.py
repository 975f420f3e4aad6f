"""The tab's fields of the address: `dyn.v`, `dyn.bench`, and `dyn.<bench>.<name>`."""

import math
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from explorer.pages.dynamics.bench import Bench
from explorer.pages.dynamics.benches import BENCHES
from explorer.pages.dynamics.lab import Shelf
from explorer.pages.dynamics.recipe import MAX_CLOCK, MAX_GESTURES, MAX_PINS, Recipe, Values
from explorer.pages.fields import as_text, read_number, read_option
from explorer.pages.links import VERSION, LinkReader
from explorer.pages.tab import MAX_LINK
from explorer.pages.transport import SPEEDS as ALL_SPEEDS
from htm.dynamics.model import MAX_DURATION
from htm.dynamics.protocols import Switch
from htm.fields import brief

PREFIX = "dyn."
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
    complaints: list[str] = []
    link, shelf = LinkReader(address, complaints.append, PREFIX, versioned=True), Shelf()
    opened = link.take("bench", next(iter(BENCHES)), read_option, BENCHES)
    for name, bench in BENCHES.items():
        shelf[name] = _recipe(link, bench, shelf[name])
    link.refuse_the_rest()
    return opened, shelf, complaints


def _recipe(link: LinkReader, bench: Bench, start: Recipe) -> Recipe:
    def values(prefix: str, otherwise: Values) -> Values:
        return {
            key: link.take(f"{bench.name}.{prefix}{key}", otherwise[key], control.read)
            for key, control in bench.controls.items()
        }

    def own(name: str, *how: Any) -> Any:
        return link.take(f"{bench.name}.{name}", getattr(start, name), *how)

    current = values("", start.values)
    pins = link.take(f"{bench.name}.pins", None, read_number, 0, MAX_PINS, True)
    return Recipe(
        current,
        start.pins if pins is None else tuple(values(f"pin{n + 1}.", current) for n in range(pins)),
        live=own("live", read_option, bench.modes),
        gestures=own("gestures", _gestures, bench),
        cursor=own("cursor", read_number, 0, int(MAX_DURATION), True),
        clock=own("clock", read_number, 0, MAX_CLOCK, True),
        speed=own("speed", read_option, SPEEDS.values()),
    )


def _gestures(text: str, bench: Bench) -> tuple[Switch, ...]:
    entries = text.split(",") if text else []
    if len(entries) > MAX_GESTURES:
        raise ValueError(f"It may hold {MAX_GESTURES} gestures, not {len(entries):,}.")
    gestures: list[Switch] = []
    for entry in entries:
        match entry.split(":"):
            case [time, name, "0" | "1" as on] if bench.knows_switch(name):
                earliest = gestures[-1].time if gestures else 0
                at = read_number(time, earliest, MAX_CLOCK, whole=True, called="A time")
                gestures.append(Switch(at, name, on == "1"))
            case _:
                raise ValueError(f"It must list time:stimulus:0 or 1, not {brief(entry)}.")
    return tuple(gestures)
