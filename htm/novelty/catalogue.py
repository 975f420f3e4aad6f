"""Finds every detector in `families` and every example in `examples`."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

from htm.errors import InputError
from htm.novelty import examples, families
from htm.novelty.bases.detector import Detector
from htm.novelty.card import FAMILIES
from htm.novelty.examples import Example


def _defined_in(package: ModuleType) -> Iterator[Any]:
    for found in walk_packages(package.__path__, f"{package.__name__}."):
        yield from vars(import_module(found.name)).values()


def _by_key(things: list[Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for thing in things:
        if named.setdefault(thing.key, thing) is not thing:
            raise InputError(f"Both {named[thing.key]} and {thing} have the key {thing.key!r}.")
    return named


def _is_detector(thing: Any) -> bool:
    return isinstance(thing, type) and issubclass(thing, Detector) and "key" in vars(thing)


DETECTORS: dict[str, type[Detector]] = _by_key(
    sorted(
        filter(_is_detector, _defined_in(families)),
        key=lambda detector: list(FAMILIES).index(detector.card.family),
    )
)
EXAMPLES: dict[str, Example] = _by_key(
    [thing for thing in _defined_in(examples) if isinstance(thing, Example)]
)
